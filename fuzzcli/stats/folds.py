"""Which rows are held out together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.diagnostics import error


class Split(NamedTuple):
    """The row numbers on each side of one split."""

    train: Ints
    test: Ints


def assign_folds(
    target: Floats | Ints, k: int, seed: int, *, classes: bool, groups: Ints | None = None
) -> Ints:
    """Each row's fold, from 0 to k − 1. No fold is empty, and rows of one group share a fold.

    Each fold gets its share of every class or, for a number, of every part of its range.
    """
    if k < 2:
        raise error("too-few-folds", f"cross-validation needs at least 2 folds, not {k}")
    return _allot(target, np.full(k, 1 / k), seed, classes, groups)


def hold_out(
    target: Floats | Ints, share: float, seed: int, *, classes: bool, groups: Ints | None = None
) -> Split:
    """One split that tests on about this share of the rows, balanced and grouped as folds are."""
    if not 0 < share < 1:
        raise error("bad-share", f"the share held out must lie between 0 and 1, not {share:g}")
    return next(splits(_allot(target, np.array([share, 1 - share]), seed, classes, groups)))


def splits(folds: Ints) -> Iterator[Split]:
    """Each fold in turn as the test rows."""
    for fold in np.unique(folds):
        yield Split(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))


def _allot(target: Floats | Ints, shares: Floats, seed: int, classes: bool, groups: Ints | None) -> Ints:
    """Each row's part, where the parts take these shares of the rows."""
    units = np.arange(len(target)) if groups is None else np.unique(groups, return_inverse=True)[1]
    count = int(units.max(initial=-1)) + 1
    if count < len(shares):
        what = "rows" if groups is None else "groups"
        raise error("too-few-rows", f"{count} {what} cannot be split {len(shares)} ways", "use fewer folds")
    random = np.random.default_rng(seed)
    strata = _strata(target, classes, count // len(shares))
    sizes = np.zeros((count, int(strata.max()) + 1))
    np.add.at(sizes, (units, strata), 1)
    # Groups that are alike in size, and each within one stratum, are as easy to share out as single rows.
    alike = (sizes.max(axis=1) == len(target) / count).all()
    return (_deal(sizes.argmax(axis=1), shares, random) if alike else _pack(sizes, shares, random))[units]


def _strata(target: Floats | Ints, classes: bool, per_part: int) -> Ints:
    """The classes, or up to ten bands of a number that hold equally many rows."""
    if not classes:
        bands = max(1, min(10, per_part // 2))
        target = np.searchsorted(
            np.quantile(target, np.arange(1, bands) / bands, method="inverted_cdf"), target
        )
    return np.unique(target, return_inverse=True)[1]


def _deal(strata: Ints, shares: Floats, random: np.random.Generator) -> Ints:
    """Shuffle each stratum and deal the rows out like cards, to each part as often as its share asks."""
    rows = len(strata)
    ends = np.rint(np.cumsum(shares) * rows).clip(
        1 + np.arange(len(shares)), rows - np.arange(len(shares))[::-1]
    )
    sizes = np.diff(ends, prepend=0).astype(np.intp)
    turns = np.concatenate([(np.arange(size) + 0.5) / size for size in sizes])
    parts = np.empty(rows, dtype=np.intp)
    dealt = np.repeat(np.arange(len(shares)), sizes)[np.argsort(turns, kind="stable")]
    parts[np.lexsort((random.permutation(rows), strata))] = dealt
    return parts


def _pack(sizes: Floats, shares: Floats, random: np.random.Generator) -> Ints:
    """Give each group, largest first, to the part that is shortest of the strata that the group holds."""
    shuffled = random.permutation(len(sizes))
    order = shuffled[np.argsort(-sizes.sum(axis=1)[shuffled], kind="stable")]
    portions = sizes / sizes.sum(axis=0)
    held = np.zeros((len(shares), sizes.shape[1]))
    parts = np.empty(len(sizes), dtype=np.intp)
    for placed, group in enumerate(order):
        filled = held.sum(axis=1)
        if len(order) - placed <= np.count_nonzero(filled == 0):
            part = filled.argmin()
        else:
            part = np.lexsort((filled, (held + portions[group] / 2) @ portions[group] / shares))[0]
        held[part] += portions[group]
        parts[group] = part
    return parts
