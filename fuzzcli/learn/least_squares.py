"""Ridge regression from sums of products, so that rows can be added in blocks or taken out by fold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Floats

_PENALTIES = np.logspace(-11, 1, 37)
"""Per row, for columns of about unit size."""
_CAUTION = 1.4
"""Plain generalised cross-validation overfits small tables; counting each parameter 1.4 times is the usual cure."""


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

    def best_ridge(self, spent: float = 0.0, penalty: float | None = None) -> Ridge:
        """The penalty, unless given, that generalised cross-validation prefers after `spent` other parameters."""
        penalties = self.rows * (_PENALTIES if penalty is None else np.array([max(penalty, _PENALTIES[0])]))
        sizes, directions = np.linalg.eigh(self.gram)
        sizes = sizes.clip(0)
        along = ((directions.T @ self.cross) ** 2).sum(axis=1)
        damped = sizes + penalties[:, None]
        left = (self.squares - ((damped + penalties[:, None]) / damped**2) @ along).clip(1e-12 * self.squares)
        freedom = (sizes / damped).sum(axis=1)
        spare = (1 - _CAUTION * (freedom + spent) / self.rows).clip(0)
        errors = np.divide(left / self.rows, spare**2, out=np.full(len(left), np.inf), where=spare > 0)
        best = len(errors) - 1 - int(errors[::-1].argmin())  # On a tie, the strongest penalty.
        return Ridge(float(penalties[best]), float(errors[best]), float(freedom[best]))

    def left_out_penalty(self, columns: Floats, targets: Floats, weights: Floats) -> float:
        """The penalty with the least leave-one-out error on these rows, which are among those summed.

        It costs more than `best_ridge`, but sees the lone row that decides a coefficient by itself.
        """
        penalties = self.rows * _PENALTIES[::-1]
        sizes, directions = np.linalg.eigh(self.gram)
        turned, along = directions.T @ columns, directions.T @ self.cross
        inverses = 1 / (sizes.clip(0) + penalties[:, None])
        spare = (1 - inverses @ turned**2 * weights).clip(1e-9)
        misses = sum(
            (target - (inverses * each) @ turned) ** 2 for target, each in zip(targets, along.T, strict=True)
        )
        return float(penalties[((misses / spare**2) @ weights).argmin()])


def select_columns(columns: Floats, targets: Floats, most: int) -> list[int]:
    """Up to `most` centred columns, each the one that explains most of what those before it leave."""
    rest = columns.copy()
    # The allowance keeps a near copy of a chosen column from winning on what little sets it apart.
    allowance = 0.01 * (columns**2).sum(axis=1) + 1e-300
    chosen: list[int] = []
    while len(chosen) < min(most, len(columns)):
        sizes = np.einsum("ij,ij->i", rest, rest) + allowance
        gains = ((rest @ targets.T) ** 2).sum(axis=1) / sizes
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        rest -= np.outer(rest @ rest[best] / sizes[best], rest[best])
    return sorted(chosen)
