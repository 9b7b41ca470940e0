"""Splitting text into rows with the csv module, which takes every form of quoting and line end."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from fuzzcli.model.arrays import Ints
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.tables.cells import Decimal
from fuzzcli.tables.readers.header import is_blank
from fuzzcli.tables.series import column_of_series
from fuzzcli.tables.table import Column

MAX_ROW_CHARACTERS = 1 << 22


class Record(NamedTuple):
    line: int
    cells: list[str]
    text: str


class Splitter:
    """The records of some whole lines, without the blank ones."""

    def __init__(self, text: str, separator: str, first_line: int, path: str) -> None:
        self._text = StringIO(text, newline="")
        self._open: list[str] = []
        """The lines of the record that is being read."""
        self._separator = separator
        self._path = path
        self.next_line = first_line
        # The module's own limit, which is global, is below ours; the callers enforce ours.
        csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_CHARACTERS))

    def rest(self) -> str:
        """Takes the lines that were not used, such as those of a quoted cell that is still open."""
        return "".join(self._open) + self._text.read()

    def __iter__(self) -> Iterator[Record]:
        lines = self._open
        for cells in csv.reader(self._lines(), delimiter=self._separator, skipinitialspace=True):
            if not lines[-1]:
                return
            line, text = self.next_line, lines[0] if len(lines) == 1 else self._join(lines)
            self.next_line += len(lines)
            lines.clear()
            # A lone "" is how a table of one column writes an empty cell.
            if not is_blank(cells) or text.rstrip() == '""':
                yield Record(line, cells, text.rstrip("\r\n"))

    def _lines(self) -> Iterator[str]:
        # A record that reaches the empty string at the end has a quoted cell that is still open.
        for line in chain(self._text, [""]):
            self._open.append(line)
            yield line

    def _join(self, lines: list[str]) -> str:
        """Quoting must be exact in a row of several lines: a stray quote there would swallow whole rows."""
        with suppress(csv.Error):
            next(csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True))
            return "".join(lines)
        raise unclosed_quote(self.next_line, self._path)


def unclosed_quote(line: int, path: str) -> FuzzError:
    advice = 'a quote inside a cell is written twice, within quotes: "5"" tall"'
    return error("unclosed-quote", "a quote in this row is never closed", advice, path=path, span=Span(line))


def fit_record(record: Record, headers: Sequence[str], separator: str, path: str) -> Record:
    """The record with one cell per header. It may differ only in blank cells beyond the last named column."""
    line, cells, text = record
    extra = len(cells) - len(headers)
    if extra > 0 and is_blank(cells[-extra:]):
        return Record(line, cells[:-extra], text.rsplit(separator, extra)[0])
    if extra < 0 and is_blank(headers[extra:]):
        return Record(line, cells + [""] * -extra, text + separator * -extra)
    message = f"this row has {len(cells)} cell{'s' if cells[1:] else ''}, but the header has {len(headers)}"
    name = "a tab" if separator == "\t" else f'"{separator}"'
    advice = (
        f"a cell that holds {name} must be in quotes" if extra > 0 else f"an empty cell still needs {name}"
    )
    other = "if this is a note, remove it" if len(cells) == 1 else "see also --separator, --header-line"
    raise error("ragged-row", message, f"{advice}; {other}", path=path, span=Span(line))


@dataclass(frozen=True)
class RecordBlock:
    rows: list[Record]

    @property
    def lines(self) -> Ints:
        return np.array([row.line for row in self.rows])

    def columns(self, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        return [column_of_series(self._series(position), decimal) for position in positions]

    def frame(self) -> pl.DataFrame:
        return pl.DataFrame([self._series(at).replace("", None) for at in range(len(self.rows[0].cells))])

    def values(self) -> Sequence[Sequence[object]]:
        return [row.cells for row in self.rows]

    def records(self) -> pl.Series:
        return pl.Series([row.text for row in self.rows], dtype=pl.String)

    def _series(self, position: int) -> pl.Series:
        return pl.Series(str(position), [row.cells[position] for row in self.rows], dtype=pl.String)
