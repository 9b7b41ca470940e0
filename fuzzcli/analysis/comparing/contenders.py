"""The things that can be compared, and what each does with one split."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from time import process_time
from typing import NamedTuple, TypeAlias

import numpy as np

from fuzzcli.analysis.evaluating.crossvalidation import held_out
from fuzzcli.analysis.evaluating.outcomes import Outcomes
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.analysis.variables import output_for
from fuzzcli.engine.inference import Status
from fuzzcli.learn.baselines.estimators import Baseline, make_estimator
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fold_fitter
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.model.model import Model
from fuzzcli.stats.folds import Split


class Trial(NamedTuple):
    """One contender's answers for the test rows of one split."""

    outcomes: Outcomes
    size: tuple[int, int] | None
    """Rules and conditions."""
    seconds: float | None = None
    """CPU time to learn."""


@dataclass(frozen=True)
class Learned:
    """A method of `fuzz train`, or the tuning of a file."""

    recipe: Recipe

    def run(self, data: Dataset, split: Split) -> Trial:
        fit = fold_fitter(prepare(data.table, self.recipe), self.recipe)
        with _one_thread():
            start = process_time()
            model = fit(data.table.take(split.train))
            seconds = process_time() - start
        return Fixed(model).run(data, split)._replace(seconds=seconds)


@dataclass(frozen=True)
class Fixed:
    """A rule file as it stands."""

    model: Model

    def run(self, data: Dataset, split: Split) -> Trial:
        model, test = self.model, data.take(split.test)
        output = output_for(model, data.output.header)
        if bool(output.classes) != bool(data.output.classes):
            raise error("wrong-task", f'"{output.name}" is not an output for {data.task}')
        read_truth(test.table, output, data.output.header)
        outcomes, _ = held_out(model, test.table, data.output, test.target)
        return Trial(outcomes, (len(model.rules), model.condition_count))


@dataclass(frozen=True)
class Standard:
    """One of the baselines."""

    name: str
    recipe: Recipe
    """Its columns, and as options scikit-learn's own parameters."""
    seed: int = 0

    def run(self, data: Dataset, split: Split) -> Trial:
        own = replace(prepare(data.table, self.recipe), output=data.output)
        train, test = own.take(split.train), own.take(split.test)
        estimator = make_estimator(self.name, train, self.seed, self.recipe.options)
        with _one_thread():
            start = process_time()
            baseline = Baseline.fit(estimator, train)
            seconds = process_time() - start
            predicted, scores = baseline.predict(test)
        outcomes = Outcomes(test.target, predicted, np.full(len(test), Status.OK), scores)
        return Trial(outcomes, baseline.size(), seconds)


Contender: TypeAlias = Learned | Fixed | Standard


def attempt(contender: Contender, data: Dataset, split: Split) -> Trial | str:
    """The trial, or why it failed: one method's failure must not cost the others' results."""
    try:
        return contender.run(data, split)
    except FuzzError as failure:
        first = failure.diagnostics[0]
        return f"{first.message}; {first.help}" if first.help else first.message
    except Exception as failure:
        return f"{type(failure).__name__}: {' '.join(str(failure).split())}"


def _one_thread() -> AbstractContextManager[object]:
    """The last bits of a matrix product depend on the number of threads, which would depend on --jobs."""
    import scipy.linalg  # noqa: F401  (It brings a BLAS of its own, and only loaded ones can be limited.)
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1)
    return limits
