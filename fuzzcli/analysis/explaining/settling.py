"""What an undecided case lacks: a value for an empty cell, or a rule that fits."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from fuzzcli.analysis.axes import Cell
from fuzzcli.analysis.explaining.explanation import Explanation
from fuzzcli.analysis.trials import Cells, Trials, literals
from fuzzcli.model.conditions import And, Atom, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.model import Link


@dataclass(frozen=True)
class Stretch:
    """Neighbouring values of an input that all lead to the same kind of answer."""

    first: Cell
    last: Cell
    answer: str | tuple[float, float] | None
    """The class, or the lowest and the highest number, or None if the case stays undecided."""


@dataclass(frozen=True)
class Settler:
    """An empty cell that would decide the case if it held a value."""

    name: str
    share: float
    """Of the input's values, those that decide it."""
    stretches: tuple[Stretch, ...]


@dataclass(frozen=True)
class NearMiss:
    link: Link
    failed: tuple[Condition, ...]
    """The parts of the rule that have degree 0. None has, if they are only too weak together."""


def start_of(explanation: Explanation) -> Cells:
    return {reading.input.name: reading.cell for reading in explanation.readings}


def find_settlers(trials: Trials, explanation: Explanation) -> list[Settler]:
    """The empty cells that could each decide the case alone, the surest first."""
    settlers = (_settler(trials, explanation, name) for name in explanation.lacking)
    return sorted((each for each in settlers if each.share), key=lambda each: -each.share)


def _settler(trials: Trials, explanation: Explanation, name: str) -> Settler:
    axis, output = trials.axes[name], explanation.output
    answer = trials.run(trials.sweep(name), start_of(explanation)).answers[output.name]
    kinds = answer.class_indices if output.classes else answer.decided
    stretches = []
    for _, group in groupby(range(len(kinds)), lambda at: at if axis.input.categories else kinds[at]):
        rows = list(group)
        prediction, values = answer.prediction(rows[0]), answer.values[rows]
        outcome = (float(values.min()), float(values.max())) if isinstance(prediction, float) else prediction
        stretches.append(Stretch(axis.cell(axis.steps[rows[0]]), axis.cell(axis.steps[rows[-1]]), outcome))
    return Settler(name, float(answer.decided.mean()), tuple(stretches))


def find_near_misses(trials: Trials, explanation: Explanation, count: int = 3) -> list[NearMiss]:
    """The rules that fail the fewest conditions and, among those, fail them by the least."""
    misses = [
        NearMiss(link, _failed_parts(link.rule.condition, explanation.degrees))
        for link in trials.model.links(explanation.output)
    ]
    values = {reading.input.name: reading.value for reading in explanation.readings}

    def shortfall(atom: Atom, negated: bool) -> float:
        """How far the input would have to move for the test to hold at all."""
        value = values.get(atom.variable)
        if not isinstance(value, float):
            return 1.0
        axis, degree = trials.axes[atom.variable], trials.profile(explanation.output, atom)
        # The test starts to hold just past the probe before one at which it holds.
        fits = np.convolve(degree < 1 if negated else degree > 0, np.ones(3))[1:-1] > 0
        return float(axis.distance(axis.probes[fits], value).min(initial=1.0))

    def distance(miss: NearMiss) -> tuple[float, float]:
        moves = (min((shortfall(*each) for each in literals(part)), default=1.0) for part in miss.failed)
        return sum(moves), -float(np.nansum(list(explanation.tests(miss.link).values())))

    # Distances cost more than counting, so they only rank the rules that counting leaves in the race.
    shortlist = sorted(misses, key=lambda miss: len(miss.failed))[:200]
    return sorted(shortlist, key=lambda miss: (len(miss.failed), distance(miss)))[:count]


def _failed_parts(condition: Condition, degrees: dict[Atom, float]) -> tuple[Condition, ...]:
    parts = condition.operands if isinstance(condition, And) else (condition,)
    return tuple(part for part in parts if _is_exactly(0.0, part, degrees))


def _is_exactly(end: float, condition: Condition, degrees: dict[Atom, float]) -> bool:
    """Whether a condition's degree is 0, or 1, under every t-norm."""
    if isinstance(condition, Is | Compare | Missing):
        return degrees[condition] == end
    if isinstance(condition, Not):
        return _is_exactly(1 - end, condition.operand, degrees)
    if isinstance(condition, And | Or):
        quantifier = any if isinstance(condition, And) == (end == 0) else all
        return quantifier(_is_exactly(end, operand, degrees) for operand in condition.operands)
    return end == 1
