"""Reading Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import numpy as np
import polars as pl

from fuzzcli.model.arrays import Ints
from fuzzcli.model.diagnostics import error
from fuzzcli.tables.blocks import BLOCK_CELLS, Block, Contents
from fuzzcli.tables.cells import Decimal
from fuzzcli.tables.options import Reading
from fuzzcli.tables.series import column_of_series
from fuzzcli.tables.table import Column

# A slice costs as much as the row groups that it touches, so one read serves several blocks.
_BLOCKS_PER_READ = 16


@dataclass(frozen=True)
class FrameBlock:
    cells: pl.DataFrame
    first_row: int

    @property
    def lines(self) -> Ints:
        """Parquet has no lines, so these are the rows' numbers."""
        return np.arange(self.first_row, self.first_row + len(self.cells))

    def columns(self, positions: Sequence[int], decimal: Decimal) -> list[Column]:
        return [column_of_series(self.cells.to_series(at), decimal) for at in positions]

    def frame(self) -> pl.DataFrame:
        return self.cells

    def values(self) -> Sequence[Sequence[object]]:
        return self.cells.rows()

    def records(self) -> None:
        return None


def read_parquet(stream: IO[bytes], reading: Reading, path: str) -> Contents:
    with _refusing_damage(path):
        scan = pl.scan_parquet(stream)
        headers = scan.collect_schema().names()
        rows = scan.select(pl.len()).collect().item()
    decimal = Decimal(reading.decimal) if reading.decimal else Decimal.LIKELY_POINT
    return Contents(headers, _blocks(scan, rows, len(headers), path), decimal, rows=rows, typed=True)


def _blocks(scan: pl.LazyFrame, rows: int, width: int, path: str) -> Iterator[Block]:
    size = max(1, BLOCK_CELLS // max(1, width))
    for start in range(0, rows, size * _BLOCKS_PER_READ):
        with _refusing_damage(path):
            frame = scan.slice(start, size * _BLOCKS_PER_READ).collect()
        for offset in range(0, len(frame), size):
            yield FrameBlock(frame.slice(offset, size), start + offset + 1)


@contextmanager
def _refusing_damage(path: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as failure:
        cause = str(failure).partition("\n")[0]
        raise error("bad-parquet", f"the file cannot be read as Parquet: {cause}", path=path) from None
