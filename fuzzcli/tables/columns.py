"""Columns from Python values and NumPy arrays."""

import datetime
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal as ExactNumber
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzcli.model.labels import number_text
from fuzzcli.tables.cells import LONG_NUMBER, Cell, Decimal, read_text
from fuzzcli.tables.table import EMPTY, Column


def read_value(value: object, decimal: Decimal = Decimal.LIKELY_POINT) -> Cell:
    """What any Python value means as a cell. Booleans are the words true and false."""
    if value is None or type(value) is float:
        return value
    if isinstance(value, str):
        return read_text(value, decimal)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    # NumPy counts a duration as a whole number, of a unit that the rules would not know.
    if isinstance(value, np.timedelta64):
        return None if np.isnat(value) else str(value)
    if isinstance(value, int | Integral):
        return float(value) if abs(int(value)) < LONG_NUMBER else str(value)
    if isinstance(value, Real):
        return float(value)
    # The missing values of pandas, NA and NaT, are known by their text so that pandas need not be imported.
    text = value_text(value)
    return None if text == "NaT" else read_text(text, Decimal.POINT)


def value_text(value: object) -> str:
    """A typed cell as a CSV file would hold it."""
    if isinstance(value, float):
        return "" if math.isnan(value) else number_text(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, ExactNumber):
        return format(value, "f")
    if type(value) is datetime.datetime and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else str(value)


def column_of_values(values: Iterable[object], decimal: Decimal = Decimal.LIKELY_POINT) -> Column:
    numbers: list[float] = []
    codes: list[int] = []
    words: dict[str, int] = {}
    for value in values:
        cell = read_value(value, decimal)
        numbers.append(cell if isinstance(cell, float) else math.nan)
        codes.append(words.setdefault(cell, len(words)) if isinstance(cell, str) else EMPTY)
    return Column(np.array(numbers), np.array(codes, dtype=np.intp) if words else None, tuple(words))


def column_of_codes(
    codes: NDArray[np.integer], distinct: Iterable[object], decimal: Decimal = Decimal.LIKELY_POINT
) -> Column:
    """A column whose cells are `distinct[code]`, or empty where the code is −1."""
    return column_of_values([*distinct, None], decimal).take(codes.astype(np.intp, copy=False))


def column_of_array(array: NDArray[Any]) -> Column:
    kind = array.dtype.kind
    if kind == "f" or (kind in "iu" and not (np.abs(array.astype(np.float64)) >= LONG_NUMBER).any()):
        return Column(array.astype(np.float64, copy=False))
    if kind == "O":
        return column_of_values(array.tolist())
    distinct, codes = np.unique(array, return_inverse=True)
    return column_of_codes(codes, distinct)


def join_columns(parts: Sequence[Column]) -> Column:
    """One column below another."""
    numbers = np.concatenate([part.numbers for part in parts])
    words: dict[str, int] = {}
    codes = []
    for part in parts:
        renumbered = np.array([*(words.setdefault(word, len(words)) for word in part.words), EMPTY])
        codes.append(np.full(len(part.numbers), EMPTY) if part.codes is None else renumbered[part.codes])
    return Column(numbers, np.concatenate(codes) if words else None, tuple(words))
