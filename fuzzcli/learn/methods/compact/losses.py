"""How badly scores fit the target, in nats. Scores are channel by row: one channel, or one per class."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fuzzcli.model.arrays import Floats, Ints

Reals: TypeAlias = NDArray[np.floating[Any]]

# Error below this share of the target's variance is not worth another rule.
_CLOSE_ENOUGH = 1e-3


class Local(NamedTuple):
    """A loss near given scores. Each row's Hessian is diag(diagonal) − coupling couplingᵀ."""

    value: float
    residual: Floats
    """Minus the gradient."""
    diagonal: Floats
    coupling: Floats | None = None

    @property
    def curvature(self) -> Floats:
        """The second derivative along each channel alone."""
        return self.diagonal if self.coupling is None else self.diagonal - self.coupling**2

    def cross(self, left: Reals, left_channels: Ints, right: Reals, right_channels: Ints) -> Floats:
        """The Hessian between two sets of features, each of which adds to one channel."""
        diagonal = self.diagonal.astype(left.dtype, copy=False)
        if self.coupling is None:
            return (left @ (right * diagonal).T).astype(np.float64)
        coupling = self.coupling.astype(left.dtype, copy=False)
        coupled = left * coupling[left_channels]
        # NumPy halves the work of a matrix times its own transpose.
        hessian = -(coupled @ (coupled if right is left else right * coupling[right_channels]).T)
        for channel in set(left_channels.tolist()):
            rows, columns = (left_channels == channel).nonzero()[0], (right_channels == channel).nonzero()[0]
            hessian[rows[:, None], columns] += left[rows] @ (right[columns] * diagonal[channel]).T
        return hessian.astype(np.float64)


class Loss(Protocol):
    @property
    def weights(self) -> Floats: ...

    @property
    def start(self) -> Floats:
        """Each channel's best constant."""

    def at(self, scores: Floats) -> Local: ...


@dataclass(frozen=True)
class Squared:
    """Gaussian errors whose variance is estimated too, for a target of mean 0 and variance 1."""

    target: Floats
    weights: Floats

    @property
    def start(self) -> Floats:
        return np.zeros(1)

    def at(self, scores: Floats) -> Local:
        errors, total = self.target - scores, self.weights.sum()
        variance = (errors[0] ** 2) @ self.weights / total + _CLOSE_ENOUGH
        precision = self.weights[None] / variance
        return Local(total / 2 * np.log(variance / _CLOSE_ENOUGH), errors * precision, precision)


@dataclass(frozen=True)
class Logistic:
    """Two classes; the one channel is the log odds of the rows whose target is 1."""

    target: Floats
    weights: Floats

    @property
    def start(self) -> Floats:
        return np.log([(self.target @ self.weights + 0.01) / ((1 - self.target) @ self.weights + 0.01)])

    def at(self, scores: Floats) -> Local:
        softplus = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
        chance = np.exp(scores - softplus)
        value = (softplus[0] - self.target * scores[0]) @ self.weights
        return Local(value, (self.target - chance) * self.weights, chance * (1 - chance) * self.weights)


@dataclass(frozen=True)
class Softmax:
    target: Floats
    """Class by row: 1 for the row's class, else 0."""
    weights: Floats

    @property
    def start(self) -> Floats:
        logs: Floats = np.log(self.target @ self.weights + 0.01)
        return logs - float(logs.mean())

    def at(self, scores: Floats) -> Local:
        shifted = scores - scores.max(axis=0)
        # Subnormal numbers would slow every later product in single precision.
        chance = np.exp(np.maximum(shifted, -25))
        total = chance.sum(axis=0)
        chance /= total
        value = (np.log(total) - np.einsum("kn,kn->n", shifted, self.target)) @ self.weights
        residual = (self.target - chance) * self.weights
        return Local(value, residual, chance * self.weights, chance * np.sqrt(self.weights))
