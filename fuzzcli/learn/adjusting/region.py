"""A vector of numbers, with bounds on each and an order among some."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints


@dataclass
class Region:
    """Built by `add`, `limit`, `fix` and `keep_order`, and only then asked about. It always holds `start`."""

    start: list[float] = field(default_factory=list)
    scale: list[float] = field(default_factory=list)
    """For each number, the size of a large change."""
    low: list[float] = field(default_factory=list)
    high: list[float] = field(default_factory=list)
    orders: list[tuple[int, int, float]] = field(default_factory=list)

    def add(self, value: float, scale: float, low: float = -math.inf, high: float = math.inf) -> int:
        self.start.append(value)
        self.scale.append(scale)
        self.low.append(min(low, value))
        self.high.append(max(high, value))
        return len(self.start) - 1

    def limit(self, slot: int, low: float = -math.inf, high: float = math.inf) -> None:
        self.low[slot], self.high[slot] = max(self.low[slot], low), min(self.high[slot], high)

    def fix(self, slots: Iterable[int]) -> None:
        for slot in slots:
            self.limit(slot, self.start[slot], self.start[slot])

    def keep_order(self, below: int, above: int, gap: float) -> None:
        """If the first number starts at or below the second, it stays there, by `gap` if it began so far."""
        room = self.start[above] - self.start[below]
        if below != above and room >= 0:
            self.orders.append((below, above, min(gap, room / 2)))

    @cached_property
    def free(self) -> Bools:
        return np.array(self.low) < np.array(self.high)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints, Floats]:
        below, above, gaps = np.array(self.orders).reshape(-1, 3).T
        return below.astype(np.intp), above.astype(np.intp), gaps

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        """The bounds, tightened by those of the numbers below and above."""
        start = np.array(self.start)
        low, high = self._pushed(np.array(self.low), up=True), self._pushed(np.array(self.high), up=False)
        return np.minimum(low, start), np.maximum(high, start)

    def _pushed(self, vector: Floats, *, up: bool) -> Floats:
        """The vector put in order by only raising, or only lowering, its numbers."""
        below, above, gaps = self._pairs
        while True:
            pushed = vector.copy()
            if up:
                np.maximum.at(pushed, above, vector[below] + gaps)
            else:
                np.minimum.at(pushed, below, vector[above] - gaps)
            if np.array_equal(pushed, vector, equal_nan=True):
                return vector
            vector = pushed

    def project(self, vector: Floats) -> Floats:
        """A point of the region near this one."""
        vector = np.clip(vector, *self._bounds)
        below, above, gaps = self._pairs
        if (vector[below] + gaps <= vector[above]).all():
            return vector
        return np.clip((self._pushed(vector, up=True) + self._pushed(vector, up=False)) / 2, *self._bounds)

    def holds(self, vector: Floats) -> bool:
        """Whether a point is in order and in bounds. Rounding may use up half of a gap."""
        below, above, gaps = self._pairs
        bounded = (vector >= self.low) & (vector <= self.high)
        return bool(bounded.all() and (vector[below] + gaps / 2 <= vector[above]).all())
