"""A comparison in words, and as JSON, CSV, Markdown and LaTeX."""

import csv
import io
import math
import re
from collections.abc import Callable

from fuzzcli.analysis.compare.comparison import Comparison, Result
from fuzzcli.analysis.compare.contrasts import TEST_NAMES, Contrast
from fuzzcli.analysis.evaluation_json import Json, figures_json
from fuzzcli.analysis.metric_names import METRICS, UNDEFINED, figure_text
from fuzzcli.analysis.sentences import counted
from fuzzcli.stats.intervals import Figure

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


def shown_metrics(comparison: Comparison) -> tuple[str, ...]:
    if comparison.target.classes:
        return "accuracy", "balanced_error_rate", "auc", "sensitivity", "specificity"
    return "rmse", "mae", "r2"


def caption(comparison: Comparison) -> list[str]:
    target = comparison.target
    lines = [f"{target.name} on {counted(comparison.rows, 'row')}, by {comparison.plan.description}."]
    if target.positive is not None:
        return [*lines, f"Positive class: {target.positive}. Intervals are 95%."]
    means = "AUC, sensitivity and specificity are means over the classes. " if target.classes else ""
    return [*lines, f"{means}Intervals are 95%."]


def size_texts(result: Result) -> list[str]:
    """Rules, conditions and seconds."""
    sizes = (
        UNDEFINED if size is None else f"{round(size, 1):g}" for size in (result.rules, result.conditions)
    )
    seconds = result.seconds
    return [*sizes, UNDEFINED if seconds is None else f"{seconds:.{3 if seconds < 1 else 1}f}"]


def remarks(comparison: Comparison) -> list[str]:
    """Failures, and what a reader of the table must know."""
    fate = "counted as wrong" if comparison.target.classes else "left out of its errors"
    return [
        *(f"{each.name} failed: {each.failure}" for each in comparison.results if each.failure),
        *(
            f"{each.name} left {counted(math.ceil(each.undecided), 'row')} undecided, {fate}."
            for each in comparison.results
            if each.undecided
        ),
        *(f"{name} was trained on these rows, so its figures are flattered." for name in comparison.seen),
    ]


def verdicts(comparison: Comparison) -> list[str]:
    """A line on how the differences were tested, then one for each."""
    contrasts, pairs = comparison.against_reference(), len(comparison.contrasts)
    if not contrasts:
        return []
    test = TEST_NAMES.get(contrasts[0].deciding.test)
    adjusted = f", Holm-adjusted for {pairs} pairs" if pairs > 1 else ""
    heading = METRICS[comparison.metric].label + (f", by {test}{adjusted}:" if test else ":")
    return [heading, *(each.verdict() for each in contrasts)]


def comparison_json(comparison: Comparison) -> Json:
    plan = comparison.plan
    return {
        "target": comparison.target.name,
        "classes": list(comparison.target.classes),
        "positive": comparison.target.positive,
        "rows": comparison.rows,
        "validation": {
            "description": plan.description,
            "repeats": len(plan.repeats),
            "splits": len(plan.splits),
        },
        "results": [_result_json(each, comparison) for each in comparison.results],
        "metric": comparison.metric,
        "reference": comparison.reference,
        "differences": [_contrast_json(each) for each in comparison.contrasts],
    }


def _result_json(result: Result, comparison: Comparison) -> Json:
    shown = {*shown_metrics(comparison), comparison.metric}
    return {
        "name": result.name,
        "error": result.failure,
        "training_data": result.name in comparison.seen,
        "metrics": figures_json(result.metrics),
        "undecided": result.undecided,
        "rules": result.rules,
        "conditions": result.conditions,
        "seconds": result.seconds,
        "by_split": {
            name: [None if math.isnan(value) else value for value in values.tolist()]
            for name, values in result.by_split.items()
            if name in shown
        },
    }


def _contrast_json(contrast: Contrast) -> Json:
    return {
        "first": contrast.first,
        "second": contrast.second,
        "p": contrast.adjusted_p,
        "significant": contrast.significant,
        "verdict": contrast.verdict(),
        "tests": [{**each._asdict(), "difference": each.difference._asdict()} for each in contrast.findings],
    }


def as_csv(comparison: Comparison) -> str:
    """One line for each contender, with full digits."""
    from fuzzcli.tables.writers.text import defused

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
        words = (found.verdict() if found else "", each.failure or "")
        writer.writerow([defused(each.name), *numbers, *map(defused, words)])
    return text.getvalue()


def _cells(comparison: Comparison, escape: Callable[[str], str]) -> list[list[str]]:
    """The header, then a row for each contender that ran."""
    names = shown_metrics(comparison)
    rows = [["Method", *(METRICS[name].label for name in names), "Rules", "Conditions", "CPU s"]]
    rows += (
        [each.name, *(figure_text(name, each.metrics[name]) for name in names), *size_texts(each)]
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
