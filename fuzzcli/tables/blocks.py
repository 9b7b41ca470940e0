"""What every kind of table file gives: its headers, then its rows in blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from fuzzcli.model.arrays import Ints
from fuzzcli.tables.cells import Decimal
from fuzzcli.tables.decoding import Decoder
from fuzzcli.tables.table import Column

BLOCK_CELLS = 1 << 18


class Block(Protocol):
    """Some rows of a file, none of them empty."""

    @property
    def lines(self) -> Ints:
        """The line on which each row starts."""

    def columns(self, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        """What the cells of some columns mean."""

    def frame(self) -> pl.DataFrame:
        """Every cell as it was stored, under names of no meaning."""

    def values(self) -> Sequence[Sequence[object]]:
        """The same, row by row."""

    def records(self) -> pl.Series | None:
        """For a text file, each row exactly as it was written, without its line end."""


@dataclass(frozen=True)
class Dialect:
    """How a text file is written."""

    separator: str = ","
    newline: str = "\n"
    decoder: Decoder | None = None
    """It learns the encoding as it reads."""
    header: str | None = None
    """The header row exactly as it was written."""


@dataclass(frozen=True)
class Contents:
    headers: Sequence[str]
    """As they were written."""
    blocks: Iterator[Block]
    decimal: Decimal
    header_line: int | None = None
    dialect: Dialect | None = None
    rows: int | None = None
    """Where the file says so beforehand."""
    sheet: str | None = None
    """Which sheet was read, where a workbook has several."""
    typed: bool = False
    """Whether `Block.frame` has the file's own types, and not text."""
