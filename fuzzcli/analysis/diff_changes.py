"""One difference between two models, as data."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from fuzzcli.model.statements import Linear, Written


class Change(NamedTuple):
    change: str
    """added, removed or changed."""
    subject: str
    """input, output, term, rule, baseline or expectation."""
    name: str
    old: str | None
    new: str | None
    old_line: int | None = None
    new_line: int | None = None
    aspect: str = ""
    """What about the subject changed, such as its shape, weight or RANGE."""


def line_of(item: Written | None) -> int | None:
    return item.span.line if item and item.span else None


def linear_key(linear: Linear) -> Hashable:
    """Equal for formulas that differ only in the order or grouping of their parts."""
    sums: defaultdict[Hashable, float] = defaultdict(float)
    for part in linear.parts:
        sums[part.variable, part.term] += part.coefficient
    return linear.constant, frozenset(item for item in sums.items() if item[1])
