"""The number of an output that is concluded through terms, wherever it has a closed form."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.folding import combiner
from fuzzcli.engine.mamdani.clipped import ClippedCentroid
from fuzzcli.engine.mamdani.head import _joins_rules_first as joins_rules_first
from fuzzcli.engine.mamdani.outline import Geometry
from fuzzcli.engine.mamdani.sampled import grid_points
from fuzzcli.engine.mamdani.sets import FuzzySet, just_inside
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.degrees import fold
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.tape import LONGEST_LIST
from fuzzcli.model.arrays import Floats
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import PRODUCT, SUM, WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.statements import Conclusion, Output

Levels = list[tuple[FuzzySet, Expression]]
Quotient = tuple[Expression, Expression]
"""A moment and an area."""


class NoClosedForm(Exception):
    """What stands in the way, and what to do about it."""


def defuzzify(
    tape: Arithmetic,
    output: Output,
    options: Resolved,
    conclusions: Sequence[Conclusion],
    strengths: Sequence[Expression],
) -> Quotient:
    levels = _levels(tape, output, options, conclusions, strengths)
    if options.defuzzify in WEIGHTED_DEFUZZIFIERS or not levels:
        moment = tape.total(level * _position(each, level) for each, level in levels)
        return moment, tape.of(1.0) if options.defuzzify == "sum" else tape.total(
            level for _, level in levels
        )
    if options.defuzzify != "centroid":
        raise NoClosedForm(f"defuzzify = {options.defuzzify}", "centroid, average and sum are exported")
    if output.range is None or all(each.shape.name == "singleton" for each, _ in levels):
        return _sampled(
            tape, levels, options, np.unique([each.shape.arguments for each, _ in levels]), halve_ends=False
        )
    if options.samples:
        points = grid_points(*output.range, options.samples, options.grid)
        return _sampled(tape, levels, options, points, halve_ends=options.grid == "trapezoids")
    sets = list(dict.fromkeys(each for each, _ in levels))
    geometry = Geometry(sets, options, *output.range)
    if geometry.straight and geometry.implication is np.minimum:
        which = np.array([sets.index(each) for each, _ in levels])
        return _Clipped(geometry, which).quotient(tape, [level for _, level in levels])
    if geometry.straight and geometry.combine is np.add:
        return _scaled(tape, levels, *output.range)
    raise NoClosedForm(
        "the exact centroid", "it has no closed form; choose a grid, as in USING samples = 200"
    )


def _levels(
    tape: Arithmetic,
    output: Output,
    options: Resolved,
    conclusions: Sequence[Conclusion],
    strengths: Sequence[Expression],
) -> Levels:
    """Each concluded set with its strength: one per set where its rules can be joined first, else one per rule."""
    by_set: dict[tuple[str, tuple[str, ...]], list[Expression]] = {}
    for conclusion, strength in zip(conclusions, strengths, strict=True):
        hedges = conclusion.hedges if options.hedge == "term" else ()
        by_set.setdefault((str(conclusion.value), hedges), []).append(strength)
    sets = [FuzzySet(output.term(name).shape, hedges, options.extremely) for name, hedges in by_set]
    if not joins_rules_first(sets, options):
        return [(each, strength) for each, own in zip(sets, by_set.values(), strict=True) for strength in own]
    join = combiner(options.combine)
    joined = (fold(tape, join, own).named(f"{output.name} {name}") for (name, _), own in by_set.items())
    return list(zip(sets, joined, strict=True))


def _position(concluded: FuzzySet, level: Expression) -> Expression | float:
    """A singleton's place, or where a straight edge reaches the level."""
    shape = concluded.shape
    if shape.name == "singleton":
        return shape.arguments[0]
    if shape.name not in ("rising", "falling"):
        raise NoClosedForm(f"the inverse of {shape.name}", "singleton, rising and falling are exported")
    foot, top = shape.arguments[:: 1 if shape.name == "rising" else -1]
    return foot + (top - foot) * level.tape.minimum([level / shape.height, 1.0])


class _Running:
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


def _sampled(
    tape: Arithmetic, levels: Levels, options: Resolved, points: Floats, *, halve_ends: bool
) -> Quotient:
    imply, join, running = find_norm(options.implication).conjoin, combiner(options.combine), _Running(tape)
    degrees = np.array([each.degree(points) for each, _ in levels]).T.tolist()
    for index, (y, own) in enumerate(zip(points.tolist(), degrees, strict=True)):
        parts = [
            tape.of(imply(level, tape.of(degree)))
            for (_, level), degree in zip(levels, own, strict=True)
            if degree
        ]  # type: ignore[arg-type]
        height = fold(tape, join, parts) * (0.5 if halve_ends and index in (0, len(points) - 1) else 1.0)
        running.add(y * height, height)
    return running.quotient()


def _scaled(tape: Arithmetic, levels: Levels, low: float, high: float) -> Quotient:
    """Under product and sum, each straight-edged set brings its own area and moment, times its strength."""
    running = _Running(tape)
    for each, level in levels:
        knots = each.knots(low, high)
        a, b = knots[:-1], knots[1:]
        at_a, at_b = map(each.degree, just_inside(a, b))
        moment = ((b - a) * (at_a * (2 * a + b) + at_b * (a + 2 * b))).sum() / 6
        running.add(level * moment, level * (((b - a) * (at_a + at_b)).sum() / 2))
    return running.quotient()


class _Clipped(ClippedCentroid):
    def quotient(self, tape: Arithmetic, levels: list[Expression]) -> Quotient:
        running = _Running(tape)
        for one, other in self._unions:
            levels.append(tape.maximum([levels[one], levels[other]]))
        columns = np.hstack(
            [self._base, self._rise, self._steepness, self._width, self._foot, self._half_run]
        )
        for index, line in zip(self._levels, columns.tolist(), strict=True):
            area, moment = clipped_line(levels[index], *line)
            running.add(moment, area)
        moment, area = running.quotient()
        return moment + self._origin * area, area


def clipped_line(level, base, rise, steepness, width, foot, half_run):
    base = np.minimum(level, base)
    above = np.minimum(level - base, rise)
    along = above * steepness
    area = (base + above * (1 - along / 2)) * width
    return area, area * foot + (base + above * (1 - along * along / 3)) * (width * half_run)
