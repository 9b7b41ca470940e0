"""Each variable's terms over the histogram of its values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fuzzcli.analysis.variables import outputs_behind
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Variable
from fuzzcli.report.charts.canvas import LETTER, THIRD, Chart, Entry, Frame, label
from fuzzcli.report.charts.palette import BLUE, COLOURS, GREY, INK, MUTED, class_colours
from fuzzcli.report.charts.term_tags import Tag, outline, tags
from fuzzcli.report.pooling import pooled_counts, round_edges, view
from fuzzcli.report.subject import Subject, drawable

_FRAME = Frame(THIRD, 1.95, left=0.34, bottom=0.45, right=0.16, top=0.3)
_PLOT_WIDTH = THIRD - _FRAME.left - _FRAME.right
_LONGEST_NAME, _MOST_DRAWN, _MOST_LEVELS = 36, 60, 12
# Terms whose names stand one above the other are told apart by colour.
_LANE_INKS = INK, "#882255"
_TALLEST_BAR = 0.8


def term_charts(subject: Subject, start: Model | None, names: Sequence[str]) -> Iterator[Chart]:
    """For these inputs, then for the outputs that have terms."""
    model, layers = subject.model, _layers(subject)
    drawn: list[tuple[Variable, Floats]] = [(model.variables[name], subject.values[name]) for name in names]
    behind = outputs_behind(model, subject.output.name)
    for output in model.outputs:
        if output.terms and output.name in behind:
            own = output.name == subject.output.name
            drawn.append((output, drawable(subject.truth) if own else subject.computed(output)))
    key = [entry for entry, _ in layers] + [Entry("after training" if start else "term", INK)]
    key += [Entry("before", MUTED, "dashed")] * (start is not None)
    earlier = {each.header: each for each in start.variables.values()} if start else {}
    for number, (variable, values) in enumerate(drawn, 1):
        panel = _Panel(variable, earlier.get(variable.header), values, layers, subject.least)
        stem = "-".join([f"terms-{number:02}", *re.findall("[A-Za-z0-9_]+", variable.name)])[:60]
        yield Chart(stem, variable.header, panel.caption, panel.draw, _FRAME, tuple(key))


def _layers(subject: Subject) -> list[tuple[Entry, Bools]]:
    """The rows of each class that has a colour of its own, then the rest."""
    if not subject.target.classes:
        return [(Entry("rows", BLUE, "area"), np.ones(len(subject.truth), dtype=bool))]
    colours = list(class_colours(subject.target).items())[: len(COLOURS)]
    layers = [(Entry(name, colour, "area"), subject.truth == at) for at, (name, colour) in enumerate(colours)]
    layers.append((Entry("other classes", GREY, "area"), subject.truth >= len(COLOURS)))
    return [(entry, rows) for entry, rows in layers if rows.any()]


@dataclass(frozen=True)
class _Panel:
    variable: Variable
    before: Variable | None
    values: Floats
    layers: list[tuple[Entry, Bools]]
    least: int

    @cached_property
    def levels(self) -> Floats:
        """The categories, or a column's values if it has only a few; else nothing."""
        if self.variable.listed:
            return np.arange(min(len(self.variable.listed), _MOST_DRAWN), dtype=float)
        distinct, counts = np.unique(self.values[~np.isnan(self.values)], return_counts=True)
        few = len(distinct) <= min(_MOST_LEVELS, counts.sum() / 3)
        return distinct[(counts >= self.least) & few]

    @cached_property
    def gap(self) -> float:
        """The room for the bars of one level."""
        return float(np.diff(self.levels).min()) if len(self.levels) > 1 else 1.0

    @cached_property
    def ends(self) -> tuple[float, float]:
        low, high = (0.0, 0.0) if self.variable.listed else view(self.variable, self.values, self.least)
        if len(self.levels):
            low, high = min(low, self.levels[0] - self.gap / 2), max(high, self.levels[-1] + self.gap / 2)
        return low, high

    @cached_property
    def tags(self) -> list[Tag]:
        return tags(self.variable.terms, self.ends, _PLOT_WIDTH)

    @property
    def caption(self) -> str:
        terms, notes = self.variable.terms, []
        if len(self.variable.header) > _LONGEST_NAME:
            notes.append(f"{self.variable.header}.")
        if terms and not self.tags:
            notes.append(f"{len(terms):,} terms{f', {_MOST_DRAWN} drawn' * (len(terms) > _MOST_DRAWN)}.")
        elif any(tag.text != term.name for tag, term in zip(self.tags, terms, strict=True)):
            notes.append(
                ", ".join(f"{number}\N{NO-BREAK SPACE}{term.name}" for number, term in enumerate(terms, 1))
                + "."
            )
        if len(self.variable.listed) > _MOST_DRAWN:
            notes.append(f"The first {_MOST_DRAWN} of {len(self.variable.listed):,} categories.")
        if lacking := np.isnan(self.values).mean():
            notes.append(f"No value in {f'{lacking:.0%}' if lacking >= 0.01 else 'under 1%'} of rows.")
        return " ".join(notes)

    def draw(self, axes: Axes) -> None:
        axes.set(xlim=self.ends, ylim=(0, 1.03), yticks=[0, 0.5, 1] if self.variable.terms else [])
        axes.set_xlabel(label(self.variable.header, _LONGEST_NAME), fontweight="bold")
        axes.spines.left.set_visible(bool(self.variable.terms))
        axes.locator_params(axis="x", nbins=4, integer=bool(len(self.levels)))
        if len(self.levels):
            self._draw_bars(axes)
        else:
            self._draw_histograms(axes)
        self._draw_terms(axes)

    def _draw_terms(self, axes: Axes) -> None:
        for term in self.before.terms[:_MOST_DRAWN] if self.before else ():
            axes.plot(*outline(term.shape, self.ends), color=MUTED, linewidth=1, linestyle=(0, (3, 2)))
        width = max(0.5, min(1.4, 8 / (len(self.variable.terms) or 1)))
        for at, term in enumerate(self.variable.terms[:_MOST_DRAWN]):
            ink = _LANE_INKS[self.tags[at].lane] if self.tags else INK
            axes.plot(*outline(term.shape, self.ends), color=ink, linewidth=width)
        for text, place, lane in self.tags:
            style: dict[str, Any] = {"color": _LANE_INKS[lane], "ha": "center", "va": "bottom", "fontsize": 8}
            axes.text(
                place / _PLOT_WIDTH, 1.02 + 0.105 * lane, label(text), transform=axes.transAxes, **style
            )

    def _scaled(self, counts: Sequence[Floats]) -> Floats:
        """Each class gets the same area, so that a rare one can be seen."""
        shares = np.array([each / rows.sum() for each, (_, rows) in zip(counts, self.layers, strict=True)])
        heights: Floats = shares * _TALLEST_BAR / (shares.max() or 1.0)
        return heights

    def _draw_histograms(self, axes: Axes) -> None:
        known = ~np.isnan(self.values)
        edges = round_edges(*self.ends, self.values[known])
        counts = (np.histogram(self.values[rows & known], edges)[0] for _, rows in self.layers)
        heights = self._scaled([pooled_counts(each, self.least) for each in counts])
        for (entry, _), height in zip(self.layers, heights, strict=True):
            axes.stairs(
                height, edges, fill=True, facecolor=(entry.colour, 0.3), edgecolor=entry.colour, lw=0.6
            )

    def _draw_bars(self, axes: Axes) -> None:
        counts = [
            np.array([(self.values[rows] == at).sum() for at in self.levels]) for _, rows in self.layers
        ]
        heights = self._scaled([np.where(each >= self.least, each, 0) for each in counts])
        width = 0.7 * min(self.gap, np.ptp(self.ends) / 3) / len(self.layers)
        for at, ((entry, _), height) in enumerate(zip(self.layers, heights, strict=True)):
            left = self.levels + (at - len(self.layers) / 2) * width
            steps = np.column_stack([height, 0 * height]).ravel()[:-1]
            edges = np.column_stack([left, left + width]).ravel()
            axes.stairs(steps, edges, fill=True, facecolor=(entry.colour, 0.75))
        if self.variable.listed:
            every = 1 + len(self.levels) // 9
            room = max(3, int(every * _PLOT_WIDTH / LETTER / len(self.levels)))
            names = [label(name, room) for name in self.variable.listed[: len(self.levels) : every]]
            axes.set_xticks(self.levels[::every], names)
