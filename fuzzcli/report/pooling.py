"""Summaries of rows in which nothing stands for fewer than a given number of them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.analysis.axes import extent
from fuzzcli.learn.parts.rounding import round_outward
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.statements import Variable
from fuzzcli.stats.curves import Band
from fuzzcli.stats.intervals import proportion

_MOST_BINS, _MOST_BANDS, _BAND_ROWS = 36, 20, 30
# A wider pool would draw rows far from where they are.
_WIDEST_POOL = 4
_TAIL = 0.005


def bulk(values: Floats, least: int) -> tuple[float, float] | None:
    """Round numbers around all but the outermost values, so that an axis gives away no one's extreme."""
    known = values[~np.isnan(values)]
    beyond = max(least - 1, int(len(known) * _TAIL))
    if len(known) <= 2 * beyond:
        return None
    ends = [beyond, len(known) - 1 - beyond]
    low, high = np.partition(known, ends)[ends]
    margin = (high - low) / 10
    return round_outward(max(low - margin, 0.0) if low >= 0 else low - margin, high + margin)


def view(variable: Variable, values: Floats, least: int) -> tuple[float, float]:
    """The stretch that holds the terms' corners and the bulk of the rows."""
    low, high = extent(variable)
    if (ends := bulk(values, least)) is None:
        return (low, high) if low < high else (low - 1, high + 1)
    corners = [min(max(knot, low), high) for term in variable.terms for knot in term.shape.knots]
    if variable.range and max(ends[0], low) < min(ends[1], high):
        inside = np.count_nonzero((values < low) | (values > high)) < least
        ends = (max(ends[0], low), min(ends[1], high)) if inside else ends
    return min(*ends, *corners), max(*ends, *corners)


def round_edges(low: float, high: float, values: Floats) -> Floats:
    """Edges of equal bins that cover a stretch: more for more values, and none finer than their digits."""
    wanted = (high - low) / np.clip(math.sqrt(len(values)), 5, _MOST_BINS)
    unit = 10.0 ** math.floor(math.log10(wanted))
    step = unit * next((size for size in (1, 2, 5) if size * unit * 1.4 >= wanted), 10)
    if np.all(values == np.round(values)):
        step = max(step, 1.0)
    # Readings such as 0.3 lie on an edge, and would fall to either side by their last bit.
    edges = np.arange(math.floor(low / step), math.ceil(high / step) + 1, dtype=float) - 1e-6
    edges[-1] += 2e-6
    return edges * step


def pooled_counts(counts: Floats, least: int) -> Floats:
    """A histogram in which neighbouring thin bins share their rows evenly. Rows left over are dropped."""
    pooled, start = np.zeros(len(counts)), 0
    for at, count in enumerate(counts):
        start = max(start, at + 1 - _WIDEST_POOL)
        # A modest bin takes in the thin ones before it, which would else leave a hole; a tall one would sag.
        if count >= least * (3 if counts[start:at].any() else 1):
            start = at
        if (rows := counts[start : at + 1].sum()) >= least:
            pooled[start : at + 1], start = rows / (at + 1 - start), at + 1
    return pooled


def pooled_bands(bands: Sequence[Band], least: int) -> list[Band]:
    """Calibration bands, with each thin one joined to a neighbour."""
    pooled: list[Band] = []
    for band in bands:
        pooled.append(_joined(pooled.pop(), band) if pooled and pooled[-1].rows < least else band)
    if len(pooled) > 1 and pooled[-1].rows < least:
        pooled[-2:] = [_joined(*pooled[-2:])]
    return [band for band in pooled if band.rows >= least]


def _joined(first: Band, second: Band) -> Band:
    rows = first.rows + second.rows
    expected = sum(band.rows * band.predicted for band in (first, second))
    hits = sum(round(band.rows * (band.observed.value or 0.0)) for band in (first, second))
    return Band(first.low, second.high, rows, expected / rows, proportion(hits, rows))


class Spread(NamedTuple):
    """How y varies in bands of x. Each field has one entry per band."""

    x: Floats
    mean: Floats
    quantiles: Floats
    """The 10%, 25%, 75% and 90% points, along the first axis."""


def spread(x: Floats, y: Floats, least: int) -> Spread | None:
    """None where there are too few rows for one band."""
    bands = list(_bands(x, 2 * least))
    if not bands:
        return None
    return Spread(
        np.array([x[rows].mean() for rows in bands]),
        np.array([y[rows].mean() for rows in bands]),
        np.array([np.quantile(y[rows], [0.1, 0.25, 0.75, 0.9]) for rows in bands]).T,
    )


def _bands(x: Floats, least: int) -> Iterator[Ints]:
    """Rows in about equal bands of x. Equal values stay together, whatever order the table has."""
    order = np.argsort(x)
    ordered, start = x[order], 0
    size = max(least, min(_BAND_ROWS, len(x) // 4), len(x) // _MOST_BANDS)
    while len(x) - start >= size:
        stop = int(np.searchsorted(ordered, ordered[start + size - 1], side="right"))
        stop = stop if len(x) - stop >= size else len(x)
        yield order[start:stop]
        start = stop
