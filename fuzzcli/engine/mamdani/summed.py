"""The centroid of a sum of clipped curves, which adds up from each rule's own area and moment.

Along one monotone stretch, min(s, μ) is μ up to where μ reaches s, and s from there on. So a table of
running integrals gives both at once, whatever the number of rules.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fuzzcli.engine.folding import total
from fuzzcli.engine.mamdani.sets import FuzzySet, just_inside
from fuzzcli.model.arrays import Floats, Ints

# A cell is halved until a straight line across it errs by this share of degree × the set's own extent.
_TOLERANCE = 1e-8
_MOST_HALVINGS = 60
# Far below any level that matters: fainter rows arrive magnified.
_NEGLIGIBLE = 1e-120


class SummedCentroid:
    def __init__(self, sets: Sequence[FuzzySet], which: Ints, low: float, high: float) -> None:
        self._origin = low
        self._stretches = [
            (np.flatnonzero(which == index), _Stretch(each, start, stop, low, high - low))
            for index, each in enumerate(sets)
            for start, stop in pairwise(each.knots(low, high))
        ]

    def centres(self, levels: Floats) -> Floats:
        area, moment = np.zeros((2, levels.shape[1]))
        for links, stretch in self._stretches:
            areas, moments = stretch.under(levels[links])
            area += total(areas)
            moment += total(moments)
        centres: Floats = self._origin + moment / area
        return centres


class _Stretch:
    """Places are measured from the origin, and run from the stretch's foot to its top."""

    def __init__(self, curve: FuzzySet, start: Floats, stop: Floats, origin: float, width: float) -> None:
        y = _resolved(curve, np.linspace(*just_inside(start, stop), 9), width)
        degrees = curve.degree(y)
        if degrees[0] > degrees[-1]:
            y, degrees = y[::-1], degrees[::-1]
        middles = curve.degree((y[1:] + y[:-1]) / 2)
        self._places, self._degrees = y - origin, np.maximum.accumulate(degrees)
        self._steps, rises = np.diff(self._places), np.diff(self._degrees)
        self._steepness = np.where(rises > 0, 1 / rises, 0.0)
        centres = self._places[:-1] + self._steps / 2
        self._areas = self._running(degrees, middles)
        self._moments = self._running(degrees * self._places, middles * centres)

    def _running(self, ends: Floats, middles: Floats) -> Floats:
        """Simpson's rule, from the foot to the start of each cell."""
        return np.append(0.0, (np.abs(self._steps) * (ends[:-1] + 4 * middles + ends[1:]) / 6).cumsum())

    def under(self, levels: Floats) -> tuple[Floats, Floats]:
        """The area and the moment under min(level, μ)."""
        levels = np.minimum(levels, self._degrees[-1])
        cells = self._degrees[1:-1].searchsorted(levels)
        start, base = self._places[cells], np.minimum(self._degrees[cells], levels)
        run = self._steps[cells] * ((levels - base) * self._steepness[cells])
        corner, top = start + run, self._places[-1]
        width, flat = np.abs(run), np.abs(top - corner) * levels
        sloped = width * (base + levels) / 2
        moment = sloped * start + width * run * (base + 2 * levels) / 6 + flat * (corner + top) / 2
        return self._areas[cells] + sloped + flat, self._moments[cells] + moment


def _resolved(curve: FuzzySet, y: Floats, width: float) -> Floats:
    """The points, with more wherever the curve bends between them."""
    allowed = _TOLERANCE * min(float(np.ptp(curve.shape.knots)) or width, width)
    kept, left, right = [y], y[:-1], y[1:]
    for _ in range(_MOST_HALVINGS):
        middle = (left + right) / 2
        at_left, at_middle, at_right = curve.degree(np.array([left, middle, right]))
        rough = np.abs(at_left + at_right - 2 * at_middle) * (right - left) > allowed * np.maximum(
            at_middle, _NEGLIGIBLE
        )
        if not rough.any():
            break
        kept.append(middle[rough])
        left, right = np.append(left[rough], kept[-1]), np.append(kept[-1], right[rough])
    return np.sort(np.concatenate(kept))
