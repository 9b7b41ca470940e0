"""An evaluation as plain data."""

from collections.abc import Mapping

from fuzzcli.analysis.as_json import Json, rule_json
from fuzzcli.analysis.evaluating.coverage import RuleCoverage
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.stats.intervals import Figure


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


def coverage_json(rule: RuleCoverage) -> Json:
    return rule_json(rule.link.rule) | {
        "output": rule.link.conclusion.output,
        "rows": rule.rows,
        "coverage": rule.coverage._asdict(),
        "precision": rule.precision._asdict(),
        "mean": rule.mean,
    }
