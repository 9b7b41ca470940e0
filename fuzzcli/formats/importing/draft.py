"""What a reader collects from a foreign file, before it becomes a Model."""

import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fuzzcli.formats.naming import unused_name
from fuzzcli.formats.tools import Tool
from fuzzcli.language.limits import MAX_RULES, MAX_TERMS, MAX_VARIABLES
from fuzzcli.language.validation import too_many
from fuzzcli.model.diagnostics import FuzzError, Span
from fuzzcli.model.options import Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear, Rule


class DraftTerm(NamedTuple):
    value: Shape | Linear
    span: Span


@dataclass
class DraftVariable:
    name: str
    span: Span
    terms: dict[str, DraftTerm] = field(default_factory=dict)
    range: tuple[float, float] | None = None
    clamped: bool = False
    default: float | None = None
    hidden: bool = False
    column: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """For an output, fields of Options."""
    comments: list[str] = field(default_factory=list)

    def add_term(self, name: str, value: Shape | Linear, span: Span) -> None:
        """A repeated name gets its position as a suffix, so a rule that uses the name means the first."""
        if len(self.terms) == MAX_TERMS:
            raise FuzzError(too_many(f"terms of {self.name}", MAX_TERMS, span))
        numbered = f"{name}_{len(self.terms) + 1}" if name in self.terms else name
        self.terms[unused_name(numbered, self.terms)] = DraftTerm(value, span)

    def set_default(self, value: float) -> None:
        self.default = value if math.isfinite(value) else None

    def linear_term(self, name: str) -> Linear | None:
        value = self.terms[name].value if name in self.terms else None
        return value if isinstance(value, Linear) else None

    @property
    def finite_range(self) -> tuple[float, float] | None:
        """The range, unless it is empty or unbounded, which is how other programs say that there is none."""
        if self.range is None or not self.range[0] < self.range[1]:
            return None
        if self.clamped:
            return max(self.range[0], -sys.float_info.max), min(self.range[1], sys.float_info.max)
        return self.range if all(map(math.isfinite, self.range)) else None


class DraftRule(NamedTuple):
    rule: Rule
    """Its conclusions name terms, also where those are formulas."""
    operators: Options
    """The `and`, `or`, `implication` and so on of its block of rules."""


@dataclass
class Draft:
    tool: Tool
    inputs: list[DraftVariable] = field(default_factory=list)
    outputs: list[DraftVariable] = field(default_factory=list)
    rules: list[DraftRule] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def add_variable(self, name: str, span: Span, *, output: bool) -> DraftVariable:
        if len(self.inputs) + len(self.outputs) == MAX_VARIABLES:
            raise FuzzError(too_many("inputs and outputs", MAX_VARIABLES, span))
        (self.outputs if output else self.inputs).append(variable := DraftVariable(name, span))
        return variable

    def add_rule(self, rule: Rule, operators: Options) -> None:
        if len(self.rules) == MAX_RULES:
            raise FuzzError(too_many("rules", MAX_RULES, rule.span))
        self.rules.append(DraftRule(rule, operators))


def numbered_lines(text: str, comment_marks: Iterable[str]) -> Iterator[tuple[str, Span]]:
    """The lines that are neither empty nor a comment, stripped, with their places."""
    marks = tuple(comment_marks)
    for number, line in enumerate(text.split("\n"), 1):
        if (stripped := line.strip()) and not stripped.startswith(marks):
            yield stripped, Span(number, len(line) - len(line.lstrip()) + 1, len(stripped))
