"""The response surface."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Scale
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from fuzzcli.analysis.axes import Axis
from fuzzcli.analysis.evaluating.outcomes import Target
from fuzzcli.analysis.sentences import case_text
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.report.charts.canvas import Chart, Entry, Frame, label
from fuzzcli.report.charts.palette import BLUE, COLOURS, INK, class_colours
from fuzzcli.report.subject import drawable
from fuzzcli.report.surface import Surface

_MOST_HELD, _MOST_TICKS = 40, 8


def surface_chart(surface: Surface, target: Target) -> Chart:
    title, frame, key = "Response surface", Frame(left=0.7), tuple(_key(surface, target))
    if len(surface.axes) == 1:
        title, draw = "Response curve", _draw_curve
    elif target.classes and not (target.probabilities and len(target.classes) == 2):
        draw = _draw_regions
    else:
        draw, frame = _draw_heights, frame._replace(right=0.9)
        key = (Entry("where the answer changes", INK),) * (len(_winners(surface)) > 1)
    if surface.axes[-1].input.categories:
        frame = frame._replace(left=1.0)
    caption = f"The answer over {' and '.join(axis.input.name for axis in surface.axes)}."
    caption += " Where it is blank, the model is undecided." * (not surface.answer.decided.all())
    return Chart("surface", title, caption, partial(draw, surface, target), frame, key, _held(surface))


def _held(surface: Surface) -> str:
    listed = case_text(dict(list(surface.held.items())[:_MOST_HELD]))
    more = f" and {len(surface.held) - _MOST_HELD:,} more" * (len(surface.held) > _MOST_HELD)
    return listed and f"The response is a slice, with the other inputs held at {listed}{more}."


def _winners(surface: Surface) -> list[int]:
    answer = surface.answer
    return np.unique(answer.class_indices[answer.decided]).tolist() if answer.output.classes else []


def _key(surface: Surface, target: Target) -> Iterator[Entry]:
    colours = list(class_colours(target).items())
    if len(surface.axes) == 1:
        yield from (Entry(name, colour) for name, colour in colours[: len(COLOURS)])
    else:
        yield from (Entry(*colours[index], "area") for index in _winners(surface) if index < len(COLOURS))


def _name_scale(scale: Scale, axis: Axis, room: int) -> None:
    scale.set_label_text(label(axis.input.header, 40))
    if names := axis.input.categories:
        every = 1 + len(names) // _MOST_TICKS
        scale.set_ticks(range(0, len(names), every), [label(name, room) for name in names[::every]])


def _name_scales(axes: Axes, surface: Surface) -> None:
    across, *up = surface.axes
    axes.locator_params(nbins=5)
    axes.set_xlim(*surface.ends[0])
    _name_scale(axes.xaxis, across, 36 // min(_MOST_TICKS, len(across.input.categories) or 1))
    if up:
        axes.set_ylim(*surface.ends[1])
        _name_scale(axes.yaxis, up[0], 10)


def _grid(surface: Surface, values: Floats) -> Floats:
    return np.where(surface.answer.decided, drawable(values), np.nan).reshape(len(surface.steps[-1]), -1)


def _lead(surface: Surface, index: int) -> Floats:
    """Above 0 where a class wins. The size of the winner's lead only places the border between cells."""
    assert surface.answer.scores is not None
    second, first = np.sort(np.nan_to_num(drawable(surface.answer.scores)))[:, -2:].T
    lead: Floats = np.where(surface.answer.class_indices == index, 1, -1) * (first - second + 1e-9)
    return lead.reshape(len(surface.steps[-1]), -1)


def _draw_curve(surface: Surface, target: Target, axes: Axes) -> None:
    scores = surface.answer.scores
    if scores is None:
        axes.plot(surface.steps[0], _grid(surface, surface.answer.values), color=BLUE)
        axes.set_ylabel(label(target.name, 40))
    else:
        for own, colour in zip(scores.T, class_colours(target).values(), strict=True):
            axes.plot(surface.steps[0], _grid(surface, own), color=colour)
        axes.set_ylabel("Probability" if target.probabilities else "Score")
    axes.grid()
    _name_scales(axes, surface)


def _draw_regions(surface: Surface, target: Target, axes: Axes) -> None:
    colours = list(class_colours(target).values())
    for index in _winners(surface):
        lead, fill = _lead(surface, index), to_rgba(colours[index], 0.7)
        axes.contourf(*surface.steps, lead, levels=[0, 2 * lead.max()], colors=[fill])
        axes.contour(*surface.steps, lead, levels=[0], colors="white", linewidths=1)
        if index >= len(COLOURS):
            _name_region(axes, surface, lead > 0, target.classes[index])
    _name_scales(axes, surface)


def _name_region(axes: Axes, surface: Surface, inside: Bools, name: str) -> None:
    """At the cell nearest to its middle, which need not lie inside it."""
    cells = np.argwhere(inside)
    up, across = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
    axes.text(
        surface.steps[0][across], surface.steps[1][up], label(name, 12), ha="center", va="center", size=7
    )


def _draw_heights(surface: Surface, target: Target, axes: Axes) -> None:
    _name_scales(axes, surface)
    if surface.answer.scores is None:
        heights, name = _grid(surface, surface.answer.values), target.name
        if np.isnan(heights).all():
            return
        filled = axes.contourf(*surface.steps, heights, levels=12, cmap="viridis")
    else:
        index = target.classes.index(target.positive or target.classes[1])
        colours, name = list(class_colours(target).values()), f"Probability of {target.classes[index]}"
        shades = LinearSegmentedColormap.from_list("", [colours[1 - index], "#eeeae4", colours[index]])
        heights = _grid(surface, surface.answer.scores[:, index])
        filled = axes.contourf(
            *surface.steps, heights, levels=np.linspace(0, 1, 11), cmap=shades, vmin=0, vmax=1
        )
        axes.contour(*surface.steps, _lead(surface, index), levels=[0], colors=INK, linewidths=1.2)
    filled.set(edgecolor="face", linewidth=0.3)
    bar = axes.figure.colorbar(filled, cax=axes.inset_axes((1.04, 0, 0.045, 1)), label=label(name, 44))
    bar.ax.set_frame_on(False)
