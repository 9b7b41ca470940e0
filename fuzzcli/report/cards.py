"""An explained case, as plain text for the template to escape."""

from collections.abc import Iterator
from typing import NamedTuple

from fuzzcli.analysis.explaining.explanation import Effect, Explanation, InputReading, scores_text
from fuzzcli.analysis.sentences import answer_text, cell_text
from fuzzcli.analysis.variables import outputs_behind
from fuzzcli.engine.inference import Status
from fuzzcli.model.conditions import atoms
from fuzzcli.model.wording import counted, rounded_text
from fuzzcli.report.cases import Case
from fuzzcli.report.grids import Stated
from fuzzcli.report.rule_lines import RuleLine, rule_line
from fuzzcli.report.subject import Subject

_CASE_RULES, _CASE_INPUTS = 5, 12
_NEGLIGIBLE = 0.01


class Card(NamedTuple):
    case: Case
    answer: str
    remarks: list[str]
    cells: list[tuple[str, str, str]]
    """An input's name, value and degrees."""
    more_cells: int
    rules: list[RuleLine]
    unit: str
    """What the rules' last column holds."""


def card(subject: Subject, case: Case) -> Card:
    own = case.explanations[subject.output.name]
    answer = answer_text(own.prediction, 4)
    effects = _effects(subject, case)
    unit = _unit(subject)
    notable = (each for each in effects[:_CASE_RULES] if _size(each) >= _NEGLIGIBLE * _size(effects[0]))
    rules = [_fired(subject, effect, unit) for effect in notable]
    ranks = {name: rank for rank, name in enumerate(subject.importance)}
    tested = {atom.variable for each in effects[: len(rules)] for atom in atoms(each.link.rule.condition)}
    readings = sorted(own.readings, key=lambda each: (each.input.name not in tested, ranks[each.input.name]))
    cells = [_cell(reading) for reading in readings[:_CASE_INPUTS]]
    remarks = list(_remarks(subject, own, len(effects) - len(rules)))
    return Card(case, answer, remarks, cells, len(readings) - len(cells), rules, unit)


def _effects(subject: Subject, case: Case) -> list[Effect]:
    """The output's own rules or, where it has none, those of the outputs that its scores are made of."""
    if subject.model.links(subject.output):
        return list(case.explanations[subject.output.name].effects)
    behind = outputs_behind(subject.model, subject.output.name)
    last = (name for name in behind if name in subject.model.reads(subject.output))
    effects = (effect for name in last for effect in case.explanations[name].effects)
    return sorted(effects, key=_size, reverse=True)


def _size(effect: Effect) -> float:
    return abs(effect.contribution or effect.strength)


def _unit(subject: Subject) -> str:
    if subject.target.probabilities:
        return "Points"
    return {"mamdani": "Share", "class": "Weighted"}.get(subject.model.kind(subject.output), "Adds")


def _fired(subject: Subject, effect: Effect, unit: str) -> RuleLine:
    line = rule_line(subject, [effect.link], effect.strength, rounded_text(effect.strength, 2))
    if unit == "Share":
        return line._replace(quality=Stated("" if effect.share is None else f"{effect.share:.0%}"))
    return line._replace(
        quality=Stated("" if effect.contribution is None else rounded_text(effect.contribution))
    )


def _cell(reading: InputReading) -> tuple[str, str, str]:
    name, value = reading.input.name, reading.value
    if value is None:
        return name, "empty" if reading.empty else "unreadable", ""
    strongest = sorted(reading.degrees.items(), key=lambda item: -item[1])[:2]
    held = (
        f"{term}\N{NO-BREAK SPACE}{degree:.2f}"
        for term, degree in strongest
        if degree >= 0.005 or not strongest[0][1]
    )
    return name, cell_text(value) + " (filled)" * reading.empty, ", ".join(held)


def _remarks(subject: Subject, explanation: Explanation, more: int) -> Iterator[str]:
    if more:
        yield f"{counted(more, 'more rule')} added less."
    if explanation.baselines:
        starts = (f"{name} {rounded_text(amount, 4)}" for name, amount in explanation.baselines.items())
        yield f"Baseline: {', '.join(starts)}."
    if any(explanation.scores.values()):
        yield f"{scores_text(subject.model, explanation, 3)}."
    if explanation.status != Status.OK:
        yield f"Status: {explanation.status_text}."
