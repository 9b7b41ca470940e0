"""The first layer: the degrees of single tests, with their slopes by the terms' numbers."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from fuzzcli.engine.operations import leaf_function
from fuzzcli.learn.tuning.backprop.layers import Layer, grouped, stacked
from fuzzcli.learn.tuning.backprop.tape import Node, through
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.conditions import Always, Compare, Condition, Is
from fuzzcli.model.shapes import SHAPES, Shape, ShapeKind
from fuzzcli.model.statements import Input, Output

Factor: TypeAlias = tuple[str, str | None]
"""What a coefficient multiplies: a variable or, with a term, the degree of that."""


def _shape_degrees(kind: ShapeKind, x: Node, arguments: list[Node]) -> Node:
    if kind.slopes is None or x.live:
        return through(partial(_degree, kind), x, *arguments)
    values = [argument.value for argument in arguments]
    degree, slopes = kind.degree(x.value, *values), list[Floats]()

    def pull(place: int, gradient: Floats) -> Floats:
        assert kind.slopes is not None
        slopes[:] = slopes or kind.slopes(x.value, degree, *values)
        return gradient * slopes[place]

    return Node(degree, *((argument, partial(pull, place)) for place, argument in enumerate(arguments)))


def _degree(kind: ShapeKind, x: Floats, *arguments: Floats) -> Any:
    # `points` takes plain numbers, so its terms come one at a time.
    return kind.degree(x, *(arguments if kind.parameters else (each.item() for each in arguments)))


class Degrees:
    """Builds the layers that read inputs and earlier outputs."""

    def __init__(self, numbers: Numbers, cases: Cases) -> None:
        self._numbers, self._cases, self._variables = numbers, cases, numbers.model.variables

    def tests(self, tests: list[Condition]) -> Layer:
        return grouped(tests, self._kind, self._build)

    def factors(self, factors: Iterable[Factor]) -> Layer:
        """A row of ones for a formula's constant, then a row for each of these."""
        rows = [self.tests([Is(name, (term,))]) if term else self._number(name) for name, term in factors]
        return stacked([self.tests([Always()]), *rows])

    def _number(self, name: str) -> Layer:
        """A variable's value, with its mean for an empty cell."""
        if isinstance(self._variables[name], Output):
            return lambda state: state.values[name]
        return _constant(self._filled(name)[None])

    def term(self, variable: str, name: str, x: Node, vector: Node) -> Node:
        shape = self._variables[variable].term(name).shape
        slots = self._numbers.terms.slots[variable, name].reshape(-1, 1, 1)
        return _shape_degrees(shape.kind, x, [vector.take(at) for at in slots]) * shape.height

    def _filled(self, name: str) -> Floats:
        values = self._cases.values[name]
        return np.where(np.isfinite(values), values, self._cases.known[name].mean())

    def _kind(self, test: Condition) -> Hashable:
        if not isinstance(test, Is | Compare):
            return test if isinstance(test, Always) else "given"
        if isinstance(self._variables[test.variable], Output):
            return test
        if isinstance(test, Compare) or not self._moves(test):
            return "given"
        shape = self._variables[test.variable].term(test.terms[0]).shape
        return (shape.name, test.reading) if shape.kind.parameters else test

    def _moves(self, test: Is) -> bool:
        slots = self._numbers.terms.slots.get((test.variable, test.terms[0]))
        return slots is not None and bool(self._numbers.region.free[slots].any())

    def _build(self, tests: list[Any]) -> Layer:
        test = tests[0]
        if isinstance(test, Always):
            return lambda state: Node(np.ones((1, state.count)))
        if self._kind(test) == "given":
            return _constant(self._cases.degrees(tests))
        variable = self._variables[test.variable]
        if isinstance(variable, Input):
            return self._input_terms(tests)
        if isinstance(test, Compare):
            holds = leaf_function(("compare", test.comparison), logarithmic=False)
            return lambda state: Node(1.0 * holds(state.values[variable.name].value, test.value))
        if variable.classes or test.reading == "concluded":
            row = variable.labels.index(test.terms[0])
            return lambda state: through(_clipped, state.scores[variable.name].row(row))
        degrees = self._shapes(tests)
        return lambda state: degrees(state.values[variable.name], state.vector)

    def _input_terms(self, tests: list[Is]) -> Layer:
        degrees, x = self._shapes(tests), np.array([self._filled(test.variable) for test in tests])
        known = np.array([self._cases.holds_number(test.variable) for test in tests])
        if known.all():
            return lambda state: degrees(Node(x[:, state.rows]), state.vector)
        given = np.where(known, 0.0, self._cases.degrees(tests))
        return lambda state: (
            degrees(Node(x[:, state.rows]), state.vector) * known[:, state.rows] + given[:, state.rows]
        )

    def _shapes(self, tests: list[Is]) -> "_Shapes":
        shapes = [self._variables[test.variable].term(test.terms[0]).shape for test in tests]
        slots = np.array([self._numbers.terms.slots[test.variable, test.terms[0]] for test in tests])
        heights = np.array([[shape.height] for shape in shapes])
        return _Shapes(shapes[0].name, slots.T[:, :, None], heights, tests[0].reading)


@dataclass(frozen=True)
class _Shapes:
    """Terms of one kind of shape, read in one way."""

    name: str
    slots: Ints
    """Argument by term by 1."""
    heights: Floats
    reading: str

    def __call__(self, x: Node, vector: Node) -> Node:
        degrees = _shape_degrees(SHAPES[self.name], x, [vector.take(at) for at in self.slots])
        if self.reading:
            terms = zip(x.value, vector.value[self.slots[:, :, 0].T].tolist(), strict=True)
            passed = np.array([self._highest_passed(*term) for term in terms])
            own = degrees.value > passed
            degrees = degrees * own + passed * ~own
        return degrees if (self.heights == 1).all() else degrees * self.heights

    def _highest_passed(self, x: Floats, arguments: list[float]) -> Any:
        return leaf_function((self.reading, Shape(self.name, tuple(arguments))), logarithmic=False)(x)


def _clipped(score: Floats) -> Floats:
    return score.clip(0.0, 1.0)


def _constant(rows: Floats) -> Layer:
    return lambda state: Node(rows[:, state.rows])
