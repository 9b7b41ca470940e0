"""From tuned numbers to round ones, keeping as many of the author's own as can stay."""

from collections.abc import Callable, Sequence

import numpy as np

from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.learn.tuning.halving import apply_by_halves
from fuzzcli.learn.tuning.objective import Objective
from fuzzcli.model.arrays import Floats

TOLERANCES = (0.1, 0.02, 0.004, 1e-3, 1e-4, 1e-6)
"""Shares of a number's scale, tried in turn."""
RESTORING_COST, ROUNDING_COST = 1.0, 0.15
"""The nats that it is worth to leave one number as the author had it, and to make one round."""
MOST_TRIALS = 30
"""For each tolerance."""


class Tidier:
    """Changes numbers only where the objective hardly rises and `allowed`, the engine's check, agrees."""

    def __init__(self, objective: Objective, vector: Floats, allowed: Callable[[Floats], bool]) -> None:
        self._objective, self._numbers, self._allowed = objective, objective.numbers, allowed
        self.vector, self._cost = vector, objective(vector)
        self._rivals = self._numbers.rivals()
        self._open = self._numbers.region.free.copy()
        self._open[self._numbers.sharpness] = False

    def restore(self) -> "Tidier":
        """Undo the moves that gain next to nothing, the smallest first."""
        start, steps = self._numbers.start, np.abs(self._numbers.steps(self.vector))
        slots = sorted(np.flatnonzero(self._open).tolist(), key=steps.__getitem__)

        def attempt(group: Sequence[int]) -> bool:
            return self._attempt(group, start[list(group)], RESTORING_COST * len(group))

        apply_by_halves(slots, attempt, 4 * MOST_TRIALS)
        return self

    def round(self) -> "Tidier":
        """Coefficients go first, since their constants can make up for them."""
        is_coefficient = np.isin(np.arange(len(self.vector)), self._numbers.pivots[0])
        for kind in (is_coefficient, ~is_coefficient):
            # Twice, since a number that its neighbour held up may be free once that is round.
            for tolerance in np.repeat(TOLERANCES, 2).tolist():
                self._round(np.flatnonzero(self._open & kind).tolist(), tolerance)
        return self

    def _round(self, slots: list[int], tolerance: float) -> None:
        def attempt(group: Sequence[int]) -> bool:
            values = [round_within(self.vector[at], tolerance * self._numbers.scale[at]) for at in group]
            trial = self.vector.copy()
            trial[list(group)] = values
            fair = self._ties(trial) <= self._ties(self.vector)
            return fair and self._attempt(group, np.array(values), ROUNDING_COST * len(group))

        apply_by_halves(slots, attempt, MOST_TRIALS)

    def _ties(self, vector: Floats) -> int:
        """Rules for different classes that have the same weight tie wherever both fire fully."""
        slots, classes = self._rivals
        return len(set(zip(vector[slots], classes, strict=True))) - len(set(vector[slots]))

    def _attempt(self, group: Sequence[int], values: Floats, worth: float) -> bool:
        trial, slots = self.vector.copy(), list(group)
        trial[slots] = values
        trial -= self._numbers.shift_at_means(trial - self.vector) * self._open
        trial[slots] = values
        if np.array_equal(trial, self.vector):
            self._open[slots] = False
            return True
        if not self._numbers.region.holds(trial):
            return False
        if (cost := self._objective(trial)) > self._cost + worth or not self._allowed(trial):
            return False
        self.vector, self._cost, self._open[slots] = trial, cost, False
        return True
