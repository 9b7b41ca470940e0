"""Whether a difference between two methods is more than noise. Every p-value is two-sided."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.stats.intervals import Figure, Z, design_effect, figure
from fuzzcli.stats.ranking import Ranking


class Difference(NamedTuple):
    """The first minus the second; `p` is None where the test cannot be made."""

    size: Figure
    p: float | None


def mcnemar(first_right: Bools, second_right: Bools, groups: Ints | None = None) -> float:
    """McNemar's exact test. A group counts once, for whichever is right on more of its rows."""
    from scipy.special import bdtr

    lead = first_right.astype(float) - second_right
    if groups is not None:
        lead = np.bincount(groups, lead).astype(float)
    wins, losses = int((lead > 0).sum()), int((lead < 0).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def two_proportions(first: float, first_rows: float, second: float, second_rows: float) -> float:
    """The pooled z-test for two rates. It takes the samples as unrelated: on shared rows it is cautious."""
    pooled = (first * first_rows + second * second_rows) / (first_rows + second_rows)
    return _normal_p(first - second, pooled * (1 - pooled) * (1 / first_rows + 1 / second_rows))


def delong(first: Floats, second: Floats, positive: Bools, groups: Ints | None = None) -> Difference:
    """DeLong's test for the AUCs of two scores on the same rows, with Obuchowski's allowance for groups."""
    one, other = Ranking.of(first, positive), Ranking.of(second, positive)
    gap = one.area - other.area
    if math.isnan(gap):
        return Difference(Figure(), None)
    pull = one.influence(first, positive) - other.influence(second, positive)
    effect = design_effect(pull, groups, np.ones_like(positive))
    sides = pull[positive], pull[~positive]
    if min(map(len, sides)) <= effect:
        return Difference(figure(gap), None)
    variance = sum(float(side @ side) * len(side) / (len(side) / effect - 1) for side in sides)
    margin = Z * math.sqrt(variance)
    return Difference(figure(gap, gap - margin, gap + margin), _normal_p(gap, variance))


def paired_t(differences: Floats, groups: Ints | None = None) -> Difference:
    """The t-test of a difference that is measured on each row of one test set."""
    pull = differences - differences.mean()
    effect = design_effect(pull, groups, np.ones(len(pull), dtype=bool))
    freedom = len(pull) / effect - 1
    return _t_test(float(differences.mean()), float(np.square(pull).mean()) / max(freedom, 1.0), freedom)


def corrected_resampled_t(differences: Floats, test_to_train: float) -> Difference:
    """Nadeau and Bengio's t-test of a difference that is measured on each of J splits of one table.

    Training sets overlap, so the variance of the mean is s² (1/J + test rows / training rows), not s²/J.
    """
    if len(differences) < 2:
        return Difference(Figure(), None)
    variance = float(differences.var(ddof=1)) * (1 / len(differences) + test_to_train)
    return _t_test(float(differences.mean()), variance, len(differences) - 1)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """P-values raised so that the chance of any false finding among them all stays at the level tested."""
    ordered = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(ordered):
        adjusted[index] = highest = min(1.0, max(highest, p * (len(ordered) - rank)))
    return adjusted


def _normal_p(gap: float, variance: float) -> float:
    return math.erfc(abs(gap) / math.sqrt(2 * variance)) if variance > 0 else float(gap == 0)


def _t_test(mean: float, variance: float, freedom: float) -> Difference:
    from scipy.special import stdtr, stdtrit

    if freedom < 1:
        return Difference(figure(mean), None)
    error = math.sqrt(variance)
    if error <= 1e-12 * abs(mean):
        # The same gap every time says nothing of its spread, unless there is no gap.
        return Difference(figure(mean), None if mean else 1.0)
    margin = error * float(stdtrit(freedom, 0.975))
    return Difference(
        figure(mean, mean - margin, mean + margin), 2 * float(stdtr(freedom, -abs(mean) / error))
    )
