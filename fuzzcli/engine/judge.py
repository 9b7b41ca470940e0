"""Fires one output's rules and decides each row, or says why there is no answer."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.chunk import Chunk, Result
from fuzzcli.engine.classes import RuleClasses, ScoredClasses
from fuzzcli.engine.expressions import Expressions
from fuzzcli.engine.firing import FAINT, Firing
from fuzzcli.engine.heads import Head
from fuzzcli.engine.inference import Status
from fuzzcli.engine.slots import Slots
from fuzzcli.engine.sugeno import Sugeno
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Linear, Output


class Judge:
    def __init__(self, model: Model, output: Output, firing: Firing, slots: Slots) -> None:
        self._output, self._firing = output, firing
        self._head = _head(model, output, firing.conclusions, slots)
        self._probabilities = model.gives_probabilities(output)
        default = output.default
        self._default = output.classes.index(default) if isinstance(default, str) else default

    def decide(self, chunk: Chunk, unknown: Bools | None) -> Result:
        """`unknown` marks the rows, if there are any, in which something that the rules read is NaN."""
        network = self._firing.network
        if (strengths := chunk.degrees.get(network)) is None:
            strengths = chunk.degrees[network] = network.degrees(chunk.values)
        if unknown is None:
            result = self._decide_known(strengths, chunk)
        else:
            result = self._decide_known(np.where(unknown, 0.0, strengths), chunk, ~unknown)
            rows = np.flatnonzero(unknown)
            result.overwrite(rows, self._decide_open(chunk.values.take(rows, axis=1)))
        if self._output.clamped and self._output.range:
            np.clip(result.values, *self._output.range, out=result.values)
        return result

    def _decide_known(self, strengths: Floats, chunk: Chunk, wanted: Bools | bool = True) -> Result:
        weighted = self._firing.weigh(strengths)
        result = Result(self._head.decide(weighted, chunk.values), strengths, weighted)
        if self._head.needs_a_rule:
            strongest = self._firing.strongest(weighted)
            if (faint := (strongest < FAINT) & wanted).any():
                self._decide_faint(result, chunk, faint, strongest)
        self._mark_unanswered(result)
        return result

    def _decide_faint(self, result: Result, chunk: Chunk, faint: Bools, strongest: Floats) -> None:
        # One minus a tail that has rounded to 1 is a false zero too, and NumPy gives no sign of that one.
        zeros_in_doubt = chunk.underflowed or self._firing.network.has_tails
        doubtful = faint if zeros_in_doubt else faint & (strongest > 0)
        if doubtful.any() and not self._firing.options.cutoff:
            values = chunk.values.compress(doubtful, axis=1)
            magnified = self._firing.magnified(values)
            strongest[doubtful] = self._firing.strongest(magnified)
            if self._head.scale_free:
                result.values[doubtful] = self._head.decide(magnified, values).values
                result.weighted = result.weighted.copy()
                result.weighted[:, doubtful] = magnified
        self._mark_unfired(result, faint & (strongest == 0))

    def _decide_open(self, values: Floats) -> Result:
        """A row with an unknown value is answered where no value there could change the answer."""
        low, high = self._firing.network.bounds(values)
        least, most = self._firing.weigh_bounds(low, high)
        decision, holds = self._head.decide_between(least, most, values)
        result = Result(decision, np.where(low == high, low, np.nan), np.where(least == most, least, np.nan))
        if self._head.needs_a_rule:
            # A bound of zero proves nothing where a term's tail may have underflowed.
            silent = np.all(result.weighted == 0, axis=0) & (not self._firing.network.has_tails)
            holds = silent | (holds & np.any((least > 0) | (most < 0), axis=0))
            self._mark_unfired(result, silent)
        result.values[~holds] = 0.0
        self._mark_unanswered(result)
        result.lower(~holds, Status.MISSING)
        return result

    def _mark_unfired(self, result: Result, rows: Bools) -> None:
        if self._default is not None:
            result.values[rows] = self._default
        result.lower(rows, Status.NO_RULE if self._default is None else Status.DEFAULT)
        if result.scores is not None and self._probabilities:
            result.scores[:, rows] = np.nan

    def _mark_unanswered(self, result: Result) -> None:
        """A head gives infinity for an overflow, and NaN for a tie or for a set with no area."""
        if np.isfinite(result.values).all():
            return
        unanswered = np.isnan(result.values)
        result.lower(np.isinf(result.values), Status.BAD_VALUE)
        if self._output.classes:
            result.lower(unanswered, Status.TIE)
        else:
            self._mark_unfired(result, unanswered)


def _head(model: Model, output: Output, conclusions: Sequence[Conclusion], slots: Slots) -> Head:
    kind, options, baselines = model.kind(output), model.options(output), model.baselines_of(output)

    def expressions(linears: Sequence[str | Linear]) -> Expressions:
        return Expressions([each for each in linears if isinstance(each, Linear)], model, options, slots)

    if kind == "class":
        return RuleClasses(output, options, conclusions, baselines)
    if kind == "scores":
        return ScoredClasses(output, options, expressions(output.scores))
    if kind == "sugeno":
        constants = expressions([each.value for each in baselines]) if baselines else None
        weights = np.array([each.weight for each in baselines])[:, None]
        rules = expressions([each.value for each in conclusions])
        return Sugeno(rules, constants, weights, average=options.defuzzify == "average")
    # Imported here because most models have no use for the geometry.
    from fuzzcli.engine.mamdani.head import Mamdani

    return Mamdani(output, options, conclusions)
