"""The threshold behind `--min-sensitivity`."""

import numpy as np
import pytest

from fuzzcli.learn.threshold import threshold_for


def test_a_threshold_catches_the_share_asked_for_on_average():
    # For uniform scores, the sensitivity of a threshold t is exactly 1 − t.
    thresholds = [threshold_for(scores, 0.9)[0] for scores in np.random.default_rng(0).random((500, 49))]
    assert 1 - np.mean(thresholds) == pytest.approx(0.9, abs=0.006)


def test_rows_without_a_score_count_as_missed():
    scores = np.arange(1, 20) / 20
    assert threshold_for(scores, 0.8) == (0.2, [])
    assert threshold_for(np.append(scores[:17], [np.nan] * 2), 0.8) == (0.1, [])
    assert threshold_for(scores[:3], 0.9)[1][0].code == "sensitivity-unsure"
