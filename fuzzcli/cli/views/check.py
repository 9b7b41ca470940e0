"""What `fuzz check` shows."""

from collections import Counter
from collections.abc import Sequence

from fuzzcli.analysis.sentences import size_text
from fuzzcli.cli.console import out, show
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model
from fuzzcli.model.wording import counted, listed

_SHOWN_PER_CODE = 20


def show_findings(found: Sequence[Diagnostic], name: str, text: str, everything: bool) -> None:
    most = len(found) if everything else _SHOWN_PER_CODE
    seen: Counter[str] = Counter()
    for each in found:
        seen[each.code] += 1
        if seen[each.code] <= most or each.code == "gap":
            show([each], name, text, to=out)
            out.print()
    for code, count in seen.items():
        if count > most and code != "gap":
            out.print(f"… and {count - most:,} more of {code}; --all shows them.\n", style="dim")


def show_summary(found: Sequence[Diagnostic], name: str, model: Model | None) -> None:
    severities = Counter(each.severity for each in found)
    tally = [counted(severities[each], each) for each in ("error", "warning", "note") if severities[each]]
    if model is not None:
        out.print(f"{name}: {size_text(model)}", soft_wrap=True)
        if cases := len(model.expectations):
            failed = sum(each.code == "failed-expect" for each in found)
            out.print(f"EXPECT: {cases - failed} of {cases} passed")
    colour = "red" if severities["error"] else "yellow" if severities["warning"] else "green"
    out.print(f"Found {listed(tally)}." if tally else "No problems found.", style=f"bold {colour}")
