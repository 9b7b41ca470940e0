"""The threshold that gets the most training rows right."""

import numpy as np

from fuzzcli.learn.adjusting.editing import with_decision
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.model.model import Model

CLEAR_GAIN = 2.0
"""In standard errors. The best of many thresholds gains about one by chance."""


def with_best_threshold(model: Model, cases: Cases, *, cautious: bool) -> Model:
    """Of the thresholds that do best, the one nearest the file's. The model must name a positive class.

    A cautious search keeps the file's threshold unless the rows that change are clearly better off.
    """
    output, options = cases.output, model.options(cases.output)
    scores = cases.answer(model).scores
    assert scores is not None and options.positive is not None
    positive = output.classes.index(options.positive)
    known = np.isfinite(scores).all(axis=1)
    scores, truth, weights = scores[known], cases.truth[known], cases.weights[known]
    levels, ranks = np.unique(scores[:, positive], return_inverse=True)
    if len(levels) < 2:
        return model
    others = np.where(np.arange(len(output.classes)) == positive, -np.inf, scores).argmax(axis=1)
    gained = np.cumsum(np.bincount(ranks, weights * (1.0 * (truth == others) - (truth == positive))))[:-1]
    middles, reaches = (levels[:-1] + levels[1:]) / 2, np.diff(levels) / 2
    written = 0.5 if options.threshold is None else options.threshold
    best = np.where(gained >= gained.max() - 1e-9, np.abs(middles - written), np.inf).argmin()
    moved = with_decision(model, output.name, threshold=round_within(middles[best], 0.9 * reaches[best]))
    before, after = (cases.weights * (cases.answer(each).values == cases.truth) for each in (model, moved))
    needed = CLEAR_GAIN * np.linalg.norm(after - before) if cautious else 1e-9
    return moved if np.sum(after - before) > needed else model
