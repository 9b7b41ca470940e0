"""How a score orders the rows of one class among the rest, and the area under its ROC curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.stats.intervals import Figure, Z, average, design_effect, figure, proportion

MOST_SCORES = 2**17
"""When rankings are added up, scores lose their last binary digits until no more than this many differ."""


@dataclass(frozen=True)
class Ranking:
    """Each distinct score, rising, with how many rows of the class and of the rest have it.

    A row that got no answer has the worst score possible: −inf in the class, +inf outside it.
    """

    scores: Floats
    positives: Floats
    negatives: Floats
    dropped: int = 0
    """How many binary digits the scores have lost."""

    @classmethod
    def of(cls, scores: Floats, positive: Bools) -> "Ranking":
        """Rows whose score is NaN are left out."""
        known = ~np.isnan(scores)
        inside, inside_counts = np.unique(scores[known & positive], return_counts=True)
        outside, outside_counts = np.unique(scores[known & ~positive], return_counts=True)
        return _merged(
            cls(inside, inside_counts.astype(float), np.zeros(len(inside))),
            cls(outside, np.zeros(len(outside)), outside_counts.astype(float)),
        )

    def __add__(self, other: "Ranking") -> "Ranking":
        dropped = max(self.dropped, other.dropped)
        total = _merged(self._coarser(dropped), other._coarser(dropped))
        while np.count_nonzero(_starts(_cut(total.scores, dropped))) > MOST_SCORES:
            dropped += 2
        return total._coarser(dropped)

    def _coarser(self, dropped: int) -> "Ranking":
        if dropped == self.dropped:
            return self
        return _distinct(_cut(self.scores, dropped), self.positives, self.negatives, dropped)

    @cached_property
    def sizes(self) -> tuple[float, float]:
        return float(self.positives.sum()), float(self.negatives.sum())

    @cached_property
    def placements(self) -> tuple[Floats, Floats]:
        """At each score: the share of the rest that lie below it, and of the class that lie above it."""
        inside, outside = self.sizes
        beaten = (np.cumsum(self.negatives) - self.negatives / 2) / outside
        beating = 1 - (np.cumsum(self.positives) - self.positives / 2) / inside
        return beaten, beating

    @cached_property
    def area(self) -> float:
        """The chance that a row of the class outscores another row, with ties as half; NaN without both."""
        if not all(self.sizes):
            return math.nan
        return float(self.positives @ self.placements[0] / self.sizes[0])

    def variance(self, effect: float = 1.0) -> float:
        """DeLong's variance of the area, on as many independent rows as the design effect leaves."""
        parts = zip(self.placements, (self.positives, self.negatives), self.sizes, strict=True)
        return sum(
            float(counts @ (placed - self.area) ** 2) / size / (size / effect - 1)
            if size > effect
            else math.nan
            for placed, counts, size in parts
        )

    def influence(self, scores: Floats, positive: Bools) -> Floats:
        """How far each of the rows that were ranked pulls the area."""
        order = np.argsort(scores)
        at = np.empty_like(order)
        at[order] = np.searchsorted(self.scores, scores[order]).clip(max=len(self.scores) - 1)
        (beaten, beating), (inside, outside) = self.placements, self.sizes
        pull = np.where(positive, (beaten[at] - self.area) / inside, (beating[at] - self.area) / outside)
        return np.where(np.isnan(scores), 0.0, pull)

    def auc(self, effect: float = 1.0) -> Figure:
        """The area with DeLong's interval, on the logit scale so that it holds near 1."""
        area = self.area
        if math.isnan(area):
            return Figure()
        variance = self.variance(effect)
        if not 0 < area < 1 or not variance > 0:
            # No spread to measure: the rows still make this many independent pairs.
            pairs = min(self.sizes)
            return figure(area, *np.array(proportion(area * pairs, pairs, effect)[1:], dtype=float))
        odds = area / (1 - area)
        factor = math.exp(min(50.0, Z * math.sqrt(variance) / (area * (1 - area))))
        return figure(area, odds / (odds + factor), odds / (odds + 1 / factor))


def areas(
    rankings: Sequence[Ranking], rows: tuple[Floats, Ints] | None = None, groups: Ints | None = None
) -> tuple[list[Figure], Figure]:
    """Each class's AUC against the rest, and their mean.

    `rows` are the scores and true classes that were ranked. Without them the interval of the mean is that of
    areas which err together, the widest that it could be.
    """
    if rows is None:
        figures = [ranking.auc() for ranking in rankings]
        return figures, average(figures)
    scores, truth = rows
    figures, together, apart = [], np.zeros(len(truth)), 0.0
    for index, ranking in enumerate(rankings):
        effect = 1.0
        if not math.isnan(ranking.area):
            pull = ranking.influence(scores[:, index], truth == index)
            together, apart = together + pull, apart + _length(pull, groups)
            effect = design_effect(pull, groups, ~np.isnan(scores[:, index]))
        figures.append(ranking.auc(effect))
    return figures, average(figures, min(1.0, _length(together, groups) / apart) if apart > 1e-12 else 1.0)


def _length(pull: Floats, groups: Ints | None) -> float:
    return float(np.linalg.norm(pull if groups is None else np.bincount(groups, pull)))


def _cut(scores: Floats, digits: int) -> Floats:
    """Scores without their last binary digits. Probabilities crowd under 1, so there 1 − p is cut."""
    near_one = (scores > 0.5) & (scores < 1)
    kept = (np.where(near_one, 1 - scores, scores).view(np.int64) >> digits << digits).view(np.float64)
    return np.where(near_one, 1 - kept, kept)


def _starts(ordered: Floats) -> Bools:
    starts = np.ones(len(ordered), dtype=bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def _distinct(ordered: Floats, positives: Floats, negatives: Floats, dropped: int) -> Ranking:
    starts = np.flatnonzero(_starts(ordered))
    if len(starts) == len(ordered):
        return Ranking(ordered, positives, negatives, dropped)
    sums = np.add.reduceat(positives, starts), np.add.reduceat(negatives, starts)
    return Ranking(ordered[starts], *sums, dropped)


def _merged(first: Ranking, second: Ranking) -> Ranking:
    scores = np.concatenate([first.scores, second.scores])
    order = np.argsort(scores, kind="stable")
    positives = np.concatenate([first.positives, second.positives])[order]
    negatives = np.concatenate([first.negatives, second.negatives])[order]
    return _distinct(scores[order], positives, negatives, first.dropped)
