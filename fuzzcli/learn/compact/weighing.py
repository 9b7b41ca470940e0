"""The best weights for a given set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.compact.losses import Local, Loss
from fuzzcli.learn.compact.pool import Premise
from fuzzcli.model.arrays import Floats, Ints

_BASELINE_RIDGE = 1e-3
_MOST_STEPS = 30
_CONVERGED = 0.01


class Vote(NamedTuple):
    """A rule's conclusion: its strength times a positive weight is added to a channel, or taken from it."""

    premise: Premise
    channel: int
    sign: int


@dataclass(frozen=True)
class Fit:
    """Arrays have an entry for each channel's baseline, then one for each vote."""

    votes: tuple[Vote, ...]
    features: Floats
    """Signed strengths."""
    channels: Ints
    weights: Floats
    ridge: float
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
    def premises(self) -> tuple[Premise, ...]:
        return tuple(dict.fromkeys(vote.premise for vote in self.votes))

    @cached_property
    def questions(self) -> list[int]:
        return sorted({literal >> 1 for premise in self.premises for literal in premise})

    @property
    def worths(self) -> Floats:
        """About how much the value would rise without each vote, once the others were refitted."""
        return (self.weights**2 / (2 * np.diag(self.covariance)))[self.first :]


def weigh(loss: Loss, votes: Sequence[Vote], strengths: Floats, start: Floats, ridge: float) -> Fit:
    """Newton's method from the weights in `start`. A vote whose weight would be negative is left out."""
    first = len(start) - len(votes)
    signs = np.array([vote.sign for vote in votes], dtype=np.float64)
    features = np.concatenate([np.ones((first, strengths.shape[1])), strengths * signs[:, None]])
    channels = np.array([*range(first), *(vote.channel for vote in votes)], dtype=np.intp)
    ridges = np.where(np.arange(len(start)) < first, _BASELINE_RIDGE, ridge)
    fit = Fit(tuple(votes), features, channels, *_minimise(loss, features, channels, start, ridges, ridge))
    if not votes or fit.weights[first:].min() > 0:
        return fit
    worst = int(fit.weights[first:].argmin())
    others = [*votes[:worst], *votes[worst + 1 :]]
    return weigh(loss, others, np.delete(strengths, worst, 0), np.delete(fit.weights, first + worst), ridge)


def _minimise(
    loss: Loss, features: Floats, channels: Ints, weights: Floats, ridges: Floats, ridge: float
) -> tuple[Floats, float, Local, Floats, float]:
    routes = np.arange(channels.max() + 1)[:, None] == channels

    def evaluate(weights: Floats) -> tuple[Local, float]:
        local = loss.at((routes * weights) @ features)
        return local, float(local.value + ridges @ weights**2 / 2)

    local, value = evaluate(weights)
    for _ in range(_MOST_STEPS):
        descent = ((local.residual @ features.T) * routes).sum(axis=0) - ridges * weights
        hessian = local.cross(features, channels, features, channels) + np.diag(ridges)
        step = np.linalg.solve(hessian, descent)
        if descent @ step < _CONVERGED:
            break
        while (trial := evaluate(weights + step))[1] > value and descent @ step > _CONVERGED / 100:
            step /= 2
        weights, (local, value) = weights + step, trial
    return weights, ridge, local, hessian, value
