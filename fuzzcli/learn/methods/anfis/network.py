"""A Sugeno network in scaled units, and the least squares that gives its equations."""

from dataclasses import dataclass

import numpy as np

from fuzzcli.learn.methods.anfis.premises import Premises
from fuzzcli.learn.methods.anfis.problem import Problem
from fuzzcli.learn.parts.least_squares import Moments
from fuzzcli.model.arrays import Floats, Ints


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
        penalties = np.array([whole.ridge.penalty])
        part = Problem.of(train.values, whole.used, train.targets, train.weights, penalties)
        departures = part.moments(self.premises).solve(self.penalty)
        columns = test.columns(self.premises.shares(test.values))
        return part.common.T @ test.regressors + departures.T @ columns

    @property
    def error(self) -> float:
        """The root mean squared error on the training rows."""
        squares = self.moments.squared_error(self.departures)
        return float(np.sqrt(squares / self.problem.residuals.size))
