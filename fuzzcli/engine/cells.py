"""A table's cells → the numbers that rules read, and what was wrong with each cell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.labels import NUMBER, label_key
from fuzzcli.model.statements import Input
from fuzzcli.tables.table import EMPTY, UNKNOWN, Column, Table

_BAD = np.inf
_LARGEST = np.finfo(float).max


class Flags(NamedTuple):
    """Input by row."""

    bad: Bools
    empty: Bools
    filled: Bools
    out_of_range: Bools


class CellReader:
    def __init__(self, inputs: Sequence[Input]) -> None:
        self._inputs = inputs
        self._headers = [each.header for each in inputs]
        ranges = np.array([each.range or (-_LARGEST, _LARGEST) for each in inputs]).reshape(-1, 2, 1)
        self._low, self._high = ranges[:, 0], ranges[:, 1]
        self._clamped = np.array([each.clamped for each in inputs], dtype=bool)[:, None]
        self._fills = np.array([_fill(each) for each in inputs])[:, None]
        self._by_match = [_by_match(len(each.categories)) for each in inputs]

    def columns(self, table: Table) -> list[Floats]:
        """Each input's numbers or category indices: NaN where empty, infinite where bad."""
        columns = table.select(self._headers)
        return [self._numbers(*each) for each in zip(self._inputs, columns, self._by_match, strict=True)]

    def _numbers(self, declared: Input, column: Column, by_match: Floats) -> Floats:
        numbers = column.numbers
        if declared.categories:
            numbers = by_match[column.match(declared.categories)]
        elif column.codes is not None:
            numbers = np.where(
                column.codes == EMPTY, numbers, _words_as_numbers(declared, column)[column.codes]
            )
        if declared.missing_when:
            numbers = np.where(column.match(declared.missing_when) >= 0, np.nan, numbers)
        return numbers

    def settle(self, values: Floats) -> Flags | None:
        """Fills and clamps in place, leaving NaN for what is unknown. None if every cell was in order."""
        inside = (values >= self._low) & (values <= self._high)
        if inside.all():
            return None
        bad, empty = np.isinf(values), np.isnan(values)
        outside = ~(inside | bad | empty)
        if self._clamped.any():
            np.copyto(values, np.clip(values, self._low, self._high), where=self._clamped)
        np.copyto(values, self._fills, where=empty)
        values[bad] = np.nan
        return Flags(bad, empty, empty & ~np.isnan(self._fills), outside)


def _fill(declared: Input) -> float:
    if declared.fill is None:
        return np.nan
    return declared.categories.index(declared.fill) if isinstance(declared.fill, str) else declared.fill


def _by_match(count: int) -> Floats:
    values = np.arange(count + 2.0)
    values[EMPTY], values[UNKNOWN] = np.nan, _BAD
    return values


def _words_as_numbers(declared: Input, column: Column) -> Floats:
    """A term's name stands for the term's most typical value."""
    typical = {label_key(name): value for name, value in declared.cell_words().items()}
    values = (
        float(word) if NUMBER.fullmatch(word) else typical.get(label_key(word), _BAD) for word in column.words
    )
    return np.array([*values, np.nan])
