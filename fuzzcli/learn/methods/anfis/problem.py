"""The rows that a network learns from, in scaled units, and their sums for least squares."""

import math
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from fuzzcli.learn.methods.anfis.premises import Premises
from fuzzcli.learn.parts.least_squares import Moments, Ridge
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.model.arrays import Floats, Ints

SEARCH_ROWS = 3000
"""Rules and terms are learned from a sample of this size; the final equations use every row."""
_BLOCK = 4096


@dataclass(frozen=True)
class Problem:
    """What the rules have to explain: the part of the targets that one equation for all rows leaves."""

    values: Floats
    """Feature by row."""
    used: Ints
    """The features in the equations."""
    regressors: Floats
    """A row of ones, then the used features."""
    common: Floats
    """Regressor by target: the equation for all rows, towards which the ridge pulls each rule's own."""
    ridge: Ridge
    """That of `common`."""
    residuals: Floats
    """Target by row."""
    weights: Floats
    penalties: Floats
    """Those that the ridge may take."""

    @classmethod
    def of(cls, values: Floats, used: Ints, targets: Floats, weights: Floats, penalties: Floats) -> "Problem":
        regressors = np.vstack([np.ones(len(weights)), values[used]])
        means = np.average(targets, axis=1, weights=weights)
        moments = Moments.of(regressors, targets - means[:, None], weights)
        best = moments.best_ridge(penalties)
        common = moments.solve(best.penalty)
        common[0] += means
        residuals = targets - common.T @ regressors
        return cls(values, used, regressors, common, best, residuals, weights, penalties)

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def targets(self) -> Floats:
        return self.residuals + self.common.T @ self.regressors

    def take(self, rows: Ints) -> "Problem":
        return replace(
            self,
            values=self.values.take(rows, axis=1),
            regressors=self.regressors.take(rows, axis=1),
            residuals=self.residuals.take(rows, axis=1),
            weights=self.weights[rows],
        )

    def sample(self, seed: int) -> "Problem":
        return self.take(some_rows(len(self), SEARCH_ROWS, seed))

    def columns(self, shares: Floats) -> Floats:
        """Each rule's share times each regressor: the network's output is linear in these."""
        columns: Floats = (shares[:, None] * self.regressors).reshape(-1, len(self))
        return columns

    def moments(self, premises: Premises) -> Moments:
        if len(self) <= _BLOCK:
            return Moments.of(self.columns(premises.shares(self.values)), self.residuals, self.weights)
        blocks = np.array_split(np.arange(len(self)), math.ceil(len(self) / _BLOCK))
        return reduce(Moments.__add__, (self.take(rows).moments(premises) for rows in blocks))

    def best_ridge(self, premises: Premises) -> Ridge:
        return self.moments(premises).best_ridge(self.penalties, self.ridge.freedom)

    def mean_square(self, errors: Floats) -> float:
        """Of target by row."""
        return float(np.vdot(errors * self.weights, errors) / (self.weights.sum() * len(errors)))
