"""Defuzzification on given points: a file's `samples`, or the places of singletons.

Each grid belongs to a family of other tools, and settles ties the way that they do. Singletons have none.
"""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.folding import combiner, total
from fuzzcli.engine.mamdani.maxima import LEVEL
from fuzzcli.engine.mamdani.sets import FuzzySet
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import Resolved

_BLOCK_CELLS = 2**16
_FUZZYLITE_EPSILON = 1e-6


def grid_points(low: float, high: float, count: int, grid: str) -> Floats:
    if grid in ("ends", "trapezoids"):
        return np.linspace(low, high, count)
    return low + (np.arange(count) + (0.5 if grid == "midpoints" else 0.0)) * ((high - low) / count)


def preference(points: Floats, method: str, grid: str) -> Ints:
    """The order in which `som` or `lom` looks at the points. On MATLAB's grid it goes by magnitude."""
    sizes = np.abs(points) if grid == "ends" else points
    return np.argsort(sizes if method == "som" else -sizes, kind="stable")


class Sampled:
    def __init__(
        self, sets: Sequence[FuzzySet], which: Ints, options: Resolved, points: Floats, grid: str
    ) -> None:
        self._points, self._grid, self._method = points[:, None], grid, options.defuzzify
        self._degrees, self._which = np.array([each.degree(points) for each in sets])[:, :, None], which
        self._implication, self._combine = find_norm(options.implication).conjoin, combiner(options.combine)
        self._weights = np.ones_like(self._points)
        if grid == "trapezoids":
            self._weights[[0, -1]] = 0.5

    def values(self, levels: Floats) -> Floats:
        step = max(1, _BLOCK_CELLS // len(self._points))
        starts = range(0, max(levels.shape[1], 1), step)
        return np.concatenate([self._block(levels[:, start : start + step]) for start in starts])

    def _block(self, levels: Floats) -> Floats:
        heights = np.zeros((len(self._points), levels.shape[1]))
        for index in np.flatnonzero(levels.any(axis=1)):
            part = self._implication(levels[index], self._degrees[self._which[index]])
            heights = self._combine(heights, part)
        if self._method == "centroid":
            heights *= self._weights
            return total(heights * self._points) / total(heights)
        places = self._bisector(heights) if self._method == "bisector" else self._maximum(heights)
        return np.where(heights.any(axis=0), places, np.nan)

    def _maximum(self, heights: Floats) -> Floats:
        highest = heights >= LEVEL * heights.max(axis=0)
        if self._method == "mom" and self._grid == "midpoints":
            past_first_plateau = np.logical_or.accumulate(np.logical_or.accumulate(highest) & ~highest)
            highest &= ~past_first_plateau
        if self._method == "mom":
            return np.asarray(total(highest * self._points) / highest.sum(axis=0))
        order = preference(self._points[:, 0], self._method, self._grid)
        return np.asarray(self._points[order[highest[order].argmax(axis=0)], 0])

    def _bisector(self, heights: Floats) -> Floats:
        points, running = self._points[:, 0], heights.cumsum(axis=0)
        if self._grid not in ("midpoints", "left"):
            return np.asarray(points[(running >= running[-1] / 2).argmax(axis=0)])
        if self._grid == "left":
            taken, _, _ = _walk_inward(heights[1:], heights[-2::-1], len(points) - 1, 0.0)
            return points[taken]
        taken, left, right = _walk_inward(heights, heights[::-1], len(points), _FUZZYLITE_EPSILON)
        half_step = (points[1] - points[0]) / 2
        padded = np.concatenate([[points[0] - half_step], points, [points[-1] + half_step]])
        return np.asarray((left * padded[taken + 1] + right * padded[taken]) / (left + right))


def _walk_inward(
    from_left: Floats, from_right: Floats, steps: int, slack: float
) -> tuple[Ints, Floats, Floats]:
    """Takes a sample at a time from the side that has less area; gives the left's count and both areas."""
    each = np.arange(from_left.shape[1])
    taken, left, right = np.zeros_like(each), np.zeros(len(each)), np.zeros(len(each))
    for step in range(steps):
        on_left = left <= right + slack
        left += on_left * from_left[taken, each]
        right += ~on_left * from_right[step - taken, each]
        taken += on_left
    return taken, left, right
