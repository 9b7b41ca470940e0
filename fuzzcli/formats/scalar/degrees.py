"""The degrees of conditions on one row, recorded by running the engine's own functions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.engine.operations import leaf_function, step_function
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.cells import Known
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.tape import in_groups
from fuzzcli.language.phrases import shape_text
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.hedges import NOT, hedge_names
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Binary
from fuzzcli.model.options import Resolved
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Output

Slots = Mapping[tuple[str, str, str], Known]
"""By variable, aspect (`value`, `empty`, `degree` or `log`) and label, as in the engine."""


class Bounds(NamedTuple):
    """The least and the most that a degree can be. They are one expression where nothing can be unknown."""

    low: Expression
    high: Expression

    def named(self, name: str, comment: str = "") -> "Bounds":
        if self.low is self.high:
            return Bounds(self.low.named(name, comment), self.high)
        return Bounds(self.low.named(f"{name} least", comment), self.high.named(f"{name} most"))

    @property
    def fixed(self) -> Expression:
        return self.low == self.high


def fold(
    tape: Arithmetic, join: Binary, values: Sequence[Expression], *, of_degrees: bool = True
) -> Expression:
    """A t-norm, a conorm or a sum of any number of values; of none, zero."""
    if join is np.add or not values:
        return tape.total(values)
    if join in (np.minimum, np.maximum):
        return tape.minimum(values) if join is np.minimum else tape.maximum(values)

    def pair(two: Sequence[Expression]) -> Expression:
        joined = tape.of(join(*two))  # type: ignore[arg-type]
        return joined.as_degree() if of_degrees else joined.within(high=1e-9)

    return in_groups(values, 2, pair)


class Degrees:
    """With `logarithmic`, their logarithms, for rows on which everything is known."""

    def __init__(
        self, tape: Arithmetic, model: Model, options: Resolved, slots: Slots, *, logarithmic: bool = False
    ) -> None:
        self._tape, self._model, self._options, self._slots = tape, model, options, slots
        self._logarithmic = logarithmic
        self._tests: dict[Is, Bounds] = {}

    def of(self, condition: Condition) -> Bounds:
        match condition:
            case Is():
                if condition not in self._tests:
                    self._tests[condition] = self._test(condition)
                return self._tests[condition]
            case And(operands) | Or(operands):
                return self._joined(
                    "and" if isinstance(condition, And) else "or", [self.of(each) for each in operands]
                )
            case Not(operand):
                return self._hedged(NOT, self.of(operand))
            case Compare(variable, comparison, value):
                return self._leaf(self._slots[variable, "value", ""], ("compare", comparison), value)
            case Missing(variable):
                return self._leaf(self._slots[variable, "empty", ""], ("degree",))
            case Always():
                return self._leaf(Known(self._tape.of(1.0), self._tape.of(False)), ("degree",))

    def _test(self, test: Is) -> Bounds:
        bounds = self._joined("or", [self._term(test, term) for term in test.terms])
        for hedge in hedge_names(test.hedges, self._options.extremely):
            bounds = self._hedged(hedge, bounds)
        return bounds

    def _term(self, test: Is, label: str) -> Bounds:
        variable = self._model.variables[test.variable]
        name = " ".join(filter(None, ["log" * self._logarithmic, variable.name, "is", test.reading, label]))
        if test.reading == "concluded" or (isinstance(variable, Output) and variable.classes):
            aspect = "log" if self._logarithmic and (variable.name, "log", label) in self._slots else "degree"
            return self._leaf(self._slots[variable.name, aspect, label], (aspect,)).named(name)
        known = self._slots[variable.name, "value", ""]
        if variable.listed:
            return self._leaf(known, ("compare", "="), variable.listed.index(label)).named(name)
        shape = variable.term(label).shape
        degree = self._tape.number(
            leaf_function(("shape", shape), logarithmic=self._logarithmic)(known.value)
        )
        if test.reading:
            passed = self._highest_knot(known.value, shape, 1.0 if test.reading == "at least" else -1.0)
            degree = self._tape.maximum([degree, self._tape.log(passed) if self._logarithmic else passed])
        return self._open_if_unknown(known, self._checked(degree).named(name, shape_text(shape))).named(name)

    def _highest_knot(self, x: Expression, shape: Shape, direction: float) -> Expression:
        places, highest = shape.highest_so_far(direction)
        short = (x < place if direction > 0 else x > -place for place in places.tolist())
        return self._tape.cases(zip(short, highest, strict=False), highest[-1])

    def _leaf(self, known: Known, operation: tuple[str, ...], *arguments: float) -> Bounds:
        degree = leaf_function(operation, logarithmic=self._logarithmic)(known.value, *arguments)
        return self._open_if_unknown(known, self._checked(self._tape.number(degree)))

    def _open_if_unknown(self, known: Known, degree: Expression) -> Bounds:
        unknown = False if self._logarithmic else known.unknown
        return Bounds(self._tape.where(unknown, 0.0, degree), self._tape.where(unknown, 1.0, degree))

    def _checked(self, degree: Expression) -> Expression:
        return degree.within(high=1e-9) if self._logarithmic else degree.as_degree()

    def _hedged(self, hedge: str, bounds: Bounds) -> Bounds:
        apply = step_function(hedge, self._options, logarithmic=self._logarithmic)
        low, high = (self._checked(apply(each)) for each in bounds)
        return Bounds(high, low) if hedge == NOT else Bounds(low, high)

    def _joined(self, operation: str, operands: list[Bounds]) -> Bounds:
        join = step_function(operation, self._options, logarithmic=self._logarithmic)
        sides = zip(*operands, strict=True)
        return Bounds(*(fold(self._tape, join, side, of_degrees=not self._logarithmic) for side in sides))
