"""Phase 1: the inputs that bear on the class, each cut in three, and the cells where each class clusters."""

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.clustering import fuzzy_c_means
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.learn.parts.scaling import Feature, Scale, scale_inputs, unit_rows
from fuzzcli.model.arrays import Floats, Ints

CUTS = (-1 / 3, 1 / 3)
_MOST_SEEDS = 200
_MOST_ROWS = 1000
_OUTLYING = 0.01
_FUZZINESS = 1.2


def correlated_axes(data: Dataset, least: float, most: int) -> tuple[list[Feature], Floats]:
    """The axes that correlate with some class, and axis by row. The best for each class is always kept.

    An axis is an input on the scale from −1 to 1, or a category, which is 1 where it holds and −1 elsewhere.
    """
    scaled, indicators = scale_inputs(data), data.class_indicators
    correlations = np.abs(unit_rows(indicators) @ unit_rows(scaled.values).T)
    best = correlations.max(axis=1, keepdims=True, initial=1e-300)
    enough = correlations >= np.minimum(least, best)
    ranked = np.argsort(-(correlations / best).max(axis=0), kind="stable")
    axes, rows = [], []
    for at in sorted(ranked[enough.any(axis=0)[ranked]][:most]):
        index, category, _ = scaled.features[at]
        column = data.filled[:, index]
        axes.append(Feature(index, category, _span(column) if category is None else Scale()))
        rows.append(axes[-1].scale.apply(column) if category is None else np.sign(scaled.values[at]))
    return axes, np.array(rows).reshape(len(rows), len(data))


def _span(column: Floats) -> Scale:
    """From −1 to 1 without the outermost rows, one of which could otherwise make every other row small."""
    low, high = np.quantile(column, [_OUTLYING, 1 - _OUTLYING]).tolist()
    if low == high:
        low, high = float(column.min()), float(column.max())
    return Scale((low + high) / 2, (high - low) / 2)


def cells_of(points: Floats) -> Ints:
    """Point by axis: 0 for small, 1 for medium and 2 for large."""
    return np.digitize(points, CUTS)


def occupied_cells(points: Floats, seed: int) -> Ints:
    """Modified fuzzy c-means: seed from half the points, and merge centres until none share a cell."""
    points = points[some_rows(len(points), _MOST_ROWS, seed)].clip(-1, 1)
    centres = points[some_rows(len(points), min(max(1, len(points) // 2), _MOST_SEEDS), seed)]
    while True:
        centres = fuzzy_c_means(points, centres, _FUZZINESS, rounds=10)
        cells, which = np.unique(cells_of(centres), axis=0, return_inverse=True)
        if len(cells) == len(centres):
            return cells
        members = which.ravel() == np.arange(len(cells))[:, None]
        centres = members @ centres / members.sum(axis=1, keepdims=True)
