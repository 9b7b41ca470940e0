"""Column names: making them usable, and finding the ones that are asked for."""

from collections.abc import Iterable, Sequence

from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span, error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.wording import listed_in_part

MAX_COLUMNS = 50_000


def check_width(width: int, path: str) -> None:
    if width > MAX_COLUMNS:
        message = f"the table has {width:,} columns, and the limit is {MAX_COLUMNS:,}"
        raise error("too-many-columns", message, path=path)


def column_names(headers: Iterable[object]) -> list[str]:
    """The headers without surrounding spaces, and with `column_3` for a blank one."""
    return [str(header).strip() or f"column_{number}" for number, header in enumerate(headers, 1)]


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with its column's number after each that repeats an earlier one."""
    distinct: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while name in distinct:
            name = f"{name}_{number}"
        distinct[name] = None
    return list(distinct)


def find_columns(
    names: Sequence[str], wanted: Sequence[str] | None, path: str = "", span: Span | None = None
) -> dict[str, int]:
    """The position of each wanted column, or of all, by the table's spelling and in the table's order."""
    check_width(len(names), path)
    alike: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        alike.setdefault(label_key(name), []).append(position)
    groups = alike.values() if wanted is None else [alike.get(label_key(header), []) for header in wanted]
    for group in groups:
        # Only a model that itself reads both x and X tells them apart.
        if group[1:] and len({names[at] for at in group}.intersection(wanted or ())) < len(group):
            message = f'columns {group[0] + 1} and {group[1] + 1} are both named "{names[group[0]]}"'
            advice = "rename one; letter case and spaces do not tell names apart"
            raise error("duplicate-header", message, advice, path=path, span=span)
    found = {names[at]: at for at in sorted(at for group in groups for at in group)}
    if absent := [header for header, group in zip(wanted or (), groups, strict=False) if not group]:
        raise FuzzError(_absence(absent, [name for name in names if name not in found], names), path=path)
    return found


def _absence(absent: list[str], spare: list[str], names: Sequence[str]) -> Diagnostic:
    guess = suggest(absent[0], spare)
    advice = guess if guess.startswith("did you mean") else f"its columns are {_some(names)}"
    if len(names) == 1 and absent[1:]:
        advice += "; if that is several, give --separator"
    message = f"the table has no column{'s' if absent[1:] else ''} {_some(absent)}"
    return Diagnostic("absent-column", message, help=advice)


def _some(names: Sequence[str], most: int = 12) -> str:
    return listed_in_part([f'"{name[:60]}"' for name in names[:most]], len(names))
