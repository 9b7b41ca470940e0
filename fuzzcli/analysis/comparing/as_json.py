"""What `fuzz compare --json` prints."""

import math

from fuzzcli.analysis.as_json import Json, diagnostics_json
from fuzzcli.analysis.comparing.comparison import Comparison, Result
from fuzzcli.analysis.comparing.contrasts import Contrast
from fuzzcli.analysis.comparing.words import shown_metrics, verdict
from fuzzcli.analysis.evaluating.as_json import figures_json


def comparison_json(comparison: Comparison) -> Json:
    plan = comparison.plan
    return {
        "target": comparison.target.name,
        "classes": list(comparison.target.classes),
        "positive": comparison.target.positive,
        "rows": comparison.rows,
        "validation": {
            "description": plan.description,
            "repeats": len(plan.repeats),
            "splits": len(plan.splits),
        },
        "results": [_result_json(each, comparison) for each in comparison.results],
        "metric": comparison.metric,
        "reference": comparison.reference,
        "differences": [_contrast_json(each) for each in comparison.contrasts],
        "diagnostics": diagnostics_json(comparison.notices),
    }


def _result_json(result: Result, comparison: Comparison) -> Json:
    shown = {*shown_metrics(comparison), comparison.metric}
    return {
        "name": result.name,
        "error": result.failure,
        "training_data": result.name in comparison.seen,
        "metrics": figures_json(result.metrics),
        "undecided": result.undecided,
        "rules": result.rules,
        "conditions": result.conditions,
        "seconds": result.seconds,
        "by_split": {
            name: [None if math.isnan(value) else value for value in values.tolist()]
            for name, values in result.by_split.items()
            if name in shown
        },
    }


def _contrast_json(contrast: Contrast) -> Json:
    return {
        "first": contrast.first,
        "second": contrast.second,
        "p": contrast.adjusted_p,
        "significant": contrast.significant,
        "verdict": verdict(contrast),
        "tests": [{**each._asdict(), "difference": each.difference._asdict()} for each in contrast.findings],
    }
