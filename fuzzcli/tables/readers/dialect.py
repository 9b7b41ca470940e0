"""Finding the separator and the decimal mark from the start of a text."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.cells import Decimal, shown_marks, spells_number
from fuzzcli.tables.readers.header import SAMPLE_ROWS, Row, usual_width
from fuzzcli.tables.readers.records import Record, Splitter

_SAMPLE_CHARACTERS = 1 << 16
# In a tie the rarer character wins, since commas also turn up inside numbers and names.
_SEPARATORS = "\t;|,"


def _records(text: str, separator: str, first_line: int = 1) -> Iterator[Record]:
    """The records up to any fault in quoting, which reading them in earnest will report."""
    with suppress(FuzzError):
        yield from Splitter(text, separator, first_line, "")


def sample_rows(text: str, separator: str, first_line: int = 1) -> list[Row]:
    rows: list[Row] = []
    size = 0
    for line, cells, written in islice(_records(text, separator, first_line), SAMPLE_ROWS):
        rows.append(Row(line, cells))
        if (size := size + len(written)) > _SAMPLE_CHARACTERS and len(rows) > 10:
            break
    return rows


def find_separator(text: str) -> str:
    """The character that splits the most rows into equally many cells."""

    def agreement(separator: str) -> int:
        rows = sample_rows(text, separator)
        width = usual_width(rows)
        return sum(len(row.cells) == width for row in rows) if width > 1 else 0

    head = text[:_SAMPLE_CHARACTERS]
    best = max((each for each in _SEPARATORS if each in head), key=agreement, default=",")
    first, *others = head.strip().splitlines()[:SAMPLE_ROWS] or [""]
    if best not in first:
        # A table of one column has no separator, whatever its cells hold.
        if best == "," and "," in head and all(spells_number(line.strip()) for line in others if "," in line):
            return ";"
        if 2 * agreement(best) <= len(others) and "," not in head:
            return ","
    return best


def find_decimal(text: str, separator: str, wanted: Collection[int]) -> Decimal:
    """The mark that the wanted columns agree on or, if they show none, that the whole table does."""
    marks: set[str] = set()
    # Between commas, only a cell in quotes can hold one.
    if separator != "," or '"' in text:
        rows = (record.cells for record in _records(text, separator))
        marks = shown_marks(cells[at] for cells in rows for at in wanted if at < len(cells))
        marks = marks or shown_marks(cell for record in _records(text, separator) for cell in record.cells)
    return Decimal.of(marks, Decimal.UNKNOWN if separator == ";" else Decimal.LIKELY_POINT)
