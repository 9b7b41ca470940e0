"""What every writer of tables takes: a file's own rows, and columns to add to them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import polars as pl

from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.tables.blocks import Block, Contents
from fuzzcli.tables.cells import Decimal
from fuzzcli.tables.columns import value_text


class Labels(NamedTuple):
    """A column of text whose cells are `texts[code]`, or empty where the code is −1."""

    codes: Ints
    texts: Sequence[str]


Added: TypeAlias = Floats | Labels


class Sink(Protocol):
    def prepare(self, block: Block, added: Sequence[Added]) -> Callable[[], object]:
        """Do the work that any thread can do, and give the rest, which must be called in row order."""


def added_series(name: str, column: Added, spell: Callable[[str], str] = str) -> pl.Series:
    if isinstance(column, Labels):
        return pl.Series(name, [*map(spell, column.texts), None], dtype=pl.String).gather(column.codes)
    return pl.Series(name, column, nan_to_null=True)


def joined_frame(own: pl.DataFrame, added: Sequence[Added], names: Sequence[str]) -> pl.DataFrame:
    """A block's own cells and the added ones, under these names."""
    columns = [series.alias(name) for name, series in zip(names, own.get_columns(), strict=False)]
    return pl.DataFrame([*columns, *map(added_series, names[own.width :], added)])


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with text in place of the types that only Parquet can hold, such as lists."""
    return frame.with_columns(
        pl.Series(series.name, [value_text(cell) or None for cell in series.to_list()], dtype=pl.String)
        for series in frame.get_columns()
        if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Duration)
    )


def decimal_mark(contents: Contents) -> str:
    """The mark with which a file's numbers are written as text."""
    return "," if contents.dialect and contents.decimal is Decimal.COMMA else "."


WHOLE_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})"


def quantity_pattern(mark: str) -> str:
    """Text that loses nothing by being stored as a number, unlike 007, +49, 12E3 or a long identifier."""
    return rf"{WHOLE_NUMBER}(?:[{mark}][0-9]+(?:[eE][+-]?[0-9]{{1,2}})?)?"
