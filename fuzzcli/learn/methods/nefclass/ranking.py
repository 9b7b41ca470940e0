"""The order in which inputs are worth having."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Floats, Ints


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
