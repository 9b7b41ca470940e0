"""The questions that a rule may ask about one input."""

from collections.abc import Iterator
from itertools import combinations
from math import comb, log
from typing import NamedTuple, TypeAlias

import numpy as np

from fuzzcli.model.arrays import Bools, Floats

_QUANTILES = (0.02, 0.25, 0.5, 0.75, 0.98)
_ALL_SUBSETS_UP_TO = 5
_LARGEST_SET = 8
_FEWEST_EMPTY = 5


class Ramp(NamedTuple):
    """How far a number has risen from `low` to `high`."""

    input: int
    low: float
    high: float


class Among(NamedTuple):
    """Whether a category's index, or a number that is 0 or 1, is one of these."""

    input: int
    members: tuple[int, ...]
    choices: int


class Empty(NamedTuple):
    input: int


Question: TypeAlias = Ramp | Among | Empty


def degree(question: Question, filled: Floats, empty: Bools) -> Floats:
    """The answer on each row, from 0 to 1, given arrays that are input by row."""
    values = filled[question.input]
    if isinstance(question, Ramp):
        rise: Floats = (values - question.low) / (question.high - question.low)
        return np.minimum(np.maximum(rise, 0.0), 1.0)
    if isinstance(question, Empty):
        return np.asarray(empty[question.input], dtype=np.float64)
    return np.isin(values, question.members).astype(np.float64)


def surcharge(question: Question) -> float:
    """A set was picked from many, so it has to earn more than a single category does."""
    if not isinstance(question, Among):
        return 0.0
    return log(comb(question.choices, len(question.members)) / question.choices)


def ramps(index: int, values: Floats) -> Iterator[Ramp]:
    return (Ramp(index, low, high) for low, high in combinations(_knots(values).tolist(), 2))


def _knots(values: Floats) -> Floats:
    ordered = np.sort(values)
    distinct = np.unique(ordered)
    if len(distinct) <= len(_QUANTILES):
        return distinct
    knots = _quantiles(ordered)
    if len(np.unique(knots)) < len(knots) - 1:
        # One value fills most of the column, as zero does in counts, so spread the knots over the others.
        commonest = knots[len(knots) // 2]
        knots = np.append(_quantiles(ordered[ordered != commonest])[1:], [knots[0], commonest, ordered[0]])
    return np.unique(knots)


def _quantiles(ordered: Floats) -> Floats:
    return ordered[np.rint(np.multiply(_QUANTILES, len(ordered) - 1)).astype(np.intp)]


def category_sets(index: int, values: Floats, choices: int, residual: Floats) -> Iterator[Among]:
    """Every split of a few categories; of many, each one alone and those that lean the same way."""
    codes = values.astype(np.intp)
    counts = np.bincount(codes, minlength=choices)
    seen = np.flatnonzero(counts).tolist()
    if len(seen) <= _ALL_SUBSETS_UP_TO:
        sets = [each for size in range(1, len(seen) // 2 + 1) for each in combinations(seen, size)]
        sets = [each for each in sets if 2 * len(each) < len(seen) or each[0] == seen[0]]
    else:
        sets = [(code,) for code in seen if counts[code] > 1]
        for channel in residual:
            order = np.argsort(
                np.bincount(codes, channel, choices)[seen] / (counts[seen] + 10), kind="stable"
            )
            ranked = [seen[at] for at in order]
            for size in range(2, min(len(seen) // 2, _LARGEST_SET) + 1):
                sets += [tuple(sorted(ranked[:size])), tuple(sorted(ranked[-size:]))]
    return (Among(index, members, choices) for members in dict.fromkeys(sets))


def gaps(index: int, empty: Bools) -> Iterator[Empty]:
    if _FEWEST_EMPTY <= empty.sum() < len(empty):
        yield Empty(index)
