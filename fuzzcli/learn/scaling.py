"""Inputs as numbers on one scale, and the way back to the data's units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Is
from fuzzcli.model.hedges import NOT
from fuzzcli.model.statements import Input

MOST_CATEGORIES = 30
"""Only an input's commonest categories become features."""


class Scale(NamedTuple):
    """The data's value is centre + spread × the scaled value."""

    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        """The mean becomes 0, and two standard deviations to either side become ±½."""
        size = float(np.abs(values).max()) or 1.0  # Squares of huge or tiny values leave the floats' range.
        shrunk = values / size
        return cls(float(shrunk.mean()) * size, 4 * float(shrunk.std()) * size or 1.0)

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def place(self, scaled: float, tolerance: float) -> float:
        """A scaled position as a round number in the data's units."""
        return round_within(self.centre + self.spread * scaled, self.spread * tolerance)

    def length(self, scaled: float, tolerance: float) -> float:
        """A scaled distance as a round number in the data's units."""
        return round_within(self.spread * scaled, self.spread * tolerance)


class Feature(NamedTuple):
    """A numeric input, or whether an input is one category. Scaled, a category is positive where it holds."""

    input: int
    category: str | None
    scale: Scale


@dataclass(frozen=True)
class Scaled:
    features: tuple[Feature, ...]
    values: Floats
    """Feature by row."""


def scale_inputs(data: Dataset) -> Scaled:
    """Every feature that varies, with empty cells filled."""
    features, rows = [], []
    for index, declared in enumerate(data.inputs):
        column = data.filled[:, index]
        if column.min() == column.max():
            continue
        if not declared.categories:
            features.append(Feature(index, None, Scale.of(column)))
            rows.append(features[-1].scale.apply(column))
            continue
        for code in _common_categories(column):
            holds = 1.0 * (column == code)
            # The spread of an even split, so that a rare category is not blown up.
            features.append(Feature(index, declared.categories[code], Scale(float(holds.mean()), 2.0)))
            rows.append(features[-1].scale.apply(holds))
    return Scaled(tuple(features), np.array(rows).reshape(len(rows), len(data)))


def _common_categories(column: Floats) -> list[int]:
    codes, counts = np.unique(column.astype(np.intp), return_counts=True)
    kept = 1 if len(codes) == 2 else MOST_CATEGORIES
    return sorted(codes[np.argsort(-counts, kind="stable")[:kept]].tolist())


def category_test(declared: Input, category: str, *, holds: bool) -> Is:
    """`x IS a` or `x IS NOT a`, which of two categories is put as `x IS b`."""
    others = tuple(each for each in declared.categories if each != category)
    if not holds and len(others) == 1:
        return Is(declared.name, others)
    return Is(declared.name, (category,), () if holds else (NOT,))


def class_indicators(data: Dataset) -> Floats:
    """Class by row: 1 for the row's own class and 0 for the others."""
    indicators: Floats = 1.0 * (data.class_indices == np.arange(len(data.output.classes))[:, None])
    return indicators
