"""The fuzzy sets that an output's rules conclude, and where they reach a given degree."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.hedges import NOT, apply_hedges
from fuzzcli.model.shapes import Shape

_CURVE_POINTS = 513


@dataclass(frozen=True)
class FuzzySet:
    shape: Shape
    hedges: tuple[str, ...]
    extremely: str

    @property
    def straight(self) -> bool:
        return self.shape.kind.straight and set(self.hedges) <= {NOT}

    def degree(self, y: Floats) -> Floats:
        return apply_hedges(self.shape.degree(y), self.hedges, self.extremely)

    def knots(self, low: float, high: float) -> Floats:
        return distinct(np.clip([low, *self.shape.knots, high], low, high))

    def slopes(self, knots: Floats) -> list["Slope"]:
        """The stretches along which the set rises or falls, between the first knot and the last."""
        count = 2 if self.straight else _CURVE_POINTS
        places = [np.linspace(*just_inside(a, b), count) for a, b in pairwise(knots)]
        stretches = [(y, self.degree(y)) for y in places]
        slopes = []
        for direction, run in groupby(stretches, key=lambda each: int(np.sign(each[1][-1] - each[1][0]))):
            if direction:
                y, degrees = (np.concatenate(part)[::direction] for part in zip(*run, strict=True))
                slopes.append(Slope(self, y, np.maximum.accumulate(degrees)))
        return slopes


def distinct(*places: Floats) -> Floats:
    # np.unique imports numpy.ma, which costs more than scoring a small file.
    return np.array(sorted({place for some in places for place in some.tolist()}))


def just_inside(start: Floats, stop: Floats) -> tuple[Floats, Floats]:
    """The ends of a piece as seen from within it, which is not what a vertical edge has at the end itself."""
    return np.nextafter(start, stop), np.nextafter(stop, start)


@dataclass(frozen=True)
class Slope:
    of: FuzzySet
    places: Floats
    degrees: Floats
    """Rising."""

    def crossing(self, level: Floats, halvings: int = 0) -> Floats:
        """Where the slope first reaches the level: exact if straight, else closer with each halving."""
        level = np.clip(level, self.degrees[0], self.degrees[-1])
        above = np.maximum(np.searchsorted(self.degrees, level), 1)
        a, b = self.places[above - 1], self.places[above]
        at_a, at_b = self.degrees[above - 1], self.degrees[above]
        for _ in range(0 if self.of.straight else halvings):
            middle = (a + b) / 2
            at_middle = self.of.degree(middle)
            short = at_middle < level
            a, at_a = np.where(short, middle, a), np.where(short, at_middle, at_a)
            b, at_b = np.where(short, b, middle), np.where(short, at_b, at_middle)
        return np.asarray(a + (b - a) * np.where(at_b > at_a, (level - at_a) / (at_b - at_a), 0.0))
