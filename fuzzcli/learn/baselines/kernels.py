"""The baselines that scikit-learn lacks, with its interface."""

from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import euclidean_distances

from fuzzcli.model.arrays import Floats, Ints

_WIDTHS = np.geomspace(0.02, 2, 15)
"""The widths tried, as multiples of the root of the number of features."""
_BLOCK = 200
_MOST_TRIED_ROWS = 600


class Grnn(BaseEstimator):  # type: ignore[misc]
    """Specht's general regression neural network: the training targets, weighted by exp(−d²/2σ²).

    Unless it is given, σ is the width with the least leave-one-out error on the training rows.
    """

    def __init__(self, sigma: float | None = None) -> None:
        self.sigma = sigma

    def fit(self, rows: Floats, target: Floats) -> Self:
        self.rows_, self.target_ = rows, target
        self.sigma_ = self.sigma or self._best_width()
        return self

    def predict(self, rows: Floats) -> Floats:
        blocks = (self._squares(rows[start : start + _BLOCK]) for start in range(0, len(rows), _BLOCK))
        return np.concatenate([self._weighted(squares, self.sigma_) for squares in blocks])

    def _squares(self, rows: Floats) -> Floats:
        squares: Floats = euclidean_distances(rows, self.rows_, squared=True)
        return squares

    def _weighted(self, squares: Floats, sigma: float) -> Floats:
        shares: Floats = softmax(squares / (-2 * sigma**2), axis=1)
        return shares @ self.target_

    def _best_width(self) -> float:
        widths = _WIDTHS * np.sqrt(self.rows_.shape[1])
        tried = np.unique(np.linspace(0, len(self.rows_) - 1, _MOST_TRIED_ROWS, dtype=np.intp))
        errors = np.zeros(len(widths))
        for block in np.split(tried, range(_BLOCK, len(tried), _BLOCK)):
            squares = self._squares(self.rows_[block])
            squares[np.arange(len(block)), block] = np.inf
            for at, width in enumerate(widths):
                errors[at] += np.square(self._weighted(squares, width) - self.target_[block]).sum()
        return float(widths[errors.argmin()])


class GrnnClassifier(Grnn):
    """The network on one 0/1 target for each class."""

    def fit(self, rows: Floats, target: Floats) -> Self:
        self.classes_ = np.unique(target)
        return super().fit(rows, 1.0 * (target[:, None] == self.classes_))

    def predict_proba(self, rows: Floats) -> Floats:
        return super().predict(rows)

    def predict(self, rows: Floats) -> Floats:
        likeliest: Floats = self.classes_[self.predict_proba(rows).argmax(axis=1)]
        return likeliest


class KernelRidgeClassifier(KernelRidge):  # type: ignore[misc]
    """Kernel ridge regression on one ±1 target for each class."""

    def fit(self, rows: Floats, target: Ints) -> Self:
        self.classes_ = np.unique(target)
        super().fit(rows, np.where(target[:, None] == self.classes_, 1.0, -1.0))
        return self

    def decision_function(self, rows: Floats) -> Floats:
        scores: Floats = super().predict(rows)
        return scores

    def predict(self, rows: Floats) -> Ints:
        highest: Ints = self.classes_[self.decision_function(rows).argmax(axis=1)]
        return highest
