"""Why one case got its answer, read from the engine's own result."""

from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.analysis.axes import Cell
from fuzzcli.analysis.variables import inputs_behind
from fuzzcli.engine.inference import Inference, Status
from fuzzcli.engine.program import infer
from fuzzcli.model.conditions import Atom, Is, atoms
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Link, Model
from fuzzcli.model.statements import Input, Linear, Output, Part
from fuzzcli.model.wording import rounded_text
from fuzzcli.tables.table import Table


@dataclass(frozen=True)
class InputReading:
    """What the rules saw of one input."""

    input: Input
    cell: str
    """As the table has it."""
    value: Cell | None
    """After filling; None if the cell is empty or bad."""
    degrees: dict[str, float]
    """By term; empty where there is no value."""

    @property
    def empty(self) -> bool:
        return not self.cell or label_key(self.cell) in map(label_key, self.input.missing_when)


@dataclass(frozen=True)
class Effect:
    """What one rule that fired did to one output."""

    link: Link
    strength: float
    contribution: float | None
    """Weight × strength, which under `points` is points. For a formula, what it adds to the answer."""
    share: float | None
    """Of all the weighted strength that the output received; in a weighted sum, of all that was added."""
    value: float | None = None
    """What the rule's formula gives."""


@dataclass(frozen=True)
class Explanation:
    output: Output
    prediction: str | float | None
    status: Status
    status_text: str
    scores: dict[str, float]
    """By class; empty for a number, or where the scores are not known."""
    baselines: dict[str, float]
    """By class, or for a number under the output's name."""
    effects: tuple[Effect, ...]
    """The largest first."""
    open_links: tuple[Link, ...]
    """Rules whose strength an empty or bad cell leaves open."""
    readings: tuple[InputReading, ...]
    degrees: dict[Atom, float]
    """Every single test in the output's rules; NaN if unknown."""

    @property
    def points(self) -> dict[str, float]:
        """Each class's baseline plus contributions. Under `points`, the scores are their softmax."""
        totals = {name: self.baselines.get(name, 0.0) for name in self.output.classes}
        for effect in self.effects:
            totals[str(effect.link.conclusion.value)] += effect.contribution or 0.0
        return totals

    @property
    def blank(self) -> bool:
        """Whether every cell is empty, which no `FILL` makes up for."""
        return all(reading.empty for reading in self.readings)

    @property
    def lacking(self) -> list[str]:
        """The inputs whose values an answer may be waiting for."""
        blank = self.blank
        return [reading.input.name for reading in self.readings if blank or reading.value is None]

    def tests(self, link: Link) -> dict[Atom, float]:
        """The degree of each single test in one rule."""
        return {atom: self.degrees[atom] for atom in atoms(link.rule.condition)}


def explain_case(model: Model, table: Table, row: int = 0) -> dict[str, Explanation]:
    """An explanation of one row, counted from 0, for each output, hidden ones included."""
    case = table.take(np.array([row]))
    inference = infer(model, case, detail=True)
    return {output.name: _explain(model, output, case, inference) for output in model.outputs}


def _explain(model: Model, output: Output, case: Table, inference: Inference) -> Explanation:
    answer = inference.answers[output.name]
    links = model.links(output)
    strengths = np.zeros(0) if answer.strengths is None else answer.strengths[0]
    scores = () if answer.scores is None else zip(output.classes, answer.scores[0].tolist(), strict=True)
    behind = inputs_behind(model, output.name)
    return Explanation(
        output,
        answer.prediction(0),
        Status(answer.status[0]),
        answer.status_text(0),
        {name: score for name, score in scores if not np.isnan(score)},
        _baselines(model, output, inference),
        _effects(model, output, inference),
        tuple(links[at] for at in np.flatnonzero(np.isnan(strengths))),
        tuple(_reading(each, case, inference) for each in model.inputs if each.name in behind),
        {atom: float(degree[0]) for atom, degree in inference.degrees.get(output.name, {}).items()},
    )


def _reading(source: Input, case: Table, inference: Inference) -> InputReading:
    cell, seen = case.column(source.header).text(0), inference.inputs[source.name]
    if np.isnan(seen[0]):
        return InputReading(source, cell, None, {})
    if source.categories:
        return InputReading(source, cell, source.categories[int(seen[0])], {})
    degrees = {term.name: float(term.shape.degree(seen)[0]) for term in source.terms}
    return InputReading(source, cell, float(seen[0]), degrees)


def _baselines(model: Model, output: Output, inference: Inference) -> dict[str, float]:
    totals: dict[str, float] = {}
    for each in model.baselines_of(output):
        if isinstance(each.value, Linear):
            name, amount = output.name, each.weight * _evaluate(each.value, output, inference)
        else:
            name, amount = each.value, each.weight
        totals[name] = totals.get(name, 0.0) + amount
    return {name: total for name, total in totals.items() if not np.isnan(total)}


def _effects(model: Model, output: Output, inference: Inference) -> tuple[Effect, ...]:
    answer = inference.answers[output.name]
    if answer.strengths is None or answer.shares is None:
        return ()
    strengths, shares = answer.strengths[0], answer.shares[0]
    links, averaged = model.links(output), model.options(output).defuzzify == "average"
    effects = []
    # A strength that underflows to 0 still has a share.
    for at in np.flatnonzero((strengths > 0) | (np.abs(shares) > 0)):
        conclusion, strength, share = links[at].conclusion, float(strengths[at]), float(shares[at])
        contribution, value = conclusion.weight * strength, np.nan
        if isinstance(conclusion.value, Linear):
            value = _evaluate(conclusion.value, output, inference)
            contribution = value * (share if averaged else contribution)
        effects.append(Effect(links[at], strength, _known(contribution), _known(share), _known(value)))
    if model.kind(output) == "sugeno" and not averaged:
        effects = _shared_by_contribution(effects)
    effects.sort(key=_size, reverse=True)
    if np.isnan(strengths).any():
        # While some rules are open there is no total to take a share of.
        by_share = averaged and model.kind(output) == "sugeno"
        return tuple(
            replace(each, share=None, contribution=None if by_share else each.contribution)
            for each in effects
        )
    return tuple(effects)


def _shared_by_contribution(effects: list[Effect]) -> list[Effect]:
    total = sum(abs(each.contribution or 0.0) for each in effects) or 1.0
    return [replace(each, share=each.contribution and each.contribution / total) for each in effects]


def _size(effect: Effect) -> tuple[float, float]:
    return abs(effect.share or 0.0), abs(effect.contribution or 0.0)


def _evaluate(linear: Linear, output: Output, inference: Inference) -> float:
    return linear.constant + sum(part.coefficient * _factor(part, output, inference) for part in linear.parts)


def _factor(part: Part, output: Output, inference: Inference) -> float:
    if part.term is not None:
        return float(inference.degrees[output.name][Is(part.variable, (part.term,))][0])
    if part.variable in inference.answers:
        return float(inference.answers[part.variable].values[0])
    return float(inference.inputs[part.variable][0])


def _known(value: float) -> float | None:
    return None if np.isnan(value) else value


def scores_text(model: Model, explanation: Explanation, most: int | None = None) -> str:
    """`Probabilities: yes 0.8, no 0.2`, the highest first."""
    ranked = sorted(explanation.scores.items(), key=lambda item: -item[1])[:most]
    word = "Probabilities" if model.gives_probabilities(explanation.output) else "Scores"
    return f"{word}: {', '.join(f'{name} {rounded_text(score)}' for name, score in ranked)}"
