"""Chooses how an output that is concluded through terms gets its number."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from fuzzcli.engine.folding import combiner, fold
from fuzzcli.engine.heads import Decision, Head
from fuzzcli.engine.mamdani.areas import bisector, centroid
from fuzzcli.engine.mamdani.clipped import ClippedCentroid
from fuzzcli.engine.mamdani.maxima import maximum
from fuzzcli.engine.mamdani.outline import Geometry, Outline
from fuzzcli.engine.mamdani.positions import Positions
from fuzzcli.engine.mamdani.sampled import Sampled, grid_points
from fuzzcli.engine.mamdani.sets import FuzzySet
from fuzzcli.engine.mamdani.summed import SummedCentroid
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.hedges import on_term
from fuzzcli.model.options import MAX, PRODUCT, SUM, WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.statements import Conclusion, Output

Defuzzifier = Callable[[Floats], Floats]
"""From levels, laid out level by row, to each row's number."""

_OUTLINE_CELLS = 2**18
_MOST_OVERLAP = 16


class Mamdani(Head):
    def __init__(self, output: Output, options: Resolved, conclusions: Sequence[Conclusion]) -> None:
        keys = [(each.value, on_term(each.hedges, options.hedge)) for each in conclusions]
        indices = {key: index for index, key in enumerate(dict.fromkeys(keys))}
        sets = [FuzzySet(output.term(str(name)).shape, hedges, options.extremely) for name, hedges in indices]
        which = np.array([indices[key] for key in keys], dtype=np.intp)
        self.scale_free = options.defuzzify != "sum"
        self._join = combiner(options.combine)
        self._groups = None
        if joins_rules_first(sets, options):
            self._groups = [_as_run(np.flatnonzero(which == index)) for index in range(len(sets))]
            which = np.arange(len(sets))
        with np.errstate(all="ignore"):
            self._defuzzify = _defuzzifier(output, options, sets, which)
        # Where one rule fires, every conorm leaves its set as it is, and `max` is the quickest.
        by_conorm = self._groups is None and self._join is not np.add
        self._alone = Mamdani(output, replace(options, combine=MAX), conclusions) if by_conorm else None

    def decide(self, weighted: Floats, values: Floats) -> Decision:
        if self._groups:
            weighted = np.array([fold(self._join, weighted[group]) for group in self._groups])
        if self._alone is None:
            return Decision(self._defuzzify(weighted))
        decision = self._alone.decide(weighted, values)
        several = np.flatnonzero((weighted > 0).sum(axis=0, dtype=np.uint32) > 1)
        decision.values[several] = self._defuzzify(weighted.take(several, axis=1))
        return decision


def _as_run(indices: Ints) -> Ints | slice:
    """A slice reads neighbours without copying them."""
    return slice(indices[0], indices[-1] + 1) if indices[-1] - indices[0] < len(indices) else indices


def joins_rules_first(sets: Sequence[FuzzySet], options: Resolved) -> bool:
    """Whether the rules that conclude one set can be joined into one level."""
    if options.defuzzify in WEIGHTED_DEFUZZIFIERS:
        return options.combine != SUM or all(each.shape.name == "singleton" for each in sets)
    return combiner(options.combine) is np.maximum or (options.combine, options.implication) == (SUM, PRODUCT)


def _defuzzifier(output: Output, options: Resolved, sets: Sequence[FuzzySet], which: Ints) -> Defuzzifier:
    if not sets:
        return lambda levels: np.full(levels.shape[1], np.nan)
    if options.defuzzify in WEIGHTED_DEFUZZIFIERS:
        return Positions(sets, which, average=options.defuzzify == "average").values
    if output.range is None or all(each.shape.name == "singleton" for each in sets):
        return Sampled(sets, which, options, np.unique([each.shape.arguments for each in sets]), "").values
    if options.samples:
        points = grid_points(*output.range, options.samples, options.grid)
        return Sampled(sets, which, options, points, options.grid).values
    geometry = Geometry(sets, options, *output.range)
    clips_lines = geometry.straight and geometry.implication is np.minimum
    if options.defuzzify == "centroid" and clips_lines and _overlap_little(geometry):
        return ClippedCentroid(geometry, which).centres
    if options.defuzzify == "centroid" and (geometry.combine, geometry.implication) == (np.add, np.minimum):
        return SummedCentroid(sets, which, *output.range).centres
    method = {"centroid": centroid, "bisector": bisector}.get(options.defuzzify)
    return partial(_by_outline, geometry, which, method or partial(maximum, method=options.defuzzify))


def _overlap_little(geometry: Geometry) -> bool:
    """The closed form has a line for each set between each two crossings, which is cubic in the overlap."""
    middles = (geometry.knots[:-1] + geometry.knots[1:]) / 2
    return bool(np.max(sum(each.degree(middles) > 0 for each in geometry.sets)) <= _MOST_OVERLAP)


def _by_outline(
    geometry: Geometry, which: Ints, method: Callable[[Outline], Floats], levels: Floats
) -> Floats:
    """Few rules fire on most rows, so rows are grouped by how many do and the silent ones are left out."""
    rows, firing = np.nonzero((levels > 0).T)
    counts = np.bincount(rows, minlength=levels.shape[1])
    firsts = counts.cumsum() - counts
    answers = np.full(levels.shape[1], np.nan)
    for count in sorted(set(counts.tolist()) - {0}):
        alike = np.flatnonzero(counts == count)
        step = max(1, _OUTLINE_CELLS // (count * (len(geometry.knots) + 2 * count)))
        for start in range(0, len(alike), step):
            chosen = alike[start : start + step]
            links = firing[firsts[chosen] + np.arange(count)[:, None]]
            answers[chosen] = method(Outline(geometry, levels[links, chosen], which[links]))
    return answers
