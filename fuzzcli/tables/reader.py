"""Opening a table file of any kind. Its first bytes tell the kind, so names and pipes make no difference."""

import gzip
import io
import shutil
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

import numpy as np

from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.tables.blocks import Block, Contents
from fuzzcli.tables.cells import AmbiguousNumberError
from fuzzcli.tables.columns import join_columns
from fuzzcli.tables.names import column_names, distinct_names, find_columns
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.readers.delimited import read_delimited
from fuzzcli.tables.table import Table

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Batch(NamedTuple):
    table: Table
    """The columns that were asked for."""
    block: Block
    """The same rows with all their cells, as they were stored."""
    done: float | None
    """How much of the file has been read, from 0 to 1, where that can be known."""


class TableFile:
    def __init__(self, contents: Contents, file: IO[bytes], wanted: Sequence[str] | None, path: str) -> None:
        self.contents = contents
        self.path = f"{path}[{contents.sheet}]" if contents.sheet else path
        span = Span(contents.header_line) if contents.header_line else None
        names = column_names(contents.headers)
        self._positions = find_columns(names, wanted, self.path, span)
        self.names = distinct_names(names)
        self._file = file

    def batches(self) -> Iterator[Batch]:
        """The rows, a bounded number at a time. A table without rows is an error."""
        rows = 0
        for block in self.contents.blocks:
            table = self._table(block)
            rows += table.rows
            yield Batch(table, block, self._done(rows))
        if not rows:
            raise error("empty-table", "the table is empty: it has a header but no rows", path=self.path)

    def _table(self, block: Block) -> Table:
        try:
            columns = block.columns(list(self._positions.values()), self.contents.decimal)
        except AmbiguousNumberError as doubt:
            raise self._ambiguity(block, doubt.text.strip()) from None
        lines = block.lines
        return Table(dict(zip(self._positions, columns, strict=True)), len(lines), self.path, lines)

    def _ambiguity(self, block: Block, text: str) -> FuzzError:
        line, name = next(
            (int(line), name)
            for line, cells in zip(block.lines, block.values(), strict=True)
            for name, position in self._positions.items()
            if str(cells[position]).strip() == text
        )
        point, comma = text.replace(",", ""), text.replace(".", "").replace(",", ".")
        message = f'"{text}" in column "{name}" could be {point} or {comma}'
        advice = f"give the decimal mark: --decimal point for {point}, --decimal comma for {comma}"
        return error("ambiguous-number", message, advice, path=self.path, span=Span(line))

    def _done(self, rows: int) -> float | None:
        if self.contents.rows:
            return rows / self.contents.rows
        if not self._file.seekable():
            return None
        position, size = self._file.tell(), self._file.seek(0, io.SEEK_END)
        return self._file.seek(position) / size if size else None


@contextmanager
def open_table(
    path: Path, reading: Reading = AUTOMATIC, wanted: Sequence[str] | None = None, name: str = ""
) -> Iterator[TableFile]:
    """A file, or `-` for standard input, of which the `wanted` columns will be converted, or else all."""
    piped = str(path) == "-" and name in ("", "-")
    name = "standard input" if piped else name or str(path)
    with ExitStack() as stack:
        file = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
        try:
            yield TableFile(_contents(file, reading, wanted, name, stack), file, wanted, name)
        except (gzip.BadGzipFile, EOFError, zlib.error) as failure:
            raise error("bad-gzip", f"the gzip file is damaged or cut short: {failure}", path=name) from None


def _contents(
    file: IO[bytes], reading: Reading, wanted: Sequence[str] | None, name: str, stack: ExitStack
) -> Contents:
    start = _peek(file)
    if zipped := start.startswith(_GZIP):
        file = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=file)))
        start = _peek(file)
    is_parquet = start.startswith(_PARQUET) and not start[4:5].decode("latin-1").strip("\r\n\t").isprintable()
    if not (is_parquet or start.startswith(_WORKBOOKS)):
        return read_delimited(file, reading, wanted, name)
    if zipped or not file.seekable():
        file = _spooled(file, stack)
    if is_parquet:
        from fuzzcli.tables.readers.parquet import read_parquet

        return read_parquet(file, reading, name)
    from fuzzcli.tables.readers.workbook import read_workbook

    return read_workbook(file, reading, wanted, name)


def _peek(file: IO[bytes]) -> bytes:
    if isinstance(file, io.BufferedReader | gzip.GzipFile):
        return file.peek(8)
    start = file.read(8)
    file.seek(-len(start), io.SEEK_CUR)
    return start


def _spooled(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """A copy on disk, for the formats that are read from their end."""
    from tempfile import TemporaryFile

    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def read_table(
    path: Path, reading: Reading = AUTOMATIC, wanted: Sequence[str] | None = None, name: str = ""
) -> Table:
    """The whole table. A column with no name and no cell, as a trailing separator makes, is left out."""
    with open_table(path, reading, wanted, name) as file:
        parts = [batch.table for batch in file.batches()]
    columns = {name: join_columns([part.columns[name] for part in parts]) for name in parts[0].columns}
    for name, header in zip(file.names, file.contents.headers, strict=True):
        if wanted is None and not header.strip() and columns[name].empty.all():
            del columns[name]
    lines = np.concatenate([part.lines for part in parts if part.lines is not None])
    return Table(columns, len(lines), file.path, lines)
