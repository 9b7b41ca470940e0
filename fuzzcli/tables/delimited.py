"""Reading CSV and its relatives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile, islice
from typing import IO

from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.tables.blocks import Block, Contents, Dialect
from fuzzcli.tables.cells import Decimal, find_decimal, spells_number
from fuzzcli.tables.decoding import Decoder
from fuzzcli.tables.header import SAMPLE_ROWS, Row, find_header, usual_width
from fuzzcli.tables.names import check_width
from fuzzcli.tables.options import Reading
from fuzzcli.tables.records import (
    MAX_ROW_CHARACTERS,
    RecordBlock,
    Splitter,
    fit_record,
    unclosed_quote,
)
from fuzzcli.tables.regular import RegularReader

BLOCK_BYTES = 1 << 21
_SAMPLE_CHARACTERS = 1 << 16
# In a tie the rarer character wins, since commas also turn up inside numbers and names.
_SEPARATORS = "\t;|,"
_LINE = re.compile(r"[^\r\n]*(\r\n|\r|\n)")


def read_delimited(stream: IO[bytes], reading: Reading, wanted: Sequence[str] | None, path: str) -> Contents:
    decoder = Decoder(stream, path, reading.encoding)
    pieces = _whole_lines(decoder.pieces(BLOCK_BYTES), path)
    text = ""
    while len(text) < BLOCK_BYTES // 2 and (piece := next(pieces, "")):
        text += piece
    if text[:1000].count("\0") > len(text[:1000]) / 4:
        advice = "if it is UTF-16 without a byte-order mark, give --encoding utf-16-le"
        raise error("bad-encoding", "the file is not text, a workbook or Parquet", advice, path=path)
    first_line = reading.header_line or 1
    text = _drop_lines(text, first_line - 1)
    separator = reading.separator or _find_separator(text, path)
    rows = _sample(text, separator, first_line, path)
    if not rows and '"' in text:
        raise unclosed_quote(first_line, path)
    line, headers = find_header(rows, reading.header_line, wanted, path)
    check_width(len(headers), path, Span(line))
    splitter = Splitter(text, separator, first_line, path)
    written = next(dropwhile(lambda record: record.line < line, splitter)).text
    body = splitter.rest
    newline = "\r\n" if text.endswith("\r\n", 0, len(text) - len(body)) else text[-len(body) - 1]
    return Contents(
        headers,
        _blocks(chain([body], pieces), headers, separator, splitter.next_line, path),
        Decimal(reading.decimal) if reading.decimal else _find_decimal(body, separator, path),
        line,
        Dialect(separator, newline, decoder, written),
    )


def _whole_lines(pieces: Iterable[str], path: str) -> Iterator[str]:
    """The text in pieces that each end with a line end."""
    rest = ""
    for piece in pieces:
        # A CR at the very end may be half of a CRLF.
        end = piece.rfind("\n") + 1 or piece.rfind("\r", 0, -1) + 1
        if len(rest) + (0 if end else len(piece)) > MAX_ROW_CHARACTERS:
            raise error(
                "row-too-long", f"a row may hold at most {MAX_ROW_CHARACTERS:,} characters", path=path
            )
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


def _sample(text: str, separator: str, first_line: int, path: str) -> list[Row]:
    """The first rows, up to any fault in quoting, which reading them all will report."""
    rows: list[Row] = []
    size = 0
    with suppress(FuzzError):
        for line, cells, written in islice(Splitter(text, separator, first_line, path), SAMPLE_ROWS):
            rows.append(Row(line, cells))
            if (size := size + len(written)) > _SAMPLE_CHARACTERS and len(rows) > 10:
                break
    return rows


def _find_separator(text: str, path: str) -> str:
    """The character that splits the most rows into equally many cells."""

    def agreement(separator: str) -> int:
        rows = _sample(text, separator, 1, path)
        width = usual_width(rows)
        return sum(len(row.cells) == width for row in rows) if width > 1 else 0

    head = text[:_SAMPLE_CHARACTERS]
    best = max((each for each in _SEPARATORS if each in head), key=agreement, default=",")
    first, *others = head.strip().splitlines()[:SAMPLE_ROWS] or [""]
    if best not in first:
        # A table of one column has no separator, whatever its cells hold.
        if best == "," and all(spells_number(line.strip()) for line in others if "," in line) and "," in head:
            return ";"
        if 2 * agreement(best) <= len(others) and "," not in head:
            return ","
    return best


def _find_decimal(text: str, separator: str, path: str) -> Decimal:
    if separator == "," and '"' not in text:
        return Decimal.LIKELY_POINT
    cells = (cell for record in Splitter(text, separator, 1, path) for cell in record.cells)
    unshown = Decimal.UNKNOWN if separator == ";" else Decimal.LIKELY_POINT
    with suppress(FuzzError):
        return find_decimal(cells, unshown)
    return unshown


def _blocks(
    pieces: Iterable[str], headers: Sequence[str], separator: str, line: int, path: str
) -> Iterator[Block]:
    regular = RegularReader(separator, len(headers))
    rest = ""
    for piece in filter(None, pieces):
        if not rest and (block := regular.block(piece, line)):
            line += len(block.texts)
            yield block
            continue
        splitter = Splitter(rest + piece, separator, line, path)
        records = [
            record if len(record.cells) == len(headers) else fit_record(record, headers, separator, path)
            for record in splitter
        ]
        line, rest = splitter.next_line, splitter.rest
        if records:
            yield RecordBlock(records)
        if len(rest) > MAX_ROW_CHARACTERS:
            break
    if rest:
        raise unclosed_quote(line, path)
