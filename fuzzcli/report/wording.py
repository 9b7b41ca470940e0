"""The page's tables and sentences, as plain text for the template to escape."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fuzzcli.analysis.axes import outputs_behind
from fuzzcli.analysis.coverage import RuleCoverage
from fuzzcli.analysis.evaluation import Evaluation
from fuzzcli.analysis.explanation import Effect, Explanation, Reading
from fuzzcli.analysis.metric_names import METRICS, UNDEFINED, interval_text, value_text
from fuzzcli.analysis.sentences import cell_text, counted, figure, rule_sentence
from fuzzcli.engine.inference import Status
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Link
from fuzzcli.report.cases import Case
from fuzzcli.report.charts.palette import BLUE, MUTED, class_colours
from fuzzcli.report.subject import Subject
from fuzzcli.stats.intervals import Figure

_RATES = ("sensitivity", "specificity", "ppv", "npv")
_CASE_RULES, _CASE_INPUTS = 4, 14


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


class Card(NamedTuple):
    case: Case
    answer: str
    remarks: list[str]
    cells: list[tuple[str, str, str]]
    """An input's name, value and degrees."""
    more_cells: int
    rules: list[RuleLine]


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


def metrics_grid(evaluation: Evaluation, before: Evaluation | None) -> Grid:
    columns = {"Before": before, "After training": evaluation} if before else {"Value": evaluation}
    names = (name for name in METRICS if name in evaluation.metrics and "error_rate" not in name)
    rows = [
        (METRICS[name].label, [stated(name, each.metrics.get(name, Figure())) for each in columns.values()])
        for name in names
    ]
    return Grid("All figures", ["", *columns], rows)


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
    """Each rule with the rows that it covers. Conclusions get lines of their own where their figures differ."""
    alike: dict[object, list[RuleCoverage]] = {}
    for each in coverage:
        alike.setdefault((each.link.position, each.rows, each.precision), []).append(each)
    return [(group[0].rows, _covering(subject, group)) for group in alike.values()]


def _covering(subject: Subject, group: Sequence[RuleCoverage]) -> RuleLine:
    first, links = group[0], [each.link for each in group]
    if 0 < first.rows < subject.least:
        return _line(subject, links, 0.0, f"<{subject.least}")._replace(quality=Stated(UNDEFINED))
    quality = stated("ppv", first.precision) if subject.output.classes else stated("bias", Figure(first.mean))
    return _line(subject, links, first.coverage.value or 0.0, f"{first.rows:,}")._replace(quality=quality)


def _line(subject: Subject, links: Sequence[Link], bar: float, amount: str) -> RuleLine:
    rule, conclusion = links[0].rule, links[0].conclusion
    sentence = rule_sentence(
        subject.model, replace(rule, conclusions=tuple(each.conclusion for each in links))
    )
    own = conclusion.output == subject.output.name and conclusion.weight > 0
    colour = class_colours(subject.target).get(str(conclusion.value), BLUE) if own else MUTED
    return RuleLine(str(rule.span.line) if rule.span else "", rule.name or "", sentence, colour, bar, amount)


def card(subject: Subject, case: Case) -> Card:
    own = case.explanations[subject.output.name]
    answer = figure(own.prediction, 4) if isinstance(own.prediction, float) else own.prediction or "undecided"
    effects = _effects(subject, case)
    rules = [_fired(subject, effect) for effect in effects[:_CASE_RULES]]
    ranks = {name: rank for rank, name in enumerate(subject.importance)}
    readings = sorted(own.readings, key=lambda reading: ranks[reading.input.name])
    cells = [_cell(reading) for reading in readings[:_CASE_INPUTS]]
    remarks = list(_remarks(subject, own, len(effects) - len(rules)))
    return Card(case, answer, remarks, cells, len(readings) - len(cells), rules)


def _effects(subject: Subject, case: Case) -> list[Effect]:
    """The output's own rules or, where it has none, those of the outputs that its scores are made of."""
    if subject.model.links(subject.output):
        return list(case.explanations[subject.output.name].effects)
    behind = outputs_behind(subject.model, subject.output.name)
    last = (name for name in behind if name in subject.model.reads(subject.output))
    effects = (effect for name in last for effect in case.explanations[name].effects)
    return sorted(effects, key=lambda effect: -abs(effect.contribution or 0.0))


def _fired(subject: Subject, effect: Effect) -> RuleLine:
    line = _line(subject, [effect.link], effect.strength, figure(effect.strength, 2))
    adds = "" if effect.contribution is None else figure(effect.contribution)
    return line._replace(quality=Stated(adds))


def _cell(reading: Reading) -> tuple[str, str, str]:
    name, value = reading.input.name, reading.value
    if value is None:
        return name, "empty" if reading.empty else "unreadable", ""
    strongest = sorted(reading.degrees.items(), key=lambda item: -item[1])[:2]
    held = (f"{term} {degree:.2f}" for term, degree in strongest if degree >= 0.005)
    return name, cell_text(value) + " (filled)" * reading.empty, ", ".join(held)


def _remarks(subject: Subject, explanation: Explanation, more: int) -> Iterator[str]:
    if more:
        yield f"{counted(more, 'more rule')} fired."
    if explanation.baselines:
        starts = (f"{name} {figure(amount, 4)}" for name, amount in explanation.baselines.items())
        yield f"Baseline: {', '.join(starts)}."
    if any(explanation.scores.values()):
        ranked = sorted(explanation.scores.items(), key=lambda item: -item[1])[:3]
        word = "Probabilities" if subject.target.probabilities else "Scores"
        yield f"{word}: {', '.join(f'{name} {score:z.3f}' for name, score in ranked)}."
    if explanation.status != Status.OK:
        yield f"Status: {explanation.status_text}."
