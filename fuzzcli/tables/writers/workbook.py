"""Writing rows as an .xlsx workbook, in which text is always text and never a formula."""

import datetime
import math
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.tables.blocks import Block, Contents
from fuzzcli.tables.cells import LONG_NUMBER
from fuzzcli.tables.columns import value_text
from fuzzcli.tables.writers.sink import Added, Sink, added_series, decimal_mark, quantity_pattern

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, one too few to keep every float as it was."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


class _WorkbookSink:
    def __init__(self, book: Workbook, contents: Contents, headers: Sequence[str]) -> None:
        if len(headers) > MAX_COLUMNS:
            raise _too_large(f"{MAX_COLUMNS:,} columns")
        self._sheet = book.add_worksheet()
        self._bold = book.add_format({"bold": True})
        self._times = {kind: book.add_format({"num_format": text}) for kind, text in _TIME_FORMATS.items()}
        self._quantity = re.compile(quantity_pattern(decimal_mark(contents))) if contents.dialect else None
        self._row = 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._bold)
        for column, header in enumerate(headers):
            self._sheet.set_column(column, column, min(max(len(header) + 2, 12), 40))
            self._write_text(column, header)

    def prepare(self, block: Block, added: Sequence[Added]) -> Callable[[], object]:
        return partial(self._write_rows, block, added)

    def _write_rows(self, block: Block, added: Sequence[Added]) -> None:
        if self._row + len(block.lines) >= MAX_ROWS:
            raise _too_large(f"{MAX_ROWS:,} rows")
        columns = [added_series("", column).to_list() for column in added]
        for own, *others in zip(block.values(), *columns, strict=True):
            self._row += 1
            for column, cell in enumerate([*map(self._typed, own), *others]):
                self._write(column, cell)

    def _typed(self, cell: object) -> object:
        if self._quantity and isinstance(cell, str) and self._quantity.fullmatch(cell):
            return float(cell.replace(",", "."))
        return cell

    def _write(self, column: int, cell: object) -> None:
        if isinstance(cell, bool):
            self._sheet.write_boolean(self._row, column, cell)
        elif isinstance(cell, float | int | Decimal) and _fits_number(cell):
            self._sheet.write_number(self._row, column, _Exact(cell))
        elif type(cell) in self._times and getattr(cell, "year", 1900) >= 1900:
            self._sheet.write_datetime(self._row, column, cell, self._times[type(cell)])
        else:
            self._write_text(column, value_text(cell))

    def _write_text(self, column: int, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise _too_large(f"{MAX_CHARACTERS:,} characters in a cell")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such a string into the file as markup.
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._row, column, text)


def _fits_number(value: float | Decimal) -> bool:
    return math.isfinite(value) if isinstance(value, float) else abs(value) < LONG_NUMBER


def _too_large(limit: str) -> FuzzError:
    return error("too-large", f"a workbook's sheet holds at most {limit}", "write a .csv or .parquet file")


@contextmanager
def workbook_sink(file: IO[bytes], contents: Contents, added: Sequence[str]) -> Iterator[Sink]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "book.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "remove_timezone": True}
        book = Workbook(path, options)
        yield _WorkbookSink(book, contents, [*contents.headers, *added])
        try:
            book.close()
        except FileCreateError as failure:
            raise failure.args[0] from None
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)
