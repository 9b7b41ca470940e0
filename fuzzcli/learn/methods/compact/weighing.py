"""The best weights for a given set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzcli.learn.methods.compact.losses import Local, Loss
from fuzzcli.learn.methods.compact.pool import Premise, Singles
from fuzzcli.learn.methods.compact.votes import Vote
from fuzzcli.model.arrays import Floats, Ints

_BASELINE_RIDGE = 1e-3
_MOST_STEPS = 30
_CONVERGED = 0.01
_SHORT_STEP = 0.5


@dataclass(frozen=True)
class Fit:
    """Arrays have an entry for each channel's baseline, then one for each vote."""

    votes: tuple[Vote, ...]
    features: Floats
    """Signed strengths."""
    channels: Ints
    weights: Floats
    ridge: float
    penalty: Floats
    """The ridge's share of the Hessian."""
    local: Local
    hessian: Floats
    value: float
    """The loss plus the ridge."""

    @property
    def first(self) -> int:
        """Where the votes start in the arrays."""
        return len(self.weights) - len(self.votes)

    @cached_property
    def covariance(self) -> Floats:
        return np.linalg.inv(self.hessian).astype(np.float64)

    @cached_property
    def residual(self) -> Singles:
        return self.local.residual.astype(np.float32)

    @cached_property
    def curvature(self) -> Singles:
        return self.local.curvature.astype(np.float32)

    @cached_property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(dict.fromkeys(vote.premise for vote in self.votes))

    @cached_property
    def questions(self) -> list[int]:
        return sorted({literal >> 1 for premise in self.premises for literal in premise})

    @property
    def worths(self) -> Floats:
        """About how much the value would rise without each vote, once the others were refitted."""
        return (self.weights**2 / (2 * np.diag(self.covariance)))[self.first :]


def weigh(
    loss: Loss, votes: Sequence[Vote], strengths: Floats, weights: Floats, ridge: float, kin: Floats
) -> Fit:
    """Newton's method from the given weights, under the penalty ridge × wᵀ kin w / 2."""
    first = len(weights) - len(votes)
    signs = np.array([vote.sign for vote in votes], dtype=np.float64)
    features = np.concatenate([np.ones((first, strengths.shape[1])), strengths * signs[:, None]])
    channels = np.array([*range(first), *(vote.channel for vote in votes)], dtype=np.intp)
    penalty = _BASELINE_RIDGE * np.eye(len(weights))
    penalty[first:, first:] = ridge * kin
    routes = np.arange(channels.max() + 1)[:, None] == channels

    def evaluate(weights: Floats) -> tuple[Local, float]:
        local = loss.at((routes * weights) @ features)
        return local, float(local.value + weights @ penalty @ weights / 2)

    local, value = evaluate(weights)
    for _ in range(_MOST_STEPS):
        descent = ((local.residual @ features.T) * routes).sum(axis=0) - penalty @ weights
        hessian = local.cross(features, channels, features, channels) + penalty
        step = np.linalg.solve(hessian, descent)
        if descent @ step < _CONVERGED:
            break
        while (trial := evaluate(weights + step))[1] > value and descent @ step > _CONVERGED / 100:
            step /= 2
        weights, (local, value) = weights + step, trial
        # After so short a step the next would gain nothing, and the Hessian has hardly changed.
        if descent @ step < _SHORT_STEP:
            break
    return Fit(tuple(votes), features, channels, weights, ridge, penalty, local, hessian, value)
