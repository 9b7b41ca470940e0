"""The terms that NEFCLASS starts from."""

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.building import partition_terms
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.statements import Input, Term


def partitioned_inputs(data: Dataset, count: int) -> list[Input]:
    """Every input that varies, with its categories or with evenly spaced terms."""
    inputs = []
    for index, bare in enumerate(data.inputs):
        column = data.filled[:, index]
        if column.min() < column.max():
            inputs.append(data.declare(index, () if bare.categories else _terms(column, count)))
    return inputs


def _terms(column: Floats, count: int) -> tuple[Term, ...]:
    # The shoulders take the tails, so that an outlier cannot push all other rows into one term.
    low, high = np.quantile(column, [0.05, 0.95], method="nearest")
    if low == high:
        rest = column[column != low]
        low, high = sorted((low, np.quantile(rest, 0.5, method="nearest")))
    count = min(count, len(np.unique(column)))
    slack = (high - low) / (count - 1) / 20
    return partition_terms(sorted({round_within(peak, slack) for peak in np.linspace(low, high, count)}))
