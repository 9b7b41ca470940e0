"""The NumPy function behind each operation of a condition graph, on degrees or on their logarithms."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from fuzzcli.engine.logarithms import on_logarithms, on_logarithms_hedge
from fuzzcli.model.hedges import HEDGES
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import MAX, Resolved
from fuzzcli.model.shapes import SHAPES, Shape

Function = Callable[..., Any]

_COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "=": np.equal,
    "!=": np.not_equal,
}


def leaf_function(operation: Hashable, *, logarithmic: bool) -> Function:
    """From a slot's values, and the nodes' arguments, to degrees."""
    plain: Function
    match operation:
        case ("shapes", str(name)):
            if logarithmic and (log_degree := SHAPES[name].log_degree):
                return log_degree
            plain = SHAPES[name].degree
        case ("shape", Shape() as shape):
            if logarithmic and (log_degree := shape.kind.log_degree):
                return lambda x: log_degree(x, *shape.arguments) + np.log(shape.height)
            plain = shape.degree
        case ("log",):
            return lambda log: np.minimum(log, 0.0)
        case ("compare", str(comparison)):
            plain = _COMPARISONS[comparison]
        case (str(reading), Shape() as shape):
            plain = _highest_knot(shape, 1.0 if reading == "at least" else -1.0)
        case _:
            # A score that is a sum can leave [0, 1], and a degree cannot.
            plain = lambda degree: np.minimum(np.maximum(degree, 0.0), 1.0)  # noqa: E731
    return (lambda *arguments: np.log(plain(*arguments), dtype=float)) if logarithmic else plain


def _highest_knot(shape: Shape, direction: float) -> Function:
    places, highest = shape.highest_so_far(direction)
    return lambda x: highest[np.searchsorted(places, direction * x, side="right")]


def step_function(operation: Hashable, options: Resolved, *, logarithmic: bool) -> Function:
    """From other nodes' degrees to these nodes'."""
    if operation in HEDGES:
        return on_logarithms_hedge(str(operation)) if logarithmic else HEDGES[str(operation)]
    norm = find_norm(options.and_)
    if operation in ("encode", "join", "decode"):
        function: Function = getattr(norm.generator, str(operation))
        return function
    join = (
        norm.conjoin if operation == "and" else find_norm(options.or_ if operation == "or" else MAX).disjoin
    )
    return on_logarithms(join) if logarithmic else join
