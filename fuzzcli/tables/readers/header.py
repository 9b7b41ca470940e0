"""Which of a file's first rows holds the column names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.labels import label_key
from fuzzcli.tables.cells import EMPTY_WORDS, spells_number
from fuzzcli.tables.names import check_width

SAMPLE_ROWS = 100


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def usual_width(rows: Sequence[Row]) -> int:
    """The width of the rows that hold most of the cells."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: width * counts[width], default=0)


def find_header(rows: Sequence[Row], line: int | None, wanted: Sequence[str] | None, path: str) -> Row:
    """The header among the first rows that are not blank: the one on `line`, or the first below any title."""
    if line is not None:
        if not rows or rows[0].line != line:
            raise error("no-header", f"no row of cells starts on line {line}", "see --header-line", path=path)
        return rows[0]
    if not rows:
        raise error("empty-table", "the file is empty", path=path)
    check_width(usual_width(rows), path)
    start = _title_rows(rows)
    if row := row_naming((rows[start], *rows), wanted):
        return row
    if not _looks_like_data(rows[start].cells, rows[start + 1 :]):
        return rows[start]
    if start and _filled(rows[start - 1]) and len(rows[start - 1].cells) < len(rows[start].cells):
        # Not a title after all, but a header that is too short for its rows, which they will report.
        return rows[start - 1]
    raise _no_header(rows[start], path)


def row_naming(rows: Sequence[Row], wanted: Sequence[str] | None) -> Row | None:
    """The first row that holds every one of some column names."""
    keys = set(map(label_key, wanted or ()))
    return next((row for row in rows if keys and keys <= set(map(label_key, row.cells))), None)


def _filled(row: Row) -> int:
    # The first cell says nothing: a title fills it, and a header above row names leaves it blank.
    return sum(1 for cell in row.cells[1:] if cell.strip())


def _title_rows(rows: Sequence[Row]) -> int:
    """A title, a note or a row of group names fills at most half as many cells as a full row."""
    width = usual_width(rows)
    full = max(_filled(row) for row in rows if len(row.cells) == width)
    return next(index for index, row in enumerate(rows) if 2 * _filled(row) > full or not full)


def _looks_like_data(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether the row has a number wherever the rows below do or, where all is words, the same words."""
    names = [cell.strip() for cell in cells]
    if not below:
        return sum(map(spells_number, names)) * 2 > len(names)
    counted = [name for name in names if spells_number(name)]
    # pandas names the columns of an array 0, 1, 2, …
    if counted[2:] and counted == [str(number) for number in range(len(counted))]:
        return False
    columns = [
        [row.cells[at].strip() for row in below[:20] if at < len(row.cells)] for at in range(len(names))
    ]
    above_numbers = [
        name for name, column in zip(names, columns, strict=True) if any(map(spells_number, column))
    ]
    if above_numbers:
        return bool(counted) and all(
            spells_number(name) or name.lower() in EMPTY_WORDS for name in above_numbers
        )
    repeated = sum(name in column for name, column in zip(names, columns, strict=True) if name)
    return 2 * repeated > len(names)


def _no_header(row: Row, path: str) -> FuzzError:
    shown = ", ".join(cell.strip()[:20] for cell in row.cells[:4]) + (", …" if row.cells[4:] else "")
    message = f"the table has no header: its first row ({shown}) looks like data"
    advice = f"add a row of column names; if these are the names, give --header-line {row.line}"
    return error("no-header", message, advice, path=path, span=Span(row.line))
