"""New rules, each made from the terms that describe a case which the present rules miss."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzcli.engine.inference import Answer, Status
from fuzzcli.learn.method import Progress
from fuzzcli.learn.parts.categories import telling_categories
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.state import State
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.conditions import Is, all_of, atoms
from fuzzcli.model.hedges import NOT
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS
from fuzzcli.model.statements import Conclusion, Linear, Rule

CASES_TRIED = 24
TRIAL_EPOCHS = 16
MOST_FAILURES = 2
CONDITION_COST = 1.5
"""The nats that a rule, and each of its conditions, must earn."""
UNCOVERED_WORTH = 1.0
MOST_CATEGORIES = 400
"""Of more, a new rule is sought among those that tell most about what is missed."""


class Growth(NamedTuple):
    most_rules: int
    most_conditions: int
    mistakes: bool
    """Whether wrong answers call for rules too, or only cases that no rule covers."""
    seed: int
    remark: str | None = None


class _Needs(NamedTuple):
    gains: Floats
    """Conclusion by row: how much the row wants it. For a number the two conclusions are down and up."""
    resistance: Floats
    """Likewise: how fast that want is met."""


def grow(state: State, growth: Growth, progress: Progress) -> State:
    """Add rules, one at a time and training after each, for as long as they earn their place."""
    cases, random = state.objective.cases, np.random.default_rng(growth.seed)
    failures = 0
    while len(state.model.rules) < growth.most_rules and failures < MOST_FAILURES:
        answer = cases.answer(state.model)
        uncovered = answer.status == Status.NO_RULE
        urgent = uncovered.any() and (failures > 0 or not growth.mistakes or cases.output.is_numeric)
        if not (urgent or growth.mistakes):
            break
        wanted = uncovered if urgent else answer.status > Status.MISSING
        rule = _propose(state, answer, wanted, growth.most_conditions, random)
        if rule is None:
            failures += 1
            continue
        # While there are gaps, training would stretch the first rules over all of a number's range.
        epochs = 0 if uncovered.any() and cases.output.is_numeric else TRIAL_EPOCHS
        grown = state.with_rule(replace(rule, remark=growth.remark)).trained(epochs, "growing")
        price = 0.0 if urgent else CONDITION_COST * (1 + len(list(atoms(rule.condition))))
        state, failures = (grown, 0) if grown.cost < state.cost - price else (state, failures + 1)
        progress(len(state.model.rules) / growth.most_rules)
    return state


def _propose(
    state: State, answer: Answer, wanted: Bools, most: int, random: np.random.Generator
) -> Rule | None:
    model, cases = state.model, state.objective.cases
    needs = _needs(state, answer)
    tests = _vocabulary(cases, needs.gains)
    urges = (needs.gains.max(axis=0).clip(0) * wanted) ** 2
    if not tests or not urges.any():
        return None
    count = min(CASES_TRIED, int(np.count_nonzero(urges)))
    seeds = random.choice(len(cases), count, replace=False, p=urges / urges.sum())
    choices = needs.gains[:, seeds].argmax(axis=0)
    degrees = replace(cases, model=model).degrees(tests)
    chosen, worth = _conditions(tests, degrees, seeds, _Needs(*(each[choices] for each in needs)), most)
    written = {frozenset(atoms(link.rule.condition)) for link in model.links(cases.output)}
    for at in np.argsort(-worth, kind="stable"):
        rows = np.flatnonzero(chosen[at])
        operands = [tests[row] for row in rows]
        if operands and frozenset(operands) not in written:
            conclusion = _conclusion(model, cases, answer, degrees[rows].prod(axis=0), choices[at])
            return Rule(all_of(operands), (conclusion,))
    return None


def _vocabulary(cases: Cases, gains: Floats) -> list[Is]:
    """The inputs' terms and categories; for classes their negations too, where that is no other term."""
    offered = [(each.name, code) for each in cases.inputs for code in range(len(each.categories))]
    kept = set(offered)
    if len(offered) > MOST_CATEGORIES:
        listed = (each for each in cases.inputs if each.categories)
        columns = {each.name: cases.table.column(each.header).match(each.categories) for each in listed}
        kept = telling_categories(columns, offered, gains, MOST_CATEGORIES)
    return [
        Is(each.name, (label,), hedges)
        for each in cases.inputs
        for code, label in enumerate(each.labels)
        if not each.categories or (each.name, code) in kept
        for hedges in ([()] if len(each.labels) == 2 or cases.output.is_numeric else [(), (NOT,)])
    ]


def _needs(state: State, answer: Answer) -> _Needs:
    cases, uncovered = state.objective.cases, answer.status == Status.NO_RULE
    if cases.output.classes:
        gains = state.objective.residuals(state.vector)
        resistance = np.abs(gains) * (1 - np.abs(gains)) + 0.02
    else:
        misses = cases.truth - np.where(answer.decided, answer.values, cases.truth.mean())
        gains = np.array([-misses, misses]) / (np.sqrt(np.mean(misses**2)) or 1.0)
        resistance = np.ones_like(gains)
    gains = gains + UNCOVERED_WORTH * (uncovered & (gains > 0))
    weights = cases.weights * (answer.status > Status.MISSING)
    return _Needs(gains * weights, resistance * weights)


def _conditions(
    tests: list[Is], degrees: Floats, seeds: Ints, needs: _Needs, most: int
) -> tuple[Bools, Floats]:
    """For every seed case at once: a greedy choice of the tests that hold for it, and their worth."""
    variables = np.unique([test.variable for test in tests], return_inverse=True)[1]
    best = np.zeros((variables.max() + 1, len(seeds)))
    np.maximum.at(best, variables, degrees[:, seeds])
    offered = ((degrees[:, seeds] >= best[variables] / 2) & (degrees[:, seeds] > 0)).T
    chosen, worth = np.zeros_like(offered), np.full(len(seeds), -np.inf)
    strengths, squares = np.ones_like(needs.gains), degrees**2
    for _ in range(most):
        gain = (strengths * needs.gains) @ degrees.T
        scores = gain * np.abs(gain) / (2 * ((strengths**2 * needs.resistance) @ squares.T + 1))
        scores[~offered] = -np.inf
        better = np.flatnonzero(scores.max(axis=1) > worth + CONDITION_COST / 2)
        picks = scores[better].argmax(axis=1)
        chosen[better, picks], worth[better] = True, scores[better, picks]
        strengths[better] *= degrees[picks]
        offered[better] &= variables != variables[picks, None]
    return chosen, worth - CONDITION_COST / 2 * chosen.sum(axis=1)


def _conclusion(model: Model, cases: Cases, answer: Answer, strength: Floats, choice: int) -> Conclusion:
    output, options = cases.output, model.options(cases.output)
    if output.classes:
        return Conclusion(output.name, output.classes[choice], 1.0 if options.combine == POINTS else 0.7)
    # In a sum a rule adds what is lacking. In an average it must overshoot, since others pull back.
    lacking = cases.truth - np.where(answer.decided, answer.values, 0.0)
    aim = lacking if options.defuzzify == "sum" else cases.truth + lacking * answer.decided
    value = float(np.average(aim, weights=(strength / strength.max()) ** 4))
    if model.kind(output) == "sugeno":
        return Conclusion(output.name, Linear(round_within(value, cases.spreads[output.name] / 50)))
    typical = output.typical_values()
    return Conclusion(output.name, min(typical, key=lambda name: abs(typical[name] - value)))
