"""The weighted average or sum of terms' positions: a singleton's place, or Tsukamoto's inverse."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.folding import total
from fuzzcli.engine.mamdani.sets import FuzzySet, Slope
from fuzzcli.model.arrays import Floats, Ints

_HALVINGS = 30


class Positions:
    def __init__(self, sets: Sequence[FuzzySet], which: Ints, *, average: bool) -> None:
        self._average = average
        self._places = np.array([each.shape.arguments[0] for each in sets])[which, None]
        self._slopes = [
            (np.flatnonzero(which == index), _whole_slope(each))
            for index, each in enumerate(sets)
            if each.shape.name != "singleton"
        ]

    def values(self, levels: Floats) -> Floats:
        parts = levels * self._places
        for own, slope in self._slopes:
            parts[own] = levels[own] * slope.crossing(levels[own], _HALVINGS)
        return total(parts) / total(levels) if self._average else total(parts)


def _whole_slope(monotone: FuzzySet) -> Slope:
    """The set's one rise or fall, with tails that may reach far outside the output's range."""
    knots = np.array(monotone.shape.knots)
    reach = np.ptp(knots) * 10.0 ** np.arange(16)
    slopes = monotone.slopes(np.unique([*(knots[0] - reach), *knots, *(knots[-1] + reach)]))
    slopes.sort(key=lambda slope: slope.degrees[0])
    places = np.concatenate([slope.places for slope in slopes])
    return Slope(monotone, places, np.maximum.accumulate(np.concatenate([slope.degrees for slope in slopes])))
