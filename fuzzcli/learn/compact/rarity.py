"""Keeping a rare class from being outvoted everywhere by its own rarity."""

import numpy as np

from fuzzcli.learn.compact.target import Target
from fuzzcli.learn.compact.weighing import Fit
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted
from fuzzcli.learn.rounding import round_within
from fuzzcli.learn.threshold import with_decision
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model

_RARE = 0.1
_CAUGHT = 0.5


def heeding_rare_class(model: Model, dataset: Dataset, target: Target, fit: Fit, weights: Floats) -> Fitted:
    """Of two classes, one that is rare and mostly missed gets a threshold; no probability changes."""
    if len(target.classes) != 2:
        return Fitted(model)
    shares = np.bincount(dataset.class_indices, dataset.weights, 2) / dataset.weights.sum()
    rare = int(shares.argmin())
    log_odds = (fit.weights @ fit.features) * (1 if rare == target.positive else -1)
    chances = np.exp(-np.logaddexp(0, -log_odds))
    if shares[rare] >= _RARE or (weights * chances) @ (chances >= 0.5) >= _CAUGHT * (weights @ chances):
        return Fitted(model)
    cut = _best_cut(chances, weights)
    name, positive = target.classes[rare], dataset.output.options.positive or target.classes[rare]
    threshold = cut if positive == name else round(1 - cut, 12)
    message = (
        f'"{name}" is only {shares[rare]:.1%} of the rows, so it is the answer from a probability of {cut:g}'
    )
    advice = "delete `threshold` in the file for the highest accuracy, or set it with --min-sensitivity"
    notice = Diagnostic("rare-threshold", message, help=advice, severity="note")
    return Fitted(
        with_decision(model, dataset.output.name, positive=positive, threshold=threshold), notices=(notice,)
    )


def _best_cut(chances: Floats, weights: Floats) -> float:
    """For honest probabilities, the cut with the highest expected F1 is half that F1."""
    order = np.argsort(-chances, kind="stable")
    caught = np.cumsum((weights * chances)[order])
    cut = (caught / (np.cumsum(weights[order]) + caught[-1])).max()
    return round_within(cut, cut / 10)
