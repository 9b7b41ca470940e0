"""The candidate questions with their answers on the training rows.

A *literal* is a question or its negation: question q gives literals 2q and 2q + 1.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fuzzcli.learn.methods.compact.questions import Question, Ramp, degree, surcharge
from fuzzcli.model.arrays import Bools, Floats

Singles: TypeAlias = NDArray[np.float32]
Premise: TypeAlias = tuple[int, ...]
"""The literals that a rule multiplies, in rising order."""

# The middle ramp can have two names, which makes five terms.
_MOST_RAMPS = 4
# How far an end is expected to move, as a share of its ramp's width.
_DRIFT = 0.3
# Two ramps on one input are distinct where their degrees differ by this much somewhere.
_DISTINCT = 0.55


class Pool:
    def __init__(self, questions: Sequence[Question], filled: Floats, empty: Bools) -> None:
        self.questions = list(questions)
        self.filled, self.empty = filled, empty
        self.inputs = np.array([question.input for question in questions], dtype=np.intp)
        self.surcharges = np.array([surcharge(question) for question in questions], dtype=np.float64)
        self.is_ramp = np.array([isinstance(question, Ramp) for question in questions], dtype=bool)
        self.ends = np.array(
            [each[1:] if isinstance(each, Ramp) else (0.0, 1.0) for each in questions]
        ).reshape(-1, 2)
        self.anchors = self.ends.copy()
        # Single precision halves the time of the search; weights are fitted in double.
        self.degrees: Singles = np.empty((len(questions), filled.shape[1]), dtype=np.float32)
        for row, question in zip(self.degrees, questions, strict=True):
            row[:] = degree(question, filled, empty)
        self.squares = self.degrees**2

    @property
    def reach(self) -> Floats:
        """For each question, the standard deviation of the prior that holds its ends near their anchors."""
        return _DRIFT * np.diff(self.anchors)

    @property
    def drift(self) -> Floats:
        """How far each end has moved, in units of `reach`."""
        drift: Floats = (self.ends - self.anchors) / self.reach
        return drift

    def move(self, index: int, low: float, high: float) -> None:
        """Give a ramp new ends, in every rule that asks it."""
        ramp = Ramp(int(self.inputs[index]), low, high)
        self.questions[index], self.ends[index] = ramp, (low, high)
        self.degrees[index] = degree(ramp, self.filled, self.empty)
        self.squares[index] = self.degrees[index] ** 2

    def can_move(self, index: int, low: float, high: float, used: Iterable[int]) -> bool:
        """Whether a ramp with these ends would stay distinct from the others in use on its input."""
        same = (each for each in used if self.inputs[each] == self.inputs[index])
        rivals = [each for each in same if each != index and self.is_ramp[each]]
        return low < high and (not rivals or bool(apart(np.array([[low, high]]), self.ends[rivals]).all()))

    def literals(self, literals: Sequence[int] | NDArray[np.intp]) -> Singles:
        indices = np.asarray(literals, dtype=np.intp)
        rows: Singles = self.degrees[indices >> 1]
        rows -= (indices & 1).astype(np.float32)[:, None]
        return np.abs(rows, out=rows)

    def strengths(self, premises: Sequence[Premise]) -> Singles:
        """Premise by row."""
        strengths = np.ones((len(premises), self.degrees.shape[1]), dtype=np.float32)
        for place in range(max(map(len, premises), default=0)):
            longer = [at for at, premise in enumerate(premises) if len(premise) > place]
            strengths[longer] *= self.literals([premises[at][place] for at in longer])
        return strengths

    def clashes(self, used: Iterable[int]) -> Bools:
        """Which questions could not be named beside the ones in use."""
        ramps = np.array([index for index in used if self.is_ramp[index]], dtype=np.intp)
        rivals = (self.inputs[:, None] == self.inputs[ramps]) & self.is_ramp[:, None]
        clashing: Bools = rivals.sum(axis=1) >= _MOST_RAMPS
        candidate, rival = np.nonzero(rivals)
        clashing[candidate[~apart(self.ends[candidate], self.ends[ramps[rival]])]] = True
        clashing[ramps] = False
        return clashing


def apart(first: Floats, second: Floats) -> Bools:
    """For pairs of ramps' ends: whether one lies wholly above the other, and clearly so."""
    shift = second - first
    ordered = shift[:, 0] * np.sign(shift[:, 1]) >= 0
    first_width, second_width = first[:, 1] - first[:, 0], second[:, 1] - second[:, 0]
    rises = shift.sum(axis=1) > 0
    lower_width = np.where(rises, first_width, second_width)
    upper_width = np.where(rises, second_width, first_width)
    gap = np.maximum(np.abs(shift[:, 0]) / lower_width, np.abs(shift[:, 1]) / upper_width)
    distinct: Bools = ordered & (gap >= _DISTINCT)
    return distinct
