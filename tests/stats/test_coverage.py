"""The 95% intervals hold the true value about 95% of the time, and the tests cry wolf about 5%."""

import numpy as np
import pytest
from scipy.special import expit, ndtr

from fuzzcli.stats import significance
from fuzzcli.stats.confusion import Confusion
from fuzzcli.stats.errors import Errors
from fuzzcli.stats.ranking import Ranking, areas

TRIALS = 400


def coverage(measure, truths):
    """For each figure, the share of the trials whose interval holds the truth."""
    random = np.random.default_rng(0)
    trials = [measure(random) for _ in range(TRIALS)]
    return {
        name: np.mean(
            [each[name].low <= truth <= each[name].high for each in trials if each[name].low is not None]
        )
        for name, truth in truths.items()
    }


def about_95(shares):
    assert shares == pytest.approx(dict.fromkeys(shares, 0.95), abs=0.03)


def visits(random, patients, repeats):
    """Each row's patient, and noise of unit variance that a patient's rows largely share."""
    groups = np.repeat(np.arange(patients), random.integers(1, repeats + 1, patients))
    return groups, 0.8**0.5 * random.normal(size=patients)[groups] + 0.2**0.5 * random.normal(
        size=len(groups)
    )


def diagnosis(random, patients, repeats, grouped):
    """Scores are normal around ±1, and 40% of patients are ill."""
    groups, noise = visits(random, patients, repeats)
    truth = (random.random(patients) < 0.4)[groups].astype(int)
    scores, groups = 2 * truth - 1 + noise, groups if grouped else None
    confusion = Confusion.of(truth, (scores > 0).astype(int), 2, groups)
    rankings = [Ranking.of(-scores, truth == 0), Ranking.of(scores, truth == 1)]
    auc = areas(rankings, (np.column_stack([-scores, scores]), truth), groups)[1]
    brier = Errors.of(truth, expit(2 * scores) - truth, groups).mean_square()
    return {**confusion.of_class(1), **confusion.overall(), "auc": auc, "brier": brier}


def diagnosis_truths():
    right, wrong = ndtr(1), ndtr(-1)
    tp, fn, fp, tn = 0.4 * right, 0.4 * wrong, 0.6 * wrong, 0.6 * right
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    return {
        **dict.fromkeys(("accuracy", "balanced_accuracy", "sensitivity", "specificity"), right),
        "ppv": tp / (tp + fp),
        "npv": tn / (tn + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "lr_positive": right / wrong,
        "lr_negative": wrong / right,
        "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tn + fn) * 0.4 * 0.6),
        "auc": ndtr(2**0.5),
        "brier": np.average(expit(-2 * (1 + points)) ** 2, weights=weights),
    }


@pytest.mark.parametrize("repeats", [1, 6])
def test_intervals_of_a_diagnosis(repeats):
    about_95(coverage(lambda random: diagnosis(random, 150, repeats, repeats > 1), diagnosis_truths()))


def test_ignoring_repeated_patients_makes_intervals_too_narrow():
    assert coverage(lambda random: diagnosis(random, 150, 6, False), {"auc": ndtr(2**0.5)})["auc"] < 0.8


def test_the_interval_of_the_mean_auc_of_several_classes():
    def measure(random):
        truth = random.integers(0, 5, 200)
        scores = random.normal(truth[:, None] == np.arange(5), 1)
        rankings = [Ranking.of(scores[:, index], truth == index) for index in range(5)]
        return {"auc": areas(rankings, (scores, truth))[1]}

    about_95(coverage(measure, {"auc": ndtr(0.5**0.5)}))


@pytest.mark.parametrize("repeats", [1, 6])
def test_intervals_of_a_regression(repeats):
    def measure(random):
        groups, noise = visits(random, 100, repeats)
        truth = random.normal(50, 2, 100)[groups] + noise
        return Errors.of(truth, -noise, groups if repeats > 1 else None).figures()

    about_95(coverage(measure, {"rmse": 1, "mae": (2 / np.pi) ** 0.5, "r2": 0.8, "bias": 0}))


@pytest.mark.parametrize("repeats", [1, 6])
def test_equally_good_methods_are_seldom_told_apart(repeats):
    random, alarms = np.random.default_rng(0), []
    for _ in range(TRIALS):
        groups, _ = visits(random, 120, repeats)
        positive = (random.random(120) < 0.5)[groups]
        first, second = (
            positive + random.normal(size=(2, 120))[:, groups] + random.normal(0, 0.3, (2, len(groups)))
        )
        p_values = (
            significance.delong(first, second, positive, groups).p,
            significance.mcnemar((first > 0.5) == positive, (second > 0.5) == positive, groups),
            significance.paired_t((first - positive) ** 2 - (second - positive) ** 2, groups).p,
        )
        alarms.append(np.array(p_values) < 0.05)
    assert np.mean(alarms, axis=0) == pytest.approx([0.05] * 3, abs=0.03)
