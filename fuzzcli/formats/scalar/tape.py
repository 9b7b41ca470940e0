"""The record of a computation, in which every distinct step occurs once; and its steps that cannot fail."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from fuzzcli.formats.scalar.expression import INFINITY, Expression
from fuzzcli.model.diagnostics import error

if TYPE_CHECKING:
    from fuzzcli.formats.scalar.arithmetic import Arithmetic

MAX_STEPS = 500_000
LONGEST_LIST = 40
"""A step with more operands is split, since parsers limit how deep an expression may be."""
# SQL has no minimum that all databases share, and spelling one out takes the square of this.
_MOST_COMPARED = 6
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


class Tape:
    def __init__(self) -> None:
        self._steps: dict[Hashable, Expression] = {}

    def step(
        self, operation: str, operands: Sequence[Expression], value: Hashable = None, **bounds: float
    ) -> Expression:
        key = (operation, type(value), value, *(each.index for each in operands))
        if key not in self._steps:
            if len(self._steps) == MAX_STEPS:
                raise error(
                    "too-large", f"the program would have more than {MAX_STEPS:,} steps, which is the limit"
                )
            tape = cast("Arithmetic", self)
            self._steps[key] = Expression(tape, len(self._steps), operation, tuple(operands), value, **bounds)  # type: ignore[arg-type]
        return self._steps[key]

    def of(self, value: Any) -> Expression:
        """An expression as it is, and a number, a truth value, a text or None as a constant."""
        if isinstance(value, Expression):
            return value
        if isinstance(value, np.ndarray | np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | str):
            return self.step("constant", (), value, low=0.0, high=1.0, least=1.0)
        number = min(max(float(value), -INFINITY), INFINITY) + 0.0
        return self.step("constant", (), number, low=number, high=number, least=abs(number) or INFINITY)

    def number(self, value: Any) -> Expression:
        """As `of`, with a truth value as 0 or 1."""
        each = self.of(value)
        is_truth = each.operation in (*_COMPARISONS, "and", "or", "not", "is_null") or isinstance(
            each.value, bool
        )
        return self.where(each, 1.0, 0.0) if is_truth else each

    def _choice(
        self, operation: str, operands: Sequence[Expression], among: Sequence[Expression]
    ) -> Expression:
        low, high = min(each.low for each in among), max(each.high for each in among)
        return self.step(operation, operands, low=low, high=high, least=min(each.least for each in among))

    def compare(self, sign: str, left: Any, right: Any) -> Expression:
        a, b = self.number(left), self.number(right)
        holds = _COMPARISONS[sign]
        if a is b or a.high < b.low or a.low > b.high or (a.is_constant and b.is_constant):
            return self.of(holds(a.low, b.low))
        return self.step(sign, (a, b))

    def is_null(self, cell: Expression) -> Expression:
        return self.step("is_null", (cell,))

    def invert(self, test: Expression) -> Expression:
        if test.is_constant:
            return self.of(not test.value)
        return test.operands[0] if test.operation == "not" else self.step("not", (test,))

    def all_of(self, tests: Iterable[Any]) -> Expression:
        return self._logical("and", tests, neutral=True)

    def any_of(self, tests: Iterable[Any]) -> Expression:
        return self._logical("or", tests, neutral=False)

    def _logical(self, operation: str, tests: Iterable[Any], *, neutral: bool) -> Expression:
        distinct = {each.index: each for each in map(self.of, tests) if each.value is not neutral}
        if any(each.is_constant for each in distinct.values()) or not distinct:
            return self.of(neutral != bool(distinct))
        return in_groups(list(distinct.values()), LONGEST_LIST, lambda group: self.step(operation, group))

    def where(self, test: Any, then: Any, otherwise: Any) -> Expression:
        return self.cases([(test, then)], otherwise)

    def cases(self, branches: Iterable[tuple[Any, Any]], otherwise: Any) -> Expression:
        """The value of the first branch whose test holds."""
        kept: dict[int, tuple[Expression, Expression]] = {}
        for test, value in ((self.of(test), self.of(value)) for test, value in branches):
            if test.value is True:
                otherwise = value
                break
            if not test.is_constant:
                kept.setdefault(test.index, (test, value))
        pairs, result = list(kept.values()), self.of(otherwise)
        while pairs and pairs[-1][1] is result:
            pairs.pop()
        for start in reversed(range(0, len(pairs), LONGEST_LIST)):
            group = [each for pair in pairs[start : start + LONGEST_LIST] for each in pair]
            result = self._choice("cases", [*group, result], [*group[1::2], result])
        return result

    def minimum(self, values: Iterable[Any]) -> Expression:
        return self._extreme("min", values)

    def maximum(self, values: Iterable[Any]) -> Expression:
        return self._extreme("max", values)

    def clamp(self, value: Any, low: Any, high: Any) -> Expression:
        return self.maximum([self.minimum([value, high]), low])

    def _extreme(self, operation: str, values: Iterable[Any]) -> Expression:
        pick, sign = (min, 1) if operation == "min" else (max, -1)
        given = [self.number(each) for each in values]
        flat = [
            part
            for each in given
            for part in (each.operands if each.operation == operation and not each.name else [each])
        ]
        operands = list(
            {each.index: each for each in (flat if len(flat) <= _MOST_COMPARED else given)}.values()
        )
        # Whatever cannot beat the operand whose worst is the best has no say.
        surest = min(operands, key=lambda each: max(sign * each.low, sign * each.high))
        bar = max(sign * surest.low, sign * surest.high)
        operands = [
            each for each in operands if each is surest or min(sign * each.low, sign * each.high) < bar
        ]

        def join(group: Sequence[Expression]) -> Expression:
            result = self._choice(operation, group, group)
            result.low = max(result.low, pick(each.low for each in group))
            result.high = min(result.high, pick(each.high for each in group))
            return result

        return in_groups(operands, _MOST_COMPARED, join)


def in_groups(
    items: Sequence[Expression], size: int, join: Callable[[Sequence[Expression]], Expression]
) -> Expression:
    """Joins one or more items, no more than `size` at a time."""
    while len(items) > 1:
        groups = (items[start : start + size] for start in range(0, len(items), size))
        items = [join(group) if len(group) > 1 else group[0] for group in groups]
    return items[0]
