"""Figures from rows that the model did not learn from."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.analysis.evaluation import Evaluation, summarise
from fuzzcli.analysis.outcomes import Outcomes, Target, output_for, read_truth
from fuzzcli.engine.inference import NO_CLASS
from fuzzcli.engine.program import infer
from fuzzcli.learn.method import Progress, silent
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.stats.folds import splits
from fuzzcli.tables.table import Table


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
    return summarise(Outcomes.join(parts), shared_target(targets))


def held_out(model: Model, table: Table, output: Output, truth: Floats) -> tuple[Outcomes, Target]:
    """A model's answers in terms of `output`, whose classes it may list in another order, or in part."""
    own = output_for(model, output.header)
    outcomes, target = Outcomes.of(infer(model, table).answers[own.name], truth), Target.of(model, own)
    if own.classes == output.classes:
        return outcomes, target
    places = {label_key(name): index for index, name in enumerate(output.classes)}
    moved = np.array([places[label_key(name)] for name in own.classes])
    scores = np.zeros((len(truth), len(output.classes)))
    scores[:, moved] = outcomes.scores
    predicted = np.append(moved, np.nan)[np.nan_to_num(outcomes.predicted, nan=NO_CLASS).astype(np.intp)]
    positive = target.positive and output.classes[places[label_key(target.positive)]]
    return (
        replace(outcomes, predicted=predicted, scores=scores),
        replace(target, classes=output.classes, positive=positive),
    )


def shared_target(targets: Sequence[Target]) -> Target:
    """What the models of all folds have in common."""
    positives = {target.positive for target in targets}
    return replace(
        targets[0],
        positive=positives.pop() if len(positives) == 1 else None,
        probabilities=all(target.probabilities for target in targets),
    )
