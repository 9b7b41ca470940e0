"""A network's terms as shapes in the data's units and in round numbers."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.learn.methods.anfis.terms import OPEN, Terms
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.learn.parts.scaling import Feature, Scale
from fuzzcli.model.arrays import Floats
from fuzzcli.model.shapes import Shape

TERM_TOLERANCE = 0.004
"""In scaled units, which makes it a sixtieth of a standard deviation."""
_SLOPE_TOLERANCE = 0.05


def written_shapes(terms: Terms, features: Sequence[Feature]) -> tuple[list[Shape], Floats]:
    """Each term's shape in the data's units, and the scaled arguments that those round numbers stand for."""
    write = _triangle if terms.shape == "triangle" else _hump
    pairs = zip(terms.features, terms.arguments.T.tolist(), strict=True)
    # Terms that stand close together need finer numbers to keep their order and their overlap.
    tolerance = min(TERM_TOLERANCE, terms.least_gap / 12)
    written = [
        write(terms.shape, arguments, features[feature].scale, tolerance) for feature, arguments in pairs
    ]
    scaled = np.array([arguments for _, arguments in written]).reshape(terms.arguments.T.shape).T
    return [shape for shape, _ in written], scaled


def _hump(name: str, arguments: list[float], scale: Scale, tolerance: float) -> tuple[Shape, list[float]]:
    centre, width = scale.place(arguments[0], tolerance), scale.length(arguments[1], tolerance)
    slope = [round_within(each, _SLOPE_TOLERANCE) for each in arguments[2:]]
    scaled = [(centre - scale.centre) / scale.spread, width / scale.spread, *slope]
    return Shape(name, (centre, width, *slope)), scaled


def _triangle(name: str, arguments: list[float], scale: Scale, tolerance: float) -> tuple[Shape, list[float]]:
    closed = np.abs(arguments) < OPEN / 2
    scaled = np.array(arguments)
    corners = [scale.place(corner, tolerance) for corner in scaled[closed]]
    scaled[closed] = scale.apply(np.array(corners))
    if not closed.all():
        name = "rising" if closed[0] else "falling"
    return Shape(name, tuple(corners)), scaled.tolist()
