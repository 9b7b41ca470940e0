"""Pieces of an evaluation for the terminal, shared by the commands that report one."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.metrics import METRICS
from fuzzcli.cli.console import NARROW_WIDTH
from fuzzcli.cli.views.grid import numbers_grid
from fuzzcli.stats.intervals import Figure


def stacked(main: str, under: str) -> Text:
    return Text.assemble(main, (f"\n{under}", "dim"))


def stacked_figure(name: str, figure: Figure) -> Text:
    return stacked(METRICS[name].value_text(figure.value), METRICS[name].interval_text(figure))


def metrics_grid(evaluation: Evaluation) -> Table:
    """One line for each figure that the evaluation has."""
    table = numbers_grid("", "", "95% interval")
    for name, metric in METRICS.items():
        if (figure := evaluation.metrics.get(name)) is not None:
            table.add_row(metric.label, metric.value_text(figure.value), metric.interval_text(figure))
    return table


def figures_grid(label: str, rows: Mapping[str, Mapping[str, Figure]], names: Sequence[str]) -> Table:
    """These figures for each named row, with each interval under its value."""
    table = numbers_grid(label, *(METRICS[name].label for name in names))
    table.collapse_padding = max(map(len, rows), default=0) + 13 * len(names) > NARROW_WIDTH
    for row, figures in rows.items():
        table.add_row(row, *(stacked_figure(name, figures[name]) for name in names))
    return table


def confusion_grid(evaluation: Evaluation) -> Table:
    """True classes down and predictions across; by number where the names would not fit."""
    assert evaluation.confusion is not None
    names = headers = list(evaluation.target.classes)
    last = ["undecided"] if evaluation.undecided else []
    corner = "true ↓  predicted →"
    if max(map(len, [corner, *names])) + sum(len(name) + 2 for name in headers + last) > NARROW_WIDTH:
        headers = [f"({number})" for number in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in zip(headers, names, strict=True)]
    table = numbers_grid(corner, *headers, *last)
    for name, counts in zip(names, evaluation.confusion, strict=True):
        table.add_row(name, *(f"{count:,}" for count in counts[: len(headers + last)]))
    return table
