"""The working state of some rows, with the row as the last axis of every array."""

from dataclasses import dataclass, field

import numpy as np

from fuzzcli.engine.cells import Flags
from fuzzcli.engine.heads import Decision
from fuzzcli.engine.inference import NO_CAUSE, Status
from fuzzcli.engine.network import Network
from fuzzcli.model.arrays import Bools, Floats, Ints


class Result:
    """One output's answer in the making. Every row starts as `ok`."""

    def __init__(self, decision: Decision, strengths: Floats, weighted: Floats) -> None:
        self.values, self.scores = decision
        self.strengths, self.weighted = strengths, weighted
        self.status: Ints = np.zeros(len(self.values), dtype=np.intp)
        self.causes: Ints = self.status + NO_CAUSE
        self.status.fill(Status.OK)

    def lower(self, rows: Bools, status: Status | Ints, causes: Ints | int = NO_CAUSE) -> None:
        """Gives rows a status, unless they have one that comes earlier."""
        rows = rows & (self.status > status)
        np.copyto(self.status, status, where=rows)
        np.copyto(self.causes, causes, where=rows)
        self.values[self.status <= Status.TIE] = np.nan

    def overwrite(self, rows: Ints, other: "Result") -> None:
        for name, array in vars(self).items():
            if array is not None:
                array[..., rows] = getattr(other, name)


@dataclass
class Chunk:
    values: Floats
    """Slot by row."""
    flags: Flags | None
    underflowed: bool = False
    degrees: dict[Network, Floats] = field(default_factory=dict)
    """Kept for outputs that have the same conditions."""
    results: dict[str, Result] = field(default_factory=dict)

    def note_underflow(self, *_: object) -> None:
        self.underflowed = True
