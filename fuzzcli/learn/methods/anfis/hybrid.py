"""Hybrid learning: an epoch solves the equations by least squares, then moves the terms downhill."""

from collections.abc import Iterable

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Epoch, Progress
from fuzzcli.learn.methods.anfis.descent import Measure, descend, split_rows
from fuzzcli.learn.methods.anfis.network import Network
from fuzzcli.learn.methods.anfis.options import HybridOptions
from fuzzcli.learn.methods.anfis.premises import Premises
from fuzzcli.learn.methods.anfis.problem import Problem
from fuzzcli.learn.parts.least_squares import Moments


def in_units(history: Iterable[Epoch], spread: float) -> tuple[Epoch, ...]:
    """Errors of a scaled target, in the target's own units."""
    return tuple(
        each._replace(
            error=each.error * spread,
            validation_error=each.validation_error and each.validation_error * spread,
        )
        for each in history
    )


def measure_epoch(premises: Premises, training: Problem, held_out: Problem | None, penalty: float) -> Measure:
    """The errors under the best equations, and the gradient of half the penalised squared error."""
    shares, backward = premises.forward(training.values)
    columns = training.columns(shares)
    departures = Moments.of(columns, training.residuals, training.weights).solve(penalty)
    errors = departures.T @ columns - training.residuals
    # The equations are at their optimum, so their own change adds nothing to the gradient.
    by_rule = departures.reshape(len(premises), -1)
    by_coefficient = training.regressors[:, None] * (errors * training.weights)
    by_share = by_rule @ by_coefficient.reshape(-1, len(training))
    validation_error = None
    if held_out is not None:
        missed = departures.T @ held_out.columns(premises.forward(held_out.values)[0]) - held_out.residuals
        validation_error = held_out.mean_square(missed) ** 0.5
    return Measure(training.mean_square(errors) ** 0.5, validation_error, backward(by_share))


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
