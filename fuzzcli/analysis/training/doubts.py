"""Warnings about a learned model that its headline figure would hide."""

import shlex
from collections.abc import Iterator

import numpy as np

from fuzzcli.analysis.checking.expectations import check_expectations
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.training.study import Study
from fuzzcli.analysis.trials import Trials
from fuzzcli.learn.intake.screening import TINY_CLASS
from fuzzcli.learn.provenance import fingerprint, trained_on
from fuzzcli.learn.recipe import Recipe
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model
from fuzzcli.model.notices import warning
from fuzzcli.model.wording import counted


def doubts(study: Study) -> Iterator[Diagnostic]:
    """What came to light in learning."""
    recipe, estimate, before = study.recipe, study.estimate, study.before
    yield from study.fitted.notices
    if start := recipe.start:
        if estimate and trained_on(start, fingerprint(start, study.data.table)):
            message = "the file to start from was learned from these rows, so both estimates are too good"
            yield warning("seen-data", message, "judge it on other rows")
        yield from _broken_cases(start, study.fitted.model)
    if recipe.min_sensitivity is None and before and estimate and _headline(estimate) < _headline(before):
        message = "on unseen rows the tuned file does worse than the one that it started from"
        yield warning("no-gain", message, "keep the old one")
    if estimate:
        yield from _weaknesses(estimate, recipe)


def _broken_cases(start: Model, tuned: Model) -> list[Diagnostic]:
    """A warning for the EXPECT cases that held before tuning and no longer do."""
    before, after = ({each.subject for each in check_expectations(Trials(model))} for model in (start, tuned))
    if not (broken := len(after - before)):
        return []
    message = f"tuning broke {counted(broken, 'EXPECT case')}"
    advice = "fuzz check shows which; mark the rules that must hold LOCKED"
    return [warning("failed-expect", message, advice)]


def _headline(evaluation: Evaluation) -> float:
    """Both accuracies count, since class weights trade one for the other."""
    figures = (evaluation.metrics.get(name) for name in ("accuracy", "balanced_accuracy", "r2"))
    return sum(figure.value or 0.0 for figure in figures if figure)


def _weaknesses(evaluation: Evaluation, recipe: Recipe) -> list[Diagnostic]:
    """Warnings where the headline figure hides a useless model or a neglected class."""
    if evaluation.confusion is None:
        beaten = (evaluation.metrics["r2"].low or 0) > 0
        return [] if beaten else [_no_better("always answering the mean")]
    counts, found = evaluation.confusion.sum(axis=1), np.diag(evaluation.confusion)
    warnings = []
    if (evaluation.metrics["balanced_accuracy"].low or 0) <= 1 / np.count_nonzero(counts):
        warnings.append(_no_better("chance"))
    # A tiny class has had its own warning, and no option would help it.
    rare = (counts >= TINY_CLASS) & (counts < counts.max() / 2)
    if len(missed := np.flatnonzero(rare & (2 * found < counts))):
        names = evaluation.target.classes
        listed = ", ".join(f"{names[at]} ({found[at]:,} of {counts[at]:,} found)" for at in missed[:6])
        advice = _to_find(names[missed[0]], recipe)
        message = f"accuracy hides that most rows of a smaller class are missed: {listed}"
        warnings.append(warning("rare-class", message, advice))
    return warnings


def _to_find(missed: str, recipe: Recipe) -> str:
    """The remedies that have not been tried."""
    remedies = ["--class-weights balanced"] if recipe.class_weights is None else []
    if recipe.min_sensitivity is None:
        remedies.append(f"--positive {shlex.quote(missed)} --min-sensitivity 0.9")
    return f"try {', or '.join(remedies)}" if remedies else ""


def _no_better(rival: str) -> Diagnostic:
    message = f"on unseen rows these rules are not clearly better than {rival}"
    return warning("no-signal", message, "do not rely on them")
