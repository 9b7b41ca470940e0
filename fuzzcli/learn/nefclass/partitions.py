"""The terms that NEFCLASS starts from, and the order in which inputs are worth having."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.naming import term_names
from fuzzcli.learn.rounding import round_within
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.shapes import partition
from fuzzcli.model.statements import Input, Term


def partitioned_inputs(data: Dataset, count: int) -> list[Input]:
    """Every input that varies, with its categories or with evenly spaced terms."""
    inputs = []
    for index, bare in enumerate(data.inputs):
        column = data.filled[:, index]
        if column.min() < column.max():
            inputs.append(data.declare(index, () if bare.categories else _terms(column, count)))
    return inputs


def _terms(column: Floats, count: int) -> list[Term]:
    # The shoulders take the tails, so that an outlier cannot push all other rows into one term.
    low, high = np.quantile(column, [0.05, 0.95], method="nearest")
    if low == high:
        rest = column[column != low]
        low, high = sorted((low, np.quantile(rest, 0.5, method="nearest")))
    count = min(count, len(np.unique(column)))
    slack = (high - low) / (count - 1) / 20
    peaks = sorted({round_within(peak, slack) for peak in np.linspace(low, high, count)})
    named = zip(term_names(len(peaks)), partition(peaks), strict=True)
    return [Term(name, shape, joined=at > 0) for at, (name, shape) in enumerate(named)]


def by_worth(choices: Sequence[Ints], data: Dataset, most: int) -> list[int]:
    """Up to `most` inputs, each the one that tells most about the class beside those before it.

    `choices` has each input's best term in each row. The judge is naive Bayes, which costs one pass.
    """
    classes, count, rows = data.class_indices, len(data.output.classes), np.arange(len(data))
    evidence = []
    for choice in choices:
        cells = np.bincount(classes * (choice.max() + 1) + choice, data.weights, count * (choice.max() + 1))
        table = cells.reshape(count, -1) + 1.0
        evidence.append(table / table.sum(axis=1, keepdims=True))
    belief = (np.bincount(classes, data.weights, count) + 1.0)[:, None]

    def updated(index: int) -> Floats:
        odds: Floats = belief * evidence[index][:, choices[index]]
        odds /= odds.sum(axis=0)
        return odds

    def likelihood(index: int) -> float:
        return float(np.sum(np.log(updated(index)[classes, rows] + 0.01) * data.weights))

    waiting = sorted(range(len(choices)), key=likelihood, reverse=True)[: 4 * most]
    chosen: list[int] = []
    while waiting and len(chosen) < most:
        chosen.append(max(waiting, key=likelihood))
        waiting.remove(chosen[-1])
        belief = updated(chosen[-1])
    return chosen
