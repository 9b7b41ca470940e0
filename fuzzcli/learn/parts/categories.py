"""Which categories to keep, where a table has too many to give each a row of numbers."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

import numpy as np

from fuzzcli.model.arrays import Floats, Ints

Key = TypeVar("Key", bound=Hashable)


def telling_categories(
    columns: Mapping[Key, Ints], offered: Iterable[tuple[Key, int]], targets: Floats, most: int
) -> set[tuple[Key, int]]:
    """The offered pairs of column and code that best explain the targets, which come target by row."""
    centred = targets - targets.mean(axis=1, keepdims=True)
    centred /= np.abs(centred).max(axis=1, keepdims=True).clip(np.finfo(float).tiny)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1)
    explained = {key: _explained(codes, centred) for key, codes in columns.items()}
    return set(sorted(offered, key=lambda pair: -explained[pair[0]].get(pair[1], 0.0))[:most])


def _explained(codes: Ints, centred: Floats) -> dict[int, float]:
    """By code: the sum of squares that splitting its rows from the others removes."""
    seen, places, counts = np.unique(codes, return_inverse=True, return_counts=True)
    squares = sum(np.bincount(places, target) ** 2 for target in centred)
    explained = squares * len(codes) / (counts * (len(codes) - counts)).clip(1)
    return dict(zip(seen.tolist(), explained.tolist(), strict=True))
