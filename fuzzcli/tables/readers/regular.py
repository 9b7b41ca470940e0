"""The fast path for text: blocks of full, well-quoted rows go straight to Polars."""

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
_BREAKS, _MASKS = b"\r\n", b"\x01\x02"


def _masked(data: bytes) -> tuple[bytes, Ints]:
    """The rows that are complete, each on one line; and which of the old line ends are left."""
    codes = np.frombuffer(data, dtype=np.uint8).copy()
    breaks = np.flatnonzero(codes == ord("\n"))
    quoted = np.flatnonzero(codes == ord('"')).searchsorted(breaks) % 2 == 1
    inner, ends = breaks[quoted], np.flatnonzero(~quoted)
    codes[inner[codes[inner - 1] == ord("\r")] - 1], codes[inner] = _MASKS
    return codes[: breaks[ends[-1]] + 1].tobytes(), ends


class RegularReader:
    def __init__(self, separator: str, width: int) -> None:
        self._separator = separator
        self._width = width
        self._content = bytes(set(range(256)) - set(f'{separator}"\r\n'.encode()))
        mark = rf"\x{ord(separator):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        self._well_quoted = f"^{cell}(?:{mark}{cell})*$"
        self._blank = rf'^[\s\x1c-\x1f"{mark}]*$'
        self._bare = rf"^[ {mark}]*$"
        self._wordy: set[int] = set()
        """The columns that have held something other than plain numbers, and so are read as text."""

    def block(self, text: str, first_line: int) -> "RegularBlock | None":
        """Some whole lines as a block, but for a last row whose quote is open; None if any row is unusual."""
        # Without a line end first, Polars would take a block that starts with x^ for compressed data.
        data = b"\n" + text.encode()
        if (records := self._records(data)) is not None:
            lines = np.arange(first_line, first_line + len(records))
            return RegularBlock(self, data, records, lines, first_line + len(records))
        return self._tidied(data, first_line)

    def _records(self, data: bytes) -> pl.Series | None:
        """The lines, if each is one full row."""
        marks = data.translate(None, self._content)[1:]
        if quoted := b'"' in marks:
            marks = _QUOTED.sub(b"", marks.replace(b'""', b""))
        row = (self._separator * (self._width - 1) + ("\r\n" if data.endswith(b"\r\n") else "\n")).encode()
        rows = len(marks) // len(row)
        if marks != row * rows or (b"\r" in row and data.count(b"\r\n") != rows):
            return None
        records = pl.read_lines(data).to_series()[1:]
        if records.str.contains(self._blank).any():
            return None
        return None if quoted and not records.str.contains(self._well_quoted).all() else records

    def _tidied(self, data: bytes, first_line: int) -> "RegularBlock | None":
        """The block that is left when blank lines are dropped and line breaks in quotes are masked."""
        if data.count(b"\r") != data.count(b"\r\n") or any(mask in data for mask in _MASKS):
            return None
        masked, ends = _masked(data)
        rows = pl.read_lines(masked).to_series()[1:]
        kept = ~rows.str.contains(self._bare)
        if not kept.any():
            return None
        joined = f"\n{rows.filter(kept).str.join(chr(10)).item()}\n".encode()
        if (records := self._records(joined)) is None:
            return None
        records = records.str.replace_many(list(_MASKS.decode()), list(_BREAKS.decode()))
        lines, unmasked = first_line + ends, joined.translate(bytes.maketrans(_MASKS, _BREAKS))
        rest = data[len(masked) :].decode()
        return RegularBlock(self, unmasked, records, lines[:-1][kept.to_numpy()], int(lines[-1]), rest)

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
    lines: Ints
    next_line: int
    rest: str = ""
    """The text from `next_line` on, which is in no row yet."""

    def columns(self, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        return self.reader.columns(self.data, positions, decimal)

    def frame(self) -> pl.DataFrame:
        return self.reader.read_all(self.data)

    def values(self) -> Sequence[Sequence[object]]:
        return self.frame().rows()

    def records(self) -> pl.Series:
        return self.texts
