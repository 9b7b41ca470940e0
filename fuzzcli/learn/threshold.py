"""A threshold that reaches a wanted sensitivity on rows that the model has not seen."""

import math
from collections.abc import Callable

import numpy as np

from fuzzcli.engine.program import infer
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.parts.sampling import inner_splits
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic, error
from fuzzcli.model.notices import warning

ENOUGH_POSITIVES = 2000
"""Further folds would move the threshold's sensitivity by under a point."""


def held_out_scores(
    data: Dataset, positive: int, learn: Callable[[Dataset], Fitted], seed: int, progress: Progress
) -> Floats:
    """The positive class's score on positive rows, each from a model that did not see it; NaN if unknown."""
    if data.units < 2:
        message = "--min-sensitivity holds rows out, which needs at least two rows or groups in every fold"
        raise error("too-few-rows", message, "use more folds, or --cv 0")
    folds = inner_splits(data, seed)
    scores: list[float] = []
    for done, (train, test) in enumerate(folds, 1):
        rows = test[data.class_indices[test] == positive]
        if len(rows) and len(scores) < ENOUGH_POSITIVES:
            model = learn(data.take(train)).model
            answer = infer(model, data.table.take(rows)).answers[data.output.name]
            assert answer.scores is not None
            scores.extend(answer.scores[:, positive])
        progress(done / len(folds))
    return np.array(scores)


def threshold_for(scores: Floats, sensitivity: float) -> tuple[float | None, list[Diagnostic]]:
    """The highest round threshold that a new positive row reaches with at least this probability.

    A new score falls below the k-th lowest of n with probability k/(n + 1).
    """
    known = np.sort(scores[~np.isnan(scores)])
    rank = math.floor((1 - sensitivity) * (len(scores) + 1) + 1e-9) - (len(scores) - len(known))
    notices = []
    if rank < 1 and sensitivity < 1:
        cause = "too few positive rows" if len(known) == len(scores) else "positive rows left undecided"
        message = f"a sensitivity of {sensitivity:g} cannot be promised: there are {cause}"
        advice = "the threshold is the lowest score that a held-out positive row got"
        notices.append(warning("sensitivity-unsure", message, advice))
    if not len(known):
        return None, notices
    return _round_down(known[min(max(rank, 1), len(known)) - 1]), notices


def _round_down(score: float) -> float:
    """Three digits, counted from 1 for a score that is close below it."""
    size = 1 - score if 0.9 < score < 1 else abs(score)
    if size < 1e-300:
        return 0.0
    digits = min(2 - math.floor(math.log10(size)), 300)
    nearest = round(float(score), digits)
    return nearest if nearest <= score else round(nearest - 10.0**-digits, digits)
