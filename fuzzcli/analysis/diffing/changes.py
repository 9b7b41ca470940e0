"""One difference between two models, as data."""

from typing import NamedTuple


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
