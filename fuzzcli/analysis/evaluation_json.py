"""An evaluation as plain data."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuzzcli.analysis.coverage import RuleCoverage
from fuzzcli.analysis.evaluation import Evaluation
from fuzzcli.language.printer import rule_text
from fuzzcli.stats import curves
from fuzzcli.stats.intervals import Figure
from fuzzcli.stats.ranking import Ranking

Json = dict[str, Any]


def figures_json(figures: Mapping[str, Figure]) -> Json:
    return {name: figure._asdict() for name, figure in figures.items()}


def evaluation_json(evaluation: Evaluation) -> Json:
    target, counts = evaluation.target, evaluation.confusion
    confusion = None
    if counts is not None:
        confusion = {
            "classes": list(target.classes),
            "counts": counts[:, :-1].tolist(),
            "undecided": counts[:, -1].tolist(),
        }
    return {
        "output": target.name,
        "positive": target.positive,
        "rows": evaluation.rows,
        "undecided": evaluation.undecided,
        "unlabelled": evaluation.unlabelled,
        "groups": evaluation.groups,
        "statuses": {status.word: count for status, count in evaluation.statuses.items()},
        "binned": evaluation.binned,
        "confusion": confusion,
        "metrics": figures_json(evaluation.metrics),
        "per_class": {name: figures_json(figures) for name, figures in evaluation.per_class.items()},
    }


def thresholds_json(evaluation: Evaluation, thresholds: Sequence[float]) -> list[Json]:
    return [
        {"threshold": threshold, **figures_json(figures)}
        for threshold, figures in evaluation.at_thresholds(thresholds).items()
    ]


def calibration_json(evaluation: Evaluation) -> Json:
    """By class; empty unless the scores are probabilities."""
    return {
        name: {
            "error": curves.calibration_error(bands),
            "bands": [{**band._asdict(), "observed": band.observed._asdict()} for band in bands],
        }
        for name, bands in evaluation.calibration().items()
    }


def rule_json(rule: RuleCoverage) -> Json:
    link = rule.link
    return {
        "line": link.rule.span.line if link.rule.span else None,
        "name": link.rule.name,
        "text": rule_text(link.rule),
        "output": link.conclusion.output,
        "rows": rule.rows,
        "coverage": rule.coverage._asdict(),
        "precision": rule.precision._asdict(),
        "mean": rule.mean,
    }


def curves_json(evaluation: Evaluation) -> Json:
    """For each class that occurs beside others, the points of its curves."""
    return {
        name: _curves(ranking, evaluation.target.probabilities)
        for name, ranking in evaluation.rankings.items()
        if all(ranking.sizes)
    }


def _curves(ranking: Ranking, probabilities: bool) -> Json:
    drawn = {"roc": curves.roc_curve(ranking), "precision_recall": curves.precision_recall_curve(ranking)}
    if probabilities:
        benefits = curves.net_benefit_curves(ranking, np.arange(1, 100) / 100)
        drawn["net_benefit"], drawn["net_benefit_of_all"] = benefits
    points = {name: {"x": curve.x.tolist(), "y": curve.y.tolist()} for name, curve in drawn.items()}
    return {"average_precision": curves.average_precision(ranking), **points}
