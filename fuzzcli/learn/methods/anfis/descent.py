"""Jang's descent: steps of a set length down the gradient, and the choice of the best epoch."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Epoch, Progress
from fuzzcli.learn.methods.anfis.options import HybridOptions
from fuzzcli.learn.methods.anfis.problem import SEARCH_ROWS
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.stats.folds import hold_out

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
        falls = [later < earlier for earlier, later in pairwise(self._errors)]
        if falls == [True, True, True, True]:
            self.length, self._errors = self.length * 1.1, [error]
        elif falls == [False, True, False, True]:
            self.length, self._errors = self.length * 0.9, [error]


class Measure(NamedTuple):
    """What one epoch finds out about the terms as they stand."""

    error: float
    validation_error: float | None
    gradient: Floats

    @property
    def estimate(self) -> float:
        """The error to expect, by Efron's .632 blend. A few held-out rows alone can mislead."""
        if self.validation_error is None:
            return self.error
        return 0.632 * self.validation_error + 0.368 * self.error


def descend(
    start: Floats,
    measure: Callable[[Floats], Measure],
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


def split_rows(data: Dataset, options: HybridOptions) -> tuple[Ints, Ints | None]:
    """The rows that move the terms and, unless there are too few, the rows that judge each epoch."""
    rows = some_rows(len(data), round(SEARCH_ROWS / (1 - options.validation)), options.seed)
    groups = None if data.groups is None else data.groups[rows]
    if len(rows) * options.validation < _LEAST_HELD_OUT or (groups is not None and np.ptp(groups) == 0):
        return rows, None
    classes = data.task == "classification"
    split = hold_out(data.target[rows], options.validation, options.seed, classes=classes, groups=groups)
    return rows[split.train], rows[split.test]
