"""The words that rules are made of: small, medium, large, and the unions of neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.scaling import HALF_HEIGHT, Feature
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Term

NAMES = ("small", "medium", "large")
PEAKS = (-2 / 3, 0.0, 2 / 3)
CRISPEST = 1 / 3 / HALF_HEIGHT
"""The sigma at which neighbouring words cross at ½, on the cut between them."""
_TOLERANCE = 0.015


class Word(NamedTuple):
    """The intervals of an axis from `first` to `last`."""

    axis: int
    first: int
    last: int


@dataclass(frozen=True)
class Vocabulary:
    data: Dataset
    axes: Sequence[Feature]
    words: Sequence[Word]
    """By axis, in rising order."""
    sigma: float = CRISPEST

    @classmethod
    def of(cls, data: Dataset, axes: Sequence[Feature], cells: Ints) -> "Vocabulary":
        """An interval that holds no centre joins its neighbour; an axis left with one interval is dropped."""
        words: list[Word] = []
        for at, axis in enumerate(axes):
            held = set(cells[:, at].tolist())
            if axis.category is not None:
                spans = [(0, 0), (1, 2)]
            elif len(held) == 3:
                spans = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)]
            else:
                spans = [(0, 0), (1, 2)] if 0 in held else [(0, 1), (2, 2)]
            words += (Word(at, *span) for span in spans if len(held) > 1)
        return cls(data, axes, words)

    def widened(self, times: float) -> "Vocabulary":
        return replace(self, sigma=CRISPEST * times)

    def describing(self, cell: Ints) -> Bools:
        """Which words are true of a cell."""
        return np.array([first <= cell[axis] <= last for axis, first, last in self.words], dtype=bool)

    def narrowest(self, cell: Ints) -> tuple[int, ...]:
        """The cell's own rule: on each axis, the narrowest word that is true of it."""
        true = np.flatnonzero(self.describing(cell)).tolist()
        widest_first = sorted(true, key=lambda at: self.words[at].first - self.words[at].last)
        return tuple(sorted({self.words[at].axis: at for at in widest_first}.values()))

    def term(self, word: Word) -> Term:
        """A Gaussian that is level between its intervals' peaks, and from an outer one to the range's end."""
        axis = self.axes[word.axis]
        limits = self.data.declare(axis.input).range
        assert limits is not None
        left = limits[0] if word.first == 0 else axis.scale.place(PEAKS[word.first], _TOLERANCE)
        right = limits[1] if word.last == 2 else axis.scale.place(PEAKS[word.last], _TOLERANCE)
        sigma = axis.scale.length(self.sigma, _TOLERANCE)
        name = "_or_".join(NAMES[word.first : word.last + 1])
        if left == right:
            return Term(name, Shape("gaussian", (left, sigma)))
        return Term(name, Shape("gaussian_pair", (left, sigma, right, sigma)))

    def degrees(self, rows: Ints) -> Floats:
        """Word by row, from the terms as they will be written."""
        return np.array([self._degree(word, rows) for word in self.words]).reshape(len(self.words), len(rows))

    def _degree(self, word: Word, rows: Ints) -> Floats:
        axis = self.axes[word.axis]
        cells = axis.cells(self.data, rows)
        if axis.category is None:
            return self.term(word).shape.degree(cells)
        return cells if word.first else 1 - cells
