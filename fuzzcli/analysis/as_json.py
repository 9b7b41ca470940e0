"""Rules and diagnostics as plain data, with the same keys in every command's JSON."""

from collections.abc import Iterable
from typing import Any

from fuzzcli.language.phrases import rule_text
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.statements import Rule
from fuzzcli.model.wording import line_of

Json = dict[str, Any]


def rule_json(rule: Rule) -> Json:
    return {"line": line_of(rule), "name": rule.name, "text": rule_text(rule), "because": rule.because}


def diagnostic_json(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "line": span.line if span else None,
        "column": max(1, span.column) if span else None,
        "message": diagnostic.message,
        "help": diagnostic.help,
    }


def diagnostics_json(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    return [diagnostic_json(each) for each in diagnostics]
