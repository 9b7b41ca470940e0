"""Every number of a model that bears on one output, as one vector."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.adjusting.editing import with_conclusions
from fuzzcli.learn.adjusting.free_terms import TermKey, upstream
from fuzzcli.learn.adjusting.outlines import outline_of
from fuzzcli.learn.adjusting.term_vector import TermVector
from fuzzcli.learn.parts.rounding import round_outward, round_within
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.conditions import Always, Condition
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, SUM
from fuzzcli.model.statements import Conclusion, Linear, Output

LEAST_SHARE = 0.1
"""A rule keeps about this share of its weight, and its sign: silencing one is what pruning is for."""
HALVING_ROWS = 150
"""It takes this many rows, times the stiffness, to halve a weight that the author chose."""


class Claim(NamedTuple):
    """A conclusion, of a rule or a baseline, and where its numbers stand."""

    condition: Condition
    conclusion: Conclusion
    weight: int
    linear: list[int]
    """The constant, then each part's coefficient."""


class Numbers:
    """The rules come last, so a vector still fits once rules have been appended to the model."""

    def __init__(
        self, model: Model, cases: Cases, free: Collection[TermKey], *, weights: bool, stiffness: float = 0.0
    ) -> None:
        self.model, self._cases = model, cases
        kept = max(1 - len(cases) / (len(cases) + HALVING_ROWS * stiffness), LEAST_SHARE)
        authors_rules = len(cases.model.rules)
        self.outputs = {each.name: each for each in upstream(model, cases.output)}
        self.terms = TermVector.of(model, free, cases.spreads)
        self.region = self.terms.region
        for name, term in free:
            if name not in self.outputs:
                self._keep_on_data(name, term)
        self.sharpness = self.region.add(0.5, 4.0, -1.0, 3.0)
        """No part of the file: the log of the factor that turns scores into log odds."""
        self._origins: dict[int, tuple[int, float]] = {}
        self.scores = {
            name: [self._add_linear(each, output, weights) for each in output.scores]
            for name, output in self.outputs.items()
        }
        self._baselines = {
            at: self._add_claim(Always(), baseline.conclusion, weights, baseline=True)
            for at, baseline in enumerate(model.baselines)
            if baseline.conclusion.output in self.outputs
        }
        self._rules = {
            (at, nth): self._add_claim(
                rule.condition,
                conclusion,
                weights and not rule.locked,
                kept if at < authors_rules else LEAST_SHARE,
            )
            for at, rule in enumerate(model.rules)
            for nth, conclusion in enumerate(rule.conclusions)
            if conclusion.output in self.outputs
        }
        self.start, self.scale = np.array(self.region.start), np.array(self.region.scale)

    def claims(self, output: Output) -> list[Claim]:
        claims = (*self._rules.values(), *self._baselines.values())
        return [claim for claim in claims if claim.conclusion.output == output.name]

    def rivals(self) -> tuple[Ints, Ints]:
        """The slots of the weights of the target's classes, and a number for each one's class."""
        output = self._cases.output
        claims = self.claims(output) if output.classes else []
        pairs = [(claim.weight, output.classes.index(str(claim.conclusion.value))) for claim in claims]
        slots, classes = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        return slots, classes

    def _keep_on_data(self, name: str, term: str) -> None:
        """A term's top does not wander off the data, nor its feet far off it."""
        known, start, slots = self._cases.known[name], self.region.start, self.terms.slots[name, term]
        outline = outline_of(self.model.variables[name].term(term).shape)
        reach = self._cases.spreads[name] / 2
        for at, margin in zip(outline, (reach, 0.0, 0.0, reach), strict=True):
            if at is not None:
                low, high = round_outward(known.min() - margin, known.max() + margin)
                self.region.limit(slots[at], min(low, start[slots[at]]), max(high, start[slots[at]]))

    def _add_claim(
        self,
        when: Condition,
        then: Conclusion,
        free: bool,
        share: float = LEAST_SHARE,
        *,
        baseline: bool = False,
    ) -> Claim:
        output, weight = self.outputs[then.output], then.weight
        combine = self.model.options(output).combine
        adds_up = combine in (SUM, POINTS) and bool(output.classes)
        least = round_within(weight * share, abs(weight) * min(share, 1 - share) / 4)
        low, high = least, math.inf if adds_up or weight > 1 else 1.0
        if baseline or weight < 0:
            low, high = -math.inf, math.inf if baseline else least
        slot = self.region.add(weight, max(abs(weight) / 2, 3.0 if combine == POINTS else 0.5), low, high)
        # A formula says all that a weight could, unless its author has given it one.
        if not free or (weight == 0 and not baseline) or (isinstance(then.value, Linear) and weight == 1):
            self.region.fix([slot])
        linear = self._add_linear(then.value, output, free) if isinstance(then.value, Linear) else []
        return Claim(when, then, slot, linear)

    def _add_linear(self, linear: Linear, output: Output, free: bool) -> list[int]:
        spreads = [self._cases.spreads[p.variable] if p.term is None else 0.5 for p in linear.parts]
        sizes = [abs(part.coefficient) * spread for part, spread in zip(linear.parts, spreads, strict=True)]
        scale = (max(sizes, default=0.0) or 1.0) if output.classes else self._cases.spreads[output.name]
        slots = [self.region.add(linear.constant, scale)]
        for part, spread in zip(linear.parts, spreads, strict=True):
            slots.append(self.region.add(part.coefficient, scale / spread))
            mean = self._cases.known[part.variable].mean() if part.term is None else 0.0
            self._origins[slots[-1]] = slots[0], float(mean)
        if not free:
            self.region.fix(slots)
        return slots

    @cached_property
    def pivots(self) -> tuple[Ints, Ints, Floats]:
        """Each coefficient's slot, its constant's, and the mean of its variable."""
        constants, means = np.array(list(self._origins.values())).reshape(-1, 2).T
        return np.array(list(self._origins), dtype=np.intp), constants.astype(np.intp), means

    def shift_at_means(self, change: Floats) -> Floats:
        """At each constant's slot, what this change of coefficients adds to its formula at the means."""
        coefficients, constants, means = self.pivots
        return np.bincount(constants, change[coefficients] * means, len(change)).astype(np.float64)

    def steps(self, vector: Floats) -> Floats:
        """The way from the start, in units that are alike for all numbers. Formulas turn about the means."""
        change = vector - self.start
        steps: Floats = (change + self.shift_at_means(change)) / self.scale
        return steps

    def moved(self, vector: Floats, steps: Floats) -> Floats:
        change = steps * self.scale
        return self.region.project(vector + change - self.shift_at_means(change))

    def by_steps(self, gradient: Floats) -> Floats:
        coefficients, constants, means = self.pivots
        turned = gradient.copy()
        turned[coefficients] -= gradient[constants] * means
        turned *= self.scale * self.region.free
        return turned

    def model_at(self, vector: Floats) -> Model:
        values: list[float] = vector.tolist()

        def linear(old: Linear, slots: list[int]) -> Linear:
            parts = (replace(p, coefficient=values[at]) for p, at in zip(old.parts, slots[1:], strict=True))
            return Linear(values[slots[0]], tuple(parts))

        def conclusion(claim: Claim) -> Conclusion:
            old = claim.conclusion.value
            value = linear(old, claim.linear) if isinstance(old, Linear) else old
            return replace(claim.conclusion, value=value, weight=values[claim.weight])

        model = self.terms.model_at(vector)
        outputs = (
            replace(each, scores=tuple(map(linear, each.scores, self.scores[each.name])))
            if each.name in self.scores
            else each
            for each in model.outputs
        )
        baselines = (
            replace(each, conclusion=conclusion(self._baselines[at])) if at in self._baselines else each
            for at, each in enumerate(model.baselines)
        )
        model = replace(model, outputs=tuple(outputs), baselines=tuple(baselines))
        return with_conclusions(model, {at: conclusion(claim) for at, claim in self._rules.items()})
