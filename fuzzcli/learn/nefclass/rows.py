"""The rows that NEFCLASS learns from, their degrees, and the error that every step is judged by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.engine.classes import TIE_TOLERANCE
from fuzzcli.engine.inference import Answer
from fuzzcli.engine.program import Program
from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.conditions import Condition
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Rule

MOST_ROWS = 5000
MARGIN_WEIGHT = 0.3


def sample(data: Dataset, seed: int) -> Dataset:
    """About MOST_ROWS rows in the table's order, with a small class whole and weighed down to its share."""
    if len(data) <= MOST_ROWS:
        return data
    counts = np.maximum(data.class_counts, 1)
    chances = np.clip(MOST_ROWS / 10 / len(counts) / counts, MOST_ROWS / len(data), 1)[data.class_indices]
    rows = np.flatnonzero(np.random.default_rng(seed).random(len(data)) < chances)
    weights = data.weights[rows] / chances[rows]
    return replace(data.take(rows), weights=weights / weights.mean())


def degrees_of(tests: Sequence[Condition], model: Model, data: Dataset) -> Floats:
    """Test by row, under the model's terms and operators; 0 where a cell leaves the degree open."""
    output = data.output_in(model)
    asked = (Rule(test, (Conclusion(output.name, output.classes[0]),)) for test in tests)
    others = (
        replace(rule, conclusions=kept)
        for rule in model.rules
        if (kept := tuple(each for each in rule.conclusions if each.output != output.name))
    )
    probe = Program(replace(model, rules=(*asked, *others)))
    strengths = probe.run(data.table, strengths=True).answers[output.name].strengths
    assert strengths is not None
    return np.ascontiguousarray(np.nan_to_num(strengths.T))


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
