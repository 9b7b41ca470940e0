"""Writing rows as Parquet."""

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from fuzzcli.tables.blocks import Block, Contents
from fuzzcli.tables.writers.sink import (
    WHOLE_NUMBER,
    Added,
    Sink,
    decimal_mark,
    joined_frame,
    quantity_pattern,
)


class _ParquetSink:
    """Blocks wait on disk: only the last row tells whether a column of text holds nothing but numbers."""

    def __init__(self, folder: Path, contents: Contents, names: Sequence[str]) -> None:
        self._folder = folder
        self._names = names
        self._mark = decimal_mark(contents)
        self._parts: list[Path] = []
        self._whole = set() if contents.typed else set(range(len(contents.headers)))
        self._numeric = set(self._whole)

    def prepare(self, block: Block, added: Sequence[Added]) -> Callable[[], object]:
        return partial(self._keep, joined_frame(block.frame(), added, self._names))

    def _keep(self, frame: pl.DataFrame) -> None:
        def matching(positions: set[int], pattern: str) -> set[int]:
            return {at for at in positions if frame.to_series(at).str.contains(f"^{pattern}$").all()}

        self._whole = matching(self._whole, WHOLE_NUMBER)
        self._numeric = self._whole | matching(self._numeric - self._whole, quantity_pattern(self._mark))
        self._parts.append(self._folder / f"{len(self._parts)}.parquet")
        frame.write_parquet(self._parts[-1], compression="lz4", statistics=False)

    def finish(self, file: IO[bytes]) -> None:
        numbers = (
            pl.nth(at).str.replace(",", ".", literal=True).cast(pl.Int64 if at in self._whole else pl.Float64)
            for at in self._numeric
        )
        pl.scan_parquet(self._parts, glob=False).with_columns(numbers).sink_parquet(file)


@contextmanager
def parquet_sink(file: IO[bytes], contents: Contents, names: Sequence[str]) -> Iterator[Sink]:
    with TemporaryDirectory() as folder:
        sink = _ParquetSink(Path(folder), contents, names)
        try:
            yield sink
            sink.finish(file)
        except pl.exceptions.ComputeError as failure:
            # This is how Polars reports a full disk.
            raise OSError(errno.EIO, str(failure).partition("\n")[0].rpartition(": ")[2]) from None
