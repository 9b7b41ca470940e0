"""What a writer gives, and how it reports what its format cannot say."""

from typing import NamedTuple

from fuzzcli.language.limits import MAX_ERRORS
from fuzzcli.language.printer import print_model
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span
from fuzzcli.model.model import Model
from fuzzcli.model.notices import warning
from fuzzcli.model.statements import Rule


class Export(NamedTuple):
    text: str
    warnings: tuple[Diagnostic, ...] = ()
    """Where the program that reads the text will not do quite as we do."""


def write_fuzz(model: Model, _name: str) -> Export:
    return Export(print_model(model))


class Objections:
    """Collects them all, so that one run reports every line that stands in the way."""

    def __init__(self, format_name: str) -> None:
        self.format_name = format_name
        self._errors: dict[Diagnostic, None] = {}
        self._warnings: dict[str, Diagnostic] = {}

    def refuse(self, what: str, span: Span | None, advice: str = "") -> None:
        self._errors[
            Diagnostic("cannot-export", f"{self.format_name} cannot express {what}", span, advice)
        ] = None

    def refuse_rule(self, number: int, rule: Rule, reason: str, advice: str = "") -> None:
        name = number if rule.name is None else f'"{rule.name}"'
        self.refuse(f"rule {name}: {reason}", rule.span and Span(rule.span.line), advice)

    def warn(self, message: str) -> None:
        self._warnings[message] = warning("export-differs", message)

    def check(self) -> None:
        if self._errors:
            raise FuzzError(*sorted(self._errors, key=lambda each: each.span or Span(0))[:MAX_ERRORS])

    def finish(self, lines: list[str]) -> Export:
        self.check()
        return Export("\n".join(lines) + "\n", tuple(self._warnings.values()))
