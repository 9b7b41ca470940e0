"""A rule file in a Python program."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzcli.api.sources import load_model, load_table
from fuzzcli.engine.inference import Answer
from fuzzcli.engine.program import Program
from fuzzcli.formats.registry import FORMATS, find_format, format_of, read_model, write_model
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator
from fuzzcli.model.wording import counted
from fuzzcli.tables.frames import as_table
from fuzzcli.tables.table import Table


def load(source: str | PathLike[str]) -> "FuzzyModel":
    """The model in a `.fuzz`, `.fis`, `.fcl` or `.fll` file, or the bundled ruleset of this name."""
    return FuzzyModel(load_model(Path(source)))


def parse(text: str, format: str = "fuzz") -> "FuzzyModel":
    """The model in some text. Raises FuzzError with everything that is wrong with it."""
    return FuzzyModel(read_model(text, f"<text>{FORMATS[find_format(format)].suffix}"))


class FuzzyModel:
    """An immutable model, which threads may share and which pickles as its rule text.

    Wherever a method takes `data`, that is a pandas or Polars frame, a dict of cells or of columns, a list
    of dicts, an array whose columns are `inputs`, or the path or bundled name of a table.
    """

    def __init__(self, definition: Model) -> None:
        self.definition = definition
        """Every statement of the file, as frozen dataclasses."""

    @cached_property
    def text(self) -> str:
        """The rule file."""
        return self.export()

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The inputs' column names, in the file's order."""
        return tuple(dict.fromkeys(each.header for each in self.definition.inputs))

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.definition.visible_outputs)

    def predict(self, data: Any, output: str | None = None) -> NDArray[Any]:
        """Each row's class (None if undecided) or number (NaN); a column per output if there are several."""
        columns = [answer.predictions for answer in self.answers(data, output)]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def score(self, data: Any, output: str | None = None) -> Any:
        """The columns that `fuzz score` adds: a frame of the same library for a frame, otherwise a dict."""
        from fuzzcli.api.results import results_like

        return results_like(data, self.answers(data, output))

    def answers(self, data: Any, output: str | None = None) -> list[Answer]:
        """The engine's arrays for each output: values, class scores and statuses."""
        answers = self._program.run(self._table(data)).answers
        if output is None:
            return [answers[name] for name in self.outputs]
        from fuzzcli.analysis.variables import pick_output

        return [answers[pick_output(self.definition, output).name]]

    def explain(self, data: Any, row: int = 0, output: str | None = None) -> dict[str, Any]:
        """Why one row, counted from 0, got its answer: what `fuzz explain --json` prints."""
        from fuzzcli.analysis.explaining.accounts import account_for
        from fuzzcli.analysis.explaining.as_json import case_json

        table = self._table(data)
        if not 0 <= row < table.rows:
            raise error(
                "no-such-row", f"there is no row {row}: rows count from 0, and there are {table.rows}"
            )
        return case_json(self.definition, account_for(self.definition, table, row, output=output))

    def with_tnorm(self, tnorm: str) -> "FuzzyModel":
        """The same rules under another AND and its dual OR, as with `--tnorm`."""
        return FuzzyModel(self.definition.with_tnorm(parse_operator(tnorm)))

    def export(self, format: str = "fuzz", name: str = "model") -> str:
        """The model as `fuzz`, `fis`, `fcl`, `fll`, `python`, or `sql` that scores the table `name`."""
        import warnings

        text, differences = write_model(self.definition, format, name)
        for difference in differences:
            warnings.warn(difference.message, stacklevel=2)
        return text

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model, atomically, in the format that the suffix names."""
        from fuzzcli.tables.writing import write_text

        write_text(Path(path), self.export(format_of(Path(path))))

    @cached_property
    def _program(self) -> Program:
        return Program(self.definition)

    def _table(self, data: Any) -> Table:
        if isinstance(data, str | PathLike):
            return load_table(Path(data), headers=self._program.headers)
        by_position = isinstance(data, np.ndarray | list | tuple) and not _has_names(data)
        return as_table(data, self.inputs if by_position else self._program.headers)

    def __reduce__(self) -> tuple[Any, tuple[str]]:
        return parse, (self.text,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FuzzyModel) and self.definition == other.definition

    def __hash__(self) -> int:
        return hash(self.definition)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<FuzzyModel of {', '.join(self.outputs)}: {counted(len(self.definition.rules), 'rule')}>"


def _has_names(rows: NDArray[Any] | Sequence[Any]) -> bool:
    return (
        bool(rows.dtype.names)
        if isinstance(rows, np.ndarray)
        else any(isinstance(row, Mapping) for row in rows[:1])
    )
