"""Each variable's terms over the histogram of its values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

from fuzzcli.analysis.axes import outputs_behind
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.model import Model
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Variable
from fuzzcli.report.charts.canvas import LETTER, THIRD, Chart, Entry, Frame, label
from fuzzcli.report.charts.palette import BLUE, COLOURS, GREY, INK, MUTED, class_colours
from fuzzcli.report.pooling import pooled_counts, round_edges, view
from fuzzcli.report.subject import Subject, drawable

_FRAME = Frame(THIRD, 1.95, left=0.34, bottom=0.45, right=0.16, top=0.3)
_PLOT_WIDTH = THIRD - _FRAME.left - _FRAME.right
_LANES, _MOST_NAMED, _MOST_DRAWN, _MOST_LEVELS = 2, 12, 60, 12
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
        stem = f"terms-{number:02}-{re.sub('[^A-Za-z0-9]+', '_', variable.name)[:40]}".rstrip("_-")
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
    def names_fit(self) -> bool:
        return self._placed([term.name for term in self.variable.terms]) is not None

    @property
    def caption(self) -> str:
        terms, notes = self.variable.terms, []
        if len(terms) > _MOST_NAMED:
            notes.append(f"{len(terms):,} terms{f', {_MOST_DRAWN} drawn' * (len(terms) > _MOST_DRAWN)}.")
        elif not self.names_fit:
            notes.append(", ".join(f"{number} {term.name}" for number, term in enumerate(terms, 1)) + ".")
        if len(self.variable.listed) > _MOST_DRAWN:
            notes.append(f"The first {_MOST_DRAWN} of {len(self.variable.listed):,} categories.")
        if lacking := np.isnan(self.values).mean():
            notes.append(f"No value in {f'{lacking:.0%}' if lacking >= 0.01 else 'under 1%'} of rows.")
        return " ".join(notes)

    def draw(self, axes: Axes) -> None:
        axes.set(xlim=self.ends, ylim=(0, 1.03), yticks=[0, 0.5, 1] if self.variable.terms else [])
        axes.set_xlabel(label(self.variable.header, 36), fontweight="bold")
        axes.spines.left.set_visible(bool(self.variable.terms))
        axes.locator_params(axis="x", nbins=4, integer=bool(len(self.levels)))
        if len(self.levels):
            self._draw_bars(axes)
        else:
            self._draw_histograms(axes)
        for term in self.before.terms[:_MOST_DRAWN] if self.before else ():
            axes.plot(*self._outline(term.shape), color=MUTED, linewidth=1, linestyle=(0, (3, 2)))
        width = 1.4 if len(self.variable.terms) <= _MOST_NAMED else 0.5
        for term in self.variable.terms[:_MOST_DRAWN]:
            axes.plot(*self._outline(term.shape), color=INK, linewidth=width)
        self._name_terms(axes)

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

    def _outline(self, shape: Shape) -> tuple[Floats, Floats]:
        """Points beside each corner keep a vertical edge vertical."""
        corners = np.clip(shape.knots, *self.ends)
        beside = np.nextafter(corners, [[-np.inf], [np.inf]]).ravel()
        x = np.unique([*np.linspace(*self.ends, 200), *corners, *beside])
        return x, shape.degree(x)

    def _name_terms(self, axes: Axes) -> None:
        terms = self.variable.terms
        texts = [term.name if self.names_fit else str(number) for number, term in enumerate(terms, 1)]
        for text, place, lane in self._placed(texts, crowd=True) or ():
            where = place / _PLOT_WIDTH, 1.02 + 0.105 * lane
            axes.text(*where, label(text), transform=axes.transAxes, ha="center", va="bottom", fontsize=8)

    def _placed(self, texts: Sequence[str], *, crowd: bool = False) -> list[tuple[str, float, int]] | None:
        """Each text's middle, in inches, and its lane above its term's top. None if they do not fit."""
        if len(texts) > _MOST_NAMED:
            return None
        tops = (self._top(term.shape) for term in self.variable.terms)
        placed, taken = [], [-np.inf] * _LANES
        for top, text in sorted(zip(tops, texts, strict=True)):
            half = len(text) * LETTER / 2
            place = min(max(top, half - 0.1), _PLOT_WIDTH - half + 0.1)
            lane = next((at for at, end in enumerate(taken) if place - half > end), None)
            if (lane is None or 2 * half > _PLOT_WIDTH) and not crowd:
                return None
            if lane is None:
                lane = int(np.argmin(taken))
                place = taken[lane] + half
            placed.append((text, place, lane))
            taken[lane] = place + half + LETTER / 2
        return placed

    def _top(self, shape: Shape) -> float:
        x, degrees = self._outline(shape)
        highest = x[degrees >= 0.98 * degrees.max()]
        return float(((highest[0] + highest[-1]) / 2 - self.ends[0]) / np.ptp(self.ends) * _PLOT_WIDTH)
