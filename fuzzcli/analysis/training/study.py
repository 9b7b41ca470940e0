"""One run of `fuzz train`: the model, and all that is known about how good it is."""

from dataclasses import dataclass

import numpy as np

from fuzzcli.analysis.evaluating.coverage import RuleCoverage, rule_coverage
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.training.estimate import Size, Validation, by_size
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.missing import with_missing
from fuzzcli.learn.method import Fitted, Progress, silent, stage
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fold_fitter, train_prepared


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
