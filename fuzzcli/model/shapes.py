"""The shapes of terms. One entry serves the engine, the learners, the exports and the checks.

Every formula takes x and then the arguments, all of which broadcast, so one call can serve many terms.
Callers silence NumPy's warnings: a vertical edge divides by zero on purpose.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.hedges import contrast

Formula = Callable[..., Any]


@dataclass(frozen=True)
class ShapeKind:
    parameters: tuple[str, ...]
    """Empty for `points`, which takes any number of x, y pairs."""
    degree: Formula
    knots: Callable[..., Sequence[float]]
    """Rising values of x between which, and beyond which, the shape is smooth and monotone."""
    valid: Callable[..., bool] = lambda *_: True
    requirement: str = ""
    straight: bool = False
    log_degree: Formula | None = None
    """Given by shapes whose tails underflow although they are never zero."""
    slopes: Formula | None = None
    """Given by shapes that learners train: from (x, degree, *arguments), ∂degree/∂argument for each."""


def _unit(value: Any) -> Any:
    # fmin drops the 0/0 on a vertical edge, which leaves the edge inside the term.
    return np.maximum(np.fmin(value, 1.0), 0.0)


def _rising(x: Any, a: Any, b: Any) -> Any:
    return _unit((x - a) / (b - a))


def _falling(x: Any, a: Any, b: Any) -> Any:
    return _unit((b - x) / (b - a))


def _trapezoid(x: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    return _unit(np.fmin((x - a) / (b - a), (d - x) / (d - c)))


def _rising_slopes(x: Any, degree: Any, a: Any, b: Any) -> tuple[Any, ...]:
    steepness = np.where((x > a) & (x < b), 1 / (b - a), 0.0)
    return (degree - 1) * steepness, -degree * steepness


def _falling_slopes(x: Any, degree: Any, a: Any, b: Any) -> tuple[Any, ...]:
    by_a, by_b = _rising_slopes(x, 1 - degree, a, b)
    return -by_a, -by_b


def _trapezoid_slopes(x: Any, degree: Any, a: Any, b: Any, c: Any, d: Any) -> tuple[Any, ...]:
    return *_rising_slopes(x, degree, a, b), *_falling_slopes(x, degree, c, d)


def _triangle_slopes(x: Any, degree: Any, a: Any, b: Any, c: Any) -> tuple[Any, ...]:
    by_a, by_left, by_right, by_c = _trapezoid_slopes(x, degree, a, b, b, c)
    return by_a, by_left + by_right, by_c


def _points(x: Any, *pairs: float) -> Any:
    """Straight lines through the points, level beyond them; a vertical edge takes its top."""
    xs, ys = pairs[::2], pairs[1::2]
    degree = np.interp(x, xs, ys)
    for edge, points in groupby(zip(xs, ys, strict=True), key=lambda point: point[0]):
        if len(heights := [y for _, y in points]) > 1:
            degree = np.where(x == edge, max(heights), degree)
    return degree


def _valid_points(*pairs: float) -> bool:
    paired = len(pairs) >= 2 and len(pairs) % 2 == 0
    return paired and _ascending(*pairs[::2]) and all(0 <= y <= 1 for y in pairs[1::2])


def _log_gaussian(x: Any, centre: Any, sigma: Any) -> Any:
    return -0.5 * ((x - centre) / sigma) ** 2


def _gaussian_slopes(x: Any, degree: Any, centre: Any, sigma: Any) -> tuple[Any, ...]:
    distance = (x - centre) / sigma
    by_centre = degree * distance / sigma
    return by_centre, by_centre * distance


def _log_gaussian_pair(x: Any, left: Any, left_sigma: Any, right: Any, right_sigma: Any) -> Any:
    below = _log_gaussian(np.minimum(x, left), left, left_sigma)
    return below + _log_gaussian(np.maximum(x, right), right, right_sigma)


def _gaussian_pair_knots(left: float, left_sigma: float, right: float, right_sigma: float) -> list[float]:
    peak = (left * right_sigma**2 + right * left_sigma**2) / (left_sigma**2 + right_sigma**2)
    return sorted((left, peak, right))


def _log_odds_against_bell(x: Any, centre: Any, width: Any, slope: Any) -> Any:
    # NumPy's power has shortcuts that depend on the arrays' layout, and move a row's last bit.
    return 2 * slope * np.log(np.abs((x - centre) / width))


def _bell(x: Any, centre: Any, width: Any, slope: Any) -> Any:
    return 1 / (1 + np.exp(_log_odds_against_bell(x, centre, width, slope)))


def _log_bell(x: Any, centre: Any, width: Any, slope: Any) -> Any:
    return -np.logaddexp(0.0, _log_odds_against_bell(x, centre, width, slope))


def _bell_slopes(x: Any, degree: Any, centre: Any, width: Any, slope: Any) -> tuple[Any, ...]:
    change = 2 * degree * (1 - degree)
    offset = np.where(x == centre, width, x - centre)
    return change * slope / offset, change * slope / width, -change * np.log(np.abs(offset / width))


def _sigmoid(x: Any, centre: Any, slope: Any) -> Any:
    return 1 / (1 + np.exp(slope * (centre - x)))


def _log_sigmoid(x: Any, centre: Any, slope: Any) -> Any:
    return -np.logaddexp(0.0, slope * (centre - x))


def _sigmoid_slopes(x: Any, degree: Any, centre: Any, slope: Any) -> tuple[Any, ...]:
    change = degree * (1 - degree)
    return -change * slope, change * (x - centre)


def _sigmoid_gap(x: Any, left: Any, left_slope: Any, right: Any, right_slope: Any) -> Any:
    return _sigmoid(x, left, left_slope) - _sigmoid(x, right, right_slope)


def _log_sigmoid_product(x: Any, left: Any, left_slope: Any, right: Any, right_slope: Any) -> Any:
    return _log_sigmoid(x, left, left_slope) + _log_sigmoid(x, right, right_slope)


def _sigmoid_pair(degree: Formula, log_degree: Formula | None = None) -> ShapeKind:
    def knots(left: float, left_slope: float, right: float, right_slope: float) -> list[float]:
        """The turning points have no closed form, so they are read from a fine grid."""
        steps = np.linspace(-20, 20, 2001)
        between = np.linspace(left, right, 2001)
        x = np.unique(np.concatenate([left + steps / left_slope, between, right + steps / right_slope]))
        with np.errstate(over="ignore"):
            rises = np.sign(np.diff(degree(x, left, left_slope, right, right_slope).round(12)))
        moving = np.flatnonzero(rises)
        return sorted({left, right, *x[moving[1:][np.diff(rises[moving]) != 0]].tolist()})

    return ShapeKind(
        ("left", "left_slope", "right", "right_slope"),
        degree,
        knots,
        lambda _left, left_slope, _right, right_slope: left_slope != 0 and right_slope != 0,
        "slopes other than 0",
        log_degree=log_degree,
    )


def _cosine(x: Any, centre: Any, width: Any) -> Any:
    return np.where(np.abs(x - centre) < width / 2, np.cos(np.pi * (x - centre) / width) ** 2, 0.0)


def _concave(x: Any, inflection: Any, end: Any) -> Any:
    return 1 / (1 + np.maximum((end - x) / (end - inflection), 0.0))


def _arc(x: Any, start: Any, end: Any) -> Any:
    return np.sqrt(1 - (1 - _rising(x, start, end)) ** 2)


def _semi_ellipse(x: Any, a: Any, b: Any) -> Any:
    return np.sqrt(np.maximum((x - a) * (b - x), 0.0)) * 2 / (b - a)


def _log_spike(x: Any, centre: Any, width: Any) -> Any:
    return -np.abs(10 * (x - centre) / width)


def _exp(log_degree: Formula) -> Formula:
    return lambda *arguments: np.exp(log_degree(*arguments))


def _ascending(*values: float) -> bool:
    return all(left <= right for left, right in pairwise(values))


def _edges(parameters: str, degree: Formula, slopes: Formula | None = None) -> ShapeKind:
    """A straight-edged shape whose arguments are its corners."""
    order = " ≤ ".join(parameters)
    return ShapeKind(tuple(parameters), degree, lambda *at: at, _ascending, order, True, slopes=slopes)


def _curves(parameters: str, degree: Formula) -> ShapeKind:
    """A shape that bends halfway along each pair of its arguments."""

    def knots(*at: float) -> list[float]:
        return sorted([*at, *((a + b) / 2 for a, b in zip(at[::2], at[1::2], strict=True))])

    def valid(*at: float) -> bool:
        return _ascending(*at[:2]) and _ascending(*at[2:])

    order = " and ".join(f"{a} ≤ {b}" for a, b in zip(parameters[::2], parameters[1::2], strict=True))
    return ShapeKind(tuple(parameters), degree, knots, valid, order)


def _hump(parameters: tuple[str, ...], degree: Formula, reach: float, **rest: Any) -> ShapeKind:
    """A shape with a centre, then a width, which has knots `reach` widths to either side."""
    return ShapeKind(
        parameters,
        degree,
        lambda centre, width, *_: (centre - reach * width, centre, centre + reach * width),
        lambda _, *sizes: min(sizes) > 0,
        " and ".join(f"{name} > 0" for name in parameters[1:]),
        **rest,
    )


def _two_ends(parameters: tuple[str, str], degree: Formula) -> ShapeKind:
    """A shape that rises or falls according to which of its arguments is the larger."""
    return ShapeKind(parameters, degree, lambda *at: sorted(at), lambda a, b: a != b, " ≠ ".join(parameters))


SHAPES: dict[str, ShapeKind] = {
    "triangle": _edges("abc", lambda x, a, b, c: _trapezoid(x, a, b, b, c), _triangle_slopes),
    "trapezoid": _edges("abcd", _trapezoid, _trapezoid_slopes),
    "rising": _edges("ab", _rising, _rising_slopes),
    "falling": _edges("ab", _falling, _falling_slopes),
    "rectangle": _edges("ab", lambda x, a, b: np.where((x >= a) & (x <= b), 1.0, 0.0)),
    "singleton": _edges("x", lambda x, at: np.where(x == at, 1.0, 0.0)),
    "points": ShapeKind(
        (),
        _points,
        lambda *pairs: pairs[::2],
        _valid_points,
        "pairs x, y with x rising and y from 0 to 1",
        True,
    ),
    "gaussian": _hump(
        ("centre", "sigma"), _exp(_log_gaussian), 1, log_degree=_log_gaussian, slopes=_gaussian_slopes
    ),
    "bell": _hump(("centre", "width", "slope"), _bell, 1, log_degree=_log_bell, slopes=_bell_slopes),
    "sigmoid": ShapeKind(
        ("centre", "slope"),
        _sigmoid,
        lambda centre, slope: (centre - 1 / abs(slope), centre, centre + 1 / abs(slope)),
        lambda _, slope: slope != 0,
        "a slope other than 0",
        log_degree=_log_sigmoid,
        slopes=_sigmoid_slopes,
    ),
    "gaussian_pair": ShapeKind(
        ("left", "left_sigma", "right", "right_sigma"),
        _exp(_log_gaussian_pair),
        _gaussian_pair_knots,
        lambda _left, left_sigma, _right, right_sigma: min(left_sigma, right_sigma) > 0,
        "sigmas above 0",
        log_degree=_log_gaussian_pair,
    ),
    "sigmoid_product": _sigmoid_pair(_exp(_log_sigmoid_product), _log_sigmoid_product),
    "sigmoid_difference": _sigmoid_pair(lambda *arguments: np.maximum(_sigmoid_gap(*arguments), 0.0)),
    "sigmoid_distance": _sigmoid_pair(lambda *arguments: np.abs(_sigmoid_gap(*arguments))),
    "s_curve": _curves("ab", lambda x, a, b: contrast(_rising(x, a, b))),
    "z_curve": _curves("ab", lambda x, a, b: contrast(_falling(x, a, b))),
    "pi_curve": _curves(
        "abcd", lambda x, a, b, c, d: contrast(_rising(x, a, b)) * contrast(_falling(x, c, d))
    ),
    "cosine": _hump(("centre", "width"), _cosine, 0.5),
    "spike": _hump(("centre", "width"), _exp(_log_spike), 0.1, log_degree=_log_spike),
    "concave": _two_ends(("inflection", "end"), _concave),
    "arc": _two_ends(("start", "end"), _arc),
    "semi_ellipse": ShapeKind(
        ("a", "b"), _semi_ellipse, lambda a, b: (a, (a + b) / 2, b), lambda a, b: a < b, "a < b"
    ),
}


@dataclass(frozen=True)
class Shape:
    name: str
    arguments: tuple[float, ...]
    height: float = 1.0

    @property
    def kind(self) -> ShapeKind:
        return SHAPES[self.name]

    @property
    def knots(self) -> Sequence[float]:
        return self.kind.knots(*self.arguments)

    def degree(self, x: Floats) -> Floats:
        """μ(x), for x that is not NaN."""
        with np.errstate(all="ignore"):
            degree: Floats = self.kind.degree(x, *self.arguments)
        return degree if self.height == 1 else degree * self.height

    def highest_so_far(self, direction: float) -> tuple[Floats, Floats]:
        """The knots times `direction`, rising; and the highest degree up to none, one, two … of them.

        The greater of that and μ(x) is `AT LEAST` for direction 1 and `AT MOST` for −1.
        """
        places = np.sort(direction * np.array(self.knots))
        return places, np.maximum.accumulate(self.degree(direction * np.append(-1e300, places)))

    @property
    def peak(self) -> float:
        """The most typical x: the middle of the top, or well along a curve that only approaches it."""
        knots = np.array(self.knots)
        degrees = self.degree(knots)
        far = knots[[0, -1]] + 3 * np.ptp(knots) * np.array([-1, 1])
        if (beyond := self.degree(far)).max() > degrees.max():
            return float(far[beyond.argmax()])
        top = knots[degrees == degrees.max()]
        middle = (top[:1] + top[-1:]) / 2
        return float(middle[0] if self.degree(middle)[0] >= degrees.max() else top[0])


def partition(peaks: Sequence[float]) -> tuple[Shape, ...]:
    """Triangles that peak at two or more points and sum to 1, open at both ends."""
    inner = (Shape("triangle", tuple(peaks[at : at + 3])) for at in range(len(peaks) - 2))
    return Shape("falling", tuple(peaks[:2])), *inner, Shape("rising", tuple(peaks[-2:]))
