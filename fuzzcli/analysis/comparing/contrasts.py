"""Which tests tell two contenders apart, and what they find."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.stats.intervals import Figure, design_effect, figure
from fuzzcli.stats.significance import corrected_resampled_t, delong, mcnemar, paired_t, two_proportions

LEVEL = 0.05
CLASS_METRICS = ("accuracy", "balanced_accuracy", "auc", "sensitivity", "specificity")
NUMBER_METRICS = ("rmse", "mae")
"""The figures that can decide a comparison. The first of each is the default."""


class Tested(NamedTuple):
    test: str
    metric: str
    difference: Figure
    p: float | None


@dataclass(frozen=True)
class Contrast:
    """The first contender minus the second."""

    first: str
    second: str
    deciding: Tested
    findings: list[Tested]
    adjusted_p: float | None = None
    """The deciding p-value, allowing for how many pairs were compared."""

    @property
    def significant(self) -> bool:
        return self.adjusted_p is not None and self.adjusted_p < LEVEL


def across_splits(first: dict[str, Floats], second: dict[str, Floats], test_to_train: float) -> list[Tested]:
    """From each figure's value on every split. A split on which it is undefined is left out."""
    differences = {
        name: first[name] - second[name] for name in (*CLASS_METRICS, *NUMBER_METRICS) if name in first
    }
    return [
        Tested("corrected_t", name, *corrected_resampled_t(gaps[~np.isnan(gaps)], test_to_train))
        for name, gaps in differences.items()
    ]


def on_one_test_set(first: Outcomes, second: Outcomes, target: Target) -> list[Tested]:
    """For each figure, the paired test comes first."""
    if not target.classes:
        return _of_errors(first, second)
    truth, everyone = first.truth.astype(np.intp), np.ones(len(first), dtype=bool)
    sizes = np.bincount(truth)
    balanced = (1.0 * first.right - second.right) * len(truth) / sizes[truth] / np.count_nonzero(sizes)
    findings = [
        _of_rights("accuracy", first, second, everyone),
        Tested("paired_t", "balanced_accuracy", *paired_t(balanced, first.groups)),
    ]
    rates = {"accuracy": [(each.right, everyone) for each in (first, second)]}
    if target.positive is not None and len(target.classes) == 2:
        index = target.classes.index(target.positive)
        has, scores = truth == index, (each.ranked_scores()[:, index] for each in (first, second))
        findings.append(Tested("delong", "auc", *delong(next(scores), next(scores), has, first.groups)))
        findings += [
            _of_rights(name, first, second, rows)
            for name, rows in (("sensitivity", has), ("specificity", ~has))
        ]
        rates |= {
            "sensitivity": [(each.right, has) for each in (first, second)],
            "specificity": [(each.right, ~has) for each in (first, second)],
            "ppv": [(each.right, each.predicted == index) for each in (first, second)],
            "npv": [(each.right, each.predicted == 1 - index) for each in (first, second)],
        }
    return findings + [_of_rates(name, sides, first) for name, sides in rates.items()]


def _of_rights(metric: str, first: Outcomes, second: Outcomes, rows: Bools) -> Tested:
    if not rows.any():
        return Tested("mcnemar", metric, Figure(), None)
    one, other = first.take(rows), second.take(rows)
    gap = figure(one.right.mean() - other.right.mean())
    return Tested("mcnemar", metric, gap, mcnemar(one.right, other.right, one.groups))


def _of_rates(metric: str, sides: list[tuple[Bools, Bools]], outcomes: Outcomes) -> Tested:
    """Each side is which rows are right, and which rows the rate is out of."""
    if not all(among.any() for _, among in sides):
        return Tested("proportions", metric, Figure(), None)
    rates, sizes = [], []
    for right, among in sides:
        rates.append(float(right[among].mean()))
        sizes.append(among.sum() / design_effect((right - rates[-1]) * among, outcomes.groups, among))
    p = two_proportions(rates[0], sizes[0], rates[1], sizes[1])
    return Tested("proportions", metric, figure(rates[0] - rates[1]), p)


def _of_errors(first: Outcomes, second: Outcomes) -> list[Tested]:
    """On the rows that both decided."""
    both = ~np.isnan(first.predicted) & ~np.isnan(second.predicted)
    if not both.any():
        return []
    one, other = (np.abs(each.predicted - each.truth)[both] for each in (first, second))
    groups = first.take(both).groups
    # In units of the largest error, squares neither overflow nor vanish.
    unit = float(max(one.max(), other.max())) or 1.0
    one, other = one / unit, other / unit
    sizes = paired_t(one - other, groups)
    squares = paired_t(one**2 - other**2, groups)
    # a² − b² = (a − b)(a + b) turns the gap in mean squares into the gap in their roots.
    roots = float(np.sqrt(np.mean(one**2)) + np.sqrt(np.mean(other**2))) or 1.0
    return [
        Tested("paired_t", "rmse", squares.size.mapped(lambda gap: gap / roots * unit), squares.p),
        Tested("paired_t", "mae", sizes.size.mapped(lambda gap: gap * unit), sizes.p),
    ]
