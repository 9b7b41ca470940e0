"""Figures from rows that the model did not learn from."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fuzzcli.analysis.evaluating.evaluation import Evaluation, summarise
from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target, in_classes
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.analysis.variables import output_for
from fuzzcli.engine.program import infer
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Progress, silent
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.stats.folds import splits
from fuzzcli.tables.table import Table

FOLDS = 5


def cross_validate(
    fit: Callable[[Table], Model],
    table: Table,
    output: Output,
    folds: Ints,
    *,
    groups: Ints | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Fit without each fold in turn, and pool the answers for the rows that were left out.

    `fit` sees only its training rows, so whatever it fits is fitted inside the fold.
    """
    truth, parts, targets = read_truth(table, output), [], []
    all_splits = list(splits(folds))
    for done, (train, test) in enumerate(all_splits, start=1):
        outcomes, target = held_out(fit(table.take(train)), table.take(test), output, truth[test])
        parts.append(replace(outcomes, groups=None if groups is None else groups[test]))
        targets.append(target)
        progress(done / len(all_splits))
    return summarise(Outcomes.join(parts), _shared_target(targets))


def held_out(model: Model, table: Table, output: Output, truth: Floats) -> tuple[Outcomes, Target]:
    """A model's answers in terms of `output`, whose classes it may list in another order, or in part."""
    own = output_for(model, output.header)
    answer = in_classes(infer(model, table).answers[own.name], output.classes)
    return Outcomes.of(answer, truth), Target.of(model, answer.output)


def _shared_target(targets: Sequence[Target]) -> Target:
    """What the models of all folds have in common."""
    positives = {target.positive for target in targets}
    return replace(
        targets[0],
        positive=positives.pop() if len(positives) == 1 else None,
        probabilities=all(target.probabilities for target in targets),
    )


def splitting_word(data: Dataset) -> str:
    """How its folds are made."""
    return "stratified" if data.groups is None else "grouped"
