"""Columns from Polars series."""

import numpy as np
import polars as pl

from fuzzcli.model.arrays import Floats
from fuzzcli.tables.cells import EMPTY_WORDS, LONG_NUMBER, Decimal
from fuzzcli.tables.columns import column_of_values
from fuzzcli.tables.table import EMPTY, Column

_PLAIN_WORD = r"^[ -~]*[A-DF-Za-df-z][ -~]*$"
"""ASCII with a letter that no number has."""


def column_of_series(series: pl.Series, decimal: Decimal = Decimal.LIKELY_POINT) -> Column:
    if series.dtype.is_float():
        return Column(series.cast(pl.Float64).to_numpy())
    if series.dtype.is_numeric():
        numbers = series.cast(pl.Float64).to_numpy()
        if not (np.abs(numbers) >= LONG_NUMBER).any():
            return Column(numbers)
        decimal = Decimal.POINT
    elif series.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Boolean):
        return column_of_values(series.to_list(), decimal)
    return _column_of_texts(series.cast(pl.String), decimal)


def are_ordinary(numbers: Floats) -> bool:
    """Whether floats hold all that their cells said: none is empty, a word, infinite or an identifier."""
    return not len(numbers) or bool(numbers.min() > -LONG_NUMBER and numbers.max() < LONG_NUMBER)


def _column_of_texts(texts: pl.Series, decimal: Decimal) -> Column:
    """Polars reads the plain numbers."""
    numbers = _plain_numbers(texts, decimal)
    rows = np.flatnonzero(~(np.abs(numbers) < LONG_NUMBER))
    if not len(rows):
        return Column(numbers)
    read = _column_of_others(texts.gather(rows).fill_null("").str.strip_chars(), decimal)
    numbers[rows] = read.numbers
    if read.codes is None:
        return Column(numbers)
    codes = np.full(len(numbers), EMPTY, dtype=np.intp)
    codes[rows] = read.codes
    return Column(numbers, codes, read.words)


def _column_of_others(texts: pl.Series, decimal: Decimal) -> Column:
    """Each distinct text is read once, in Python; but ids are many, and can only be words."""
    distinct = texts.unique(maintain_order=True)
    is_word = distinct.str.contains(_PLAIN_WORD) & (distinct.str.len_bytes() > max(map(len, EMPTY_WORDS)))
    doubtful, words = distinct.filter(~is_word), distinct.filter(is_word)
    read = column_of_values(doubtful.to_list(), decimal)
    if len(words):
        codes = np.full(len(doubtful), EMPTY) if read.codes is None else read.codes
        read = Column(
            np.append(read.numbers, np.full(len(words), np.nan)),
            np.append(codes, len(read.words) + np.arange(len(words))),
            (*read.words, *words.to_list()),
        )
    return read.take(
        texts.cast(pl.Enum(pl.concat([doubtful, words]))).to_physical().to_numpy().astype(np.intp)
    )


def _plain_numbers(texts: pl.Series, decimal: Decimal) -> Floats:
    """NaN for every cell that needs a closer look."""
    cell = pl.first().str.strip_chars(" ")
    if decimal in (Decimal.COMMA, Decimal.UNKNOWN):
        cell = cell.str.replace(".", "?", literal=True)
    if decimal is Decimal.COMMA:
        cell = cell.str.replace(",", ".", literal=True)
    return texts.to_frame().select(cell.cast(pl.Float64, strict=False)).to_series().to_numpy(writable=True)
