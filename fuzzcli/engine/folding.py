"""Reductions over the first axis whose last bits do not depend on how many rows are scored together."""

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.norms import Binary, Operator, find_norm
from fuzzcli.model.options import POINTS, SUM


def total(values: Floats) -> Floats:
    # NumPy adds a contiguous run pairwise and anything else in order; a single column is such a run.
    if values[:1].size == 1:
        return np.asarray(np.add.accumulate(values)[-1])
    return np.asarray(np.add.reduce(np.ascontiguousarray(values)))


def combiner(operator: Operator) -> Binary:
    return np.add if operator in (SUM, POINTS) else find_norm(operator).disjoin


def fold(join: Binary, values: Floats) -> Floats:
    """A sum or a conorm of any number of degrees."""
    if join is np.add or not len(values):
        return total(values)
    if join is np.maximum:
        return np.asarray(np.maximum.reduce(values))
    while len(values) > 1:
        half, odd = divmod(len(values), 2)
        joined = join(values[:half], values[half : 2 * half])
        values = np.concatenate([joined, values[-1:]]) if odd else joined
    return np.asarray(values[0])
