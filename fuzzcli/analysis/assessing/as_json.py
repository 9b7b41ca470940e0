"""What `fuzz eval --json` prints."""

from collections.abc import Sequence

from fuzzcli.analysis.as_json import Json, diagnostics_json
from fuzzcli.analysis.assessing.assessment import Assessment
from fuzzcli.analysis.assessing.gates import Gate
from fuzzcli.analysis.evaluating.as_json import coverage_json, evaluation_json, figures_json
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.stats import curves
from fuzzcli.stats.ranking import Ranking


def assessment_json(
    assessment: Assessment, gates: Sequence[Gate] = (), thresholds: Sequence[float] = (), points: bool = False
) -> Json:
    evaluation = assessment.evaluation
    return {
        **evaluation_json(evaluation),
        "training_data": assessment.training_data,
        "subgroups": {
            header: {name: evaluation_json(part) for name, part in parts.items()}
            for header, parts in assessment.subgroups.items()
        },
        "thresholds": [
            {"threshold": threshold, **figures_json(figures)}
            for threshold, figures in evaluation.at_thresholds(thresholds).items()
        ],
        "calibration": _calibration(evaluation),
        "rules": [coverage_json(rule) for rule in assessment.rules],
        "requirements": [
            {"text": gate.text, "value": gate.measure(evaluation), "passed": gate.passes(evaluation)}
            for gate in gates
        ],
        "diagnostics": diagnostics_json(assessment.notices),
        **({"curves": _class_curves(evaluation)} if points else {}),
    }


def _calibration(evaluation: Evaluation) -> Json:
    """By class; empty unless the scores are probabilities."""
    return {
        name: {
            "error": curves.calibration_error(bands),
            "bands": [{**band._asdict(), "observed": band.observed._asdict()} for band in bands],
        }
        for name, bands in evaluation.calibration().items()
    }


def _class_curves(evaluation: Evaluation) -> Json:
    """For each class that occurs beside others, the points of its curves."""
    return {
        name: _curves(ranking, evaluation.target.probabilities)
        for name, ranking in evaluation.rankings.items()
        if all(ranking.sizes)
    }


def _curves(ranking: Ranking, probabilities: bool) -> Json:
    drawn = {"roc": curves.roc_curve(ranking), "precision_recall": curves.precision_recall_curve(ranking)}
    if probabilities:
        drawn["net_benefit"], drawn["net_benefit_of_all"] = curves.net_benefit_curves(ranking)
    points = {name: {"x": curve.x.tolist(), "y": curve.y.tolist()} for name, curve in drawn.items()}
    return {"average_precision": curves.average_precision(ranking), **points}
