"""Inputs as numbers on one scale, and the way back to the data's units."""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.categories import telling_categories
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats, Ints

Precision = TypeVar("Precision", np.float32, np.float64)

HALF_HEIGHT = np.sqrt(2 * np.log(2))
"""How many sigmas from its centre a Gaussian is ½."""
_MOST_CATEGORIES = 30
"""Only an input's commonest categories become features."""
_CATEGORY_CELLS, _LEAST_CATEGORIES = 2**23, 256
"""Past both of these, only the categories that tell most about the target do."""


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

    def cells(self, data: Dataset, rows: Ints | slice = slice(None)) -> Floats:
        """Before scaling: the filled numbers, or 1 where the category holds and 0 elsewhere."""
        column = data.filled[rows, self.input]
        if self.category is None:
            return column
        return np.equal(column, data.inputs[self.input].places[self.category]).astype(np.float64)


@dataclass(frozen=True)
class Scaled:
    features: tuple[Feature, ...]
    values: Floats
    """Feature by row."""


def scale_inputs(data: Dataset) -> Scaled:
    """Every feature that varies, with empty cells filled."""
    features = _affordable(
        data, [each for index in range(len(data.inputs)) for each in _features(data, index)]
    )
    # Filled in place, since many categories make this far larger than the table.
    values = np.empty((len(features), len(data)))
    for row, feature in zip(values, features, strict=True):
        row[:] = feature.scale.apply(feature.cells(data))
    return Scaled(features, values)


def _affordable(data: Dataset, features: list[Feature]) -> tuple[Feature, ...]:
    pairs = {
        each: (each.input, data.inputs[each.input].places[each.category])
        for each in features
        if each.category is not None
    }
    most = max(_LEAST_CATEGORIES, _CATEGORY_CELLS // len(data))
    if len(pairs) <= most:
        return tuple(features)
    columns = {index: data.filled[:, index].astype(np.intp) for index in {each.input for each in pairs}}
    targets = data.class_indicators if data.output.classes else data.target[None]
    kept = telling_categories(columns, pairs.values(), targets, most)
    return tuple(each for each in features if each not in pairs or pairs[each] in kept)


def _features(data: Dataset, index: int) -> list[Feature]:
    column, categories = data.filled[:, index], data.inputs[index].categories
    if column.min() == column.max():
        return []
    if not categories:
        return [Feature(index, None, Scale.of(column))]
    # The spread of an even split, so that a rare category is not blown up.
    return [
        Feature(index, categories[code], Scale(float(np.mean(column == code)), 2.0))
        for code in _common_categories(column)
    ]


def _common_categories(column: Floats) -> list[int]:
    codes, counts = np.unique(column.astype(np.intp), return_counts=True)
    kept = 1 if len(codes) == 2 else _MOST_CATEGORIES
    return sorted(codes[np.argsort(-counts, kind="stable")[:kept]].tolist())


def unit_rows(rows: NDArray[Precision]) -> NDArray[Precision]:
    """Each row centred and of length 1, so that the product of two is their correlation."""
    centred: NDArray[Precision] = rows - rows.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred) + 1e-12)[:, None]
    return centred
