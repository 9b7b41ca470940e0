"""The centroid of straight-edged sets that are clipped by `min`, in closed form.

Where the sets keep one order μ₁ ≥ μ₂ ≥ …, max over j of min(sⱼ, μⱼ) is Σ min(Mⱼ, μⱼ) − min(Mⱼ₋₁, μⱼ), with Mⱼ
the greatest of s₁ … sⱼ. So under `max`, as under `sum`, the area is a signed sum of single clipped lines.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fuzzcli.engine.folding import total
from fuzzcli.engine.mamdani.outline import Geometry
from fuzzcli.engine.mamdani.sets import FuzzySet, distinct, just_inside
from fuzzcli.model.arrays import Floats, Ints

_BLOCK_CELLS = 2**15
_STRETCHES_AT_ONCE = 512


class _Line(NamedTuple):
    level: int
    sign: float
    start: float
    stop: float
    at_start: float
    at_stop: float


class ClippedCentroid:
    def __init__(self, geometry: Geometry, which: Ints) -> None:
        """`which` is the set of each level that `centres` will be given."""
        self.origin = geometry.origin
        self.unions: list[tuple[int, int]] = []
        """Further levels, each the greater of two before it."""
        summed = geometry.combine is np.add
        lines = list(self._summed(geometry, which) if summed else self._layered(geometry))
        columns = np.array(lines, dtype=float).reshape(-1, len(_Line._fields)).T[:, :, None]
        level, sign, start, stop, at_start, at_stop = columns
        rises = at_stop >= at_start
        foot, run = (
            np.where(rises, start - self.origin, stop - self.origin),
            np.where(rises, 1, -1) * (stop - start),
        )
        rise = np.abs(at_stop - at_start)
        self.level_of_line = level[:, 0].astype(np.intp)
        steepness = np.where(rise > 0, 1 / rise, 0.0)
        self.lines = (np.minimum(at_start, at_stop), rise, steepness, sign * (stop - start), foot, run / 2)
        """The arguments of `clipped_line` after the level, a column each."""

    def _summed(self, geometry: Geometry, which: Ints) -> Iterator[_Line]:
        own = [list(_stretches([each], each.knots(*geometry.knots[[0, -1]]))) for each in geometry.sets]
        for level, index in enumerate(which):
            for start, stop, ends in own[index]:
                if ends.any():
                    yield _Line(level, 1, start, stop, *ends[0])

    def _layered(self, geometry: Geometry) -> Iterator[_Line]:
        unions: dict[tuple[int, int], int] = {}
        for start, stop, ends in _stretches(geometry.sets, _with_crossings(geometry)):
            middles, union = ends.sum(axis=1), None
            for index in np.argsort(-middles, kind="stable")[: np.count_nonzero(middles)].tolist():
                if union is not None:
                    yield _Line(union, -1, start, stop, *ends[index])
                    index_in_levels = unions.setdefault((union, index), len(geometry.sets) + len(unions))
                union = index if union is None else index_in_levels
                yield _Line(union, 1, start, stop, *ends[index])
        self.unions = list(unions)

    def centres(self, levels: Floats) -> Floats:
        step = max(16, _BLOCK_CELLS // max(len(self.level_of_line), 1))
        if self.unions:
            known = list(levels)
            for one, other in self.unions:
                known.append(np.maximum(known[one], known[other]))
            levels = np.array(known)
        starts = range(0, max(levels.shape[1], 1), step)
        return np.concatenate(
            [self._block(levels[self.level_of_line, start : start + step]) for start in starts]
        )

    def _block(self, levels: Floats) -> Floats:
        area, moment = clipped_line(levels, *self.lines)
        centres: Floats = self.origin + total(moment) / total(area)
        return centres


def clipped_line(
    level: Any, base: Any, rise: Any, steepness: Any, width: Any, foot: Any, half_run: Any
) -> tuple[Any, Any]:
    """The area and moment under min(level, line), for a line that climbs by `rise` from `base` at `foot`."""
    base = np.minimum(level, base)
    above = np.minimum(level - base, rise)
    along = above * steepness
    area = (base + above * (1 - along / 2)) * width
    return area, area * foot + (base + above * (1 - along * along / 3)) * (width * half_run)


def _stretches(sets: Sequence[FuzzySet], knots: Floats) -> Iterator[tuple[float, float, Floats]]:
    """Each stretch between knots, with every set's degree at its two ends."""
    for first in range(0, len(knots) - 1, _STRETCHES_AT_ONCE):
        some = knots[first : first + _STRETCHES_AT_ONCE + 1]
        ends = np.array(just_inside(some[:-1], some[1:])).T
        degrees = np.array([each.degree(ends) for each in sets])
        for index, (start, stop) in enumerate(pairwise(some.tolist())):
            yield start, stop, degrees[:, index]


def _with_crossings(geometry: Geometry) -> Floats:
    cuts = [geometry.knots]
    for start, stop, ends in _stretches(geometry.sets, geometry.knots):
        left, right = (side[:, None] - side for side in ends[ends.any(axis=1)].T)
        crosses = (left > 1e-14) & (right < -1e-14)
        cuts.append(start + (stop - start) * left[crosses] / (left - right)[crosses])
    return distinct(*cuts)
