"""The IF sides of a network's rules: from scaled inputs to normalised strengths, and the gradient back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from fuzzcli.learn.methods.anfis.terms import OPEN, Terms
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.norms import Operator, find_norm
from fuzzcli.model.options import PRODUCT

OTHERWISE_WEIGHT = 0.01
_TINY = 1e-300

Backward = Callable[[Floats], Floats]
"""From ∂E/∂share (rule by row) to ∂E/∂argument (argument by term)."""


@dataclass(frozen=True)
class Premises:
    terms: Terms
    cells: Ints
    """Rule by condition: the term that it tests."""
    switches: Ints
    """The category features that every rule tests."""
    settings: Bools
    """Rule by switch: whether the rule asks for that category or for any other."""
    operator: Operator
    otherwise: bool
    """Whether a last, faint rule always fires, because the others can all be 0."""

    def __len__(self) -> int:
        return len(self.cells) + self.otherwise

    def with_arguments(self, arguments: Floats) -> "Premises":
        return replace(self, terms=replace(self.terms, arguments=arguments))

    @cached_property
    def _incidence(self) -> Floats:
        """Rule by term."""
        incidence = np.zeros((len(self), len(self.terms.features)))
        np.put_along_axis(incidence[: len(self.cells)], self.cells, 1.0, axis=1)
        return incidence

    def forward(self, values: Floats) -> tuple[Floats, Backward]:
        """Rule by row: each rule's share of the total strength. Callers silence NumPy's warnings."""
        plain = self.operator == PRODUCT or not self.cells.size
        return self._multiply(values) if plain else self._conjoin(values)

    def shares(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.forward(values)[0]

    def _switched_off(self, values: Floats) -> Bools:
        differs: Bools = (self.settings[..., None] != (values[self.switches] > 0)).any(axis=1)
        return differs

    def _multiply(self, values: Floats) -> tuple[Floats, Backward]:
        """The product, as a sum of logarithms, so that many small degrees do not underflow."""
        log_degrees = self.terms.log_degrees(values)
        logs = self._incidence @ log_degrees
        if self.switches.size:
            logs[: len(self.cells)] -= OPEN * self._switched_off(values)
        if self.otherwise:
            logs[-1] = np.log(OTHERWISE_WEIGHT)
        strengths = np.exp(logs - logs.max(axis=0))
        shares = strengths / strengths.sum(axis=0)

        def backward(by_share: Floats) -> Floats:
            by_log = self._incidence.T @ (shares * _against_the_rest(by_share, shares))
            degrees = np.exp(np.maximum(log_degrees, np.log(_TINY) / 2))
            return self.terms.gradient(values, degrees, by_log / degrees)

        return shares, backward

    def _conjoin(self, values: Floats) -> tuple[Floats, Backward]:
        """Any t-norm, one condition at a time."""
        norm, rules = find_norm(self.operator), len(self.cells)
        degrees = self.terms.degrees(values)
        tested = degrees[self.cells.T]
        so_far = list(accumulate(tested, norm.conjoin))
        switched_on = ~self._switched_off(values)
        strengths = np.full((len(self), values.shape[1]), OTHERWISE_WEIGHT)
        strengths[:rules] = so_far[-1] * switched_on
        total = np.maximum(strengths.sum(axis=0), _TINY)
        shares = strengths / total

        def backward(by_share: Floats) -> Floats:
            by_strength = (_against_the_rest(by_share, shares) / total)[:rules] * switched_on
            by_degree = np.zeros_like(degrees)
            for at in range(len(tested) - 1, 0, -1):
                np.add.at(by_degree, self.cells[:, at], by_strength * norm.slope(tested[at], so_far[at - 1]))
                by_strength = by_strength * norm.slope(so_far[at - 1], tested[at])
            np.add.at(by_degree, self.cells[:, 0], by_strength)
            return self.terms.gradient(values, degrees, by_degree)

        return shares, backward


def _against_the_rest(by_share: Floats, shares: Floats) -> Floats:
    """A rule's share can only grow at the cost of the others'."""
    net: Floats = by_share - np.einsum("rn,rn->n", by_share, shares)
    return net


def can_vanish(operator: Operator) -> bool:
    """Whether a t-norm gives 0 for degrees that are not 0."""
    faint = np.array([1e-6])
    with np.errstate(all="ignore"):
        return not find_norm(operator).conjoin(faint, faint)[0] > 0
