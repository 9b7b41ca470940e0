"""The fast path for text: blocks in which every line is one full row go straight to Polars."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from fuzzcli.model.arrays import Ints
from fuzzcli.tables.cells import Decimal
from fuzzcli.tables.series import are_ordinary, column_of_series
from fuzzcli.tables.table import Column

_QUOTED = re.compile(rb'"[^"\r\n]*"')


class RegularReader:
    def __init__(self, separator: str, width: int) -> None:
        self._separator = separator
        self._width = width
        self._content = bytes(set(range(256)) - set(f'{separator}"\r\n'.encode()))
        mark = rf"\x{ord(separator):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        self._well_quoted = f"^{cell}(?:{mark}{cell})*$"
        self._blank = rf'^[\s\x1c-\x1f"{mark}]*$'
        self._wordy: set[int] = set()
        """The columns that have held something other than plain numbers, and so are read as text."""

    def block(self, text: str, first_line: int) -> "RegularBlock | None":
        """Some whole lines as a block, or None if any of them is unusual."""
        # Without a line end first, Polars would take a block that starts with x^ for compressed data.
        data = b"\n" + text.encode()
        marks = data.translate(None, self._content)[1:]
        if quoted := b'"' in marks:
            marks = _QUOTED.sub(b"", marks.replace(b'""', b""))
        row = (self._separator * (self._width - 1) + ("\r\n" if text.endswith("\r\n") else "\n")).encode()
        rows = len(marks) // len(row)
        if marks != row * rows or (b"\r" in row and data.count(b"\r\n") != rows):
            return None
        records = pl.read_lines(data).to_series()[1:]
        if records.str.contains(self._blank).any():
            return None
        if quoted and not records.str.contains(self._well_quoted).all():
            return None
        return RegularBlock(self, data, records, first_line)

    def read(
        self, data: bytes, positions: Sequence[int], floats: set[int], comma: bool = False
    ) -> pl.DataFrame:
        """Some columns as text or, for those in `floats`, as numbers with null for any other cell."""
        schema = {str(at): pl.Float64() if at in floats else pl.String() for at in range(self._width)}
        return pl.read_csv(
            data,
            has_header=False,
            skip_lines=1,
            separator=self._separator,
            schema=schema,
            columns=list(positions),
            ignore_errors=True,
            decimal_comma=comma,
        )

    def read_all(self, data: bytes) -> pl.DataFrame:
        return self.read(data, range(self._width), set())

    def columns(self, data: bytes, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        if not positions:
            return []
        comma = decimal is Decimal.COMMA
        # Polars would take 1.234 for a decimal whatever the mark.
        risky = (comma or decimal is Decimal.UNKNOWN) and (b"." in data or self._separator == ",")
        floats = set() if risky else set(positions) - self._wordy
        frame = self.read(data, positions, floats, comma and not risky)
        columns = {at: column_of_series(frame[str(at)], decimal) for at in positions}
        if again := [at for at in sorted(floats) if not are_ordinary(columns[at].numbers)]:
            self._wordy.update(again)
            frame = self.read(data, again, set())
            columns |= {at: column_of_series(frame[str(at)], decimal) for at in again}
        return list(columns.values())


@dataclass(frozen=True)
class RegularBlock:
    reader: RegularReader
    data: bytes
    texts: pl.Series
    first_line: int

    @property
    def lines(self) -> Ints:
        return np.arange(self.first_line, self.first_line + len(self.texts))

    def columns(self, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        return self.reader.columns(self.data, positions, decimal)

    def frame(self) -> pl.DataFrame:
        return self.reader.read_all(self.data)

    def values(self) -> Sequence[Sequence[object]]:
        return self.frame().rows()

    def records(self) -> pl.Series:
        return self.texts
