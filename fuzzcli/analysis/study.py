"""One run of `fuzz train`: the model, and all that is known about how good it is."""

from dataclasses import dataclass

import numpy as np

from fuzzcli.analysis.checks.expectations import check_expectations
from fuzzcli.analysis.coverage import RuleCoverage, rule_coverage
from fuzzcli.analysis.estimate import Size, Validation, by_size, doubts
from fuzzcli.analysis.evaluation import Evaluation
from fuzzcli.analysis.sentences import counted
from fuzzcli.analysis.trials import Trials
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress, silent, stage
from fuzzcli.learn.preparation import with_missing
from fuzzcli.learn.provenance import fingerprint, trained_on
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fold_fitter, train_prepared
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model


@dataclass(frozen=True)
class Study:
    data: Dataset
    recipe: Recipe
    fitted: Fitted
    rules: list[RuleCoverage]
    validation: Validation | None
    estimate: Evaluation | None
    before: Evaluation | None
    """The file that was started from, on the rows that `estimate` is from."""
    sizes: list[Size]

    @property
    def notices(self) -> list[Diagnostic]:
        """What came to light in learning."""
        start, found = self.recipe.start, list(self.fitted.notices)
        if start and self.estimate and trained_on(start, fingerprint(start, self.data.table)):
            message = "the file to start from was learned from these rows, so both estimates are too good"
            found.append(Diagnostic("seen-data", message, help="judge it on other rows", severity="warning"))
        found += _broken_cases(start, self.fitted.model) if start else []
        free = self.recipe.min_sensitivity is None
        if free and self.before and self.estimate and _headline(self.estimate) < _headline(self.before):
            message = "on unseen rows the tuned file does worse than the one that it started from"
            found.append(Diagnostic("no-gain", message, help="keep the old one", severity="warning"))
        return found + (doubts(self.estimate, self.recipe) if self.estimate else [])


def _broken_cases(start: Model, tuned: Model) -> list[Diagnostic]:
    """A warning for the EXPECT cases that held before tuning and no longer do."""
    before, after = ({each.subject for each in check_expectations(Trials(model))} for model in (start, tuned))
    if not (broken := len(after - before)):
        return []
    message = f"tuning broke {counted(broken, 'EXPECT case')}"
    advice = "fuzz check shows which; mark the rules that must hold LOCKED"
    return [Diagnostic("failed-expect", message, help=advice, severity="warning")]


def _headline(evaluation: Evaluation) -> float:
    """Both accuracies count, since class weights trade one for the other."""
    figures = (evaluation.metrics.get(name) for name in ("accuracy", "balanced_accuracy", "r2"))
    return sum(figure.value or 0.0 for figure in figures if figure)


def study(
    data: Dataset, recipe: Recipe, validation: Validation | None, *, sizes: bool, progress: Progress
) -> Study:
    """Learn from all rows, and estimate the result by learning again without each held-out part."""
    refits = validation.fits if validation else 0
    marks = np.cumsum([0, 1, refits, 5 * refits * sizes]) / (1 + refits + 5 * refits * sizes)
    fitted = train_prepared(data, recipe, stage(progress, *marks[0:2]))
    rules = rule_coverage(fitted.model, data.table, data.output_in(fitted.model))
    if validation is None:
        return Study(data, recipe, fitted, rules, None, None, None, [])
    estimate = validation.run(fold_fitter(data, recipe), stage(progress, *marks[1:3]))
    start = recipe.start and with_missing(recipe.start, recipe)
    before = None if start is None else validation.run(lambda _: start, silent)
    curve = by_size(validation, recipe, stage(progress, *marks[2:4])) if sizes else []
    return Study(data, recipe, fitted, rules, validation, estimate, before, curve)
