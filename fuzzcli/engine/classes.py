"""Outputs that choose a class, from rules or from SCORES."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.expressions import Expressions
from fuzzcli.engine.folding import combiner, fold, total
from fuzzcli.engine.heads import Decision, Head, runs_by_label
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.options import POINTS, Resolved
from fuzzcli.model.statements import Conclusion, Output

TIE_TOLERANCE = 1e-9


def _softmax(points: Floats) -> Floats:
    odds = np.exp(points - np.maximum.reduce(points))
    return np.asarray(odds / total(odds))


def _highest(scores: Floats) -> Floats:
    """The index of the highest score, or NaN for a tie."""
    best = np.maximum.reduce(scores)
    level = scores >= best - TIE_TOLERANCE * np.abs(best)
    return np.where(np.add.reduce(level) == 1, scores.argmax(axis=0), np.nan)


class _Chooser:
    def __init__(self, output: Output, options: Resolved) -> None:
        self.threshold = options.threshold
        self.positive = output.classes.index(options.positive) if options.positive is not None else 0
        self._others = np.delete(np.arange(len(output.classes)), self.positive)

    def choose(self, scores: Floats) -> Floats:
        if self.threshold is None:
            return _highest(scores)
        others = scores[self._others]
        other = np.where(np.isnan(_highest(others)), np.nan, self._others[others.argmax(axis=0)])
        return np.where(scores[self.positive] >= self.threshold, self.positive, other)


class RuleClasses(Head):
    def __init__(
        self,
        output: Output,
        options: Resolved,
        conclusions: Sequence[Conclusion],
        baselines: Sequence[Conclusion],
    ) -> None:
        runs = runs_by_label(conclusions)
        self._runs = [runs.get(label, slice(0)) for label in output.classes]
        self._join = combiner(options.combine)
        self._points = options.combine == POINTS
        self._chooser = _Chooser(output, options)
        self._baselines = np.zeros((len(output.classes), 1))
        for each in sorted(baselines, key=lambda each: each.weight):
            self._baselines[output.places[str(each.value)]] += each.weight
        self.needs_a_rule = not baselines
        self.scale_free = not self._points and options.threshold is None

    def _totals(self, weighted: Floats) -> Floats:
        return np.asarray(np.array([fold(self._join, weighted[run]) for run in self._runs]) + self._baselines)

    def _decide(self, totals: Floats) -> Decision:
        scores = _softmax(totals) if self._points else totals
        return Decision(self._chooser.choose(scores), scores)

    def decide(self, weighted: Floats, values: Floats) -> Decision:
        return self._decide(self._totals(weighted))

    def decide_between(self, low: Floats, high: Floats, values: Floats) -> tuple[Decision, Bools]:
        least, most = self._totals(low), self._totals(high)
        classes = np.arange(len(least))[:, None]
        winner = self._decide(least / 2 + most / 2).values
        holds = self._decide(np.where(classes == winner, least, most)).values == winner
        if self._chooser.threshold is not None:
            holds &= self._decide(np.where(classes == self._chooser.positive, most, least)).values == winner
        fixed = least == most
        settled = fixed.all(axis=0)
        scores = (
            np.where(settled, _softmax(least), np.nan) if self._points else np.where(fixed, least, np.nan)
        )
        return Decision(winner, scores), holds | settled


class ScoredClasses(Head):
    needs_a_rule = False

    def __init__(self, output: Output, options: Resolved, scores: Expressions) -> None:
        self._scores = scores
        self._chooser = _Chooser(output, options)

    def decide(self, weighted: Floats, values: Floats) -> Decision:
        scores = self._scores.evaluate(values)
        return Decision(
            np.where(np.isfinite(scores).all(axis=0), self._chooser.choose(scores), np.inf), scores
        )

    def decide_between(self, low: Floats, high: Floats, values: Floats) -> tuple[Decision, Bools]:
        decision = self.decide(low, values)
        return decision, ~np.isinf(decision.values)
