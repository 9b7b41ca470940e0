"""Where each thing that a rule can read lies in the matrix that the engine fills, slot by row."""

from collections.abc import Sequence
from typing import Literal

from fuzzcli.model.statements import Input

Aspect = Literal["value", "empty", "degree", "log"]


class Slots:
    """The inputs' values come first. A degree is a class's score or how strongly a term was concluded.

    Each degree comes with its logarithm, which survives where the degree underflows.
    """

    def __init__(self, inputs: Sequence[Input]) -> None:
        self._indices: dict[tuple[str, Aspect, str], int] = {}
        self._by_variable: dict[str, set[int]] = {}
        for each in inputs:
            self.claim(each.name)

    def __len__(self) -> int:
        return len(self._indices)

    def claim(self, variable: str, aspect: Aspect = "value", label: str = "") -> int:
        index = self._indices.setdefault((variable, aspect, label), len(self._indices))
        self._by_variable.setdefault(variable, set()).add(index)
        if aspect == "degree" and variable:
            self.claim(variable, "log", label)
        return index

    def claimed(self, variable: str, aspect: Aspect = "value", label: str = "") -> int | None:
        return self._indices.get((variable, aspect, label))

    def holding(self, variables: set[str]) -> list[int]:
        return [index for variable in variables for index in self._by_variable.get(variable, ())]
