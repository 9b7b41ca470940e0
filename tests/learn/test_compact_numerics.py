"""The arithmetic under `compact`, against finite differences, scikit-learn and brute force."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from fuzzcli.learn.methods.compact.baselines import untied
from fuzzcli.learn.methods.compact.pool import apart
from fuzzcli.learn.methods.compact.target import Target
from fuzzcli.learn.methods.compact.votes import Vote
from fuzzcli.learn.methods.compact.weighing import weigh
from fuzzcli.model.shapes import Shape


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_derivatives_match_finite_differences(classes):
    random = np.random.default_rng(0)
    target = random.integers(0, classes, 30) if classes else random.normal(size=30)
    loss = Target(tuple("abcd"[:classes])).loss(target, random.uniform(0.5, 2, 30))
    scores, features = random.normal(size=(len(loss.start), 30)), random.random((3, 30))
    channels, local = np.arange(3) % len(scores), loss.at(scores)
    for at in range(3):
        nudge = np.zeros_like(scores)
        nudge[channels[at]] = 1e-6 * features[at]
        above, below = loss.at(scores + nudge), loss.at(scores - nudge)
        assert (below.value - above.value) / 2e-6 == pytest.approx(
            local.residual[channels[at]] @ features[at], rel=1e-5
        )
        # For a number, the Hessian holds the variance still, so it is not the exact one.
        if classes:
            bend = ((below.residual - above.residual)[channels] * features).sum(axis=1) / 2e-6
            assert local.cross(features, channels, features, channels)[at] == pytest.approx(bend, rel=1e-5)


def test_weights_match_ridge_logistic_regression():
    random = np.random.default_rng(1)
    strengths, weights = random.random((3, 500)), random.uniform(0.5, 2, 500)
    target = 1.0 * (random.logistic(size=500) < [3, 2, 1] @ strengths - 3)
    votes = [Vote((2 * at,), 0, 1) for at in range(3)]
    fit = weigh(Target(("a", "b"), 1).loss(target, weights), votes, strengths, np.zeros(4), 2.0, np.eye(3))
    peer = LogisticRegression(C=1 / 2.0, tol=1e-9).fit(strengths.T, target, sample_weight=weights)
    assert fit.weights == pytest.approx([*peer.intercept_, *peer.coef_[0]], abs=0.03)


@pytest.mark.parametrize("classes", [2, 3, 12])
def test_baselines_keep_sums_of_tenths_from_tying(classes):
    points = np.random.default_rng(3).integers(0, 4, (classes, 500)) / 10
    levels = untied(np.full(classes, 0.7), points)
    scores = np.sort(points + levels[:, None], axis=0)
    assert (scores[-1] - scores[-2]).min() > 1e-4
    assert levels == pytest.approx(0, abs=0.03)


def test_baselines_take_a_third_digit_only_where_a_row_would_tie():
    levels = np.array([0.0, 1.2468])
    assert untied(levels, np.array([[1.2], [0.0]])).tolist() == [0, 1.25]
    assert untied(levels, np.array([[1.25], [0.0]])).tolist() == [0, 1.247]


def test_ramps_are_apart_when_they_never_cross_and_clearly_differ():
    first, second = np.sort(np.random.default_rng(2).uniform(0, 1, (2, 200, 2)))
    for one, other, verdict in zip(first, second, apart(first, second), strict=True):
        corners = np.concatenate([one, other])
        gap = Shape("rising", tuple(one)).degree(corners) - Shape("rising", tuple(other)).degree(corners)
        assert verdict == (gap.min() * gap.max() >= 0 and np.abs(gap).max() >= 0.55)
