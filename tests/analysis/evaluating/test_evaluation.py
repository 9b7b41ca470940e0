"""Whatever the outcomes, figures are numbers or None, and intervals hold their values."""

import json

import numpy as np
import pytest

from fuzzcli.analysis.assessing.as_json import assessment_json
from fuzzcli.analysis.assessing.assessment import Assessment
from fuzzcli.analysis.comparing.contrasts import Contrast, on_one_test_set
from fuzzcli.analysis.comparing.words import verdict
from fuzzcli.analysis.evaluating.evaluation import summarise
from fuzzcli.analysis.evaluating.metrics import METRICS
from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target
from fuzzcli.engine.inference import Status

pytestmark = pytest.mark.filterwarnings("error")


def odd_outcomes(random, target, truth, groups):
    """Often all right, all wrong or all undecided, with tied, unknown, huge or tiny scores."""
    rows, classes = len(truth), len(target.classes)
    size = 1.0 if target.probabilities else random.choice([1e-310, 1.0, 1e200, -1e308])
    guesses = random.integers(0, classes, rows) if classes else random.random(rows) * size
    predicted = np.where(random.random(rows) < random.choice([0, 0.5, 1]), truth, guesses)
    status = np.where(
        random.random(rows) < random.choice([0, 0, 0.3, 1]), random.integers(0, 4, rows), Status.OK
    )
    scores = random.random((rows, classes)).round(random.choice([0, 3])) * size
    scores[random.random(rows) < random.choice([0, 0, 0.3, 1])] = np.nan
    return Outcomes(truth, np.where(status == Status.OK, predicted, np.nan), status, scores, groups)


@pytest.mark.parametrize("classes", [(), ("a", "b"), ("a", "b", "c")])
def test_odd_outcomes_give_sound_figures(classes):
    random = np.random.default_rng(len(classes))
    for _ in range(150):
        rows = random.choice([1, 2, 3, 5, 30])
        target = Target(
            "y",
            classes,
            "a" if classes and random.random() < 0.7 else None,
            bool(classes) and random.random() < 0.5,
        )
        truth = random.integers(0, random.integers(1, (len(classes) or 9) + 1), rows).astype(float)
        groups = random.integers(0, 4, rows) if random.random() < 0.3 else None
        first, second = (odd_outcomes(random, target, truth, groups) for _ in range(2))
        evaluation = summarise(first, target)
        json.dumps(assessment_json(Assessment(evaluation), points=True), allow_nan=False)
        for figures in (evaluation.metrics, *evaluation.per_class.values()):
            for name, figure in figures.items():
                assert "nan" not in METRICS[name].figure_text(figure)
                assert figure.low is None or figure.low <= figure.value <= figure.high
                if figure.low is not None and (METRICS[name].rate or name in ("auc", "brier")):
                    assert figure.low >= 0 and figure.high <= (
                        2 if name == "brier" and len(classes) > 2 else 1
                    )
        for finding in on_one_test_set(first, second, target):
            assert finding.p is None or 0 <= finding.p <= 1
            assert "nan" not in verdict(Contrast("one", "other", finding, [], finding.p))
