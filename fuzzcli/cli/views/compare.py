"""What `fuzz compare` shows in a terminal."""

from rich.table import Table

from fuzzcli.analysis.comparing.comparison import Comparison
from fuzzcli.analysis.comparing.contrasts import Contrast
from fuzzcli.analysis.comparing.words import caption, remarks, shown_metrics, size_texts, verdicts
from fuzzcli.analysis.evaluating.metrics import METRICS, p_text
from fuzzcli.cli.console import out
from fuzzcli.cli.views.figures import stacked, stacked_figure
from fuzzcli.cli.views.grid import numbers_grid

_SHORT = {"balanced_error_rate": "Bal. error", "sensitivity": "Sensit.", "specificity": "Specif."}
_TESTS = {"mcnemar": "McNemar", "delong": "DeLong", "paired_t": "paired t", "proportions": "proportions"}


def show_comparison(comparison: Comparison) -> None:
    title, key = caption(comparison)
    out.print(title, style="bold")
    out.print(key, "", _results(comparison), sep="\n")
    if lines := remarks(comparison):
        out.print("", *lines, sep="\n")
    if lines := verdicts(comparison):
        out.print(f"\n{lines[0]}", style="bold")
        out.print(*lines[1:], sep="\n")
    doubtful = not all(each.significant for each in comparison.against_reference())
    if doubtful and 1 < len(comparison.plan.splits) < 10:
        out.print("So few splits find only large gaps; --repeats 5 sharpens the test.", style="dim")
    if len(comparison.plan.splits) == 1 and comparison.target.classes:
        for contrast in comparison.against_reference():
            out.print(f"\n{contrast.first} against {contrast.second}: unadjusted p-values", style="bold")
            out.print(_tests(contrast))


def _results(comparison: Comparison) -> Table:
    names = shown_metrics(comparison)
    table = numbers_grid(
        "", *(_SHORT.get(name, METRICS[name].label) for name in names), "Rules\nconds", "CPU s"
    )
    table.collapse_padding = True
    for result in comparison.results:
        if result.failure is None:
            cells = (stacked_figure(name, result.metrics[name]) for name in names)
            rules, conditions, seconds = size_texts(result)
            table.add_row(
                result.name, *cells, stacked(rules, "" if result.rules is None else conditions), seconds
            )
    return table


def _tests(contrast: Contrast) -> Table:
    found = {(each.metric, each.test): each.p for each in contrast.findings}
    tests = list(dict.fromkeys(test for _, test in found))
    table = numbers_grid("", *(_TESTS[test] for test in tests))
    for metric in dict.fromkeys(metric for metric, _ in found):
        cells = (p_text(found[metric, test]) if (metric, test) in found else "" for test in tests)
        table.add_row(METRICS[metric].label, *cells)
    return table
