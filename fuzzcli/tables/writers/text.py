"""Writing rows as CSV, in the dialect in which they came, or as JSON."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import IO

import polars as pl

from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import NUMBER
from fuzzcli.tables.blocks import Block, Dialect
from fuzzcli.tables.writers.sink import Added, Labels, Sink, added_series, flattened, joined_frame


def defused(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    start = text.lstrip()
    is_formula = start.startswith(("=", "+", "-", "@")) and len(start) > 1 and not NUMBER.fullmatch(start)
    return f"'{text}" if is_formula else text


def _write_all(file: IO[bytes], data: bytes) -> None:
    # Under PYTHONUNBUFFERED, standard output may take only part of what it is given.
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.flush()


class CsvSink:
    """Where the dialect has a header of its own, rows are copied as they were written."""

    def __init__(
        self, file: IO[bytes], dialect: Dialect, mark: str, headers: Sequence[str], added: Sequence[str]
    ) -> None:
        self._file = file
        self._dialect = dialect
        self._mark = mark
        self._encoding: str | None = None
        own = map(self._quoted, headers) if dialect.header is None else [dialect.header]
        bom = "\ufeff" if dialect.decoder and dialect.decoder.has_bom else ""
        header = bom + dialect.separator.join([*own, *map(self._cell, added)]) + dialect.newline
        self._pending = header.encode()
        """The header waits for the first rows, so that a table that is refused leaves no output."""

    def prepare(self, block: Block, added: Sequence[Added]) -> Callable[[], object]:
        records = None if self._dialect.header is None else block.records()
        own = self._own_cells(block) if records is None else [records]
        columns = [*own, *map(self._added_cells, added)]
        buffer = BytesIO()
        pl.DataFrame({str(at): series for at, series in enumerate(columns)}).rechunk().write_csv(
            buffer,
            include_header=False,
            separator=self._dialect.separator,
            line_terminator=self._dialect.newline,
            quote_style="never",
            decimal_comma=self._mark == ",",
        )
        return partial(self._write, buffer.getvalue())

    def _own_cells(self, block: Block) -> list[pl.Series]:
        text = pl.col(pl.String)
        awkward = text.str.contains_any([self._dialect.separator, '"', "\r", "\n"])
        quoted = ('"' + text.str.replace_all('"', '""', literal=True) + '"').name.keep()
        frame = flattened(block.frame()).cast({pl.Categorical: pl.String, pl.Enum: pl.String})
        return frame.with_columns(pl.when(awkward).then(quoted).otherwise(text).name.keep()).get_columns()

    def _added_cells(self, column: Added) -> pl.Series:
        series = added_series("", column, self._cell)
        if isinstance(column, Labels) or self._mark != self._dialect.separator:
            return series
        return '"' + series.cast(pl.String).str.replace(".", ",", literal=True) + '"'

    def _cell(self, text: str) -> str:
        return self._quoted(text.replace(".", self._mark) if NUMBER.fullmatch(text) else defused(text))

    def _quoted(self, text: str) -> str:
        # A spreadsheet may split at another separator than ours, and start a formula there.
        awkward = any(each in text for each in f'{self._dialect.separator},;\t"\r\n')
        return '"' + text.replace('"', '""') + '"' if awkward else text

    def _write(self, data: bytes) -> None:
        for part in (self._pending, data):
            _write_all(self._file, self._encoded(part))
        self._pending = b""

    def _encoded(self, data: bytes) -> bytes:
        # While all has been ASCII the input's encoding is still open, and so is ours.
        found = self._dialect.decoder and self._dialect.decoder.encoding
        self._encoding = self._encoding or found or (None if data.isascii() else "utf_8")
        if self._encoding in (None, "utf_8"):
            return data
        try:
            return data.decode().encode(str(self._encoding))
        except UnicodeEncodeError as failure:
            text = failure.object[failure.start : failure.end]
            message = f'"{text}" cannot be written in the table\'s encoding, {self._encoding}'
            raise error("bad-encoding", message, "save the table as UTF-8, or write an .xlsx file") from None


class _JsonSink:
    def __init__(self, file: IO[bytes], names: Sequence[str], opening: bytes) -> None:
        self._file = file
        self._names = names
        self._before = opening + b"[\n"

    def prepare(self, block: Block, added: Sequence[Added]) -> Callable[[], object]:
        lines = joined_frame(flattened(block.frame()), added, self._names).write_ndjson()
        return partial(self._write, lines.rstrip("\n").replace("\n", ",\n").encode())

    def _write(self, data: bytes) -> None:
        _write_all(self._file, self._before + data)
        self._before = b",\n"


@contextmanager
def json_sink(file: IO[bytes], names: Sequence[str], opening: bytes = b"") -> Iterator[Sink]:
    """An array with one object per row, after `opening`."""
    yield _JsonSink(file, names, opening)
    file.write(b"\n]")
