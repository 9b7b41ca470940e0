"""Hybrid learning: an epoch solves the equations by least squares, then moves the terms downhill."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.anfis.network import SEARCH_ROWS, Network, Problem
from fuzzcli.learn.anfis.options import HybridOptions
from fuzzcli.learn.anfis.premises import Premises
from fuzzcli.learn.clustering import some_rows
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.least_squares import Moments
from fuzzcli.learn.method import Epoch, Progress
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.stats.folds import Split, assign_folds, hold_out, splits

_LEAST_HELD_OUT = 5
_LEAST_GAIN = 0.001
"""Steps keep their length however flat the error is, so terms would otherwise wander for nothing."""


class StepSize:
    """Jang's rule: a tenth longer after four falls of the error, a tenth shorter after two swings."""

    def __init__(self, length: float) -> None:
        self.length = length
        self._errors: list[float] = []

    def record(self, error: float) -> None:
        self._errors = [*self._errors[-4:], error]
        falls = [later < earlier for earlier, later in zip(self._errors, self._errors[1:], strict=False)]
        if falls == [True, True, True, True]:
            self.length, self._errors = self.length * 1.1, [error]
        elif falls == [False, True, False, True]:
            self.length, self._errors = self.length * 0.9, [error]


class Pass(NamedTuple):
    """What one epoch finds out about the terms as they stand."""

    error: float
    validation_error: float | None
    gradient: Floats

    @property
    def estimate(self) -> float:
        """The error to expect, by Efron's .632 blend. A few held-out rows alone can mislead."""
        return (
            self.error
            if self.validation_error is None
            else 0.632 * self.validation_error + 0.368 * self.error
        )


def descend(
    start: Floats,
    measure: Callable[[Floats], Pass],
    move: Callable[[Floats, Floats], Floats],
    options: HybridOptions,
    progress: Progress,
) -> tuple[Floats, tuple[Epoch, ...]]:
    """The best epoch's parameters, and every epoch's errors. `move` makes a change within the limits."""
    step, patience = StepSize(options.step), max(20, options.epochs // 2)
    current, best, least, best_epoch = start, start, np.inf, 0
    history = []
    for epoch in range(1, options.epochs + 1):
        with np.errstate(all="ignore"):
            error, validation_error, gradient = found = measure(current)
            size = float(np.linalg.norm(gradient))
        step.record(error)
        history.append(Epoch(epoch, error, step.length, validation_error))
        progress(epoch / options.epochs)
        if found.estimate < least * (1 - _LEAST_GAIN):
            best, least, best_epoch = current, found.estimate, epoch
        if not 0 < size < np.inf or (validation_error is not None and epoch - best_epoch >= patience):
            break
        current = move(current, -step.length / size * gradient)
    return best, tuple(history)


def in_units(history: Iterable[Epoch], spread: float) -> tuple[Epoch, ...]:
    """Errors of a scaled target, in the target's own units."""
    return tuple(
        each._replace(
            error=each.error * spread,
            validation_error=each.validation_error and each.validation_error * spread,
        )
        for each in history
    )


def split_rows(data: Dataset, options: HybridOptions) -> tuple[Ints, Ints | None]:
    """The rows that move the terms and, unless there are too few, the rows that judge each epoch."""
    rows = some_rows(len(data), round(SEARCH_ROWS / (1 - options.validation)), options.seed)
    groups = None if data.groups is None else data.groups[rows]
    if len(rows) * options.validation < _LEAST_HELD_OUT or (groups is not None and np.ptp(groups) == 0):
        return rows, None
    classes = data.task == "classification"
    split = hold_out(data.target[rows], options.validation, options.seed, classes=classes, groups=groups)
    return rows[split.train], rows[split.test]


def inner_splits(data: Dataset, seed: int) -> list[Split]:
    """Five folds, or as many as there are rows or groups. A single one has to judge itself."""
    units = len(data) if data.groups is None else len(np.unique(data.groups))
    if units < 2:
        return [Split(np.arange(len(data)), np.arange(len(data)))]
    classes = data.task == "classification"
    return list(splits(assign_folds(data.target, min(5, units), seed, classes=classes, groups=data.groups)))


def measure_epoch(premises: Premises, training: Problem, held_out: Problem | None, penalty: float) -> Pass:
    """The errors under the best equations, and the gradient of half the penalised squared error."""
    shares, backward = premises.forward(training.values)
    columns = training.columns(shares)
    departures = Moments.of(columns, training.residuals, training.weights).solve(penalty)
    errors = departures.T @ columns - training.residuals
    # The equations are at their optimum, so their own change adds nothing to the gradient.
    by_rule = departures.reshape(len(premises), -1)
    by_share = by_rule @ (training.regressors[:, None] * (errors * training.weights)).reshape(
        -1, len(training)
    )
    validation_error = None
    if held_out is not None:
        missed = departures.T @ held_out.columns(premises.forward(held_out.values)[0]) - held_out.residuals
        validation_error = held_out.mean_square(missed) ** 0.5
    return Pass(training.mean_square(errors) ** 0.5, validation_error, backward(by_share))


def train_terms(
    premises: Premises, problem: Problem, data: Dataset, options: HybridOptions, progress: Progress
) -> tuple[Premises, tuple[Epoch, ...]]:
    rows, held_rows = split_rows(data, options)
    training, held_out = problem.take(rows), None if held_rows is None else problem.take(held_rows)
    penalty = Network.solve(premises, training).penalty
    lows, highs = problem.values.min(axis=1), problem.values.max(axis=1)
    arguments, history = descend(
        premises.terms.arguments,
        lambda at: measure_epoch(premises.with_arguments(at), training, held_out, penalty),
        lambda at, change: premises.terms.moved(at, change, lows, highs),
        options,
        progress,
    )
    return premises.with_arguments(arguments), history
