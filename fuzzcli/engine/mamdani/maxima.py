"""The smallest, the largest and the mean of the places where the combined set is highest."""

import numpy as np

from fuzzcli.engine.mamdani.outline import Outline, Pieces
from fuzzcli.model.arrays import Floats

LEVEL = 1 - 1e-12
"""Heights that are this share of the greatest count as equal to it."""
_HALVINGS = 24
_SAME_PLACE = 1e-6


def maximum(outline: Outline, method: str) -> Floats:
    geometry, count = outline.geometry, outline.row_count
    rows, starts, stops = pieces = outline.pieces(_HALVINGS)
    # Under `max` a piece is highest at one of its ends; a sum of curves can peak anywhere.
    inner = (
        (starts + stops) / 2
        if geometry.straight or geometry.combine is np.maximum
        else _summits(outline, pieces)
    )
    y = np.array([starts, stops, inner, (2 * starts + stops) / 3, (starts + 2 * stops) / 3])
    heights = outline.heights(rows, y)
    top = np.zeros(count)
    np.maximum.at(top, rows, heights.max(axis=0))
    highest = (heights >= LEVEL * top[rows]) & (heights > 0)
    flat = highest[3] & highest[4]
    highest[:2] |= flat
    if method != "mom":
        extreme = np.full(count, np.nan)
        (np.fmin if method == "som" else np.fmax).at(
            extreme, np.broadcast_to(rows, y.shape)[highest], y[highest]
        )
        return extreme
    near = _SAME_PLACE * np.ptp(geometry.knots)
    lengths = np.where(flat & (stops - starts > near), stops - starts, 0.0)
    length = np.bincount(rows, lengths, count)
    plateau_mean = np.bincount(rows, lengths * (starts + stops) / 2, count) / length
    owners, places = np.broadcast_to(rows, y.shape)[highest], y[highest]
    order = np.lexsort((places, owners))
    owners, places = owners[order], places[order]
    distinct = (np.diff(owners, prepend=-1) > 0) | (np.diff(places, prepend=0.0) > near)
    peak_mean = np.bincount(owners, places * distinct, count) / np.bincount(owners, distinct, count)
    return np.where(length > 0, plateau_mean, peak_mean)


def _summits(outline: Outline, pieces: Pieces) -> Floats:
    """The highest point of each piece, by zooming in on the best of a grid."""
    low, high, each = pieces.starts, pieces.stops, np.arange(len(pieces.rows))
    for _ in range(10):
        y = low + np.linspace(0, 1, 17)[:, None] * (high - low)
        best = outline.heights(pieces.rows, y).argmax(axis=0)
        low, high = y[np.maximum(best - 1, 0), each], y[np.minimum(best + 1, 16), each]
    return (low + high) / 2
