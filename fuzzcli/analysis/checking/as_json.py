"""What `fuzz check --json` prints."""

from collections.abc import Iterable

from fuzzcli.analysis.as_json import Json, diagnostic_json
from fuzzcli.analysis.checking.findings import Finding
from fuzzcli.analysis.sentences import size_of
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model


def check_json(model: Model | None, found: Iterable[Diagnostic], passed: bool) -> Json:
    """`model` is None for a file that could not be read."""
    size = model and size_of(model) | {"expectations": len(model.expectations)}
    return {"passed": passed, "size": size, "diagnostics": [_finding_json(each) for each in found]}


def _finding_json(found: Diagnostic) -> Json:
    if not isinstance(found, Finding):
        return diagnostic_json(found)
    witness = {} if found.witness is None else {"witness": found.witness}
    return {**diagnostic_json(found), "details": list(found.details), **witness}
