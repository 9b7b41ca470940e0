"""`fuzz check`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from fuzzcli.analysis.checking.as_json import check_json
from fuzzcli.analysis.checking.check import check
from fuzzcli.api.sources import locate, read_rule_text, table_batches
from fuzzcli.cli.console import print_json
from fuzzcli.cli.options.common import (
    AllOption,
    JsonOption,
    ModelArgument,
    OptionalDataArgument,
    TnormOption,
    apply_tnorm,
    option,
    switch,
)
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.formats.registry import read_model
from fuzzcli.model.diagnostics import Diagnostic, FuzzError
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.tables.options import AUTOMATIC, Reading


@with_reading
def command(
    model: ModelArgument,
    data: OptionalDataArgument = None,
    strict: Annotated[bool, switch("--strict", "Exit 1 on warnings too.")] = False,
    max_gaps: Annotated[int, option("N", "Gaps to report for each output.", least=1)] = 5,
    everything: AllOption = False,
    tnorm: TnormOption = None,
    as_json: JsonOption = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Find gaps, conflicts, dead rules and odd terms in a rule file, and run its EXPECT cases.

    With DATA, also find rules that never fire or are mostly wrong, and rows left undecided. Errors and
    failed cases exit 1. The comment "# fuzz: allow CODE" silences a finding on its statement.

    Example: fuzz check tipper
    """
    path = locate(model, "ruleset")
    text = read_rule_text(path)
    found: Sequence[Diagnostic]
    parsed = None
    try:
        parsed = read_model(text, str(path))
    except FuzzError as refusal:
        found = refusal.diagnostics
    if parsed is not None:
        batches = None if data is None else table_batches(data, reading, _columns(parsed, data, reading))
        found = check(apply_tnorm(parsed, tnorm), batches, max_gaps=max_gaps)
    failing = ("error", "warning") if strict else ("error",)
    passed = not any(each.severity in failing for each in found)
    if as_json:
        print_json(check_json(parsed, found, passed))
    else:
        from fuzzcli.cli.views.check import show_findings, show_summary

        show_findings(found, model, text, everything)
        show_summary(found, model, parsed)
    if not passed:
        raise typer.Exit(1)


def _columns(model: Model, data: str, reading: Reading) -> list[str] | None:
    """The inputs' columns and any outputs'; or None, for all, where a pipe allows no look ahead."""
    from fuzzcli.tables.reader import open_table  # Without DATA, Polars is not needed.

    if not (path := locate(data, "dataset")).is_file():
        return None
    with open_table(path, reading, (), data) as file:
        present = set(map(label_key, file.names))
    labels = (each.header for each in model.outputs if label_key(each.header) in present)
    return list(dict.fromkeys([*model.read_headers, *labels]))
