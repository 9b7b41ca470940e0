"""What a check finds, the stable codes, and the comments that silence them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from textwrap import TextWrapper
from typing import TypeVar

from fuzzcli.analysis.axes import Cell
from fuzzcli.model.diagnostics import Diagnostic, Severity, suggest
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Rule, Term, Variable, Written

CODES: dict[str, Severity] = {
    "failed-expect": "error",
    "no-rules": "warning",
    "gap": "warning",
    "more-gaps": "note",
    "gap-search-stopped": "note",
    "duplicate-rule": "warning",
    "conflicting-rules": "warning",
    "subsumed-rule": "warning",
    "never-fires": "warning",
    "unconcluded-class": "warning",
    "unused-input": "warning",
    "unused-output": "warning",
    "unused-term": "warning",
    "term-order": "warning",
    "similar-terms": "warning",
    "term-outside-range": "warning",
    "idle-rule": "warning",
    "mostly-wrong": "warning",
    "undecided-rows": "warning",
    "unknown-code": "warning",
}
"""Each code with its usual severity."""

Joinable = TypeVar("Joinable", Input, Term)
_ABOUT_GAPS = {"more-gaps", "gap-search-stopped"}
_DETAIL = TextWrapper(80, "  ", "    ", break_long_words=False, break_on_hyphens=False)
_ALLOW = re.compile(r"\bfuzz:\s*allow\s+([\w-]+(?:\s*,\s*[\w-]+)*)")


@dataclass(frozen=True)
class Finding(Diagnostic):
    details: tuple[str, ...] = ()
    witness: dict[str, Cell] | None = field(default=None, hash=False)
    """For a gap, a case that falls in it, by input name."""
    subject: Written | None = field(default=None, compare=False, repr=False)
    """The statement whose comments can silence it."""

    def render(self, path: str = "", lines: list[str] | None = None) -> str:
        return "\n".join([super().render(path, lines), *map(_DETAIL.fill, self.details)])


def finding(code: str, subject: Written | None, message: str, help: str = "", *details: str) -> Finding:
    return Finding(
        code, message, subject.span if subject else None, help, CODES[code], details, subject=subject
    )


def as_note(found: Finding) -> Finding:
    """For something that is often meant."""
    return replace(found, severity="note")


def place_of(rule: Rule) -> str:
    """How one message names another rule."""
    where = f"on line {rule.span.line}" if rule.span else "before it"
    return f'rule "{rule.name}" {where}' if rule.name else f"the rule {where}"


def written_together(items: Iterable[Joinable]) -> list[list[Joinable]]:
    """Inputs by their `INPUT` statement, or terms by their `partition`."""
    groups: list[list[Joinable]] = []
    for item in items:
        if not (item.joined and groups):
            groups.append([])
        groups[-1].append(item)
    return groups


def declarations(model: Model) -> list[list[Variable]]:
    """The variables of each `INPUT` and `OUTPUT` statement."""
    inputs: list[list[Variable]] = [[*group] for group in written_together(model.inputs)]
    return inputs + [[output] for output in model.outputs]


def unsilenced(model: Model, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The findings that no `# fuzz: allow CODE` covers, and one for each such code that does not exist."""
    allowed: dict[int, set[str]] = {}
    everywhere = _allowed_by(model.header)
    unknown: dict[str, Written | None] = dict.fromkeys(everywhere - CODES.keys())
    for owners, covered in _scopes(model):
        codes = _allowed_by(text for each in owners for text in (*each.comments, each.remark or ""))
        unknown.update(dict.fromkeys(codes - CODES.keys(), owners[0]))
        for each in covered if codes else ():
            allowed.setdefault(id(each), set()).update(codes)
    for found in findings:
        if found.code not in everywhere and found.code not in allowed.get(id(found.subject), ()):
            yield found
    for code in sorted(unknown):
        yield finding("unknown-code", unknown[code], f'there is no check "{code}"', suggest(code, CODES))


def _allowed_by(comments: Iterable[str]) -> set[str]:
    lists = (listed for comment in comments for listed in _ALLOW.findall(comment))
    codes = {code.strip() for listed in lists for code in listed.split(",")}
    return codes | _ABOUT_GAPS if "gap" in codes else codes


def _scopes(model: Model) -> Iterator[tuple[Sequence[Written], Sequence[Written]]]:
    """For each statement, the parts that hold its comments and the parts that those comments cover."""
    statements: tuple[Written, ...] = (*model.rules, *model.expectations, *model.baselines, *model.settings)
    yield from (([each], [each]) for each in statements)
    for group in declarations(model):
        terms = [term for each in group for term in each.terms]
        yield group, [*group, *terms]
        yield from ((run, run) for run in written_together(terms))
