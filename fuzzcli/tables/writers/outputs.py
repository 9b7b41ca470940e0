"""Choosing how a table is written, by the name of the output."""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

from fuzzcli.model.diagnostics import error
from fuzzcli.tables.blocks import Dialect
from fuzzcli.tables.options import RULE_SUFFIXES
from fuzzcli.tables.reader import TableFile
from fuzzcli.tables.writers.sink import Sink, decimal_mark
from fuzzcli.tables.writers.text import CsvSink, json_sink
from fuzzcli.tables.writing import atomic_file

# CSV under one of these names would be a file that nothing opens, or take the place of a model.
_UNWRITABLE = {".xls", ".xlsm", ".xlsb", ".ods", ".feather", ".arrow", ".jsonl"}
_UNWRITABLE |= {".zip", ".bz2", ".xz", ".zst", *RULE_SUFFIXES}


@contextmanager
def file_sink(path: Path, source: TableFile, added: Sequence[str]) -> Iterator[Sink]:
    """Writes the rows of `source` with more columns, atomically. A name that ends in `.gz` is compressed."""
    zipped = path.suffix.lower() == ".gz"
    suffix = (Path(path.stem) if zipped else path).suffix.lower()
    if suffix in _UNWRITABLE:
        advice = "choose from .csv, .tsv, .csv.gz, .xlsx, .parquet, .json"
        raise error("unknown-format", f"a table cannot be written as {suffix}", advice, path=str(path))
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(atomic_file(path))
        if zipped:
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 3, file, mtime=0)))
        yield stack.enter_context(stream_sink(file, source, added, suffix))


def stream_sink(
    file: IO[bytes], source: TableFile, added: Sequence[str], suffix: str = ".csv"
) -> AbstractContextManager[Sink]:
    contents = source.contents
    if suffix == ".xlsx":
        from fuzzcli.tables.writers.workbook import workbook_sink

        return workbook_sink(file, contents, added)
    if suffix in (".parquet", ".pq"):
        from fuzzcli.tables.writers.parquet import parquet_sink

        return parquet_sink(file, contents, [*source.names, *added])
    if suffix == ".json":
        return json_sink(file, [*source.names, *added])
    dialect = contents.dialect or Dialect()
    if suffix == ".tsv" and dialect.separator != "\t":
        dialect = replace(dialect, separator="\t", header=None)
    if file.isatty():
        dialect = replace(dialect, newline="\n", decoder=None)
    return nullcontext(CsvSink(file, dialect, decimal_mark(contents), contents.headers, added))
