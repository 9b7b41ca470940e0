"""Figures with 95% intervals, and what repeated rows of one patient do to them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints

Z = 1.959963984540054
"""The normal distribution's 97.5% point."""


class Figure(NamedTuple):
    """A value and its 95% interval. None is undefined; a value may have no interval."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def mapped(self, function: Callable[[float], float]) -> "Figure":
        """The figure under a function that only rises or only falls."""
        if self.value is None or self.low is None or self.high is None:
            return self if self.value is None else figure(function(self.value))
        low, high = sorted((function(self.low), function(self.high)))
        return figure(function(self.value), low, high)


def figure(value: float, low: float = math.nan, high: float = math.nan) -> Figure:
    """A Figure that holds only finite numbers, and whose interval holds its value."""
    if not math.isfinite(value):
        return Figure()
    if not (math.isfinite(low) and math.isfinite(high)):
        return Figure(float(value))
    return Figure(float(value), float(min(low, value)), float(max(high, value)))


def proportion(hits: float, total: float, effect: float = 1.0) -> Figure:
    """Wilson's score interval, on as many independent rows as the design effect leaves."""
    if total <= 0:
        return Figure()
    rate, size = hits / total, total / effect
    centre = rate + Z**2 / (2 * size)
    spread = Z * math.sqrt(rate * (1 - rate) / size + (Z / (2 * size)) ** 2)
    scale = 1 + Z**2 / size
    return figure(rate, max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale))


def average(figures: Sequence[Figure], overlap: float = 1.0) -> Figure:
    """The mean of the figures that are defined.

    With an overlap of 1 the limits are averaged too, as for estimates that err together. A smaller one is the
    standard error of the mean over the mean of the standard errors.
    """
    known = [each for each in figures if each.value is not None]
    if len(known) < 2:
        return known[0] if known else Figure()
    value, low, high = np.array(known, dtype=float).mean(axis=0)
    return figure(value, value - overlap * (value - low), value + overlap * (high - value))


def independent_average(figures: Sequence[Figure]) -> Figure:
    """The mean of independent figures, by squaring and adding the arms of their intervals (Newcombe)."""
    values, lows, highs = np.array(figures, dtype=float).T
    below, above = math.hypot(*(values - lows)), math.hypot(*(highs - values))
    total = values.sum()
    return figure(*np.array([total, total - below, total + above]) / len(values))


def design_effect(influence: Floats, groups: Ints | None, counted: Bools) -> float:
    """By how many times the variance of a figure grows because rows of one group err together; at least 1.

    `influence` is how far each row pulls the figure, and `counted` marks the rows that it is computed from.
    Where no row pulls, as when all are right, each group is taken to be one case.
    """
    if groups is None:
        return 1.0
    if np.abs(influence).max(initial=0.0) < 1e-14:
        influence = counted.astype(float)
    apart = float(np.square(influence).sum())
    together = float(np.square(np.bincount(groups, influence)).sum())
    return max(1.0, together / apart) if apart else 1.0


def student(freedom: float) -> float:
    """Student's 97.5% point, by Fisher's expansion: within 0.2% from 3 degrees of freedom, NaN below.

    SciPy has the exact one, but takes longer to import than evaluating a small table does.
    """
    if freedom < 3 - 1e-9:
        return math.nan
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
