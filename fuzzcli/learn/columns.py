"""What one column of a table holds: numbers or categories, and cells that are neither."""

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
LARGEST = 1e100
"""Beyond this, the squares and sums that learners take overflow."""
_MOST_STRAYS = 6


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
    return len(distinct_numbers(column)) > FEW >= len(words_in(column)) or (
        numbers > words and _has_fractions(column)
    )


def _has_fractions(column: Column) -> bool:
    return bool(np.count_nonzero(distinct_numbers(column) % 1) > FEW)


def words_in(column: Column) -> list[str]:
    used = () if column.codes is None else np.flatnonzero(np.bincount(column.codes + 1)[1:])
    return [column.words[code] for code in used]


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
    advice = advice or _remedy(header, table.column(header).take(bad).labels())
    more = f" (and {others:,} more)" if others else ""
    return Diagnostic("bad-cell", f'"{cell}" in {place} {cause}{more}', span, advice)


def _remedy(header: str, strays: tuple[str, ...]) -> str:
    if len(strays) > _MOST_STRAYS:
        return f"correct the {len(strays):,} different words, or leave the column out"
    # A result beyond what a laboratory can measure is the opposite of unknown.
    if limits := [stray for stray in strays if stray[0] in "<>≤≥"]:
        return f"write a number in place of a limit such as {limits[0]}, which an empty cell would lose"
    missing = typed("missing", (f"{header}={stray}" for stray in strays))
    return f"correct it, or read it as empty with {missing}"
