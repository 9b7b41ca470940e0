"""Everything that follows from the counts of true against predicted classes."""

import math
from dataclasses import dataclass

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.stats.intervals import Figure, Z, design_effect, figure, independent_average, proportion


@dataclass(frozen=True)
class Confusion:
    counts: Ints
    """True class by predicted class, with a last column for undecided rows, which are wrong."""
    grouped: tuple[Ints, Ints] | None = None
    """Where rows come in groups: each row's flat index in `counts`, and its group."""

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, classes: int, groups: Ints | None = None) -> "Confusion":
        """From class indices; a negative prediction is undecided."""
        cells = truth * (classes + 1) + np.where(predicted < 0, classes, predicted)
        counts = np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, -1)
        return cls(counts, None if groups is None else (cells, groups))

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(self.counts + other.counts)

    def overall(self) -> dict[str, Figure]:
        right = np.eye(*self.counts.shape) > 0
        accuracy = self._rate(right, np.ones_like(right))
        balanced = self._balanced_accuracy()
        return {
            "accuracy": accuracy,
            "error_rate": accuracy.mapped(lambda rate: 1 - rate),
            "balanced_accuracy": balanced,
            "balanced_error_rate": balanced.mapped(lambda rate: 1 - rate),
            "mcc": self._matthews(),
        }

    def of_class(self, index: int) -> dict[str, Figure]:
        """One class against the rest. An undecided row is neither a true positive nor a true negative."""
        truths, answers = np.indices(self.counts.shape)
        has, called = truths == index, answers == index
        cleared = ~called & (answers < len(self.counts))
        found, passed = has & called, ~has & cleared
        return {
            "accuracy": self._rate(found | passed, np.ones_like(has)),
            "sensitivity": self._rate(found, has),
            "specificity": self._rate(passed, ~has),
            "ppv": self._rate(found, called),
            "npv": self._rate(passed, cleared),
            "f1": self._rate(found, has | called).mapped(lambda jaccard: 2 * jaccard / (1 + jaccard)),
            "lr_positive": self._ratio(found, ~has & ~passed, has),
            "lr_negative": self._ratio(has & ~found, passed, has),
        }

    def _total(self, cells: Bools) -> int:
        return int(self.counts[cells].sum())

    def _pull(self, hits: Bools, among: Bools) -> Floats:
        """How far a row of each cell moves a rate."""
        total = max(1, self._total(among))
        return (hits - among * (self._total(hits) / total)) / total

    def _effect(self, pull: Floats, among: Bools) -> float:
        if self.grouped is None:
            return 1.0
        cells, groups = self.grouped
        return design_effect(pull.ravel()[cells], groups, among.ravel()[cells])

    def _rate(self, hits: Bools, among: Bools) -> Figure:
        return proportion(self._total(hits), self._total(among), self._effect(self._pull(hits, among), among))

    def _balanced_accuracy(self) -> Figure:
        """The mean sensitivity of the classes that occur."""
        sizes, hits = self.counts.sum(axis=1), self.counts.diagonal()
        present = np.flatnonzero(sizes)
        if not len(present):
            return Figure()
        divisors = np.maximum(sizes, 1)[:, None]
        pull = (np.eye(*self.counts.shape) - hits[:, None] / divisors) / divisors
        effect = self._effect(pull, np.ones(pull.shape, dtype=bool))
        return independent_average([proportion(hits[each], sizes[each], effect) for each in present])

    def _ratio(self, with_class: Bools, without: Bools, has: Bools) -> Figure:
        """A likelihood ratio, with Simel's interval on the log scale."""
        above, sick, below, well = map(self._total, (with_class, has, without, ~has))
        if not sick or not below:
            return Figure()
        value = (above / sick) / (below / well)
        pull = self._pull(with_class, has) - value * self._pull(without, ~has)
        counts = np.array([above, sick, below, well]) / self._effect(pull, np.ones_like(has))
        if not above or (above == sick and below == well):
            counts += [0.5, 1, 0.5, 1]
        spread = math.exp(Z * math.sqrt((1 / counts) @ [1, -1, 1, -1]))
        centre = counts[0] / counts[1] / (counts[2] / counts[3])
        return figure(value, centre / spread, centre * spread)

    def _matthews(self) -> Figure:
        """Matthews' correlation, with a delta-method interval on Fisher's scale."""
        value, pull = correlation(self.counts.astype(float))
        if math.isnan(value):
            return Figure()
        # Two rows spread over the table keep the interval of a faultless result from being a point.
        prior = np.outer(self.counts.any(axis=1), np.append(self.counts.any(axis=1), False))
        counts = self.counts / self._effect(pull, np.ones_like(prior)) + 2 * prior / prior.sum()
        centre, pull = correlation(counts)
        spread = Z * math.sqrt((counts * pull**2).sum()) / (1 - centre**2)
        return figure(value, math.tanh(math.atanh(centre) - spread), math.tanh(math.atanh(centre) + spread))


def correlation(counts: Floats) -> tuple[float, Floats]:
    """Gorodkin's form of Matthews' correlation, and its derivative by each count."""
    total, right = counts.sum(), counts.trace()
    truths, answers = counts.sum(axis=1), counts.sum(axis=0)
    truth_spread, answer_spread = total**2 - truths @ truths, total**2 - answers @ answers
    if not truth_spread or not answer_spread:
        return math.nan, counts
    scale = math.sqrt(truth_spread * answer_spread)
    value = (right * total - truths @ answers[:-1]) / scale
    agreement = total * np.eye(*counts.shape) + right - answers[:-1, None] - np.append(truths, 0)
    spreading = (total - truths[:, None]) / truth_spread + (total - answers) / answer_spread
    return float(value), agreement / scale - value * spreading
