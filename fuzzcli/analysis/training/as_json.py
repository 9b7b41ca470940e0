"""What `fuzz train --json` prints."""

from collections.abc import Iterable

from fuzzcli.analysis.as_json import Json, diagnostics_json
from fuzzcli.analysis.diffing.as_json import changes_json
from fuzzcli.analysis.diffing.models import diff_models
from fuzzcli.analysis.evaluating.as_json import coverage_json, evaluation_json, figures_json
from fuzzcli.analysis.training.study import Study
from fuzzcli.learn.learner import learner_of
from fuzzcli.model.diagnostics import Diagnostic


def study_json(study: Study, path: str, notices: Iterable[Diagnostic]) -> Json:
    data, model, start = study.data, study.fitted.model, study.recipe.start
    counts = data.class_counts.tolist() if data.output.classes else []
    folds = study.validation.fits if study.validation else 0
    return {
        "path": path,
        "method": learner_of(study.recipe).name,
        "task": data.task,
        "target": data.output.header,
        "rows": len(data),
        "classes": dict(zip(data.output.classes, counts, strict=True)),
        "inputs": [each.name for each in model.inputs],
        "rules": [coverage_json(rule) for rule in study.rules],
        "conditions": model.condition_count,
        "impact": dict(study.fitted.impact),
        "estimate": study.estimate and {"folds": folds, **evaluation_json(study.estimate)},
        "before": study.before and evaluation_json(study.before),
        "changes": start and changes_json(diff_models(start, model)),
        "sizes": [
            {
                "max_rules": limit,
                "rules": rules,
                "conditions": conditions,
                "metrics": figures_json(estimate.metrics),
            }
            for limit, rules, conditions, estimate in study.sizes
        ],
        "diagnostics": diagnostics_json(notices),
    }
