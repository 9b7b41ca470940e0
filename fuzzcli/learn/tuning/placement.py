"""A second start, for terms that no gradient reaches and formulas that are too far off to walk back."""

import numpy as np

from fuzzcli.learn.adjusting.outlines import outline_of, roles_of
from fuzzcli.learn.parts.least_squares import Moments
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.learn.tuning.objective import Objective
from fuzzcli.model.arrays import Floats
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Output


def spread_out(numbers: Numbers, cases: Cases, vector: Floats) -> Floats:
    """The vector with each variable's free terms laid over its data, in their order and overlapping."""
    totals, counts = np.zeros_like(vector), np.zeros_like(vector)
    for name, known in cases.known.items():
        variable = numbers.model.variables[name]
        terms = sorted(variable.terms, key=lambda term: term.shape.peak)
        if not terms:
            continue
        # A centroid never reaches the outermost peaks, so an output's must lie beyond most of its data.
        margin = 0.0 if isinstance(variable, Output) else 0.1
        stops = _stops(known, cases.spreads[name], len(terms), margin)
        for place, term in enumerate(terms):
            around = stops[place : place + 3] if len(terms) > 1 else _around_only_term(term.shape, stops)
            slots = numbers.terms.slots[name, term.name]
            np.add.at(totals, slots, _arguments(term.shape, *around))
            np.add.at(counts, slots, 1)
    return numbers.region.project(np.divide(totals, counts, out=vector.copy(), where=counts > 0))


def with_fitted_formulas(objective: Objective, vector: Floats) -> Floats:
    """The vector with the target's formulas, in which it is linear, set by ridge regression."""
    numbers, cases = objective.numbers, objective.cases
    slots = [at for claim in numbers.claims(cases.output) for at in claim.linear if numbers.region.free[at]]
    if not slots or len(slots) > len(cases):
        return vector
    units = np.zeros((len(slots), len(vector)))
    units[np.arange(len(slots)), slots] = 1.0
    now, spread = objective.values(vector), cases.spreads[cases.output.name]
    effects = np.array([objective.values(numbers.moved(vector, unit)) - now for unit in units]) / spread
    steps = Moments.of(effects, (cases.truth - now)[None] / spread, cases.weights).solve(1.0)[:, 0]
    return numbers.moved(vector, np.nan_to_num(steps) @ units)


def peaks_over(known: Floats, count: int, margin: float) -> Floats:
    """Rising points across the data: halfway between even steps of rank and even steps of value."""
    by_rank = np.quantile(known, np.linspace(margin, 1 - margin, count))
    ends = by_rank[[0, -1]] if by_rank[0] < by_rank[-1] else np.array([known.min(), known.max()])
    peaks: Floats = (by_rank + np.linspace(ends[0], ends[1], count)) / 2
    return peaks


def _stops(known: Floats, spread: float, count: int, margin: float) -> list[float]:
    """The peaks, between two points that lie beyond the data."""
    return [known.min() - spread, *peaks_over(known, max(count, 2), margin).tolist(), known.max() + spread]


def _around_only_term(shape: Shape, stops: list[float]) -> list[float]:
    first, last = shape.degree(np.array([-1e150, 1e150]))
    if first == last:
        return [stops[0], sum(stops[1:3]) / 2, stops[3]]
    return stops[1:] if last > first else stops[:3]


def _arguments(shape: Shape, left: float, peak: float, right: float) -> list[float]:
    """Arguments that make the shape peak here, and reach about as far as `left` and `right`."""
    old, outline, reach = shape.arguments, outline_of(shape), min(peak - left, right - peak)
    if outline.left_foot is None and outline.right_foot is None:
        return _stretched(shape, peak, reach)
    plateau = reach / 5 if outline.core_start != outline.core_end and None not in outline else 0.0
    corners = zip(outline, (left, peak - plateau, peak + plateau, right), strict=True)
    sources, targets = zip(*((old[at], target) for at, target in corners if at is not None), strict=True)
    moved = np.interp(old, sources, targets)
    return [
        value if role == "degree" else new
        for value, new, role in zip(old, moved, roles_of(shape), strict=True)
    ]


def _stretched(shape: Shape, peak: float, reach: float) -> list[float]:
    first, last = shape.knots[0], shape.knots[-1]
    centre, extent = min(max(shape.peak, first), last), last - first
    factor = reach / extent if extent > 0 and reach > 0 else 1.0
    # A bell's slope has no unit; a sigmoid's is the inverse of a width.
    factors = {"width": factor, "slope": 1.0 if shape.name == "bell" else 1 / factor, "degree": 1.0}
    return [
        peak + (value - centre) * factor if role == "position" else value * factors[role]
        for value, role in zip(shape.arguments, roles_of(shape), strict=True)
    ]
