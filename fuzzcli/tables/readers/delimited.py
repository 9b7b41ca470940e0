"""Reading CSV and its relatives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import label_key
from fuzzcli.tables.blocks import Block, Contents, Dialect
from fuzzcli.tables.cells import Decimal
from fuzzcli.tables.decoding import Decoder
from fuzzcli.tables.names import MAX_COLUMNS
from fuzzcli.tables.options import Reading
from fuzzcli.tables.readers.dialect import find_decimal, find_separator, sample_rows
from fuzzcli.tables.readers.header import find_header
from fuzzcli.tables.readers.records import (
    MAX_ROW_CHARACTERS,
    RecordBlock,
    Splitter,
    fit_record,
    unclosed_quote,
)
from fuzzcli.tables.readers.regular import RegularReader

BLOCK_BYTES = 1 << 21
_BLOCK_ROWS = 1 << 16
"""Roughly the most, since results cost memory by the row."""
_LINE = re.compile(r"[^\r\n]*(\r\n|\r|\n)")


def read_delimited(stream: IO[bytes], reading: Reading, wanted: Sequence[str] | None, path: str) -> Contents:
    decoder = Decoder(stream, path, reading.encoding)
    pieces = _whole_lines(decoder.pieces(BLOCK_BYTES), path)
    first_line = reading.header_line or 1
    text = _drop_lines(_opening(pieces, path), first_line - 1)
    separator = reading.separator or find_separator(text)
    rows = sample_rows(text, separator, first_line)
    if not rows and '"' in text:
        raise unclosed_quote(first_line, path)
    line, headers = find_header(rows, reading.header_line, wanted, path)
    splitter = Splitter(text, separator, first_line, path)
    written = next(record.text for record in splitter if record.line == line)
    body = splitter.rest()
    newline = "\r\n" if text.endswith("\r\n", 0, len(text) - len(body)) else text[-len(body) - 1]
    keys = {label_key(header) for header in wanted or ()}
    read = [at for at, header in enumerate(headers) if label_key(header) in keys]
    decimal = Decimal(reading.decimal) if reading.decimal else find_decimal(body, separator, read)
    row_size = 1 + min(len(separator.join(row.cells)) for row in rows[-2:])
    pieces = _shortened(chain([body], pieces), _BLOCK_ROWS * row_size, path)
    blocks = _blocks(pieces, headers, separator, splitter.next_line, path)
    return Contents(headers, blocks, decimal, line, Dialect(separator, newline, decoder, written))


def _opening(pieces: Iterator[str], path: str) -> str:
    """Enough of the text to tell its dialect from."""
    text = ""
    while len(text) < BLOCK_BYTES // 2 and (piece := next(pieces, "")):
        text += piece
    if 4 * text.count("\0", 0, 1000) > min(len(text), 1000):
        advice = "if it is UTF-16 without a byte-order mark, give --encoding utf-16-le"
        raise error("bad-encoding", "the file is not text, a workbook or Parquet", advice, path=path)
    return text


def _whole_lines(pieces: Iterable[str], path: str) -> Iterator[str]:
    """The text in pieces that each end with a line end."""
    rest = ""
    for piece in pieces:
        # A CR at the very end may be half of a CRLF.
        end = piece.rfind("\n") + 1 or piece.rfind("\r", 0, -1) + 1
        if len(rest) + (0 if end else len(piece)) > MAX_ROW_CHARACTERS:
            message = f"a row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
            raise error("row-too-long", message, f"the limit on columns is {MAX_COLUMNS:,}", path=path)
        if end:
            lines, rest = rest + piece[:end], piece[end:]
            yield lines
        else:
            rest += piece
    if rest:
        yield rest if rest.endswith("\r") else rest + "\n"


def _drop_lines(text: str, count: int) -> str:
    ends = [0, *(match.end() for match in islice(_LINE.finditer(text), count))]
    return text[ends[-1] :]


def _shortened(pieces: Iterable[str], size: int, path: str) -> Iterator[str]:
    for piece in pieces:
        yield from _whole_lines((piece[start : start + size] for start in range(0, len(piece), size)), path)


def _blocks(
    pieces: Iterable[str], headers: Sequence[str], separator: str, line: int, path: str
) -> Iterator[Block]:
    regular = RegularReader(separator, len(headers))
    rest = ""
    for piece in pieces:
        rest += piece
        if block := regular.block(rest, line):
            line, rest = block.next_line, block.rest
            yield block
        splitter = Splitter(rest, separator, line, path)
        records = [
            record if len(record.cells) == len(headers) else fit_record(record, headers, separator, path)
            for record in splitter
        ]
        line, rest = splitter.next_line, splitter.rest()
        if records:
            yield RecordBlock(records)
        if len(rest) > MAX_ROW_CHARACTERS:
            break
    if rest:
        raise unclosed_quote(line, path)
