"""What running a model on a table gives."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.conditions import Atom
from fuzzcli.model.statements import Output

NO_CLASS = NO_CAUSE = -1


class Status(IntEnum):
    """A row gets the first that applies. Up to TIE it is undecided."""

    BAD_VALUE = 0
    MISSING = 1
    NO_RULE = 2
    TIE = 3
    DEFAULT = 4
    OUT_OF_RANGE = 5
    PARTIAL = 6
    FILLED = 7
    OK = 8

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Answer:
    """One output's results, with the row as the first axis of every array."""

    output: Output
    values: Floats
    """The number, or the index of the class; NaN where undecided."""
    scores: Floats | None
    """For a class output, row by class; NaN where they are not known."""
    status: Ints
    causes: Ints
    """The index in `cause_names` of the input that the status is about, or NO_CAUSE."""
    cause_names: tuple[str, ...]
    strengths: Floats | None = None
    """With `detail`: row by `Model.links(output)`, before weights; NaN where a cell leaves it open."""
    shares: Floats | None = None
    """With `detail`: weight × strength over the row's total of their sizes, which survives underflow."""

    @property
    def decided(self) -> Bools:
        return self.status > Status.TIE

    @property
    def class_indices(self) -> Ints:
        """Indices into `output.classes`, with NO_CLASS where undecided."""
        return np.where(self.decided, self.values, NO_CLASS).astype(np.intp)

    @property
    def predictions(self) -> NDArray[Any]:
        """Each row's class, or None; or its number, or NaN."""
        if not self.output.classes:
            return self.values
        return np.array([*self.output.classes, None], dtype=object)[self.class_indices]

    @property
    def statuses(self) -> NDArray[Any]:
        """Each row's status in words."""
        indices, texts = self.status_texts()
        return np.array(texts, dtype=object)[indices]

    def prediction(self, row: int) -> str | float | None:
        if self.status[row] <= Status.TIE:
            return None
        return self.output.classes[int(self.values[row])] if self.output.classes else float(self.values[row])

    def status_text(self, row: int) -> str:
        return self._text(int(self.status[row]), int(self.causes[row]))

    def status_texts(self) -> tuple[Ints, list[str]]:
        """The distinct statuses in words, such as `missing: age`, and each row's index among them."""
        keys = (self.causes + 1) * len(Status) + self.status
        present = np.bincount(keys) > 0
        pairs = (divmod(key, len(Status)) for key in np.flatnonzero(present).tolist())
        return (np.cumsum(present) - 1)[keys], [self._text(status, cause - 1) for cause, status in pairs]

    def _text(self, status: int, cause: int) -> str:
        word = Status(status).word
        return word if cause == NO_CAUSE else f"{word}: {self.cause_names[cause]}"


@dataclass(frozen=True)
class Inference:
    answers: dict[str, Answer]
    """By output name, hidden outputs included."""
    inputs: dict[str, Floats] = field(default_factory=dict)
    """With `detail`: what the rules saw of each input, after filling; a category's index; NaN if unknown."""
    degrees: dict[str, dict[Atom, Floats]] = field(default_factory=dict)
    """With `detail`: by output name, the degree of every single test in its rules; NaN if unknown."""
