"""T-norms (AND) with their dual conorms (OR).

The formulas are arranged so that a tiny degree is never lost and a large parameter never overflows.
Callers silence NumPy's warnings: a 0/0 here is always discarded.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import number_text

Unary = Callable[[Floats], Floats]
Binary = Callable[[Floats, Floats], Floats]

ENTRY_POINT_GROUP = "fuzzcli.norms"
# What is left of a sum of degrees that is exactly 1 on paper, such as 0.2 + 0.2 + 0.6.
_ROUNDING = 1e-14


class Operator(NamedTuple):
    """An operator as a file names it: `product`, `yager(2)`, or for `combine` also `sum` or `points`."""

    name: str
    parameter: float | None = None

    def __str__(self) -> str:
        return self.name if self.parameter is None else f"{self.name}({number_text(self.parameter)})"


class Generator(NamedTuple):
    """A t-norm of many degrees as decode(join(encode(μ), …)), where `join` is one cheap operation."""

    encode: Unary
    join: Binary
    decode: Unary


@dataclass(frozen=True)
class Norm:
    conjoin: Binary
    disjoin: Binary
    slope: Binary
    """∂conjoin(a, b)/∂a. By duality, ∂disjoin(a, b)/∂a is slope(1 − a, 1 − b)."""
    generator: Generator | None = None

    @classmethod
    def from_generator(cls, g: Unary, inverse: Unary) -> "Norm":
        """The Archimedean t-norm g⁻¹(g(a) + g(b)), where g falls from g(0) to g(1) = 0."""

        def decode(total: Floats) -> Floats:
            return np.where(total < g(np.zeros(1)) * (1 - _ROUNDING), inverse(total), 0.0)

        def conjoin(a: Floats, b: Floats) -> Floats:
            return decode(g(a) + g(b))

        def disjoin(a: Floats, b: Floats) -> Floats:
            return np.maximum(1 - conjoin(1 - a, 1 - b), np.maximum(a, b))

        def slope(a: Floats, b: Floats) -> Floats:
            below, above = np.maximum(a - 1e-6, 0), np.minimum(a + 1e-6, 1)
            return _ratio(conjoin(above, b) - conjoin(below, b), above - below)

        return cls(conjoin, disjoin, slope, Generator(g, np.add, decode))


def _ratio(top: Floats, bottom: Floats, otherwise: float = 0.0) -> Floats:
    return np.where(bottom > 0, top / bottom, otherwise)


def _positive_part(value: Floats, larger: Floats) -> Floats:
    return np.where((value > _ROUNDING) | (larger >= 1), value, 0.0)


def _bounded_difference(a: Floats, b: Floats) -> Floats:
    """max(0, a + b − 1)."""
    larger = np.maximum(a, b)
    return _positive_part(np.minimum(a, b) - (1 - larger), larger)


def _hamacher(g: float = 0.0) -> Norm:
    """ab / (g + (1 − g)(a + b − ab))."""
    _require(g >= 0, "hamacher(g) needs g ≥ 0")

    def divisor(a: Floats, b: Floats) -> Floats:
        return a + b * (1 - a) + g * (1 - a) * (1 - b)

    def disjoin(a: Floats, b: Floats) -> Floats:
        either = a * (1 - b) + b * (1 - a) + g * a * b
        return _ratio(either, either + (1 - a) * (1 - b), 1.0)

    odds = Generator(lambda a: a / (a + g * (1 - a)), np.multiply, lambda h: g * h / (1 + (g - 1) * h))
    return Norm(
        lambda a, b: a * _ratio(b, divisor(a, b)),
        disjoin,
        lambda a, b: _ratio(b * (g + (1 - g) * b), divisor(a, b) ** 2),
        odds if g >= 1 else None,
    )


def _stretch(ratio: Floats, p: float) -> Floats:
    """(1 + ratio^p)^(1/p): the p-norm of two numbers over the larger one."""
    return (1 + ratio**p) ** (1 / p)


def _yager(p: float) -> Norm:
    """max(0, 1 − ((1 − a)^p + (1 − b)^p)^(1/p))."""
    _require(p >= 0.01, "yager(p) needs p ≥ 0.01")

    def conjoin(a: Floats, b: Floats) -> Floats:
        low, high = np.minimum(a, b), np.maximum(a, b)
        return _positive_part(low - (1 - low) * (_stretch(_ratio(1 - high, 1 - low), p) - 1), high)

    def disjoin(a: Floats, b: Floats) -> Floats:
        high = np.maximum(a, b)
        return np.minimum(high * _stretch(_ratio(np.minimum(a, b), high), p), 1.0)

    def slope(a: Floats, b: Floats) -> Floats:
        both = conjoin(a, b)
        return np.where(both > 0, np.clip(_ratio(1 - a, 1 - both, 1.0), 1e-12, 1) ** (p - 1), 0.0)

    return Norm(conjoin, disjoin, slope)


def _dombi(p: float) -> Norm:
    """1 / (1 + (((1 − a)/a)^p + ((1 − b)/b)^p)^(1/p))."""
    _require(p >= 0.01, "dombi(p) needs p ≥ 0.01")

    def stretch(low: Floats, high: Floats) -> Floats:
        return _stretch(_ratio(low * (1 - high), high * (1 - low)), p)

    def conjoin(a: Floats, b: Floats) -> Floats:
        low, high = np.minimum(a, b), np.maximum(a, b)
        both: Floats = low / (low + (1 - low) * stretch(low, high))
        return both

    def disjoin(a: Floats, b: Floats) -> Floats:
        low, high = np.minimum(a, b), np.maximum(a, b)
        stretched = high * stretch(low, high)
        either: Floats = stretched / (stretched + (1 - high))
        return either

    def slope(a: Floats, b: Floats) -> Floats:
        both = conjoin(a, b)
        odds_ratio = np.clip(_ratio(both * (1 - a), a * (1 - both), 1.0), 1e-12, 1)
        return np.where(b > 0, odds_ratio ** (p - 1) * _ratio(both, a, 1.0) ** 2, 0.0)

    return Norm(conjoin, disjoin, slope)


def _frank(s: float) -> Norm:
    """log_s(1 + (s^a − 1)(s^b − 1)/(s − 1))."""
    _require(1e-6 <= s <= 1e100, "frank(s) needs s from 1e-6 to 1e100")
    if s == 1:
        return _PRODUCT
    rate, whole = float(np.log(s)), s - 1

    def inner(a: Floats, b: Floats) -> Floats:
        return np.expm1(a * rate) * (np.expm1(b * rate) / whole)

    def conjoin(a: Floats, b: Floats) -> Floats:
        low, high = np.minimum(a, b), np.maximum(a, b)
        return np.where(high >= 1, low, np.minimum(np.log1p(inner(a, b)) / rate, low))

    return Norm(
        conjoin,
        lambda a, b: np.minimum(np.maximum(a, b) + (np.minimum(a, b) - conjoin(a, b)), 1.0),
        lambda a, b: np.exp(a * rate) * (np.expm1(b * rate) / whole) / (1 + inner(a, b)),
    )


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise error("bad-operator", message)


_PRODUCT = Norm(np.multiply, lambda a, b: a + b * (1 - a), lambda a, b: b + 0 * a)

NORMS: dict[str, Norm | Callable[..., Norm]] = {
    "min": Norm(np.minimum, np.maximum, lambda a, b: np.where(a == b, 0.5, 1.0 * (a < b))),
    "product": _PRODUCT,
    "einstein": Norm(
        lambda a, b: a * b / (1 + (1 - a) * (1 - b)),
        lambda a, b: np.minimum((a + b) / (1 + a * b), 1.0),
        lambda a, b: b * (2 - b) / (1 + (1 - a) * (1 - b)) ** 2,
        _hamacher(2).generator,
    ),
    "lukasiewicz": Norm(
        _bounded_difference, lambda a, b: np.minimum(a + b, 1.0), lambda a, b: np.where(a + b > 1, 1.0, 0.0)
    ),
    "hamacher": _hamacher,
    "drastic": Norm(
        lambda a, b: np.where(np.maximum(a, b) >= 1, np.minimum(a, b), 0.0),
        lambda a, b: np.where(np.minimum(a, b) <= 0, np.maximum(a, b), 1.0),
        lambda a, b: 1.0 * (b >= 1) + 0 * a,
    ),
    "nilpotent": Norm(
        lambda a, b: np.where(_bounded_difference(a, b) > 0, np.minimum(a, b), 0.0),
        lambda a, b: np.where(a + b < 1 - _ROUNDING, np.maximum(a, b), 1.0),
        lambda a, b: np.where((a + b > 1) & (a <= b), 1.0, 0.0),
    ),
    "yager": _yager,
    "frank": _frank,
    "dombi": _dombi,
}
"""A Norm, or for a family a function from its parameter to a Norm."""


@cache
def find_norm(operator: Operator) -> Norm:
    """The registered or installed norm of this name. `max` is another name for the pair `min`."""
    name, parameter = operator
    entry = NORMS.get("min" if name == "max" else name) or _installed_norm(name)
    if isinstance(entry, Norm):
        _require(parameter is None, f"{name} takes no parameter")
        return entry
    _require(parameter is not None or name == "hamacher", f"{name} needs a parameter, as in {name}(2)")
    return entry() if parameter is None else entry(parameter)


def _installed_norm(name: str) -> Norm | Callable[..., Norm]:
    # Reading every installed package's metadata is slow, so only an unknown name pays for it.
    from importlib.metadata import entry_points

    installed = entry_points(group=ENTRY_POINT_GROUP)
    if name not in installed.names:
        advice = suggest(name, [*NORMS, *installed.names])
        raise error("unknown-operator", f'there is no t-norm "{name}"', advice)
    entry: Norm | Callable[..., Norm] = installed[name].load()
    return entry


def parse_operator(text: str) -> Operator:
    """The t-norm that a flag such as `--tnorm "yager(2)"` names."""
    name, bracket, rest = text.strip().lower().partition("(")
    try:
        operator = Operator(name.strip(), float(rest.removesuffix(")")) if bracket else None)
    except ValueError:
        raise error("bad-operator", f'"{text}" is not a t-norm', "write it like yager(2)") from None
    _require(bool(np.isfinite(operator.parameter or 0)), f"the parameter of {name} must be finite")
    find_norm(operator)
    return operator
