"""The page's tables of figures, as plain text for the template to escape."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fuzzcli.analysis.evaluating.caveats import THRESHOLD_CAVEAT
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.metrics import CLASS_RATES, METRICS, Metric, headline_metrics
from fuzzcli.model.labels import number_text
from fuzzcli.model.wording import counted
from fuzzcli.stats.intervals import Figure


class Stated(NamedTuple):
    value: str
    interval: str = ""


class Grid(NamedTuple):
    title: str
    headers: list[str]
    rows: list[tuple[str, list[Stated]]]
    note: str = ""


def stated(metric: Metric, found: Figure) -> Stated:
    return Stated(metric.value_text(found.value), metric.interval_text(found))


def headline(evaluation: Evaluation) -> dict[str, Stated]:
    names = headline_metrics(evaluation.target)
    return {METRICS[name].label: stated(METRICS[name], evaluation.metrics[name]) for name in names}


def metrics_grid(evaluation: Evaluation, before: Evaluation | None) -> Grid:
    columns = {"Before": before, "After training": evaluation} if before else {"Value": evaluation}
    names = (name for name in METRICS if name in evaluation.metrics and "error_rate" not in name)
    rows = [
        (
            METRICS[name].label,
            [stated(METRICS[name], each.metrics.get(name, Figure())) for each in columns.values()],
        )
        for name in names
    ]
    return Grid("All figures", ["", *columns], rows)


def transposed(grid: Grid) -> Grid:
    rows = [(name, [cells[at] for _, cells in grid.rows]) for at, name in enumerate(grid.headers[1:])]
    return grid._replace(headers=["", *(name for name, _ in grid.rows)], rows=rows)


def further_grids(
    evaluation: Evaluation, subgroups: Mapping[str, Mapping[str, Evaluation]], least: int
) -> Iterator[Grid]:
    target = evaluation.target
    if target.needs_each_class:
        yield _grid("Each class against the rest", "Class", evaluation.per_class, (*CLASS_RATES, "auc"))
    if thresholds := {number_text(at): figures for at, figures in evaluation.at_thresholds().items()}:
        title = f"If {target.positive} won wherever its score reached a threshold"
        yield _grid(title, "Threshold", thresholds, CLASS_RATES)._replace(note=THRESHOLD_CAVEAT)
    for header, parts in subgroups.items():
        shown = {name: part for name, part in parts.items() if (part.groups or part.rows) >= least}
        rows = [(f"{name} ({part.rows:,})", list(headline(part).values())) for name, part in shown.items()]
        hidden = len(parts) - len(shown)
        note = f"Not shown: {counted(hidden, 'subgroup')} of fewer than {least}." * bool(hidden)
        yield Grid(f"By {header}", [f"{header} (rows)", *headline(evaluation)], rows, note)


def _grid(title: str, corner: str, rows: Mapping[str, Mapping[str, Figure]], names: Sequence[str]) -> Grid:
    cells = [(row, [stated(METRICS[name], figures[name]) for name in names]) for row, figures in rows.items()]
    return Grid(title, [corner, *(METRICS[name].label for name in names)], cells)
