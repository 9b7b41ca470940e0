"""Column names: making them usable, and finding the ones that are asked for."""

from collections.abc import Sequence

from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span, error, suggest
from fuzzcli.model.labels import label_key

MAX_COLUMNS = 50_000


def check_width(width: int, path: str, span: Span | None = None) -> None:
    if width > MAX_COLUMNS:
        message = f"the table has {width:,} columns, and the limit is {MAX_COLUMNS:,}"
        raise error("too-many-columns", message, path=path, span=span)


def column_names(headers: Sequence[str], path: str, span: Span | None = None) -> list[str]:
    """The headers without surrounding spaces, with `column_3` for a blank one. Two alike are an error."""
    check_width(len(headers), path, span)
    names = [header.strip() or f"column_{number}" for number, header in enumerate(headers, 1)]
    numbers: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if (first := numbers.setdefault(label_key(name), number)) != number:
            message = f'columns {first} and {number} are both named "{name}"'
            advice = "rename one; letter case and spaces do not tell names apart"
            raise error("duplicate-header", message, advice, path=path, span=span)
    return names


def find_columns(names: Sequence[str], wanted: Sequence[str] | None, path: str) -> dict[str, int]:
    """The position of each wanted column, or of all, by the table's spelling and in the table's order."""
    if wanted is None:
        return {name: position for position, name in enumerate(names)}
    positions = {name: position for position, name in enumerate(names)}
    if not all(header in positions for header in wanted):
        positions = {label_key(name): position for position, name in enumerate(names)} | positions
    found = {header: positions.get(header, positions.get(label_key(header))) for header in wanted}
    present = sorted({position for position in found.values() if position is not None})
    if absent := [header for header, position in found.items() if position is None]:
        spare = [name for position, name in enumerate(names) if position not in present]
        raise FuzzError(_absence(absent, spare, names), path=path)
    return {names[position]: position for position in present}


def _absence(absent: list[str], spare: list[str], names: Sequence[str]) -> Diagnostic:
    guess = suggest(absent[0], spare)
    advice = guess if guess.startswith("did you mean") else f"its columns are {_some(names)}"
    message = f"the table has no column{'s' if absent[1:] else ''} {_some(absent)}"
    return Diagnostic("absent-column", message, help=advice)


def _some(names: Sequence[str], most: int = 12) -> str:
    listed = ", ".join(f'"{name[:60]}"' for name in names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed
