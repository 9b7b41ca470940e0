"""The combined set of each row, cut into pieces on which it is straight or smooth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.engine.folding import combiner, fold
from fuzzcli.engine.mamdani.sets import FuzzySet, distinct, just_inside
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import Resolved

_BLOCK_CELLS = 2**16
_SATURATING_KNOTS = 65
_WEAK = np.full((2, 1), 0.01)


class Pieces(NamedTuple):
    rows: Ints
    starts: Floats
    stops: Floats

    def where(self, chosen: Bools | Ints) -> "Pieces":
        return Pieces(self.rows[chosen], self.starts[chosen], self.stops[chosen])

    def split(self, at: Floats) -> "Pieces":
        return joined([self._replace(stops=at), self._replace(starts=at)])


def joined(parts: Sequence[Pieces]) -> Pieces:
    return Pieces(*(np.concatenate(field) for field in zip(*parts, strict=True)))


class Geometry:
    """What all rows share."""

    def __init__(self, sets: Sequence[FuzzySet], options: Resolved, low: float, high: float) -> None:
        self.sets = sets
        self.origin = min(max(low, 0.0), high)
        """Moments about the point of the range that is nearest zero lose the fewest digits."""
        self.implication, self.combine = find_norm(options.implication).conjoin, combiner(options.combine)
        knots = [each.knots(low, high) for each in sets]
        self.knots = distinct(*knots)
        clips = self.implication is np.minimum
        nilpotent = not self.implication(*_WEAK).any()
        self.corner_levels = [(0, 1)] * (clips or nilpotent) + [(1, -1)] * nilpotent
        """A conclusion of strength s may have a corner where its set's degree is a + b·s."""
        self.slopes = [each.slopes(own) for each, own in zip(sets, knots, strict=True)]
        if self.combine is not np.add and self.combine(*(1 - _WEAK))[0] == 1:
            # A conorm that reaches 1 is level but for dips, which could fall between the quadrature's points.
            self.knots = distinct(self.knots, np.linspace(low, high, _SATURATING_KNOTS))
        keeps_lines = (clips or self.implication is np.multiply) and self.combine in (np.maximum, np.add)
        self.straight = keeps_lines and all(each.straight for each in sets)


class Outline:
    """Rows that each conclude equally many things: `levels` and `which` (set) are conclusion by row."""

    def __init__(self, geometry: Geometry, levels: Floats, which: Ints) -> None:
        self.geometry, self._levels, self._which = geometry, levels, which
        self.row_count = levels.shape[1]
        self._present: list[int] = np.flatnonzero(np.bincount(which.ravel())).tolist()
        self._place = np.searchsorted(self._present, which)
        self._in_place = len(self._present) == 1 or (self._place == np.arange(len(which))[:, None]).all()

    def heights(self, rows: Ints, y: Floats) -> Floats:
        """The combined degree at points laid out point by piece."""
        step = max(1, _BLOCK_CELLS // (len(y) * max(len(self._levels), len(self._present))))
        blocks = (slice(start, start + step) for start in range(0, max(len(rows), 1), step))
        return np.hstack(
            [fold(self.geometry.combine, self._parts(rows[block], y[:, block])) for block in blocks]
        )

    def _parts(self, rows: Ints, y: Floats) -> Floats:
        """Each conclusion's own degree: conclusion by point by piece."""
        degrees = np.array([self.geometry.sets[index].degree(y) for index in self._present])
        if not self._in_place:
            cells = np.arange(y.size).reshape(y.shape)
            degrees = degrees.take(self._place.take(rows, axis=1)[:, None] * y.size + cells)
        return self.geometry.implication(self._levels.take(rows, axis=1)[:, None], degrees)

    def pieces(self, halvings: int = 0) -> Pieces:
        cuts = np.hstack([np.tile(self.geometry.knots, (self.row_count, 1)), *self._clip_corners(halvings)])
        cuts.sort(axis=1)
        rows, columns = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
        pieces = Pieces(rows, cuts[rows, columns], cuts[rows, columns + 1])
        if self.geometry.combine is np.maximum and len(self._levels) > 1:
            return self._split_where_leader_changes(pieces)
        return pieces

    def _clip_corners(self, halvings: int) -> list[Floats]:
        slopes = self.geometry.slopes
        most = max(len(slopes[index]) for index in self._present)
        corners = []
        for offset, sign in self.geometry.corner_levels:
            places = np.full((most, *self._levels.shape), self.geometry.knots[0])
            for index in self._present:
                own = self._which == index
                for place, slope in zip(places, slopes[index], strict=False):
                    place[own] = slope.crossing(offset + sign * self._levels[own], halvings)
            corners += list(places)
        return [np.clip(corner.T, *self.geometry.knots[[0, -1]]) for corner in corners]

    def _split_where_leader_changes(self, pieces: Pieces) -> Pieces:
        """Cuts where the lines of the parts that lead at the two ends meet; for curves, that is close."""
        done = []
        for _ in range(len(self._levels) + 1 if self.geometry.straight else 2):
            left, right = self._parts(pieces.rows, np.array(just_inside(*pieces[1:]))).transpose(1, 0, 2)
            each = np.arange(len(pieces.rows))
            lead_left = left.max(axis=0) - left[right.argmax(axis=0), each]
            lead_right = right.max(axis=0) - right[left.argmax(axis=0), each]
            at = pieces.starts + (pieces.stops - pieces.starts) * (lead_left / (lead_left + lead_right))
            crosses = (at > pieces.starts) & (at < pieces.stops) & (lead_left > 0) & (lead_right > 0)
            done.append(pieces.where(~crosses))
            pieces = pieces.where(crosses).split(at[crosses])
            if not crosses.any():
                break
        return joined([*done, pieces])
