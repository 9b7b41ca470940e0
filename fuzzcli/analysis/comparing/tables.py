"""A comparison's table as CSV, Markdown and LaTeX."""

import csv
import io
import re
from collections.abc import Callable

from fuzzcli.analysis.comparing.comparison import Comparison
from fuzzcli.analysis.comparing.words import caption, remarks, shown_metrics, size_texts, verdict, verdicts
from fuzzcli.analysis.evaluating.metrics import METRICS
from fuzzcli.stats.intervals import Figure
from fuzzcli.tables.writers.text import defused

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "–": "--",
        "²": "$^2$",
    },
}


def as_csv(comparison: Comparison) -> str:
    """One line for each contender, with full digits."""
    names, text = shown_metrics(comparison), io.StringIO()
    contrasts = {each.second: each for each in comparison.against_reference()}
    writer = csv.writer(text, lineterminator="\n")
    figures = [f"{name}{end}" for name in names for end in ("", "_low", "_high")]
    writer.writerow(
        ["method", *figures, "undecided", "rules", "conditions", "seconds", "p", "verdict", "error"]
    )
    for each in comparison.results:
        found = contrasts.get(each.name)
        numbers = [number for name in names for number in each.metrics.get(name, Figure())]
        numbers += [
            each.undecided,
            each.rules,
            each.conditions,
            each.seconds,
            found.adjusted_p if found else None,
        ]
        words = (verdict(found) if found else "", each.failure or "")
        writer.writerow([defused(each.name), *numbers, *map(defused, words)])
    return text.getvalue()


def _cells(comparison: Comparison, escape: Callable[[str], str]) -> list[list[str]]:
    """The header, then a row for each contender that ran."""
    names = shown_metrics(comparison)
    rows = [["Method", *(METRICS[name].label for name in names), "Rules", "Conditions", "CPU s"]]
    rows += (
        [each.name, *(METRICS[name].figure_text(each.metrics[name]) for name in names), *size_texts(each)]
        for each in comparison.results
        if each.failure is None
    )
    return [list(map(escape, row)) for row in rows]


def as_markdown(comparison: Comparison) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[][\\`*_<>|&$~#]", r"\\\g<0>", " ".join(text.split()))

    header, *rows = _cells(comparison, escape)
    table = [f"| {' | '.join(row)} |" for row in (header, ["---", *["---:"] * len(header[1:])], *rows)]
    heading, *found = verdicts(comparison) or [""]
    blocks = [[escape(" ".join(caption(comparison)))], table, [escape(heading)]]
    blocks.append([f"- {escape(line)}" for line in found + remarks(comparison)])
    return "\n\n".join("\n".join(block) for block in blocks if any(block)) + "\n"


def as_latex(comparison: Comparison) -> str:
    """Needs no package."""

    def escape(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))

    def stacked(text: str) -> str:
        return re.sub(r"^([-\d].*) (\(.*\))$", r"\\shortstack[r]{\1\\\\\\scriptsize \2}", escape(text))

    header, *rows = (" & ".join(row) + r" \\" for row in _cells(comparison, stacked))
    words = escape(" ".join([*caption(comparison), *verdicts(comparison), *remarks(comparison)]))
    opening = [r"\begin{table}", r"\centering\small", f"\\caption{{{words}}}"]
    columns = "r" * (len(shown_metrics(comparison)) + 3)
    body = [f"\\begin{{tabular}}{{l{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
    return "\n".join([*opening, *body, r"\end{tabular}", r"\end{table}", ""])
