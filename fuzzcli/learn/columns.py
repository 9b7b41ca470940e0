"""What one column of a table holds: numbers, categories, or something that no rule should read."""

import re

import numpy as np

from fuzzcli.engine.cells import CellReader
from fuzzcli.learn.settings import typed
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.diagnostics import Diagnostic, Span
from fuzzcli.model.labels import NUMBER
from fuzzcli.model.statements import Input
from fuzzcli.tables.table import EMPTY, Column, Table

FEW = 12
"""Up to this many distinct numbers may be codes."""
MOST_CATEGORIES = 250
AN_ID = "looks like an id"
LARGEST = 1e100
"""Beyond this, the squares and sums that learners take overflow."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{2,4}}|\d{{1,2}}[-/. ]*{_MONTH}[-/, ]+\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}}|\d{{1,2}}:\d\d)(?:[T ,:].*)?",
    re.IGNORECASE,
)
_ID_WORDS = {"id", "uuid", "guid", "mrn", "identifier", "unnamed"}
_SERIAL_WORDS = {"no", "nr", "num", "number", "code", "key", "index", "row", "record", "serial", "case"}
_SERIAL_WORDS |= {"patient", "subject", "participant", "sample", "customer", "account", "phone"}
_DATE_WORDS = {"date", "datetime", "timestamp", "dob"}


def without(column: Column, labels: tuple[str, ...]) -> Column:
    """The column with the cells that spell one of these labels made empty."""
    if not labels:
        return column
    gone = column.match(labels) >= 0
    codes = None if column.codes is None else np.where(gone, EMPTY, column.codes)
    return Column(np.where(gone, np.nan, column.numbers), codes, column.words)


def word_cells(column: Column) -> Bools:
    return np.zeros(len(column.numbers), dtype=bool) if column.codes is None else column.codes != EMPTY


def distinct_numbers(column: Column) -> Floats:
    return np.unique(column.numbers[~np.isnan(column.numbers)])


def holds_numbers(column: Column) -> bool:
    """Whether any words in it are strays. In `2, 4, more`, with many of each, they are categories."""
    words = int(word_cells(column).sum())
    if not words:
        return True
    numbers = int(np.count_nonzero(~np.isnan(column.numbers)))
    if words == 1 or words <= 0.05 * numbers:
        return numbers > words
    return len(distinct_numbers(column)) > FEW >= len(_words(column)) and numbers > words


def _words(column: Column) -> list[str]:
    used = () if column.codes is None else np.flatnonzero(np.bincount(column.codes + 1)[1:])
    return [column.words[code] for code in used]


def unfit_reason(header: str, column: Column) -> str | None:
    """Why a column should not be an input, if it should not."""
    cells = len(column.numbers) - int(column.empty.sum())
    if not cells:
        return "is empty"
    name = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())
    if holds_numbers(column):
        return _unfit_numbers(name, column.numbers[~np.isnan(column.numbers)])
    words = _words(column)
    sample = words[:: max(1, len(words) // 200)]
    if len(words) > 2 and sum(bool(_DATE.fullmatch(word)) for word in sample) >= 0.8 * len(sample) > 0:
        return "holds dates"
    distinct = len(words) + len(distinct_numbers(column))
    if distinct > max(20, cells / 2) or distinct == cells >= 8 or distinct > MOST_CATEGORIES:
        if np.mean([word.count(" ") for word in sample]) >= 2:
            return "holds free text"
        return AN_ID if distinct > cells / 2 else f"has {distinct:,} different values"
    return AN_ID if distinct > FEW and _ID_WORDS & set(name) else None


def _unfit_numbers(name: list[str], numbers: Floats) -> str | None:
    if _DATE_WORDS & set(name) and numbers.min() > 10_000:
        return "holds dates"
    if not np.array_equal(numbers[:1000], numbers[:1000].round()):
        return None
    distinct = len(np.unique(numbers))
    every_row = distinct == len(numbers)
    counts_rows = (
        every_row and distinct >= 20 and (np.ptp(numbers) == distinct - 1 or np.diff(numbers).min() > 0)
    )
    serial = (not name or name[-1] in _SERIAL_WORDS) and distinct > max(FEW, 0.9 * len(numbers))
    named = bool(_ID_WORDS & set(name)) and (distinct > FEW or every_row)
    return AN_ID if counts_rows or serial or named else None


def input_values(declared: Input, column: Column) -> tuple[Floats, Bools]:
    """Each cell as a number or a category's index, NaN where empty; and which cells are neither."""
    (values,) = CellReader([declared]).columns(Table({declared.header: column}, len(column.numbers)))
    return values, np.abs(values) > LARGEST


def bad_cells(table: Table, header: str, bad: Bools, cause: str, advice: str = "") -> Diagnostic:
    """An error at the first bad cell of a column. The default advice is for training."""
    row, others = int(bad.argmax()), int(bad.sum()) - 1
    cell = table.column(header).text(row)
    if NUMBER.fullmatch(cell) and abs(float(cell)) > LARGEST:
        cause = "is too large to learn from"
    span = None if table.lines is None else Span(int(table.lines[row]))
    place = f'column "{header}"' if span else f'row {row + 1} of column "{header}"'
    advice = advice or f"correct it, or read it as empty with {typed('missing', [f'{header}={cell}'])}"
    more = f" (and {others:,} more)" if others else ""
    return Diagnostic("bad-cell", f'"{cell}" in {place} {cause}{more}', span, advice)
