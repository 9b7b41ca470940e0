"""The right-hand side of `TERM name :=` in FCL."""

import math
from collections.abc import Sequence
from itertools import pairwise

from fuzzcli.formats.foreign_shapes import read_shape
from fuzzcli.formats.importing import fuzzylite
from fuzzcli.formats.importing.sentences import read_formula
from fuzzcli.formats.importing.tokens import Tokens
from fuzzcli.formats.tools import FUZZYLITE, Tool
from fuzzcli.formats.vocabulary import FCL, FLL, Form
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear

OUTLINES: dict[tuple[float, ...], str] = {
    (0, 1): "rising",
    (1, 0): "falling",
    (0, 1, 0): "triangle",
    (0, 1, 1, 0): "trapezoid",
}
"""The straight shapes, by the degrees at their corners."""
_ENDS = (";", "term", "method", "default", "range", "accu", "end_fuzzify", "end_defuzzify", "")


def read_term(tokens: Tokens, inputs: Sequence[str], tool: Tool) -> Shape | Linear:
    """A list of points, a named shape, a formula, or one number, which is given as a constant."""
    span = tokens.next.span
    if tokens.at_number():
        return Linear(tokens.number())
    if tokens.at("("):
        return read_shape(Form("points"), _pairs(tokens), span)
    kind = tokens.name("points, a number or a shape")
    if kind.text.lower() == "function":
        return read_formula(tokens)
    if kind.text.lower() == "singletons":
        x, degree, *more = _pairs(tokens)
        if more:
            raise error("unsupported", "a term of several singletons has no counterpart", span=span)
        return Linear(x) if degree == 1 else Shape("singleton", (x,), degree)
    if tool is FUZZYLITE and (kind.text in FLL.shapes or kind.text not in FCL.shapes):
        return fuzzylite.read_term(kind, tokens, inputs, FLL)
    if tokens.at(*_ENDS) and kind.text in inputs:
        raise _moving(kind.text, span)
    form, numbers, bracketed = FCL.shapes.read(*kind), [], tokens.accept("(")
    while not (tokens.accept(")") if bracketed else tokens.at(*_ENDS)):
        numbers.append(_fixed_number(tokens))
        tokens.accept(",")
    return read_shape(form, numbers, span)


def _pairs(tokens: Tokens) -> list[float]:
    numbers: list[float] = []
    while not numbers or tokens.at("("):
        tokens.expect("(")
        numbers.append(_fixed_number(tokens))
        tokens.expect(",")
        numbers.append(_fixed_number(tokens))
        tokens.expect(")")
        tokens.accept(",")
    return numbers


def _fixed_number(tokens: Tokens) -> float:
    if not tokens.at_number() and tokens.next.text.isidentifier():
        raise _moving(*tokens.next)
    return tokens.number()


def _moving(name: str, span: Span) -> FuzzError:
    message = f'this term moves with the variable "{name}", but a term has a fixed shape'
    return error("unsupported", message, "write a number", span=span)


def extent(term: Shape | Linear) -> tuple[float, float]:
    """How far jFuzzyLogic takes a term to reach, from which it makes a RANGE where the file has none."""
    if isinstance(term, Linear):
        return term.constant, term.constant
    at = term.arguments
    match term.name:
        case "gaussian" | "gaussian_pair":
            return at[0] - 4 * at[1], at[-2] + 4 * at[-1]
        case "sigmoid" | "sigmoid_difference":
            reaches = [
                (centre, 9 / abs(slope or math.inf)) for centre, slope in zip(at[::2], at[1::2], strict=True)
            ]
            return min(centre - reach for centre, reach in reaches), max(
                centre + reach for centre, reach in reaches
            )
        case "bell" | "cosine":
            reach = at[1] / 2 if term.name == "cosine" else at[1] * 999 ** (1 / max(2 * at[2], 0.01))
            return at[0] - reach, at[0] + reach
        case "points":
            return at[0], at[-2]
    return at[0], at[-1]


def upward_steps(shape: Shape) -> list[float]:
    """Where a list of points goes straight up."""
    points = zip(shape.arguments[::2], shape.arguments[1::2], strict=True) if shape.name == "points" else ()
    return [x for (x, y), (next_x, next_y) in pairwise(points) if x == next_x and y < next_y]


def simplified(shape: Shape) -> Shape:
    """A list of points as the named shape that it draws, if there is one."""
    xs, ys = shape.arguments[::2], shape.arguments[1::2]
    if shape.name != "points" or sorted(xs) != list(xs):
        return shape
    # A level stretch at either end says nothing that the shape does not say without it.
    start = next((at for at in range(len(ys) - 1) if ys[at] != ys[at + 1]), 0)
    stop = next((at for at in range(len(ys), 1, -1) if ys[at - 1] != ys[at - 2]), 0)
    name = OUTLINES.get(ys[start:stop])
    return Shape(name, xs[start:stop], shape.height) if name else shape
