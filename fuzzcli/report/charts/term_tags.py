"""A term's outline, and where its name goes above it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Term
from fuzzcli.report.charts.canvas import LETTER

_LANES, _MOST_TAGS = 2, 12
_OVERHANG = 0.1


class Tag(NamedTuple):
    text: str
    place: float
    """Its middle, in inches from the left of the plot."""
    lane: int


def outline(shape: Shape, ends: tuple[float, float]) -> tuple[Floats, Floats]:
    """Points beside each corner keep a vertical edge vertical."""
    corners = np.clip(shape.knots, *ends)
    beside = np.nextafter(corners, [[-np.inf], [np.inf]]).ravel()
    x = np.unique([*np.linspace(*ends, 200), *corners, *beside])
    return x, shape.degree(x)


def tags(terms: Sequence[Term], ends: tuple[float, float], width: float) -> list[Tag]:
    """One for each term: its name or, where names would collide, its number. None for very many terms."""
    if len(terms) > _MOST_TAGS:
        return []
    tops = [_top(term.shape, ends) * width for term in terms]
    named, fit = _placed([term.name for term in terms], tops, width)
    return named if fit else _placed([str(at + 1) for at in range(len(terms))], tops, width)[0]


def _top(shape: Shape, ends: tuple[float, float]) -> float:
    """The middle of a term's highest stretch, from 0 at one end to 1 at the other."""
    x, degrees = outline(shape, ends)
    highest = x[degrees >= 0.98 * degrees.max()]
    return float(((highest[0] + highest[-1]) / 2 - ends[0]) / np.ptp(ends))


def _placed(texts: Sequence[str], tops: Sequence[float], width: float) -> tuple[list[Tag], bool]:
    """The tags, and whether each found room above its top."""
    placed, taken, fit = {}, [-np.inf] * _LANES, True
    for at in np.argsort(tops, kind="stable").tolist():
        half = len(texts[at]) * LETTER / 2
        place = min(max(tops[at], half - _OVERHANG), width - half + _OVERHANG)
        lane = next((lane for lane, end in enumerate(taken) if place - half > end), int(np.argmin(taken)))
        fit = fit and place - half > taken[lane] and 2 * half <= width
        placed[at] = Tag(texts[at], max(place, taken[lane] + half), lane)
        taken[lane] = placed[at].place + half + LETTER / 2
    return [placed[at] for at in range(len(texts))], fit
