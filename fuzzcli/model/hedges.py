"""Words that reshape a degree. Each rises with the degree and keeps 0 and 1, except `not`."""

from collections.abc import Callable, Sequence

import numpy as np

from fuzzcli.model.arrays import Floats

NOT = "not"
POWERS = {"very": 2.0, "somewhat": 0.5, "extremely": 3.0}


def contrast(degree: Floats) -> Floats:
    """2μ² up to ½, then 1 − 2(1 − μ)²."""
    return np.where(degree <= 0.5, 2 * degree**2, 1 - 2 * (1 - degree) ** 2)


def _vaguely(degree: Floats) -> Floats:
    """The inverse of the contrast: √(μ/2) up to ½, then 1 − √((1 − μ)/2)."""
    return np.where(degree <= 0.5, np.sqrt(degree / 2), 1 - np.sqrt((1 - degree) / 2))


def _power(exponent: float) -> Callable[[Floats], Floats]:
    return lambda degree: degree**exponent


HEDGES: dict[str, Callable[[Floats], Floats]] = {
    NOT: lambda degree: 1 - degree,
    **{name: _power(exponent) for name, exponent in POWERS.items()},
    "cube_root": _power(1 / 3),
    "contrast": contrast,
    "vaguely": _vaguely,
}


def hedge_names(written: Sequence[str], extremely: str) -> tuple[str, ...]:
    """The keys of HEDGES in the order in which they apply, given the file's `extremely` option."""
    sharpens = extremely == "contrast"
    return tuple("contrast" if sharpens and name == "extremely" else name for name in reversed(written))


def on_term(written: Sequence[str], hedge: str) -> tuple[str, ...]:
    """What a conclusion's hedges do to its term, given the `hedge` option."""
    return tuple(written) if hedge == "term" else ()


def on_strength(written: Sequence[str], hedge: str) -> tuple[str, ...]:
    """What a conclusion's hedges do to its strength, given the `hedge` option. Octave inverts each power."""
    inverses = {"very": "somewhat", "somewhat": "very", "extremely": "cube_root"} if hedge == "roots" else {}
    return () if hedge == "term" else tuple(inverses.get(name, name) for name in written)


def apply_hedges(degree: Floats, written: Sequence[str], extremely: str) -> Floats:
    for name in hedge_names(written, extremely):
        degree = HEDGES[name](degree)
    return degree
