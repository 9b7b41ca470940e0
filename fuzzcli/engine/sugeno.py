"""Numeric outputs whose rules each give an expression."""

import numpy as np

from fuzzcli.engine.expressions import Expressions
from fuzzcli.engine.folding import total
from fuzzcli.engine.heads import Decision, Head
from fuzzcli.model.arrays import Bools, Floats


class Sugeno(Head):
    def __init__(
        self,
        expressions: Expressions,
        baselines: Expressions | None,
        baseline_weights: Floats,
        *,
        average: bool,
    ) -> None:
        self._expressions, self._baselines, self._baseline_weights = expressions, baselines, baseline_weights
        self.scale_free = average
        self.needs_a_rule = baselines is None

    def decide(self, weighted: Floats, values: Floats) -> Decision:
        parts = self._expressions.evaluate(values)
        parts *= weighted
        result = total(parts)
        if np.isnan(result).any():
            # A rule that does not fire says nothing, whatever its expression reads.
            result = total(np.where(weighted == 0, 0.0, parts))
        if self._baselines:
            result += total(self._baseline_weights * self._baselines.evaluate(values))
        # Infinity marks a sum that overflowed or that reads an unknown value.
        result[np.isnan(result)] = np.inf
        return Decision(result / total(weighted) if self.scale_free else result)

    def decide_between(self, low: Floats, high: Floats, values: Floats) -> tuple[Decision, Bools]:
        decision, holds = super().decide_between(low, high, values)
        return decision, holds & np.isfinite(decision.values)
