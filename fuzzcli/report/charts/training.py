"""Error and step size by epoch."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from fuzzcli.report.charts.canvas import Chart, Entry, Frame
from fuzzcli.report.charts.palette import COLOURS, GREY, MUTED, colour
from fuzzcli.report.history import Run

_FRAME = Frame(height=2.7, left=0.75)


def training_charts(runs: Sequence[Run]) -> Iterator[Chart]:
    key = [Entry(run.stage or "training", colour(at)) for at, run in enumerate(runs[: len(COLOURS)])]
    key += [Entry("later stages", GREY)] * (len(runs) > len(COLOURS))
    held_out = [Entry("on held-out rows", MUTED, "dashed")]
    held_out *= any(np.isfinite(run.validation_error).any() for run in runs)
    if runs:
        caption = "What the method minimised, in its own measure, before the model's numbers were rounded."
        draw = partial(_draw, runs, "Error", {"error": "solid", "validation_error": "dashed"})
        yield Chart("history-error", "Error by epoch", caption, draw, _FRAME, (*key, *held_out))
    if any((run.step > 0).any() for run in runs):
        caption = "How far each epoch was to move."
        draw = partial(_draw, runs, "Step size", {"step": "solid"})
        yield Chart("history-step", "Step size by epoch", caption, draw, _FRAME, tuple(key))


def _draw(runs: Sequence[Run], up: str, lines: dict[str, str], axes: Axes) -> None:
    for at, run in enumerate(runs):
        marker = "." if len(run.epoch) < 10 else ""
        for field, style in lines.items():
            axes.plot(run.epoch, getattr(run, field), color=colour(at), ls=style, marker=marker, lw=1.3)
    axes.set(xlabel="Epoch", ylabel=up)
    axes.locator_params(axis="x", nbins=6, integer=True)
    axes.locator_params(axis="y", nbins=5)
    axes.grid(axis="y")
