"""The confusion matrix."""

import math
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.model.arrays import Ints
from fuzzcli.report.charts.canvas import FULL, HALF, LETTER, Chart, Frame, label
from fuzzcli.report.charts.palette import BLUE, INK, ORANGE

_MOST_SLANTED, _MOST_NUMBERED, _MOST_NAMED = 16, 30, 50


def confusion_chart(evaluation: Evaluation) -> Chart:
    assert evaluation.confusion is not None
    count = len(evaluation.target.classes)
    width, longest = (HALF, 18) if count <= 3 else (FULL, 32)
    names = [label(name, longest) for name in evaluation.target.classes]
    headers = names + ["undecided"] * bool(evaluation.undecided)
    counts, margin = evaluation.confusion[:, : len(headers)], LETTER * max(map(len, headers))
    slanted = margin > (width - margin - 0.6) / len(headers)
    slant = 0 if not slanted else 30 if count <= _MOST_SLANTED else 90
    bottom = 0.48 + margin * math.sin(math.radians(slant))
    height = bottom + (2.3 if count <= 3 else min(0.36 * count + 0.2, 7.0))
    caption = "Rows by true class and answer: right in blue, wrong in orange, darker for more of the class."
    draw = partial(_draw_confusion, counts, names, headers, slant)
    return Chart("confusion", "Confusion matrix", caption, draw, Frame(width, height, margin + 0.45, bottom))


def _draw_confusion(counts: Ints, names: list[str], headers: list[str], slant: int, axes: Axes) -> None:
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    depth = np.where(counts > 0, 0.14 + 0.86 * shares, 0.0)[..., None]
    hues = np.where(np.eye(*counts.shape)[..., None], to_rgb(BLUE), to_rgb(ORANGE))
    colours = depth * hues + (1 - depth) * np.array(to_rgb("#f6f7f9"))
    many = len(names) > _MOST_NUMBERED
    axes.pcolormesh(colours, edgecolors="none" if many else "white", linewidth=1.2, rasterized=many)
    size = 13 if len(names) <= 3 else min(9.5, 700 / len(headers) / len(f"{counts.max():,}"))
    for row, column in [] if many else np.argwhere((counts > 0) | (len(names) <= 3)):
        ink = "white" if shares[row, column] > 0.6 else INK
        text = f"{counts[row, column]:,}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, fontsize=size)
    every = 1 + len(names) // _MOST_NAMED
    turned: dict[str, Any] = (
        {"rotation": slant, "ha": "right", "va": "center", "rotation_mode": "anchor"} if slant else {}
    )
    axes.set_xticks(np.arange(0.5, len(headers), every), headers[::every], **turned)
    axes.set_yticks(np.arange(0.5, len(names), every), names[::every])
    axes.set(xlabel="The model's answer", ylabel="True class", ylim=(len(names), 0), frame_on=False)
    axes.tick_params(length=0, pad=6, labelcolor=INK)
