"""Pieces of an evaluation for the terminal, shared by the commands that report one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from fuzzcli.analysis.coverage import RuleCoverage
from fuzzcli.analysis.evaluation import Evaluation
from fuzzcli.analysis.metric_names import METRICS, interval_text, value_text
from fuzzcli.analysis.sentences import counted
from fuzzcli.cli.console import grid
from fuzzcli.stats.intervals import Figure

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

HEADLINE = ("accuracy", "balanced_accuracy", "auc", "sensitivity", "specificity", "rmse", "mae", "r2")
_WIDTH = 80


def numbers_grid(label: str, *headers: str) -> "Table":
    """A column of names, then columns aligned to the right."""
    table = grid(label, *headers)
    for column in table.columns[1:]:
        column.justify, column.no_wrap = "right", True
    return table


def stacked(main: str, under: str) -> "Text":
    from rich.text import Text

    return Text.assemble(main, (f"\n{under}", "dim"))


def stacked_figure(name: str, figure: Figure) -> "Text":
    return stacked(value_text(name, figure.value), interval_text(name, figure))


def metrics_grid(evaluation: Evaluation, names: Iterable[str] = HEADLINE) -> "Table":
    """One line for each of these figures that the evaluation has."""
    table = numbers_grid("", "", "95% interval")
    for name in names:
        if (figure := evaluation.metrics.get(name)) is not None:
            table.add_row(METRICS[name].label, value_text(name, figure.value), interval_text(name, figure))
    return table


def figures_grid(label: str, rows: Mapping[str, Mapping[str, Figure]], names: Sequence[str]) -> "Table":
    """These figures for each named row, with each interval under its value."""
    table = numbers_grid(label, *(METRICS[name].label for name in names))
    table.collapse_padding = max(map(len, rows), default=0) + 13 * len(names) > _WIDTH
    for row, figures in rows.items():
        table.add_row(row, *(stacked_figure(name, figures[name]) for name in names))
    return table


def confusion_grid(evaluation: Evaluation) -> "Table":
    """True classes down and predictions across; by number where the names would not fit."""
    assert evaluation.confusion is not None
    names = headers = list(evaluation.target.classes)
    last = ["undecided"] if evaluation.undecided else []
    corner = "true ↓  predicted →"
    if max(map(len, [corner, *names])) + sum(len(name) + 2 for name in headers + last) > _WIDTH:
        headers = [f"({number})" for number in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in zip(headers, names, strict=True)]
    table = numbers_grid(corner, *headers, *last)
    for name, counts in zip(names, evaluation.confusion, strict=True):
        table.add_row(name, *(f"{count:,}" for count in counts[: len(headers + last)]))
    return table


def coverage_text(rule: RuleCoverage) -> str:
    """`covers 212 rows, 97% right`."""
    covers = f"covers {counted(rule.rows, 'row')}"
    if rule.precision.value is not None:
        return f"{covers}, {rule.precision.value:.0%} right"
    return covers if rule.mean is None else f"{covers}, mean {value_text('bias', rule.mean)}"
