"""Keeping a rare class from being outvoted everywhere by its own rarity."""

import numpy as np

from fuzzcli.learn.adjusting.editing import with_decision
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted
from fuzzcli.learn.methods.compact.target import Target
from fuzzcli.learn.methods.compact.weighing import Fit
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.model import Model
from fuzzcli.model.notices import note

_RARE = 0.1
# Each further rare row that is caught costs more false alarms, so the default asks for little.
_CAUGHT = 1 / 3


def heeding_rare_class(model: Model, data: Dataset, target: Target, fit: Fit, weights: Floats) -> Fitted:
    """Of two classes, one that is rare and mostly missed gets a threshold; no probability changes."""
    if len(target.classes) != 2:
        return Fitted(model)
    shares = np.bincount(data.class_indices, data.weights, 2) / data.weights.sum()
    rare = int(shares.argmin())
    log_odds = (fit.weights @ fit.features) * (1 if rare == target.positive else -1)
    cut = _cut(np.exp(-np.logaddexp(0, -log_odds)), weights)
    if shares[rare] >= _RARE or cut >= 0.5:
        return Fitted(model)
    # A little lower, so that rounding the weights cannot push rows that share this probability under it.
    cut = round_within(0.9 * cut, cut / 20)
    name, positive = target.classes[rare], data.output.options.positive or target.classes[rare]
    threshold = cut if positive == name else round(1 - cut, 12)
    message = (
        f'"{name}" is only {shares[rare]:.1%} of the rows, so it is the answer from a probability of {cut:g}'
    )
    advice = "delete `threshold` in the file for the highest accuracy, or set it with --min-sensitivity"
    notice = note("rare-threshold", message, advice)
    return Fitted(
        with_decision(model, data.output.name, positive=positive, threshold=threshold), notices=(notice,)
    )


def _cut(chances: Floats, weights: Floats) -> float:
    """The highest probability from which enough of the rare rows are expected to be caught."""
    order = np.argsort(-chances, kind="stable")
    caught = np.cumsum((weights * chances)[order])
    return float(chances[order[np.searchsorted(caught, _CAUGHT * caught[-1])]])
