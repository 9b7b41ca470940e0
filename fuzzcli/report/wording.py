"""The page's tables and sentences, as plain text for the template to escape."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fuzzcli.analysis.axes import outputs_behind
from fuzzcli.analysis.coverage import RuleCoverage
from fuzzcli.analysis.evaluation import Evaluation
from fuzzcli.analysis.metric_names import METRICS, UNDEFINED, interval_text, value_text
from fuzzcli.analysis.sentences import counted, listed, output_sentences, rule_sentence
from fuzzcli.engine.inference import Status
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Link
from fuzzcli.report.charts.palette import BLUE, MUTED, class_colours
from fuzzcli.report.subject import Subject
from fuzzcli.stats.intervals import Figure

_RATES = ("sensitivity", "specificity", "ppv", "npv")


class Stated(NamedTuple):
    value: str
    interval: str = ""


class Grid(NamedTuple):
    title: str
    headers: list[str]
    rows: list[tuple[str, list[Stated]]]
    note: str = ""


class RuleLine(NamedTuple):
    line: str
    name: str
    sentence: str
    colour: str
    bar: float
    """From 0 to 1."""
    amount: str
    quality: Stated = Stated("")


def stated(name: str, found: Figure) -> Stated:
    return Stated(value_text(name, found.value), interval_text(name, found))


def headline(evaluation: Evaluation) -> dict[str, Stated]:
    target, names = evaluation.target, ("rmse", "mae", "r2", "bias")
    if target.classes:
        middle = ("sensitivity", "specificity") if target.positive else ("balanced_accuracy", "mcc")
        names = ("accuracy", *middle, "auc")
    return {METRICS[name].label: stated(name, evaluation.metrics[name]) for name in names}


def caveats(evaluation: Evaluation) -> Iterator[str]:
    if evaluation.undecided:
        fate = "counted as wrong" if evaluation.target.classes else "left out of the errors"
        causes = evaluation.statuses_text(Status.BAD_VALUE, Status.TIE)
        yield f"{counted(evaluation.undecided, 'row')} undecided, {fate}: {causes}."
    if reserved := evaluation.statuses_text(Status.DEFAULT, Status.FILLED):
        yield f"Decided with a caveat: {reserved}."
    if evaluation.unlabelled:
        yield f"{counted(evaluation.unlabelled, 'row')} without a label, left out."


def mechanics(subject: Subject) -> list[str]:
    """How the output turns rules into an answer, then the outputs behind it, those that are alike as one."""
    model, alike = subject.model, dict[str, list[str]]()
    behind = outputs_behind(model, subject.output.name)
    for output in (subject.output, *(each for each in model.outputs if each.name in behind[1:])):
        words = " ".join(output_sentences(model, output))
        alike.setdefault(words.removeprefix(output.name), []).append(output.name)
    return [f"{'Each of ' * (len(names) > 1)}{listed(names)}{words}" for words, names in alike.items()]


def metrics_grid(evaluation: Evaluation, before: Evaluation | None) -> Grid:
    columns = {"Before": before, "After training": evaluation} if before else {"Value": evaluation}
    names = (name for name in METRICS if name in evaluation.metrics and "error_rate" not in name)
    rows = [
        (METRICS[name].label, [stated(name, each.metrics.get(name, Figure())) for each in columns.values()])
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
    if target.classes and (target.positive is None or len(target.classes) > 2):
        yield _grid("Each class against the rest", "Class", evaluation.per_class, (*_RATES, "auc"))
    if thresholds := {number_text(at): figures for at, figures in evaluation.at_thresholds().items()}:
        title = f"If {target.positive} won wherever its score reached a threshold"
        note = "A threshold picked from this table needs checking on other rows."
        yield _grid(title, "Threshold", thresholds, _RATES)._replace(note=note)
    for header, parts in subgroups.items():
        shown = {name: part for name, part in parts.items() if (part.groups or part.rows) >= least}
        rows = [(f"{name} ({part.rows:,})", list(headline(part).values())) for name, part in shown.items()]
        hidden = len(parts) - len(shown)
        note = f"Not shown: {counted(hidden, 'subgroup')} of fewer than {least}." * bool(hidden)
        yield Grid(f"By {header}", [f"{header} (rows)", *headline(evaluation)], rows, note)


def _grid(title: str, corner: str, rows: Mapping[str, Mapping[str, Figure]], names: Sequence[str]) -> Grid:
    cells = [(row, [stated(name, figures[name]) for name in names]) for row, figures in rows.items()]
    return Grid(title, [corner, *(METRICS[name].label for name in names)], cells)


def rule_lines(subject: Subject, coverage: Sequence[RuleCoverage]) -> list[tuple[int, RuleLine]]:
    """Each rule with the rows that it covers; a line for each conclusion, where their figures differ."""
    alike: dict[object, list[RuleCoverage]] = {}
    for each in coverage:
        alike.setdefault((each.link.position, each.rows, each.precision), []).append(each)
    return [(group[0].rows, _covering(subject, group)) for group in alike.values()]


def _covering(subject: Subject, group: Sequence[RuleCoverage]) -> RuleLine:
    first, links = group[0], [each.link for each in group]
    if 0 < first.rows < subject.least:
        return rule_line(subject, links, 0.0, f"<{subject.least}")._replace(quality=Stated(UNDEFINED))
    quality = stated("ppv", first.precision) if subject.output.classes else stated("bias", Figure(first.mean))
    return rule_line(subject, links, first.coverage.value or 0.0, f"{first.rows:,}")._replace(quality=quality)


def rule_line(subject: Subject, links: Sequence[Link], bar: float, amount: str) -> RuleLine:
    rule, conclusion = links[0].rule, links[0].conclusion
    sentence = rule_sentence(
        subject.model, replace(rule, conclusions=tuple(each.conclusion for each in links))
    )
    own = conclusion.output == subject.output.name and conclusion.weight > 0
    colour = class_colours(subject.target).get(str(conclusion.value), BLUE) if own else MUTED
    return RuleLine(str(rule.span.line) if rule.span else "", rule.name or "", sentence, colour, bar, amount)
