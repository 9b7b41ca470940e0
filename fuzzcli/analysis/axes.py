"""The values that each input can take, as far as the rule file says."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fuzzcli.learn.parts.rounding import round_outward, round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Compare, atoms
from fuzzcli.model.labels import NUMBER
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Variable
from fuzzcli.tables.table import EMPTY, Column

Cell = float | str
"""A number or a category."""
# No term lies farther out, and the distance between two such values cannot overflow.
_FARTHEST = 1e151


def extent(variable: Variable, thresholds: tuple[float, ...] = ()) -> tuple[float, float]:
    """The `RANGE`, or else a little more than the stretch in which anything happens."""
    if variable.range:
        low, high = np.clip(variable.range, -_FARTHEST, _FARTHEST).tolist()
        return low, high
    corners = (knot for term in variable.terms for knot in term.shape.knots)
    knots = [knot for knot in (*thresholds, *corners) if abs(knot) < _FARTHEST]
    if not knots:
        return 0.0, 1.0
    first, last = min(knots), max(knots)
    margin = (last - first or abs(last) or 1.0) / 5
    return round_outward(max(first - margin, 0.0) if first > 0 else first - margin, last + margin)


def between(low: float, high: float) -> float:
    """A round number near the middle."""
    return round_within((low + high) / 2, (high - low) / 4)


@dataclass(frozen=True)
class Axis:
    """One input's values. A category stands as its index."""

    input: Input
    thresholds: tuple[float, ...] = ()
    """Numbers that matter besides its terms' corners, such as those that rules compare it with."""

    @cached_property
    def ends(self) -> tuple[float, float]:
        categories = self.input.categories
        return (0.0, len(categories) - 1.0) if categories else extent(self.input, self.thresholds)

    @cached_property
    def knots(self) -> list[float]:
        """The ends and every value between them at which a term or a comparison changes course."""
        low, high = self.ends
        corners = (knot for term in self.input.terms for knot in term.shape.knots)
        inner = (knot for knot in (*corners, *self.thresholds, *self._blanks) if low < knot < high)
        return sorted({low, high, *inner})

    @cached_property
    def probes(self) -> Floats:
        """The knots and one value between each two.

        Between two knots a term is 0 throughout, 1 throughout or neither, so these few values stand
        for all when the question is whether a rule fires.
        """
        if self.input.categories:
            return np.arange(len(self.input.categories), dtype=float)
        values = np.union1d(self.knots, [between(*pair) for pair in pairwise(self.knots)])
        return np.setdiff1d(values, self._blanks)

    @cached_property
    def steps(self) -> Floats:
        """The probes, and from 100 to 1,000 round values from end to end."""
        low, high = self.ends
        if self.input.categories or high - low < 1e-12 * abs(high) or high == low:
            return self.probes
        digits = 2 - math.floor(math.log10(high - low) + 1e-9)
        even = np.linspace(low, high, 2001).round(digits)
        kept = (even >= low) & (even <= high) & ~np.isin(even, self._blanks)
        return np.union1d(self.probes, even[kept])

    @property
    def _blanks(self) -> list[float]:
        return [float(text) for text in self.input.missing_when if NUMBER.fullmatch(text)]

    def distance(self, values: Floats, start: float) -> Floats:
        """How far values lie from `start`, where 1 is from end to end or to another category."""
        if self.input.categories or np.isnan(start):
            return np.asarray(values != start, dtype=float)
        low, high = self.ends
        return np.abs(values - start) / (high - low or 1.0)

    def cell(self, value: float) -> Cell:
        return self.input.categories[int(value)] if self.input.categories else float(value) + 0.0

    def column(self, values: Floats, otherwise: str = "") -> Column:
        """Table cells for these values, with the cell `otherwise` wherever a value is NaN."""
        kept, other = np.isnan(values), Column.of([otherwise])
        words = (*self.input.categories, *other.words)
        numbers = np.where(kept, other.numbers[0], np.nan if self.input.categories else values)
        if not words:
            return Column(numbers)
        own = values if self.input.categories else EMPTY
        codes = np.where(kept, len(words) - 1 if other.words else EMPTY, own)
        return Column(numbers, codes.astype(np.intp), words)


def axes_of(model: Model, near: Mapping[str, float] | None = None) -> dict[str, Axis]:
    """An axis for each input that some output reads, in the order of the file.

    An input with no `RANGE` reaches around its value in `near`: from 0 to twice that, if it has no terms.
    """
    thresholds: dict[str, set[float]] = {name: set() for each in model.outputs for name in model.reads(each)}
    for rule in model.rules:
        for atom in atoms(rule.condition):
            if isinstance(atom, Compare):
                thresholds[atom.variable].add(atom.value)
    for name, value in (near or {}).items():
        if not model.variables[name].range and abs(value) < _FARTHEST:
            thresholds[name].update([value] if model.variables[name].terms else [0.0, 2 * value])
    read = (each for each in model.inputs if each.name in thresholds)
    return {each.name: Axis(each, tuple(thresholds[each.name])) for each in read}
