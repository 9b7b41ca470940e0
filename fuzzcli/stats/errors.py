"""The size of the errors of a number or a probability, from sums that can be added up batch by batch."""

import math
from dataclasses import dataclass

import numpy as np

from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.stats.intervals import Figure, figure, student

ONE, ERROR, SIZE, SQUARE, TRUTH, TRUTH_SQUARE = np.eye(6)
"""The quantities of a row that are summed, as vectors from which others can be mixed."""


@dataclass(frozen=True)
class Errors:
    centre: float
    """Truths are measured from here, so that their squares keep their digits."""
    products: Floats
    """The sum over rows of the product of every two quantities."""
    group_products: Floats | None = None
    """The same over the totals of groups."""

    @classmethod
    def of(cls, truth: Floats, errors: Floats, groups: Ints | None = None) -> "Errors":
        """From each row's true value and its prediction minus that value."""
        centre = float(truth[0]) if len(truth) else 0.0
        with np.errstate(over="ignore", invalid="ignore"):
            offsets = truth - centre
            rows = np.array([np.ones(len(truth)), errors, np.abs(errors), errors**2, offsets, offsets**2])
            if groups is None:
                return cls(centre, rows @ rows.T)
            totals = np.array([np.bincount(groups, quantity) for quantity in rows])
            return cls(centre, rows @ rows.T, totals @ totals.T)

    def __add__(self, other: "Errors") -> "Errors":
        if not self.products[0, 0]:
            return other
        shift = other.centre - self.centre
        moved_square = TRUTH_SQUARE + 2 * shift * TRUTH + shift * shift * ONE
        move = np.array([ONE, ERROR, SIZE, SQUARE, TRUTH + shift * ONE, moved_square])
        return Errors(self.centre, self.products + move @ other.products @ move.T)

    def figures(self) -> dict[str, Figure]:
        return {
            "rmse": self.mean_square().mapped(math.sqrt),
            "mae": self._positive_ratio(SIZE, ONE),
            "r2": self._unexplained().mapped(lambda share: 1 - share),
            "bias": self._bias(),
        }

    def mean_square(self) -> Figure:
        return self._positive_ratio(SQUARE, ONE)

    def _mean(self, quantity: Floats) -> float:
        rows, used = float(self.products[0, 0]), quantity != 0
        return float(self.products[0, used] @ quantity[used]) / rows if rows else math.nan

    def _margin(self, pull: Floats) -> float:
        """Half the width of the t interval for the mean of a quantity, given with its mean taken away."""
        rows, effect = float(self.products[0, 0]), 1.0
        with np.errstate(over="ignore", invalid="ignore"):
            squares = max(0.0, float(pull @ self.products @ pull))
            if self.group_products is not None and squares:
                effect = max(1.0, float(pull @ self.group_products @ pull) / squares)
        freedom = rows / effect - 1
        finite = np.isfinite(self.products).all()
        return student(freedom) * math.sqrt(squares / rows / freedom) if freedom > 0 and finite else math.nan

    def _bias(self) -> Figure:
        bias = self._mean(ERROR)
        margin = self._margin(ERROR - bias * ONE) if math.isfinite(bias) else math.nan
        return figure(bias, bias - margin, bias + margin)

    def _positive_ratio(self, above: Floats, below: Floats) -> Figure:
        """The ratio of two means, with a delta-method interval on the log scale, since errors are skewed."""
        top, bottom = self._mean(above), self._mean(below)
        if not (0 < bottom < math.inf and top < math.inf):
            return Figure()
        if not top:
            return Figure(0.0, 0.0, 0.0)
        ratio = top / bottom
        if ratio == math.inf:
            return Figure()
        factor = math.exp(min(self._margin(above - ratio * below) / top, 50.0))
        return figure(ratio, ratio / factor, ratio * factor)

    def _unexplained(self) -> Figure:
        mean = self._mean(TRUTH)
        if not math.isfinite(mean * mean):
            return Figure()
        return self._positive_ratio(SQUARE, TRUTH_SQUARE - 2 * mean * TRUTH + mean * mean * ONE)
