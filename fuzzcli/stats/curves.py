"""What a score does at every threshold: ROC, precision-recall, net benefit and calibration."""

import math
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.stats.confusion import Confusion
from fuzzcli.stats.intervals import Figure, proportion
from fuzzcli.stats.ranking import Ranking

_EVERY_PERCENT = np.arange(1, 100) / 100


class Curve(NamedTuple):
    x: Floats
    y: Floats


class Band(NamedTuple):
    """The rows whose probability lies from `low` up to `high`."""

    low: float
    high: float
    rows: int
    predicted: float
    observed: Figure


def _at_least(ranking: Ranking) -> tuple[Floats, Floats]:
    """How many rows of the class, and of the rest, reach each score; then 0, for a score above all."""
    return (
        np.append(np.cumsum(ranking.positives[::-1])[::-1], 0.0),
        np.append(np.cumsum(ranking.negatives[::-1])[::-1], 0.0),
    )


def roc_curve(ranking: Ranking) -> Curve:
    """1 − specificity against sensitivity, from (0, 0) to (1, 1). Both kinds of row must occur."""
    found, mistaken = _at_least(ranking)
    return Curve(mistaken[::-1] / mistaken[0], found[::-1] / found[0])


def precision_recall_curve(ranking: Ranking) -> Curve:
    """Recall against precision, from the highest score down. The class must occur."""
    found, mistaken = (counts[-2::-1] for counts in _at_least(ranking))
    return Curve(found / found[-1], found / (found + mistaken))


def average_precision(ranking: Ranking) -> float:
    """The area under the precision-recall curve, by steps."""
    recall, precision = precision_recall_curve(ranking)
    return float(np.diff(recall, prepend=0.0) @ precision)


def net_benefit_curves(ranking: Ranking, thresholds: Floats = _EVERY_PERCENT) -> tuple[Curve, Curve]:
    """Vickers and Elkin's TP/n − FP/n · t/(1 − t): acting on the model's probability, and on everyone."""
    found, mistaken = _at_least(ranking)
    at = np.searchsorted(ranking.scores, thresholds)
    odds, rows = thresholds / (1 - thresholds), sum(ranking.sizes)
    return (
        Curve(thresholds, (found[at] - mistaken[at] * odds) / rows),
        Curve(thresholds, (found[0] - mistaken[0] * odds) / rows),
    )


def confusion_at(ranking: Ranking, threshold: float) -> Confusion:
    """The class (first) against the rest, if it wins where its score reaches the threshold."""
    scores = ranking.scores
    answers = np.where(np.isinf(scores), 2, scores < threshold)
    counts = [np.bincount(answers, side, minlength=3) for side in (ranking.positives, ranking.negatives)]
    return Confusion(np.array(counts, dtype=np.intp))


def round_thresholds(ranking: Ranking) -> list[float]:
    """About ten round numbers across the scores."""
    scores = ranking.scores[np.isfinite(ranking.scores)]
    if len(scores) < 2:
        return []
    low, high = float(scores[0]), float(scores[-1])
    power = math.floor(math.log10(max((high - low) / 10, 1e-300)))
    step = next((size for size in (1, 2, 5) if float(f"{size}e{power}") * 10.001 >= high - low), 10)
    first, last = (math.floor(end / float(f"{step}e{power}")) for end in (low, high))
    thresholds = (float(f"{count * step}e{power}") for count in range(first, last + 2))
    return [threshold for threshold in thresholds if low < threshold < high]


def calibration(ranking: Ranking, bands: int = 10) -> list[Band]:
    """For each band that holds rows: the mean probability, and how often the class was true."""
    known = np.isfinite(ranking.scores)
    scores, positives = ranking.scores[known], ranking.positives[known]
    rows = positives + ranking.negatives[known]
    band = np.minimum((scores * bands).astype(np.intp), bands - 1)
    sizes, hits, expected = (np.bincount(band, weights) for weights in (rows, positives, rows * scores))
    return [
        Band(at / bands, (at + 1) / bands, int(size), float(expected[at] / size), proportion(hits[at], size))
        for at, size in enumerate(sizes)
        if size
    ]


def calibration_error(bands: list[Band]) -> float | None:
    """The mean gap between probability and frequency over the bands, weighted by their rows."""
    gaps = sum(band.rows * abs(band.predicted - (band.observed.value or 0.0)) for band in bands)
    return gaps / sum(band.rows for band in bands) if bands else None
