"""Exact centroids of straight-edged sets, under `min` or `product` and `max` or `sum`."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fuzzcli.engine.mamdani.clipped import ClippedCentroid, clipped_line
from fuzzcli.engine.mamdani.outline import Geometry
from fuzzcli.engine.mamdani.sets import FuzzySet, just_inside
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.tape import LONGEST_LIST
from fuzzcli.model.options import Resolved

Levels = list[tuple[FuzzySet, Expression]]
Quotient = tuple[Expression, Expression]
"""A moment and an area; there is no answer where the area is zero."""
_Line = tuple[Expression, Expression]
"""Heights at the two ends of a stretch."""


class NoClosedForm(Exception):
    """What stands in the way, and what to do about it."""


class Running:
    """Sums a moment and an area a few pieces at a time, so that few pieces have to be kept."""

    def __init__(self, tape: Arithmetic) -> None:
        self._tape = tape
        self._pieces: list[Quotient] = []
        self._subtotals: list[Quotient] = []

    def add(self, moment: Expression, area: Expression) -> None:
        self._pieces.append((moment, area))
        if len(self._pieces) == LONGEST_LIST:
            self._subtotals.append(self._summed(self._pieces))
            self._pieces = []

    def _summed(self, pieces: list[Quotient]) -> Quotient:
        return self._tape.total(moment for moment, _ in pieces), self._tape.total(area for _, area in pieces)

    def quotient(self) -> Quotient:
        return self._summed([*self._subtotals, *self._pieces])


def exact(tape: Arithmetic, levels: Levels, options: Resolved, limits: tuple[float, float]) -> Quotient:
    sets = list(dict.fromkeys(each for each, _ in levels))
    geometry = Geometry(sets, options, *limits)
    if options.defuzzify != "centroid" or not geometry.straight:
        advice = "choose a grid, as in USING samples = 201, grid = trapezoids"
        raise NoClosedForm(f"the exact {options.defuzzify}", advice)
    if geometry.implication is np.minimum:
        which = np.array([sets.index(each) for each, _ in levels])
        return _clipped(tape, ClippedCentroid(geometry, which), [level for _, level in levels])
    running = Running(tape)
    for start, stop in pairwise(geometry.knots):
        ends = np.array(just_inside(start, stop))
        heights = ((level, *each.degree(ends)) for each, level in levels)
        lines = [(level * a, level * b) for level, a, b in heights if a or b]
        whole = [(0.0, 1.0)] * len(lines)
        for (a, b), (low, high) in zip(
            lines, whole if geometry.combine is np.add else _leads(tape, lines), strict=True
        ):
            y, z = (start + (stop - start) * share for share in (low, high))
            at_y, at_z = (a + (b - a) * share for share in (low, high))
            running.add((z - y) * (at_y * (2 * y + z) + at_z * (y + 2 * z)) / 6, (z - y) * (at_y + at_z) / 2)
    return running.quotient()


def _leads(tape: Arithmetic, lines: list[_Line]) -> Iterator[tuple[Expression, Expression]]:
    """From and to which share of the stretch each line is the highest. Of two equal lines, the first is."""
    for index, (a, b) in enumerate(lines):
        starts, stops = [tape.of(0.0)], [tape.of(1.0)]
        for other, (c, d) in enumerate(lines):
            before, after = a - c, b - d
            if other != index:
                crossing = tape.clamp(tape.absolute(before) / tape.absolute(before - after), 0.0, 1.0)
                never = (before <= 0) & (after <= 0) & ((before < 0) | (after < 0) | (other < index))
                starts.append(tape.cases([(never, 1.0), (before < 0, crossing)], 0.0))
                stops.append(tape.where(after < 0, crossing, 1.0))
        start = tape.maximum(starts)
        yield start, tape.maximum([start, tape.minimum(stops)])


def _clipped(tape: Arithmetic, plan: ClippedCentroid, levels: list[Expression]) -> Quotient:
    running = Running(tape)
    for one, other in plan.unions:
        levels.append(tape.maximum([levels[one], levels[other]]))
    for index, line in zip(plan.level_of_line, np.hstack(plan.lines).tolist(), strict=True):
        area, moment = clipped_line(levels[index], *line)
        running.add(moment, area)
    moment, area = running.quotient()
    return moment + plan.origin * area, area
