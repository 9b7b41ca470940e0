"""Finding a point that lies in none of many boxes, without walking the grid.

This is satisfiability: each box must be escaped along at least one input. Sets of boxes are the bits of
an integer, so one operation handles every rule at once.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import or_, xor

from fuzzcli.analysis.checking.regions import Box, bits_of

Point = dict[int, int]
"""By an input's position, the index of a probe. An input that is not listed may be anything."""

# The problem is NP-hard, so the search is bounded: this many looks at an input take a few seconds.
_PATIENCE = 1_500_000
_RIVALS = 32


class TooHardError(Exception):
    """The search gave up with neither a point nor a proof that there is none."""


class Cover:
    def __init__(self, sizes: Sequence[int], boxes: Iterable[Box]) -> None:
        """`sizes` gives each input's number of probes."""
        self._count, self._looks = 0, 0
        self._escapes = [[0] * size for size in sizes]
        """By input and probe, the boxes that the probe lies outside."""
        self.add(boxes)

    def add(self, boxes: Iterable[Box]) -> None:
        by_mask: list[dict[int, int]] = [{} for _ in self._escapes]
        for box in boxes:
            bit, self._count = 1 << self._count, self._count + 1
            for position, mask in box.items():
                by_mask[position][mask] = by_mask[position].get(mask, 0) | bit
        for escapes, groups in zip(self._escapes, by_mask, strict=True):
            # Only a mask's edges are visited, so the work does not grow with terms × probes.
            toggles = [0] * (len(escapes) + 1)
            for mask, group in groups.items():
                toggles[0] ^= group
                for edge in bits_of(mask ^ (mask << 1)):
                    toggles[edge] ^= group
            escapes[:] = map(or_, escapes, accumulate(toggles, xor))
        self._useful = [_undominated(escapes, range(len(escapes)), -1) for escapes in self._escapes]
        self._escapable = [_union(escapes) for escapes in self._escapes]

    def find_outside(self) -> Point | None:
        """A point in no box, or None if there is none. Raises TooHardError."""
        stack: list[tuple[int, Point]] = [((1 << self._count) - 1, {})]
        while stack:
            remaining, point = stack.pop()
            if not remaining:
                return point
            position, probes = self._branch(remaining, point)
            for probe in reversed(probes):
                stack.append((remaining & ~self._escapes[position][probe], {**point, position: probe}))
        return None

    def _branch(self, remaining: int, point: Point) -> tuple[int, list[int]]:
        """The input to fix next and its probes that are worth trying, the most promising first."""
        self._looks += len(self._escapes)
        if self._looks > _PATIENCE:
            raise TooHardError
        free = {at: boxes & remaining for at, boxes in enumerate(self._escapable) if at not in point}
        once = twice = thrice = 0
        for boxes in free.values():
            thrice |= twice & boxes
            twice |= once & boxes
            once |= boxes
        if once != remaining:
            return 0, []
        last_chance, urgent = once ^ twice, twice ^ thrice
        choices = []
        for at, boxes in free.items():
            if boxes:
                needed, escapes = boxes & last_chance, self._escapes[at]
                probes = [probe for probe in self._useful[at] if escapes[probe] & needed == needed]
                choices.append((len(probes), -(boxes & urgent).bit_count(), -boxes.bit_count(), at, probes))
        *_, position, probes = min(choices)
        return position, _undominated(self._escapes[position], probes, remaining)

    def widen(self, point: Point, boxes: int, unordered: set[int]) -> dict[int, list[int]]:
        """As large a box around the point as avoids the first `boxes` boxes, as each input's probes.

        An input's probes are neighbours unless it is `unordered`.
        """
        escaped = [escapes[point[at]] if at in point else 0 for at, escapes in enumerate(self._escapes)]
        later = [*accumulate(reversed(escaped), or_, initial=0)][::-1]
        remaining, widened = (1 << boxes) - 1, {}
        for at, escapes in enumerate(self._escapes):
            needed = remaining & ~later[at + 1]
            probes = [probe for probe, boxes in enumerate(escapes) if boxes & needed == needed]
            if len(probes) < len(escapes):
                widened[at] = probes = probes if at in unordered else _run_around(point[at], probes)
            remaining &= _union(~escapes[probe] for probe in probes)
        return widened


def _union(sets: Iterable[int]) -> int:
    total = 0
    for each in sets:
        total |= each
    return total


def _undominated(escapes: list[int], probes: Iterable[int], among: int) -> list[int]:
    """The probes that escape the most boxes first, without those that another does as well as."""
    kept: list[tuple[int, int]] = []
    options = ((escapes[probe] & among, probe) for probe in probes)
    for boxes, probe in sorted(options, key=lambda option: -option[0].bit_count()):
        if not any(boxes & better == boxes for better, _ in kept[:_RIVALS]):
            kept.append((boxes, probe))
    return [probe for _, probe in kept]


def _run_around(middle: int, probes: list[int]) -> list[int]:
    offset = middle - probes.index(middle)
    return [probe for index, probe in enumerate(probes) if probe - index == offset]
