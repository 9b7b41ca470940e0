"""The error by which every step of NEFCLASS is judged."""

import numpy as np

from fuzzcli.engine.classes import TIE_TOLERANCE
from fuzzcli.engine.inference import Answer
from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Bools, Floats

MARGIN_WEIGHT = 0.3


def error_of(own: Floats, rival: Floats, weights: Floats, wrong: Bools | None = None) -> Floats:
    """The share of rows that are wrong or undecided, plus a little for each lead that is under 1.

    `own` is the score of each row's class and `rival` the best other score. Rows are the last axis.
    A row with no answer costs more than the worst wrong answer, so that pruning leaves few gaps.
    """
    lead = own - rival
    wrong = lead <= TIE_TOLERANCE * np.abs(own) if wrong is None else wrong
    shortfall = ((1 - lead.clip(-1, 1)) / 2) ** 2 + (lead == 0)
    errors: Floats = np.sum((wrong + MARGIN_WEIGHT * shortfall) * weights, axis=-1) / len(weights)
    return errors


def own_and_rival(scores: Floats, data: Dataset) -> tuple[Floats, Floats]:
    """From scores laid out class by row."""
    places = data.class_indices, np.arange(len(data))
    others = scores.copy()
    others[places] = -np.inf
    return scores[places], others.max(axis=0)


def answer_error(answer: Answer, data: Dataset) -> float:
    assert answer.scores is not None
    own, rival = own_and_rival(np.nan_to_num(answer.scores.T), data)
    return float(error_of(own, rival, data.weights, answer.values != data.target))
