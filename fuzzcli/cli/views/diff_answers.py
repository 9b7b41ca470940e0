"""The rows that two models answer differently, for the terminal."""

from fuzzcli.analysis.diffing.answers import AnswerChanges, Figures
from fuzzcli.analysis.evaluating.metrics import METRICS, p_text
from fuzzcli.analysis.sentences import answer_text
from fuzzcli.cli.console import out
from fuzzcli.cli.views.grid import numbers_grid
from fuzzcli.engine.inference import Answer
from fuzzcli.model.wording import counted

_SHOWN = ("accuracy", "balanced_accuracy", "auc", "sensitivity", "specificity", "rmse", "mae", "r2")


def show_answers(changes: AnswerChanges, most: int) -> None:
    count, output = len(changes.changed), changes.after.output
    among = f"{count:,} of {counted(len(changes.after.values), 'row')}"
    out.print(f"\n{output.name}: the answer changes on {among}", style="bold")
    for (old, new), rows in changes.transitions().most_common():
        out.print(f"  {answer_text(old)} → {answer_text(new)}: {rows:,}")
    if count and most:
        _show_rows(changes, most)
    if changes.figures:
        _show_figures(changes.figures, bool(output.classes))


def _answer_cell(answer: Answer, row: int) -> str:
    value = answer.prediction(row)
    if value is None:
        return f"({answer.status_text(row)})"
    return answer_text(value)


def _show_rows(changes: AnswerChanges, most: int) -> None:
    figures = changes.figures
    table = numbers_grid("row", "old", "new", *(["true"] if figures else []))
    for row in changes.changed[:most].tolist():
        answers = _answer_cell(changes.before, row), _answer_cell(changes.after, row)
        table.add_row(str(row + 1), *answers, *([figures.labels.text(row)] if figures else []))
    out.print()
    out.print(table)
    if (more := len(changes.changed) - most) > 0:
        smaller = "" if changes.after.output.classes else " that change less"
        out.print(f"… and {more:,} more{smaller}; --rows N or --json lists them", style="dim")


def _show_figures(figures: Figures, classes: bool) -> None:
    sides = figures.before, figures.after
    table = numbers_grid("", "old", "new")
    for name in _SHOWN:
        if any(name in side.metrics for side in sides):
            known = (side.metrics.get(name) for side in sides)
            cells = (
                METRICS[name].value_text(None) if each is None else METRICS[name].figure_text(each)
                for each in known
            )
            table.add_row(METRICS[name].label, *cells)
    table.add_row("Undecided", *(f"{side.undecided:,}" for side in sides))
    out.print()
    out.print(table)
    if figures.better or figures.worse:
        good, bad = ("Now right", "now wrong") if classes else ("Closer to the truth", "further from it")
        test = "" if figures.p_value is None else f" (McNemar's p: {p_text(figures.p_value)})"
        out.print(f"{good}: {counted(figures.better, 'row')}; {bad}: {figures.worse:,}{test}.")
