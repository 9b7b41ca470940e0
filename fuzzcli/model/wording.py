"""Counts, lists, computed numbers and line numbers as messages and reports spell them."""

from collections.abc import Sequence

from fuzzcli.model.statements import Written


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def listed_in_part(shown: Sequence[str], total: int) -> str:
    """`a, b and 7 more`, from the first few of `total` items."""
    return listed([*shown, f"{total - len(shown):,} more"] if total > len(shown) else shown)


def rounded_text(value: float, digits: int = 3) -> str:
    """A computed number to a few significant digits, with its whole part in full."""
    return f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e12 else f"{value + 0.0:.{digits}g}"


def line_of(item: Written | None) -> int | None:
    """None for a statement that was not read from a file."""
    return item.span.line if item and item.span else None


def line_text(item: Written) -> str:
    return str(line_of(item) or "")
