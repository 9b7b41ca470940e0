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
from fuzzcli.tables.cells import Decimal, find_decimal
from fuzzcli.tables.columns import column_of_values, value_text
from fuzzcli.tables.header import SAMPLE_ROWS, Row, find_header
from fuzzcli.tables.options import Reading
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
        sheet = _choose_sheet(book, reading.sheet, path)
    except CalamineError as failure:
        raise error("bad-workbook", f"the file cannot be read as a workbook: {failure}", path=path) from None
    rows = (row for row in _rows(sheet) if row[0] >= (reading.header_line or 1))
    first = list(islice(rows, SAMPLE_ROWS))
    sample = [Row(line, [value_text(cell) for cell in cells]) for line, cells in first]
    line, headers = find_header(sample, reading.header_line, wanted, path)
    texts = (cell for _, cells in first for cell in cells if isinstance(cell, str))
    return Contents(
        headers,
        _blocks(chain((row for row in first if row[0] > line), rows), len(headers)),
        Decimal(reading.decimal) if reading.decimal else find_decimal(texts, Decimal.LIKELY_POINT),
        line,
        rows=sheet.height,
        sheet=sheet.name if book.sheet_names[1:] else None,
    )


def _choose_sheet(book: CalamineWorkbook, name: str | None, path: str) -> CalamineSheet:
    """The sheet that is asked for, or the first that is visible and not empty."""
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    else:
        names = [each.name for each in sheets if label_key(each.name) == label_key(name)]
        names += [each.name for number, each in enumerate(sheets, 1) if str(number) == name]
        if not (names := names[:1]):
            raise error(
                "absent-sheet", f'there is no sheet "{name}"', suggest(name, book.sheet_names), path=path
            )
    for each in names:
        if (sheet := book.get_sheet_by_name(each, load_merged_cells=False)).height:
            return sheet
    raise error("empty-table", "the workbook is empty" if name is None else "the sheet is empty", path=path)


def _rows(sheet: CalamineSheet) -> Iterator[_SheetRow]:
    """The rows that are not blank, each with its number; an error such as #DIV/0! is its text."""
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, cells in enumerate(rows, 1):
        if any(not isinstance(cell, str) or cell.strip() for cell in cells):
            yield line, [cell.value if isinstance(cell, CellError) else cell for cell in cells]


def _blocks(rows: Iterable[_SheetRow], width: int) -> Iterator[Block]:
    while block := list(islice(rows, BLOCK_CELLS // width)):
        yield SheetBlock(block)
