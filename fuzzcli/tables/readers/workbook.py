"""Reading one sheet of a workbook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

import numpy as np
import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fuzzcli.model.arrays import Ints
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.tables.blocks import BLOCK_CELLS, Block, Contents
from fuzzcli.tables.cells import Decimal, shown_marks
from fuzzcli.tables.columns import column_of_values, value_text
from fuzzcli.tables.options import Reading
from fuzzcli.tables.readers.header import SAMPLE_ROWS, Row, find_header, row_naming
from fuzzcli.tables.table import Column

_SheetRow = tuple[int, list[object]]


@dataclass(frozen=True)
class SheetBlock:
    rows: list[_SheetRow]

    @property
    def lines(self) -> Ints:
        return np.array([line for line, _ in self.rows])

    def columns(self, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        return [column_of_values((cells[at] for _, cells in self.rows), decimal) for at in positions]

    def frame(self) -> pl.DataFrame:
        # A sheet's column can mix types, which a frame's cannot.
        columns = enumerate(zip(*self.values(), strict=True))
        return pl.DataFrame(
            [
                pl.Series(str(at), [value_text(cell) or None for cell in cells], pl.String)
                for at, cells in columns
            ]
        )

    def values(self) -> Sequence[Sequence[object]]:
        return [cells for _, cells in self.rows]

    def records(self) -> None:
        return None


def read_workbook(stream: IO[bytes], reading: Reading, wanted: Sequence[str] | None, path: str) -> Contents:
    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheet = _choose_sheet(book, reading.sheet, wanted, path)
    except CalamineError as failure:
        raise error("bad-workbook", f"the file cannot be read as a workbook: {failure}", path=path) from None
    rows = (row for row in _rows(sheet) if row[0] >= (reading.header_line or 1))
    first = list(islice(rows, SAMPLE_ROWS))
    line, headers = find_header(_texts(first), reading.header_line, wanted, path)
    marks = shown_marks(cell for _, cells in first for cell in cells if isinstance(cell, str))
    return Contents(
        headers,
        _blocks(chain((row for row in first if row[0] > line), rows), len(headers)),
        Decimal(reading.decimal) if reading.decimal else Decimal.of(marks, Decimal.LIKELY_POINT),
        line,
        rows=sheet.height,
        sheet=sheet.name if book.sheet_names[1:] else None,
    )


def _choose_sheet(
    book: CalamineWorkbook, name: str | None, wanted: Sequence[str] | None, path: str
) -> CalamineSheet:
    """The first sheet that has the wanted columns or, with none wanted, that is more than a note."""
    first = None
    for each in _candidates(book, name, path):
        if (sheet := book.get_sheet_by_name(each, load_merged_cells=False)).height:
            first = first or sheet
            sample = _texts(islice(_rows(sheet), SAMPLE_ROWS))
            if row_naming(sample, wanted) if wanted else min(sheet.height, sheet.width) > 1:
                return sheet
    if first is None:
        raise error("empty-table", f"the {'sheet' if name else 'workbook'} is empty", path=path)
    return first


def _candidates(book: CalamineWorkbook, name: str | None, path: str) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    names = [each.name for each in sheets if label_key(each.name) == label_key(name)]
    names += [each.name for number, each in enumerate(sheets, 1) if str(number) == name]
    if not names:
        raise error("absent-sheet", f'there is no sheet "{name}"', suggest(name, book.sheet_names), path=path)
    return names[:1]


def _texts(rows: Iterable[_SheetRow]) -> list[Row]:
    return [Row(line, [value_text(cell) for cell in cells]) for line, cells in rows]


def _rows(sheet: CalamineSheet) -> Iterator[_SheetRow]:
    """The rows that are not blank, each with its number; an error such as #DIV/0! is its text."""
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, cells in enumerate(rows, 1):
        if any(not isinstance(cell, str) or cell.strip() for cell in cells):
            yield line, [cell.value if isinstance(cell, CellError) else cell for cell in cells]


def _blocks(rows: Iterable[_SheetRow], width: int) -> Iterator[Block]:
    while block := list(islice(rows, BLOCK_CELLS // width)):
        yield SheetBlock(block)
