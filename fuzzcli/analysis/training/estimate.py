"""How well a Recipe does on unseen rows, and how that changes with the number of rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fuzzcli.analysis.evaluating.crossvalidation import FOLDS, cross_validate
from fuzzcli.analysis.evaluating.evaluation import Evaluation, evaluate
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.learner import learner_of
from fuzzcli.learn.method import Progress, stage
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fold_fitter
from fuzzcli.model.arrays import Ints
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.model import Model
from fuzzcli.stats.folds import assign_folds, splits
from fuzzcli.tables.table import Table

HUGE = 100_000
"""Above this many rows, one held-out fifth gives as narrow an interval as anyone needs."""
MOST_TO_LEARN_FROM = 200_000
"""For that one estimate. Fewer rows can only make it cautious, and halve the wait."""
SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)


@dataclass(frozen=True)
class Validation:
    """A Dataset cut into folds."""

    data: Dataset
    folds: Ints
    fits: int
    """How many of the folds are held out in turn."""

    @classmethod
    def of(cls, data: Dataset, count: int | None, seed: int) -> "Validation":
        """By default, as suits the table's size."""
        huge = count is None and min(len(data), 100 * data.units) > HUGE
        count = count or min(FOLDS, data.units)
        folds = assign_folds(data.target, count, seed, classes=bool(data.output.classes), groups=data.groups)
        return cls(data, folds, 1 if huge else count)

    def run(self, fit: Callable[[Table], Model], progress: Progress) -> Evaluation:
        table, output, groups = self.data.table, self.data.output, self.data.groups
        if self.fits > 1:
            return cross_validate(fit, table, output, self.folds, groups=groups, progress=progress)
        train, test = next(splits(self.folds))
        model = fit(table.take(np.sort(np.random.default_rng(0).permutation(train)[:MOST_TO_LEARN_FROM])))
        progress(1.0)
        tested = None if groups is None else groups[test]
        return evaluate(model, table.take(test), self.data.output_in(model), groups=tested)


class Size(NamedTuple):
    max_rules: int
    rules: float
    """The mean over the folds, as is `conditions`."""
    conditions: float
    evaluation: Evaluation


def by_size(validation: Validation, recipe: Recipe, progress: Progress) -> list[Size]:
    """The estimate under growing limits on the rules, until the method stops using what it is allowed."""
    most = learner_of(recipe).options.max_rules if "max_rules" in recipe.options else SIZES[-1]
    limits = [*(size for size in SIZES if size < most), most]
    sizes: list[Size] = []
    for done, limit in enumerate(limits):
        part = stage(progress, done / len(limits), (done + 1) / len(limits))
        try:
            size = _at_size(validation, recipe, limit, part)
        except FuzzError:
            # A method may refuse a limit that is below, say, its number of classes.
            if sizes or limit == most:
                raise
            continue
        if not sizes or size[1:3] != sizes[-1][1:3]:
            sizes.append(size)
        elif limit > 2 * size.rules > 0:
            break
    return sizes


def _at_size(validation: Validation, recipe: Recipe, limit: int, progress: Progress) -> Size:
    fit = fold_fitter(validation.data, replace(recipe, options={**recipe.options, "max_rules": limit}))
    models: list[Model] = []

    def fit_and_keep(table: Table) -> Model:
        models.append(fit(table))
        return models[-1]

    evaluation = validation.run(fit_and_keep, progress)
    rules, conditions = np.mean([(len(model.rules), model.condition_count) for model in models], axis=0)
    return Size(limit, float(rules), float(conditions), evaluation)


def constant_accuracy(evaluation: Evaluation) -> tuple[str, float]:
    """The commonest class, and the accuracy of always answering it."""
    assert evaluation.confusion is not None
    counts = evaluation.confusion.sum(axis=1)
    return evaluation.target.classes[int(counts.argmax())], float(counts.max() / counts.sum())
