"""What every kind of output does with its rules' weighted strengths, which come link by row."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.statements import Conclusion


class Decision(NamedTuple):
    values: Floats
    """NaN where there is no answer."""
    scores: Floats | None = None
    """Class by row."""


class Head(ABC):
    needs_a_rule = True
    """False where a baseline or an expression gives an answer although nothing fires."""
    scale_free = True
    """Whether only the ratios of tiny strengths matter."""

    @abstractmethod
    def decide(self, weighted: Floats, values: Floats) -> Decision: ...

    def decide_between(self, low: Floats, high: Floats, values: Floats) -> tuple[Decision, Bools]:
        """The decision, and where it is the same for all strengths between the bounds."""
        decision = self.decide(low, values)
        return decision, (low == high).all(axis=0) & ~np.isnan(decision.values)


def runs_by_label(conclusions: Sequence[Conclusion]) -> dict[str, slice]:
    """Where each class's or term's links lie; the links come sorted by what they conclude."""
    runs, start = {}, 0
    for value, run in groupby(conclusions, key=lambda conclusion: conclusion.value):
        stop = start + len(list(run))
        runs[str(value)], start = slice(start, stop), stop
    return runs
