"""Gradient descent with Adam's steps, kept within the numbers' region."""

import math
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.method import Epoch, Progress, silent
from fuzzcli.learn.tuning.objective import Objective
from fuzzcli.model.arrays import Floats

BATCH_ROWS, FEWEST_BATCH_ROWS = 800, 200
BATCH_CELLS = 750_000
"""Rows times conditions, so that a step on a large file takes little longer than on a small one."""
FIRST_STEP = 0.1
_MOMENTUM, _MEMORY = 0.85, 0.95


class Descent(NamedTuple):
    vector: Floats
    history: tuple[Epoch, ...]


def descend(objective: Objective, vector: Floats, epochs: int, progress: Progress = silent) -> Descent:
    """An epoch is one step, on all rows or on the next batch of a larger table. Steps shrink to nothing."""
    affordable = BATCH_CELLS / max(objective.numbers.model.condition_count, 1)
    batches = math.ceil(len(objective.cases) / min(max(affordable, FEWEST_BATCH_ROWS), BATCH_ROWS))
    mean, square, history = np.zeros_like(vector), np.zeros_like(vector), []
    for done in range(epochs):
        slope, error = objective.slope(vector, slice(done % batches, None, batches))
        slope = slope.clip(-1e100, 1e100)
        mean += (1 - _MOMENTUM) * (slope - mean)
        square += (1 - _MEMORY) * (slope**2 - square)
        size = np.sqrt(square / (1 - _MEMORY ** (done + 1))) + 1e-8
        step = FIRST_STEP * math.cos(math.pi / 2 * done / epochs) ** 2
        vector = objective.numbers.moved(vector, -step * mean / (1 - _MOMENTUM ** (done + 1)) / size)
        history.append(Epoch(done + 1, error, step))
        progress((done + 1) / epochs)
    return Descent(vector, tuple(history))
