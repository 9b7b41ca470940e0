"""Arithmetic that never fails, although PostgreSQL stops at overflow, underflow and division by zero.

Every step knows how large and how small it can be, so a guard appears only where one may be needed.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from fuzzcli.formats.scalar.expression import INFINITY, Expression
from fuzzcli.formats.scalar.tape import LONGEST_LIST, Tape, in_groups

FLUSH = 1e-130
"""Adding this and taking it away leaves a number above 1e-113 as it is, and makes one under 1e-146 zero."""
LEAST_EXPONENT = -335.0
_FLUSHED, _UNTOUCHED = 1e-147, 1e-113
_LARGE = 1e150
_LARGEST, _SMALLEST = 1e301, 1e-301
_PRECISION = 1e-17


class Arithmetic(Tape):
    def __init__(self, *, underflow_fails: bool) -> None:
        super().__init__()
        self._underflow_fails = underflow_fails

    def flush(self, value: Expression) -> Expression:
        """The value, or zero if it is so small that a product could underflow."""
        if not self._underflow_fails:
            return value
        if value.least >= _FLUSHED or value.is_constant:
            return value if value.least >= _FLUSHED else self.of(0.0)
        low = value.low if value.low > _UNTOUCHED else min(value.low, 0.0)
        high = value.high if value.high < -_UNTOUCHED else max(value.high, 0.0)
        flushed = self.step("flush", (value,), low=low, high=high, least=_FLUSHED)
        return flushed.named(f"{value.name} flushed") if value.name else flushed

    def _moderate(self, value: Expression) -> Expression:
        return self.clamp(value, -_LARGE, _LARGE)

    def total(self, values: Iterable[Any]) -> Expression:
        parts = [each for each in map(self.number, values) if each.value != 0]
        if all(each.is_constant for each in parts):
            return self.of(sum(each.value for each in parts))
        return in_groups(parts, LONGEST_LIST, self._sum)

    def _sum(self, parts: Sequence[Expression]) -> Expression:
        low, high = sum(each.low for each in parts), sum(each.high for each in parts)
        return self.step("+", parts, low=low, high=high, least=_least_of_sum(parts, low, high))

    def subtract(self, left: Any, right: Any) -> Expression:
        return self.total([left, self.negate(self.number(right))])

    def negate(self, value: Expression) -> Expression:
        if value.is_constant:
            return self.of(-value.value)
        return self.step("-", (value,), low=-value.high, high=-value.low, least=value.least)

    def multiply(self, left: Any, right: Any) -> Expression:
        a, b = self.number(left), self.number(right)
        if (a.is_constant and b.is_constant) or 0 in (a.value, b.value):
            return self.of(a.low * b.low)
        if b.is_constant:
            a, b = b, a
        if a.is_constant and a.value < 0:
            return self.negate(self.multiply(-a.value, b))
        if a.value == 1:
            return b
        if a.most * b.most > _LARGEST:
            a, b = self._moderate(a), self._moderate(b)
        if a.least * b.least < _SMALLEST:
            a, b = self.flush(a), self.flush(b)
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        low = max(min(corners), 0.0) if a is b else min(corners)
        return self.step("*", (a, b), low=low, high=max(corners), least=a.least * b.least)

    def divide(self, top: Any, bottom: Any) -> Expression:
        """By zero, infinity: of the top's sign for a vertical edge, and else positive, as degrees are."""
        a, b = self.number(top), self.number(bottom)
        if b.is_constant and b.most < _FLUSHED:
            return self.where(a < 0, -INFINITY, INFINITY)
        if b.value == 1 or a.value == 0 or (a.is_constant and b.is_constant):
            return self.of(a.value / b.value) if a.is_constant and b.is_constant else a
        if a.most > _LARGEST * b.least:
            a, b = self._moderate(a), self.flush(b)
        if a.least < _SMALLEST * b.most:
            a, b = self.flush(a), self._moderate(b)
        if b.low > 0 or b.high < 0:
            corners = [x / y for x in (a.low, a.high) for y in (b.low, b.high)]
            return self.step("/", (a, b), low=min(corners), high=max(corners), least=a.least / b.most)
        most = max(a.most / max(b.least, _FLUSHED), INFINITY)
        low = 0.0 if min(a.low, b.low) >= 0 else -most
        return self.step("ratio", (a, b), low=low, high=most, least=a.least / (b.most or 1))

    def absolute(self, value: Expression) -> Expression:
        if value.low >= 0:
            return value
        if value.high <= 0 or value.operation == "-":
            return self.absolute(value.operands[0]) if value.operation == "-" else self.negate(value)
        return self.step("abs", (value,), low=0.0, high=value.most, least=value.least)

    def power(self, base: Expression, exponent: Any) -> Expression:
        fixed = self.of(exponent).value
        if fixed in (1, 2, 3):
            return base if fixed == 1 else base * self.power(base, fixed - 1)
        if fixed != 0.5:
            return self.exp(exponent * self.log(base))
        base = self.maximum([base, 0.0])
        if base.is_constant:
            return self.of(math.sqrt(base.value))
        return self.step("sqrt", (base,), low=0.0, high=math.sqrt(base.most), least=math.sqrt(base.least))

    def exp(self, value: Expression) -> Expression:
        value = self.minimum([value, -LEAST_EXPONENT])
        if value.is_constant:
            return self.of(math.exp(value.value))
        low = math.exp(value.low) if value.low > LEAST_EXPONENT else 0.0
        return self.step("exp", (value,), low=low, high=math.exp(value.high), least=low or _FLUSHED)

    def log(self, value: Any) -> Expression:
        """Of zero, minus infinity."""
        value = self.number(value)
        low, high = (math.log(each) if each > 0 else -INFINITY for each in (value.low, value.high))
        if value.is_constant:
            return self.of(low)
        return self.step("log", (value,), low=low, high=high, least=_PRECISION)

    def cosine(self, value: Expression) -> Expression:
        return self.step("cos", (value,), low=-1.0, high=1.0, least=_PRECISION**2)


def _least_of_sum(parts: Sequence[Expression], low: float, high: float) -> float:
    """Parts of one sign cannot cancel. Others leave at least their last digit, or two the larger one's."""
    sizes = [each.least for each in parts]
    if all(each.low >= 0 for each in parts) or all(each.high <= 0 for each in parts):
        return max(min(sizes), low, -high)
    constants = [each.least for each in parts if each.is_constant and len(parts) == 2]
    return max(_PRECISION * max([min(sizes), *constants]), low, -high)
