"""A Sugeno network in scaled units, and the least squares that gives its equations."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from fuzzcli.learn.anfis.premises import Premises
from fuzzcli.learn.clustering import some_rows
from fuzzcli.learn.least_squares import Moments, Ridge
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
        blocks = np.array_split(np.arange(len(self)), -(-len(self) // _BLOCK))
        return reduce(Moments.__add__, (self.take(rows).moments(premises) for rows in blocks))

    def best_ridge(self, premises: Premises) -> Ridge:
        return self.moments(premises).best_ridge(self.penalties, self.ridge.freedom)

    def mean_square(self, errors: Floats) -> float:
        """Of target by row."""
        return float(np.vdot(errors * self.weights, errors) / (self.weights.sum() * len(errors)))


@dataclass(frozen=True)
class Network:
    premises: Premises
    problem: Problem
    moments: Moments
    penalty: float
    departures: Floats
    """Column by target: how each rule's equation differs from the common one."""

    @classmethod
    def solve(cls, premises: Premises, problem: Problem) -> "Network":
        moments, sample = problem.moments(premises), problem.sample(0)
        columns = sample.columns(premises.shares(sample.values))
        penalty = max(
            moments.best_ridge(problem.penalties, problem.ridge.freedom).penalty,
            moments.left_out_penalty(problem.penalties, columns, sample.residuals, sample.weights),
        )
        return cls(premises, problem, moments, penalty, moments.solve(penalty))

    @property
    def equations(self) -> Floats:
        """Rule by regressor by target."""
        return self.departures.reshape(len(self.premises), *self.problem.common.shape) + self.problem.common

    def predict_unseen(self, training_rows: Ints, test_rows: Ints) -> Floats:
        """Target by test row, from equations solved on the training rows alone."""
        whole = self.problem
        train, test = whole.take(training_rows), whole.take(test_rows)
        part = Problem.of(
            train.values, whole.used, train.targets, train.weights, np.array([whole.ridge.penalty])
        )
        departures = part.moments(self.premises).solve(self.penalty)
        return part.common.T @ test.regressors + departures.T @ test.columns(
            self.premises.shares(test.values)
        )

    @property
    def error(self) -> float:
        """The root mean squared error on the training rows."""
        squares = self.moments.squared_error(self.departures)
        return float(np.sqrt(squares / self.problem.residuals.size))
