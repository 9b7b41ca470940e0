"""`fuzz check`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from fuzzcli.analysis.axes import headers_of
from fuzzcli.analysis.checking import check, diagnostic_json
from fuzzcli.analysis.sentences import counted, listed, size_of, size_text
from fuzzcli.api.sources import locate, read_rule_text, table_batches
from fuzzcli.cli.arguments import (
    JsonOption,
    ModelArgument,
    OptionalDataArgument,
    TnormOption,
    apply_tnorm,
    with_reading,
)
from fuzzcli.cli.console import out, print_json, show
from fuzzcli.formats.registry import read_model
from fuzzcli.model.diagnostics import Diagnostic, FuzzError
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.tables.options import AUTOMATIC, Reading

_SHOWN_PER_CODE = 20


@with_reading
def command(
    model: ModelArgument,
    data: OptionalDataArgument = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on warnings too.")] = False,
    max_gaps: Annotated[int, typer.Option(metavar="N", min=1, help="Gaps to report for each output.")] = 5,
    everything: Annotated[
        bool, typer.Option("--all", help=f"Show more than {_SHOWN_PER_CODE} findings of one kind.")
    ] = False,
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
        size = parsed and size_of(parsed) | {"expectations": len(parsed.expectations)}
        print_json({"passed": passed, "size": size, "diagnostics": [diagnostic_json(each) for each in found]})
    else:
        _show_findings(found, model, text, len(found) if everything else _SHOWN_PER_CODE)
        _show_summary(found, model, parsed)
    if not passed:
        raise typer.Exit(1)


def _columns(model: Model, data: str, reading: Reading) -> list[str] | None:
    """The inputs' columns and any outputs'; or None, for all, where a pipe allows no look ahead."""
    from fuzzcli.tables.reader import open_table

    if not (path := locate(data, "dataset")).is_file():
        return None
    with open_table(path, reading, (), data) as file:
        present = set(map(label_key, file.names))
    labels = (each.header for each in model.outputs if label_key(each.header) in present)
    return list(dict.fromkeys([*headers_of(model), *labels]))


def _show_findings(found: Sequence[Diagnostic], name: str, text: str, most: int) -> None:
    seen: Counter[str] = Counter()
    for each in found:
        seen[each.code] += 1
        if seen[each.code] <= most or each.code == "gap":
            show([each], name, text, to=out)
            out.print()
    for code, count in seen.items():
        if count > most and code != "gap":
            out.print(f"… and {count - most:,} more of {code}; --all shows them.\n", style="dim")


def _show_summary(found: Sequence[Diagnostic], name: str, model: Model | None) -> None:
    severities = Counter(each.severity for each in found)
    tally = [counted(severities[each], each) for each in ("error", "warning", "note") if severities[each]]
    if model is not None:
        out.print(f"{name}: {size_text(model)}", soft_wrap=True)
        if cases := len(model.expectations):
            failed = sum(each.code == "failed-expect" for each in found)
            out.print(f"EXPECT: {cases - failed} of {cases} passed")
    colour = "red" if severities["error"] else "yellow" if severities["warning"] else "green"
    out.print(f"Found {listed(tally)}." if tally else "No problems found.", style=f"bold {colour}")
