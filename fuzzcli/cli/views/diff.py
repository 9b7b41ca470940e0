"""Differences between two models, for the terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from fuzzcli.analysis.diffing.changes import Change
from fuzzcli.cli.console import NARROW_WIDTH, out

_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}
_SECTIONS = {
    "input": "Inputs",
    "output": "Outputs",
    "term": "Terms",
    "baseline": "Rules",
    "rule": "Rules",
    "expectation": "Expectations",
}


def show_changes(changes: Sequence[Change]) -> None:
    if not changes:
        out.print("No change in meaning.")
        return
    for title in dict.fromkeys(_SECTIONS.values()):
        if section := [change for change in changes if _SECTIONS[change.subject] == title]:
            out.print(title, style="bold")
            for at, change in enumerate(section):
                _show(change, section[at - 1] if at else None)
    counts = Counter(change.change for change in changes)
    out.print(", ".join(f"{counts[kind]:,} {kind}" for kind in _MARKS if counts[kind]) + ".")


def _show(change: Change, previous: Change | None) -> None:
    mark = Text.assemble("  ", _MARKS[change.change], " ")
    if change.change != "changed":
        _print(mark, Text(": ".join(filter(None, (change.name, change.old or change.new)))))
        return
    label = "" if change.aspect == "shape" else f"{change.aspect} "
    old, new = Text(change.old or "", "red"), Text(change.new or "", "green")
    step, indent = Text.assemble(label, old, " → ", new), Text(" " * 6)
    same = previous is not None and (previous.name, previous.new_line) == (change.name, change.new_line)
    if not same and len(mark) + len(change.name) + 2 + len(step) <= NARROW_WIDTH:
        _print(mark, Text.assemble(change.name, ": ", step))
        return
    if not same:
        _print(mark, Text(change.name))
    if len(indent) + len(step) <= NARROW_WIDTH:
        _print(indent, step)
    else:
        _print(indent, Text.assemble(("was ", "dim"), old))
        _print(indent, Text.assemble(("now ", "dim"), new))


def _print(lead: Text, text: Text) -> None:
    """A long line goes on under its own start."""
    for at, line in enumerate(text.wrap(out, max(out.width - len(lead) - 2, 20))):
        line.rstrip()
        out.print((Text(" " * (len(lead) + 2)) if at else lead) + line, soft_wrap=True)
