"""Removing the rules and conditions that the training rows can do without."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.engine.program import infer
from fuzzcli.learn.adjusting.free_terms import upstream
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.halving import apply_by_halves
from fuzzcli.model.conditions import And, Condition, Or
from fuzzcli.model.model import Model

MOST_TRIALS = 400
"""Runs of the engine for the rules, and as many again for the conditions."""


def prune(model: Model, cases: Cases, allowed: Callable[[Model], bool]) -> Model:
    """Rules go first, the least used first; then conditions. Declarations stay."""
    model = _without_rules(model, cases, allowed)
    return _without_operands(model, cases, allowed)


def _removable(model: Model, cases: Cases) -> list[int]:
    """The unlocked rules that say nothing about any other result."""
    outputs = {each.name for each in upstream(model, cases.output)}
    return [
        at
        for at, rule in enumerate(model.rules)
        if not rule.locked and all(each.output in outputs for each in rule.conclusions)
    ]


def _concluded(model: Model) -> set[tuple[str, str]]:
    """The classes and numeric outputs that have a rule; each keeps at least one."""
    conclusions = (each for rule in model.rules for each in rule.conclusions)
    return {(c.output, "" if model.variables[c.output].is_numeric else str(c.value)) for c in conclusions}


def _without_rules(model: Model, cases: Cases, allowed: Callable[[Model], bool]) -> Model:
    use, removed, needed = np.zeros(len(model.rules)), set[int](), _concluded(model)
    for answer in infer(model, cases.table, detail=True).answers.values():
        assert answer.shares is not None
        positions = [link.position for link in model.links(answer.output)]
        np.add.at(use, np.array(positions, dtype=np.intp), np.nansum(np.abs(answer.shares), axis=0))

    def without(gone: set[int]) -> Model:
        return replace(model, rules=tuple(rule for at, rule in enumerate(model.rules) if at not in gone))

    def attempt(group: Sequence[int]) -> bool:
        smaller = without(removed.union(group))
        if kept := _concluded(smaller) == needed and allowed(smaller):
            removed.update(group)
        return kept

    apply_by_halves(sorted(_removable(model, cases), key=use.__getitem__), attempt, MOST_TRIALS)
    return without(removed)


def _without_operands(model: Model, cases: Cases, allowed: Callable[[Model], bool]) -> Model:
    trials = 0
    for at in _removable(model, cases):
        tried = 0
        while trials < MOST_TRIALS and tried < len(options := list(_shortened(model.rules[at].condition))):
            rule = replace(model.rules[at], condition=options[tried])
            smaller = replace(model, rules=(*model.rules[:at], rule, *model.rules[at + 1 :]))
            is_new = all(rule.condition != other.condition for other in model.rules)
            model, tried = (smaller, tried) if is_new and allowed(smaller) else (model, tried + 1)
            trials += 1
    return model


def _shortened(condition: Condition) -> Iterator[Condition]:
    """The condition with one operand left out, in every way."""
    if not isinstance(condition, And | Or):
        return
    for at, operand in enumerate(condition.operands):
        before, after = condition.operands[:at], condition.operands[at + 1 :]
        rest = (*before, *after)
        yield replace(condition, operands=rest) if len(rest) > 1 else rest[0]
        for shorter in _shortened(operand):
            yield replace(condition, operands=(*before, shorter, *after))
