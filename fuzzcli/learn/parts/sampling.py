"""Which rows a learner looks at, and which it holds out from itself."""

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.stats.folds import Split, assign_folds, splits

INNER_FOLDS = 5


def some_rows(rows: int, most: int, seed: int) -> Ints:
    """All the row numbers if there are few enough, or else a random sample of them, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def rows_of_every_class(
    data: Dataset, size: int, least_share: float, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """About `size` rows in order, and the chance with which each was drawn.

    A class gets at least `least_share` of an equal part of them, or else all the rows that it has.
    """
    if len(data) <= size:
        return np.arange(len(data)), np.ones(len(data))
    strata = data.class_indices if data.output.classes else np.zeros(len(data), dtype=np.intp)
    counts = np.bincount(strata).clip(1)
    chances = np.clip(size * least_share / len(counts) / counts, size / len(data), 1)[strata]
    rows = np.flatnonzero(random.random(len(data)) < chances)
    return rows, chances[rows]


def inner_splits(data: Dataset, seed: int) -> list[Split]:
    """INNER_FOLDS folds, or as many as there are rows or groups. A single one has to judge itself."""
    if data.units < 2:
        return [Split(np.arange(len(data)), np.arange(len(data)))]
    count, classes = min(INNER_FOLDS, data.units), bool(data.output.classes)
    return list(splits(assign_folds(data.target, count, seed, classes=classes, groups=data.groups)))
