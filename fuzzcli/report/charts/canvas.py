"""What a chart is, and how it becomes SVG or PNG in the house style."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from fuzzcli.report.charts.palette import FAINT, INK, MUTED

FULL, HALF, THIRD = 8.4, 4.1, 2.75
"""Widths in inches. Each is shown at the same scale, so that all lettering has one size."""
LETTER = 0.066
"""About how many inches a letter of a label takes."""

_STYLE = {
    "font.size": 8.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 6),
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "savefig.dpi": 300,
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in (("color", MUTED), ("labelsize", 8))},
    **{f"{axis}tick.major.{name}": value for axis in "xy" for name, value in (("size", 2.5), ("width", 0.6))},
}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NO_METADATA = {"svg": dict.fromkeys(("Creator", "Date", "Format", "Type")), "png": {"Software": None}}


class Entry(NamedTuple):
    """One line of a chart's key."""

    label: str
    colour: str
    mark: Literal["area", "solid", "dashed"] = "solid"


class Frame(NamedTuple):
    """A size and margins in inches. Matplotlib would draw everything twice to find margins itself."""

    width: float = HALF
    height: float = 3.3
    left: float = 0.65
    bottom: float = 0.48
    right: float = 0.15
    top: float = 0.16


_HALF_FRAME = Frame()


@dataclass(frozen=True)
class Chart:
    name: str
    """Its file's stem."""
    title: str
    caption: str
    draw: Callable[[Axes], object]
    frame: Frame = _HALF_FRAME
    key: tuple[Entry, ...] = ()
    footnote: str = ""
    """What is too long for the caption."""


def label(text: str, most: int = 56) -> str:
    """A user's text on one line of limited length. XML cannot hold control characters."""
    text = _UNPRINTABLE.sub(" ", text)
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def inline_svg(chart: Chart) -> str:
    """For the page, which sets the key itself: no prologue, no addresses, and no ids that charts share."""
    svg = _render(chart, "svg", alone=False)[0].decode()
    body = svg[svg.index(">", svg.index("<svg")) + 1 :]
    body = re.sub(r'(?<=<g) id="[^"]*"|<style.*?</style>', "", body)
    body = re.sub(r"<path [^>]*>", lambda path: _shortened(path[0]), body)
    return f'<svg viewBox="0 0 {chart.frame.width * 72:g} {chart.frame.height * 72:g}">{body}'


def _shortened(path: str) -> str:
    return re.sub(r"(?<=\.\d\d)\d+|(?<= )\n", "", path)


def figure_file(chart: Chart, kind: str) -> tuple[bytes, bool]:
    """A chart with its key as `svg` or `png`, and whether every letter could be drawn."""
    content, lettered = _render(chart, kind, alone=True)
    return content, lettered or kind == "svg"


def _render(chart: Chart, kind: str, *, alone: bool) -> tuple[bytes, bool]:
    width, height, left, bottom, right, top = chart.frame
    style: Any = {**_STYLE, "svg.hashsalt": chart.name}
    with matplotlib.rc_context(), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        # A user's own matplotlibrc would change the bytes.
        dict.update(matplotlib.rcParams, dict.items(matplotlib.rcParamsDefault))
        matplotlib.rcParams.update(style)
        figure, file = Figure((width, height)), io.BytesIO()
        box = left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height
        chart.draw(figure.add_axes(box))
        if alone and chart.key:
            _add_key(figure, chart)
        figure.savefig(file, format=kind, metadata=_NO_METADATA[kind], bbox_inches="tight" if alone else None)
    return file.getvalue(), not any("Glyph" in str(each.message) for each in caught)


def _add_key(figure: Figure, chart: Chart) -> None:
    labels = [label(entry.label) for entry in chart.key]
    handles = [
        Patch(color=colour) if mark == "area" else Line2D([], [], color=colour, linestyle=mark)
        for _, colour, mark in chart.key
    ]
    columns = max(1, int(chart.frame.width / (0.55 + LETTER * max(map(len, labels)))))
    figure.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=columns)
