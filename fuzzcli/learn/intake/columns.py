"""What one column of a table holds: numbers or categories."""

import numpy as np

from fuzzcli.engine.cells import CellReader
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.statements import Input
from fuzzcli.tables.table import EMPTY, Column, Table

FEW = 12
"""Up to this many distinct numbers may be codes."""
MOST_CATEGORIES = 250
LARGEST = 1e100
"""Beyond this, the squares and sums that learners take overflow."""


def without(column: Column, labels: tuple[str, ...]) -> Column:
    """The column with the cells that spell one of these labels made empty."""
    if not labels:
        return column
    gone = column.match(labels) >= 0
    codes = None if column.codes is None else np.where(gone, EMPTY, column.codes)
    return Column(np.where(gone, np.nan, column.numbers), codes, column.words)


def _word_cells(column: Column) -> Bools:
    return np.zeros(len(column.numbers), dtype=bool) if column.codes is None else column.codes != EMPTY


def distinct_numbers(column: Column) -> Floats:
    return np.unique(column.numbers[~np.isnan(column.numbers)])


def holds_numbers(column: Column) -> bool:
    """Whether any words in it are strays. In `2, 4, more`, with many of each, they are categories."""
    words = int(_word_cells(column).sum())
    if not words:
        return True
    numbers = int(np.count_nonzero(~np.isnan(column.numbers)))
    if words == 1 or words <= 0.05 * numbers:
        return numbers > words
    few_words_among_many = len(distinct_numbers(column)) > FEW >= len(words_in(column))
    return few_words_among_many or (numbers > words and _has_fractions(column))


def _has_fractions(column: Column) -> bool:
    return bool(np.count_nonzero(distinct_numbers(column) % 1) > FEW)


def words_in(column: Column) -> list[str]:
    used = () if column.codes is None else np.flatnonzero(np.bincount(column.codes + 1)[1:])
    return [column.words[code] for code in used]


def input_values(declared: Input, column: Column) -> tuple[Floats, Bools]:
    """Each cell as a number or a category's index, NaN where empty; and which cells are neither."""
    (values,) = CellReader([declared]).columns(Table({declared.header: column}, len(column.numbers)))
    return values, np.abs(values) > LARGEST
