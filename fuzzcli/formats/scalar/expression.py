"""A symbolic number. NumPy's functions record what they would do to it, so no formula is written twice."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from fuzzcli.formats.scalar.arithmetic import Arithmetic

INFINITY = 1e200
"""Stands for infinity, which SQL has no common way to write or to compute with."""


@dataclass(eq=False, repr=False)
class Expression:
    tape: "Arithmetic"
    index: int
    """Its place on the tape, which is after its operands'."""
    operation: str
    operands: tuple["Expression", ...] = ()
    value: Any = None
    """What a `constant` is, or how a `cell` is read."""
    low: float = -INFINITY
    high: float = INFINITY
    least: float = 0.0
    """A size below which it can only be zero."""
    name: str = ""
    """What the printed program calls it, if it stands for something in the model."""
    comments: tuple[str, ...] = ()

    @property
    def is_constant(self) -> bool:
        return self.operation == "constant"

    @property
    def most(self) -> float:
        return max(-self.low, self.high)

    def named(self, name: str, comment: str = "") -> "Expression":
        if not self.is_constant:
            self.name = self.name or name
            self.comments += (comment,) * (comment not in ("", *self.comments))
        return self

    def within(self, low: float = -math.inf, high: float = math.inf) -> "Expression":
        """Notes bounds that are known to hold, which spares what follows its guards."""
        if not self.is_constant:
            self.low, self.high = max(self.low, low), min(self.high, high)
        return self

    def as_degree(self) -> "Expression":
        """From 0 to 1, but for rounding."""
        return self.within(-1e-9, 1 + 1e-9)

    def __bool__(self) -> bool:
        raise TypeError("a formula that branches in Python cannot be recorded")

    def __add__(self, other: Any) -> "Expression":
        return self.tape.total([self, other])

    def __radd__(self, other: Any) -> "Expression":
        return self.tape.total([other, self])

    def __sub__(self, other: Any) -> "Expression":
        return self.tape.subtract(self, other)

    def __rsub__(self, other: Any) -> "Expression":
        return self.tape.subtract(other, self)

    def __mul__(self, other: Any) -> "Expression":
        return self.tape.multiply(self, other)

    def __rmul__(self, other: Any) -> "Expression":
        return self.tape.multiply(other, self)

    def __truediv__(self, other: Any) -> "Expression":
        return self.tape.divide(self, other)

    def __rtruediv__(self, other: Any) -> "Expression":
        return self.tape.divide(other, self)

    def __pow__(self, exponent: Any) -> "Expression":
        return self.tape.power(self, exponent)

    def __neg__(self) -> "Expression":
        return self.tape.negate(self)

    def __lt__(self, other: Any) -> "Expression":
        return self.tape.compare("<", self, other)

    def __le__(self, other: Any) -> "Expression":
        return self.tape.compare("<=", self, other)

    def __gt__(self, other: Any) -> "Expression":
        return self.tape.compare(">", self, other)

    def __ge__(self, other: Any) -> "Expression":
        return self.tape.compare(">=", self, other)

    def __eq__(self, other: Any) -> "Expression":  # type: ignore[override]
        return self.tape.compare("=", self, other)

    def __ne__(self, other: Any) -> "Expression":  # type: ignore[override]
        return self.tape.compare("!=", self, other)

    def __and__(self, other: Any) -> "Expression":
        return self.tape.all_of([self, other])

    def __or__(self, other: Any) -> "Expression":
        return self.tape.any_of([self, other])

    def __invert__(self) -> "Expression":
        return self.tape.invert(self)

    def __array_ufunc__(self, function: np.ufunc, _method: str, *inputs: Any, **_: Any) -> Any:
        return self._record(function, inputs)

    def __array_function__(self, function: Any, _types: Any, inputs: Any, _options: Any) -> Any:
        return self._record(function, inputs)

    def _record(self, function: Any, inputs: tuple[Any, ...]) -> Any:
        if function not in _NUMPY:
            return NotImplemented
        operands = (each if isinstance(each, tuple) else self.tape.of(each) for each in inputs)
        return _NUMPY[function](*operands)


def _interpolate(x: Expression, xs: tuple[float, ...], ys: tuple[float, ...]) -> Expression:
    stretches = pairwise(zip(xs, ys, strict=True))
    lines = [(x < x1, (y1 - y0) / (x1 - x0) * (x - x0) + y0) for (x0, y0), (x1, y1) in stretches if x0 < x1]
    return x.tape.cases([(x < xs[0], ys[0]), *lines], ys[-1])


def _near_zero(x: Expression, factors: tuple[float, float], otherwise: Expression) -> Expression:
    """Three terms of a series, where the plain formula would lose its digits. SQL has neither function."""
    return x.tape.where(x.tape.absolute(x) < 1e-4, x * (1 + x * (factors[0] + x * factors[1])), otherwise)


def _log_of_sum(a: Expression, b: Expression) -> Expression:
    tape = a.tape
    return tape.maximum([a, b]) + _NUMPY[np.log1p](tape.exp(-tape.absolute(a - b)))


_NUMPY: dict[Any, Callable[..., Expression]] = {
    np.add: Expression.__add__,
    np.subtract: Expression.__sub__,
    np.multiply: Expression.__mul__,
    np.divide: Expression.__truediv__,
    np.power: Expression.__pow__,
    np.negative: Expression.__neg__,
    np.less: Expression.__lt__,
    np.less_equal: Expression.__le__,
    np.greater: Expression.__gt__,
    np.greater_equal: Expression.__ge__,
    np.equal: Expression.__eq__,
    np.not_equal: Expression.__ne__,
    np.minimum: lambda a, b: a.tape.minimum([a, b]),
    np.fmin: lambda a, b: a.tape.minimum([a, b]),
    np.maximum: lambda a, b: a.tape.maximum([a, b]),
    np.fmax: lambda a, b: a.tape.maximum([a, b]),
    np.clip: lambda x, low, high: x.tape.clamp(x, low, high),
    np.where: lambda test, a, b: test.tape.where(test, a, b),
    np.absolute: lambda x: x.tape.absolute(x),
    np.square: lambda x: x**2,
    np.sqrt: lambda x: x**0.5,
    np.exp: lambda x: x.tape.exp(x),
    np.log: lambda x: x.tape.log(x),
    np.cos: lambda x: x.tape.cosine(x),
    np.log1p: lambda x: _near_zero(x, (-1 / 2, 1 / 3), x.tape.log(1 + x)),
    np.expm1: lambda x: _near_zero(x, (1 / 2, 1 / 6), x.tape.exp(x) - 1),
    np.logaddexp: _log_of_sum,
    np.isneginf: lambda x: x <= -INFINITY / 1e10,
    np.interp: _interpolate,
}
