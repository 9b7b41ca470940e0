"""Ridge regression from sums of products, so that rows can be added in blocks or taken out by fold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Floats

_PENALTIES = np.logspace(1, -11, 37)
"""Per row, for columns of about unit size."""
_LEAST_FOR_CLASSES = 0.3
"""Below this, steep equations chase the exact 0s and 1s, which lowers their error but not the mistakes."""
_CAUTION = 1.4
"""Generalised cross-validation overfits small tables; the usual cure counts each parameter 1.4 times."""


class Ridge(NamedTuple):
    penalty: float
    error: float
    """An estimate of the mean squared error on new rows."""
    freedom: float
    """The effective number of parameters."""


@dataclass(frozen=True)
class Moments:
    gram: Floats
    """Column by column."""
    cross: Floats
    """Column by target."""
    squares: float
    rows: int

    @classmethod
    def of(cls, columns: Floats, targets: Floats, weights: Floats) -> "Moments":
        """From column by row, target by row, and each row's weight."""
        if (weights != 1).any():
            roots = np.sqrt(weights)
            columns, targets = columns * roots, targets * roots
        return cls(columns @ columns.T, columns @ targets.T, float(np.vdot(targets, targets)), len(weights))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.gram + other.gram,
            self.cross + other.cross,
            self.squares + other.squares,
            self.rows + other.rows,
        )

    def __sub__(self, other: "Moments") -> "Moments":
        return self + Moments(-other.gram, -other.cross, -other.squares, -other.rows)

    def penalised(self, penalty: float | Floats) -> Floats:
        matrix = self.gram.copy()
        matrix.flat[:: len(matrix) + 1] += penalty
        return matrix

    def solve(self, penalty: float | Floats) -> Floats:
        """Column by target: the coefficients θ that minimise the squared error + penalty × θ²."""
        return np.linalg.solve(self.penalised(penalty), self.cross).astype(np.float64, copy=False)

    def squared_error(self, coefficients: Floats) -> float:
        explained = np.vdot(coefficients, 2 * self.cross - self.gram @ coefficients)
        return max(self.squares - float(explained), 0.0)

    def best_ridge(self, penalties: Floats, spent: float = 0.0) -> Ridge:
        """The penalty that generalised cross-validation prefers, after `spent` other parameters."""
        sizes, directions = np.linalg.eigh(self.gram)
        sizes = sizes.clip(0)
        along = ((directions.T @ self.cross) ** 2).sum(axis=1)
        damped = sizes + penalties[:, None]
        left = (self.squares - ((damped + penalties[:, None]) / damped**2) @ along).clip(1e-12 * self.squares)
        freedom = (sizes / damped).sum(axis=1)
        spare = (1 - _CAUTION * (freedom + spent) / self.rows).clip(0)
        errors = np.divide(left / self.rows, spare**2, out=np.full(len(left), np.inf), where=spare > 0)
        best = errors.argmin()
        return Ridge(float(penalties[best]), float(errors[best]), float(freedom[best]))

    def left_out_penalty(self, penalties: Floats, columns: Floats, targets: Floats, weights: Floats) -> float:
        """The penalty with the least leave-one-out error on these rows, which are among those summed.

        It costs more than `best_ridge`, but sees the lone row that decides a coefficient by itself.
        """
        sizes, directions = np.linalg.eigh(self.gram)
        turned, along = directions.T @ columns, directions.T @ self.cross
        inverses = 1 / (sizes.clip(0) + penalties[:, None])
        spare = (1 - inverses @ turned**2 * weights).clip(1e-9)
        misses = sum(
            (row - (inverses * own) @ turned) ** 2 for row, own in zip(targets, along.T, strict=True)
        )
        return float(penalties[((misses / spare**2) @ weights).argmin()])


def penalties_for(data: Dataset, ridge: float | None) -> Floats:
    """The penalties to choose from, strongest first, so that it wins a tie. `ridge` fixes the one per row."""
    if ridge is not None:
        return np.array([len(data) * max(ridge, float(_PENALTIES[-1]))])
    penalties: Floats = len(data) * _PENALTIES
    return penalties[penalties >= _LEAST_FOR_CLASSES] if data.task == "classification" else penalties


def select_columns(columns: Floats, targets: Floats, most: int) -> list[int]:
    """Up to `most` centred columns, each the one that explains most of what those before it leave."""
    if most >= len(columns):
        return list(range(len(columns)))
    rest = columns.copy()
    # The allowance keeps a near copy of a chosen column from winning on what little sets it apart.
    allowance = 0.01 * (columns**2).sum(axis=1) + 1e-300
    chosen: list[int] = []
    while len(chosen) < most:
        sizes = np.einsum("ij,ij->i", rest, rest) + allowance
        gains = ((rest @ targets.T) ** 2).sum(axis=1) / sizes
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        rest -= np.outer(rest @ rest[best] / sizes[best], rest[best])
    return sorted(chosen)
