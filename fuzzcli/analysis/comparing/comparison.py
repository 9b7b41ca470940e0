"""Several contenders on identical splits: their figures, and whether they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

import numpy as np

from fuzzcli.analysis.comparing.contenders import Contender, Trial, attempt
from fuzzcli.analysis.comparing.contrasts import Contrast, Tested, across_splits, on_one_test_set
from fuzzcli.analysis.comparing.plan import Plan
from fuzzcli.analysis.evaluating.evaluation import summarise
from fuzzcli.analysis.evaluating.metrics import METRICS
from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Progress, silent
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.stats.intervals import Figure, average
from fuzzcli.stats.significance import holm


@dataclass(frozen=True)
class Result:
    name: str
    failure: str | None = None
    metrics: dict[str, Figure] = field(default_factory=dict)
    """Of the pooled test rows of one repeat, averaged over repeats: repeats add no patients."""
    by_split: dict[str, Floats] = field(default_factory=dict)
    undecided: float | None = None
    """Test rows in one repeat."""
    rules: float | None = None
    conditions: float | None = None
    seconds: float | None = None
    """The median CPU time of one fit."""
    first_repeat: Outcomes | None = None


@dataclass(frozen=True)
class Comparison:
    target: Target
    rows: int
    plan: Plan
    metric: str
    """The figure that decides."""
    results: list[Result]
    reference: str | None
    """The contender that the others are held against."""
    contrasts: list[Contrast]
    seen: list[str]
    """The contenders whose files were trained on this table."""
    notices: list[Diagnostic]

    def against_reference(self) -> list[Contrast]:
        return [contrast for contrast in self.contrasts if contrast.first == self.reference]


def run_contenders(
    contenders: Mapping[str, Contender],
    data: Dataset,
    target: Target,
    plan: Plan,
    jobs: int = 1,
    progress: Progress = silent,
) -> list[Result]:
    """Every contender on every split. The results do not depend on `jobs`, but for the times."""
    from joblib import Parallel, delayed

    tasks = [delayed(attempt)(each, data, split) for each in contenders.values() for split in plan.splits]
    attempts = []
    for each in Parallel(n_jobs=jobs, return_as="generator")(tasks):
        attempts.append(each)
        progress(len(attempts) / len(tasks))
    finished = iter(attempts)
    return [
        _result(name, list(islice(finished, len(plan.splits))), data, target, plan) for name in contenders
    ]


def _result(name: str, attempts: list[Trial | str], data: Dataset, target: Target, plan: Plan) -> Result:
    trials = [each for each in attempts if isinstance(each, Trial)]
    if len(trials) < len(attempts):
        return Result(name, failure=next(each for each in attempts if isinstance(each, str)))
    parts = [
        replace(trial.outcomes, groups=None if data.groups is None else data.groups[split.test])
        for trial, split in zip(trials, plan.splits, strict=True)
    ]
    remaining = iter(parts)
    repeats = [Outcomes.join(list(islice(remaining, len(repeat)))) for repeat in plan.repeats]
    pooled = [_metrics(outcomes, target) for outcomes in repeats]
    each_split = [_metrics(replace(part, groups=None), target) for part in parts]
    sizes = [trial.size for trial in trials if trial.size is not None]
    times = [trial.seconds for trial in trials if trial.seconds is not None]
    rules, conditions = np.mean(sizes, axis=0).tolist() if sizes else (None, None)
    return Result(
        name,
        metrics={metric: average([each[metric] for each in pooled]) for metric in pooled[0]},
        by_split={
            metric: np.array([each[metric].value for each in each_split], dtype=float) for metric in pooled[0]
        },
        undecided=float(np.mean([np.isnan(outcomes.predicted).sum() for outcomes in repeats])),
        rules=rules,
        conditions=conditions,
        seconds=float(np.median(times)) if times else None,
        first_repeat=repeats[0],
    )


def _metrics(outcomes: Outcomes, target: Target) -> dict[str, Figure]:
    """With no positive class, sensitivity and specificity are means over the classes."""
    evaluation = summarise(outcomes, target)
    if not target.classes or target.positive is not None:
        return evaluation.metrics
    present = [each for each in evaluation.per_class.values() if each["sensitivity"].value is not None]
    specificity = average([each["specificity"] for each in present])
    return {
        **evaluation.metrics,
        "sensitivity": evaluation.metrics["balanced_accuracy"],
        "specificity": specificity,
    }


def contrast(
    results: Sequence[Result], target: Target, plan: Plan, metric: str, against: str | None = None
) -> tuple[str | None, list[Contrast]]:
    """The reference, which unless it is named is the best, and the pairs that were tested.

    Picking the best is a look at every pair, so then every pair is tested and allowed for.
    """
    sign = 1 if METRICS[metric].smaller_is_better else -1

    def place(result: Result) -> tuple[bool, bool, float]:
        value = result.metrics[metric].value
        return result.name != against, value is None, sign * (value or 0.0)

    ranked = sorted((each for each in results if each.failure is None), key=place)
    if not ranked:
        return None, []
    pairs = [pair for pair in combinations(ranked, 2) if ranked[0].name != against or pair[0] is ranked[0]]
    contrasts = [_contrast(first, second, target, plan, metric) for first, second in pairs]
    adjusted = holm([each.deciding.p for each in contrasts])
    return ranked[0].name, [replace(each, adjusted_p=p) for each, p in zip(contrasts, adjusted, strict=True)]


def _contrast(first: Result, second: Result, target: Target, plan: Plan, metric: str) -> Contrast:
    assert first.first_repeat is not None and second.first_repeat is not None
    if len(plan.splits) == 1:
        findings = on_one_test_set(first.first_repeat, second.first_repeat, target)
    else:
        findings = across_splits(first.by_split, second.by_split, plan.test_to_train)
    deciding = next((each for each in findings if each.metric == metric), Tested("", metric, Figure(), None))
    return Contrast(first.name, second.name, deciding, findings)
