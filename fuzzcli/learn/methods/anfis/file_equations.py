"""The least squares for the equations of one output of a person's file."""

import numpy as np

from fuzzcli.learn.methods.anfis.structure import MOST_COEFFICIENTS
from fuzzcli.learn.parts.least_squares import Moments
from fuzzcli.learn.tuning.backprop.degrees import Degrees, Factor
from fuzzcli.learn.tuning.backprop.layers import Pass
from fuzzcli.learn.tuning.backprop.strengths import strength_layer
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Claim, Numbers
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import error
from fuzzcli.model.statements import Linear, Output


class Equations:
    """One output's unlocked equations, which the ridge pulls towards those that the author wrote."""

    def __init__(self, output: Output, numbers: Numbers, cases: Cases, penalties: Floats) -> None:
        degrees, claims = Degrees(numbers, cases), numbers.claims(output)
        options = numbers.model.options(output)
        self._averaged, self._penalties = options.defuzzify != "sum", penalties
        self._strengths = strength_layer([claim.condition for claim in claims], options, degrees.tests)
        self._rule_weights = np.array([[claim.conclusion.weight] for claim in claims])
        entries = [
            (slot, rule, factor)
            for rule, claim in enumerate(claims)
            for slot, factor in _numbers_of(claim, numbers)
            if numbers.region.free[slot]
        ]
        factors = list(dict.fromkeys([None, *(factor for _, _, factor in entries)]))
        places = [(slot, rule, factors.index(factor)) for slot, rule, factor in entries]
        slots, self._rules, self._factors = np.array(places, dtype=np.intp).reshape(-1, 3).T
        self.slots, self._columns = np.unique(slots, return_inverse=True)
        if len(self.slots) > MOST_COEFFICIENTS:
            message = f"{output.name} has over {MOST_COEFFICIENTS:,} coefficients, too many for anfis"
            raise error("too-many-coefficients", message, "leave --method out to tune this file")
        self._values = degrees.factors(filter(None, factors))
        pivots = np.zeros(len(numbers.start))
        pivots[numbers.pivots[0]] = numbers.pivots[2]
        self._spread = cases.spreads[output.name]
        self._means, self._scales = pivots[slots, None], numbers.scale[slots, None] / self._spread
        self._penalty: float | None = None

    def steps(self, state: Pass, shortfall: Floats, weights: Floats) -> Floats:
        """The change in each number, in the units of `Numbers.moved`, from the rows that have a weight."""
        shares = self._strengths(state).value * self._rule_weights
        if self._averaged:
            shares = np.nan_to_num(shares / shares.sum(axis=0))
        centred = self._values(state).value[self._factors] - self._means
        effects = shares[self._rules] * centred * self._scales
        # Several rules can conclude one singleton.
        columns = np.zeros((len(self.slots), len(weights)))
        for column, effect in zip(self._columns, np.nan_to_num(effects), strict=True):
            columns[column] += effect[: len(weights)]
        targets = shortfall[None, : len(weights)] / self._spread
        moments = Moments.of(columns, targets, weights)
        if self._penalty is None:  # Chosen once, so that the epochs' errors can be compared.
            self._penalty = moments.left_out_penalty(self._penalties, columns, targets, weights)
        return moments.solve(self._penalty)[:, 0]


def _numbers_of(claim: Claim, numbers: Numbers) -> list[tuple[int, Factor | None]]:
    """Each number in a conclusion, with what it multiplies; None for a constant."""
    output, value = claim.conclusion.output, claim.conclusion.value
    if not isinstance(value, Linear):
        return [(int(numbers.terms.slots[output, value][0]), None)]
    factors = (None, *((part.variable, part.term) for part in value.parts))
    return list(zip(claim.linear, factors, strict=True))
