"""Centroid and bisector: exact on straight pieces, and by adaptive quadrature on curved ones."""

import numpy as np

from fuzzcli.engine.folding import total
from fuzzcli.engine.mamdani.outline import Outline, Pieces, joined
from fuzzcli.engine.mamdani.sets import just_inside
from fuzzcli.model.arrays import Floats

# Two Gauss points integrate a line, and y times a line, exactly.
_GAUSS = (0.5 + np.array([[-0.5], [0.5]]) / np.sqrt(3), np.full((2, 1), 0.5))
# The four-point Lobatto rule and its Kronrod extension. Both touch the ends, so no corner hides near one.
_HALF = np.array([1, np.sqrt(2 / 3), np.sqrt(1 / 5)])
_KRONROD = (
    0.5 + np.concatenate([-_HALF, [0], _HALF[::-1]])[:, None] / 2,
    np.array([11 / 210, 72 / 245, 125 / 294, 16 / 35, 125 / 294, 72 / 245, 11 / 210])[:, None] / 2,
)
_LOBATTO_WEIGHTS = np.array([1, 0, 5, 0, 5, 0, 1])[:, None] / 12
_MOST_HALVINGS = 50
_CENTROID_TOLERANCE = 1e-8
# A bisector in a low valley moves far for a small error in area.
_BISECTOR_TOLERANCE = 1e-12


def _integrals(outline: Outline, pieces: Pieces) -> tuple[Floats, Floats, Floats]:
    """Each piece's area, its moment about the origin, and the likely error of the area."""
    straight = outline.geometry.straight
    nodes, weights = _GAUSS if straight else _KRONROD
    widths = pieces.stops - pieces.starts
    y = pieces.starts + nodes * widths
    if not straight:
        y[0], y[-1] = just_inside(pieces.starts, pieces.stops)
    heights = outline.heights(pieces.rows, y) * widths
    shares = weights * heights
    areas = total(shares)
    errors = np.zeros_like(areas) if straight else np.abs(areas - total(_LOBATTO_WEIGHTS * heights))
    return areas, total(shares * (y - outline.geometry.origin)), errors


def _measure(outline: Outline, tolerance: float) -> tuple[Pieces, Floats, Floats]:
    """Halves each piece until its error is a negligible share of its row's area."""
    pieces, settled_area = outline.pieces(), np.zeros(outline.row_count)
    kept, kept_areas, kept_moments = [], [], []
    for remaining in reversed(range(_MOST_HALVINGS)):
        areas, moments, errors = _integrals(outline, pieces)
        whole = settled_area + np.bincount(pieces.rows, areas, outline.row_count)
        rough = (errors > tolerance * whole[pieces.rows]) & (remaining > 0)
        keep = ~rough & (areas > 0)
        kept.append(pieces.where(keep))
        kept_areas.append(areas[keep])
        kept_moments.append(moments[keep])
        if not rough.any():
            break
        settled_area += np.bincount(kept[-1].rows, kept_areas[-1], outline.row_count)
        pieces = pieces.where(rough)
        pieces = pieces.split((pieces.starts + pieces.stops) / 2)
    return joined(kept), np.concatenate(kept_areas), np.concatenate(kept_moments)


def centroid(outline: Outline) -> Floats:
    pieces, areas, moments = _measure(outline, _CENTROID_TOLERANCE)
    area, moment = (np.bincount(pieces.rows, each, outline.row_count) for each in (areas, moments))
    centres: Floats = outline.geometry.origin + moment / area
    return centres


def bisector(outline: Outline) -> Floats:
    """Where half the area lies on each side; if that is a whole gap, the middle of the gap."""
    pieces, areas, _ = _measure(outline, _BISECTOR_TOLERANCE)
    answers = np.full(outline.row_count, np.nan)
    if not len(areas):
        return answers
    order = np.lexsort((pieces.starts, pieces.rows))
    pieces, areas = pieces.where(order), areas[order]
    rows, firsts, owners = np.unique(pieces.rows, return_index=True, return_inverse=True)
    columns = np.arange(len(areas)) - firsts[owners]
    running = np.zeros((len(rows), columns.max() + 1))
    running[owners, columns] = areas
    running = running.cumsum(axis=1)
    half = running[:, -1] / 2
    first, last = ((running < (half * slack)[:, None]).sum(axis=1) for slack in (1 - 1e-13, 1 + 1e-13))
    beyond = running[np.arange(len(rows)), first] - half
    within = _cut(outline, pieces.where(firsts + first), areas[firsts + first] - beyond)
    between = (pieces.stops[firsts + first] + pieces.starts[firsts + last]) / 2
    answers[rows] = np.where(first == last, within, between)
    return answers


def _cut(outline: Outline, pieces: Pieces, wanted: Floats) -> Floats:
    """Where the area from each piece's start reaches `wanted`."""
    low, high = pieces.starts, pieces.stops
    if outline.geometry.straight:
        left, right = outline.heights(pieces.rows, np.array(just_inside(low, high)))
        top = np.maximum(left, right)
        left, right, share = left / top, right / top, wanted / top / (high - low)
        root = np.sqrt(np.maximum(left**2 + 2 * (right - left) * share, 0.0))
        return np.asarray(low + (high - low) * 2 * share / (left + root))
    for _ in range(30):
        middle = (low + high) / 2
        short = _integrals(outline, pieces._replace(stops=middle))[0] < wanted
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return (low + high) / 2
