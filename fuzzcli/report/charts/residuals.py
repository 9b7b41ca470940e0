"""The errors of a numeric output."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from fuzzcli.model.arrays import Floats
from fuzzcli.report.charts.canvas import Chart, Entry, label
from fuzzcli.report.charts.palette import BLUE, INK, MUTED
from fuzzcli.report.pooling import Spread, bulk, pooled_counts, round_edges, spread
from fuzzcli.report.subject import Subject, drawable

_MOST_DOTS = 2000
_INNER, _OUTER = "#9cc8e1", "#d9eaf3"
_KEY = Entry("mean", BLUE), Entry("middle 50% of rows", _INNER, "area"), Entry("middle 80%", _OUTER, "area")


def residual_charts(subject: Subject) -> Iterator[Chart]:
    predicted, truth = drawable(subject.outcomes.predicted), drawable(subject.truth)
    known = ~np.isnan(predicted + truth)
    predicted, truth, name = predicted[known], truth[known], label(subject.output.name, 30)
    residuals, every = truth - predicted, 1 + len(truth) // _MOST_DOTS
    dots = "" if subject.private else f" A dot is a row{f', one in {every:,}' * (every > 1)}."
    plots = (
        ("observed", "Truth against answer", truth, f"True {name}", 1, "The dashed line is perfect."),
        (
            "residuals",
            "Residuals",
            residuals,
            "Truth − answer",
            0,
            "A bend or a funnel shows a pattern missed.",
        ),
    )
    for stem, title, y, up, slope, hint in plots:
        if (bands := spread(predicted, y, subject.least)) is not None:
            rows = np.array([predicted[::every], y[::every]])[:, : 0 if subject.private else None]
            draw = partial(_draw_spread, bands, rows, slope, f"The model's {name}", up)
            yield Chart(stem, title, f"Rows in bands of the answer. {hint}{dots}", draw, key=_KEY)
    if (ends := bulk(residuals, subject.least)) is not None:
        edges = round_edges(*ends, residuals)
        counts = pooled_counts(np.histogram(residuals, edges)[0], subject.least)
        caption = "Right of zero the model answers too low. The outermost rows may be left out."
        yield Chart("residual-sizes", "Sizes of the residuals", caption, partial(_draw_sizes, counts, edges))


def _draw_spread(bands: Spread, rows: Floats, slope: int, across: str, up: str, axes: Axes) -> None:
    lowest, low, high, highest = bands.quantiles
    if len(bands.x) > 1:
        axes.fill_between(bands.x, lowest, highest, color=_OUTER, linewidth=0)
        axes.fill_between(bands.x, low, high, color=_INNER, linewidth=0)
    else:
        axes.vlines(
            np.tile(bands.x, 2), [lowest, low], [highest, high], colors=[_OUTER, _INNER], linewidth=24
        )
    axes.plot(*rows, ".", color=INK, markersize=3, alpha=0.35, markeredgewidth=0)
    axes.plot(bands.x, bands.mean, "o-", color=BLUE, markersize=3.5)
    axes.axline((bands.x[0], slope * bands.x[0]), slope=slope, color=MUTED, linestyle="dashed", linewidth=0.8)
    axes.set(xlabel=across, ylabel=up)
    axes.locator_params(nbins=6)


def _draw_sizes(counts: Floats, edges: Floats, axes: Axes) -> None:
    axes.stairs(counts, edges, fill=True, facecolor=_INNER, edgecolor=BLUE, linewidth=0.8)
    axes.axvline(0, color=MUTED, linestyle="dashed", linewidth=0.8)
    axes.set(xlabel="Truth − answer", ylabel="Rows")
    axes.locator_params(nbins=6)
