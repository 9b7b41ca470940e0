"""Shapes from and to the forms that other formats have."""

import math
from collections.abc import Container, Sequence
from dataclasses import replace

from fuzzcli.formats.vocabulary import Form, Words
from fuzzcli.model.diagnostics import Span, error
from fuzzcli.model.shapes import Shape

FAR = 1e100
"""A corner this far out stands for an open end, in a format that has no infinity."""
_WIDTHS = {"gaussian": (1,), "gaussian_pair": (1, 3), "bell": (1,), "spike": (1,)}
"""Arguments whose sign makes no difference. Training in MATLAB leaves some of them negative."""


def read_shape(form: Form, numbers: Sequence[float], span: Span, *, with_height: bool = False) -> Shape:
    """Our shape for a format's. `with_height` allows one more number after the arguments."""
    count = len(form.order) or len(numbers) // 2 * 2
    if len(numbers) != count and not (with_height and len(numbers) == count + 1):
        wanted = f"{count} numbers" if form.order else "pairs of numbers"
        raise error("bad-shape", f"this shape takes {wanted}, not {len(numbers)}", span=span)
    at = [numbers[form.order.index(place)] for place in range(count)] if form.order else [*numbers[:count]]
    for place in _WIDTHS.get(form.shape, ()):
        at[place] = abs(at[place])
    shape = _our_shape(form.shape, at)
    if len(numbers) > count:
        shape = replace(shape, height=numbers[-1])
    if not all(map(math.isfinite, (*shape.arguments, shape.height))):
        raise error("bad-shape", "this shape needs finite numbers", span=span)
    return shape


def level(degree: float) -> Shape:
    """The same degree everywhere."""
    return Shape("points", (0.0, degree))


def _our_shape(name: str, at: list[float]) -> Shape:
    match name, at:
        case "ramp", [a, b]:
            return level(0.0) if a == b else Shape("rising", (a, b)) if a < b else Shape("falling", (b, a))
        case "step", [start, direction]:
            return Shape("rising" if direction > start else "falling", (start, start))
        case "half_cosine", [centre, half]:
            return Shape("cosine", (centre, 2 * half))
        case ("sigmoid", [_, 0]) | ("bell", [_, _, 0]):
            return level(0.5)
        case "s_curve" | "z_curve" | "pi_curve", _:
            # A curve whose ends have crossed is a step halfway between them.
            edges = zip(at[::2], at[1::2], strict=True)
            return Shape(name, tuple(x for a, b in edges for x in ((a, b) if a <= b else ((a + b) / 2,) * 2)))
        case "trapezoid", [a, b, c, d] if a < b and c < d and a < d and b > c:
            # The edges cross below 1.
            top = (d - a) / (b - a + d - c)
            return Shape("triangle", (a, a + top * (b - a), d), top)
        case "triangle" | "trapezoid" | "rectangle", [a, *_, d] if a <= -FAR or d >= FAR:
            return _open_ended(*{2: (a, a, d, d), 3: (a, at[1], at[1], d), 4: at}[len(at)])
    return Shape(name, tuple(at))


def _open_ended(a: float, b: float, c: float, d: float) -> Shape:
    if a > -FAR:
        return Shape("rising", (a, b))
    return Shape("falling", (c, d)) if d < FAR else level(1.0)


def write_shape(
    shape: Shape, shapes: Words[Form], avoid: Container[str] = ()
) -> tuple[str, list[float]] | None:
    """A format's word and numbers for a shape, without its height. A word in `avoid` is the last resort."""
    forms = {form.shape: form for form in shapes.spellings}
    written = [
        (shapes.spellings[form][0], [at[place] for place in form.order or range(len(at))])
        for name, at in _equal_forms(shape)
        if (form := forms.get(name))
    ]
    return min(written, key=lambda each: each[0] in avoid, default=None)


def _equal_forms(shape: Shape) -> list[tuple[str, tuple[float, ...]]]:
    """Ways to write a shape, best first. MATLAB's own open-ended shapes are too new for other programs."""
    at = shape.arguments
    match shape.name:
        case "rising":
            return [("ramp", at)] * (at[0] < at[1]) + [("trapezoid", (*at, FAR, 2 * FAR))]
        case "falling":
            return [("ramp", at[::-1])] * (at[0] < at[1]) + [("trapezoid", (-2 * FAR, -FAR, *at))]
        case "points" if len(at) == 2 and at[1] == 1:
            return [("trapezoid", (-2 * FAR, -FAR, FAR, 2 * FAR))]
        case "rectangle" | "singleton":
            return [("rectangle", (at[0], at[-1])), ("trapezoid", (at[0], at[0], at[-1], at[-1]))]
        case "cosine":
            return [("cosine", at), ("half_cosine", (at[0], at[1] / 2))]
        case "sigmoid_difference" | "sigmoid_distance" if at[1] == at[3] and at[1] * (at[2] - at[0]) >= 0:
            # With equal slopes the first sigmoid never drops below the second.
            return [("sigmoid_difference", at), ("sigmoid_distance", at)]
    return [(shape.name, at)]
