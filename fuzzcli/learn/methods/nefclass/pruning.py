"""Dropping inputs, rules, conditions and terms, wherever that costs less error than their price."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import accumulate

import numpy as np

from fuzzcli.engine.folding import combiner
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.nefclass.errors import error_of, own_and_rival
from fuzzcli.learn.methods.nefclass.rows import degrees_of
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import And, Condition, all_of, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.norms import find_norm


@dataclass(frozen=True)
class Limits:
    price: float
    max_rules: int | None = None
    max_conditions: int | None = None
    every_class: bool = False
    """A class keeps its last rule, unless `max_rules` leaves no room for it."""


@dataclass(frozen=True, eq=False)
class _Draft:
    """One conclusion of a rule while it is being pruned."""

    position: int
    tests: tuple[int, ...]
    label: int
    weight: float
    fixed: bool
    strength: Floats
    """Times the weight."""


def pruned(model: Model, data: Dataset, limits: Limits) -> Model:
    """The model after every step that pays. LOCKED rules and rules with several conclusions stay whole."""
    with np.errstate(all="ignore"):
        pruner = _Pruner(model, data, limits)
        pruner.settle()
        while len(pruner.drafts) > (limits.max_rules or len(pruner.drafts)) and pruner.drop_cheapest_rule():
            pruner.settle()
    return pruner.model()


def _conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.operands if isinstance(condition, And) else (condition,)


class _Pruner:
    def __init__(self, model: Model, data: Dataset, limits: Limits) -> None:
        output = data.output_in(model)
        links, options = model.links(output), model.options(output)
        self._model, self._data, self._limits = model, data, limits
        self._conjoin, self._join = find_norm(options.and_).conjoin, combiner(options.combine)
        self._tests = list(dict.fromkeys(test for link in links for test in _conjuncts(link.rule.condition)))
        self._degrees = degrees_of(self._tests, model, data)
        self._baselines = np.zeros((len(output.classes), 1))
        for baseline in model.baselines_of(output):
            self._baselines[output.classes.index(str(baseline.value))] += baseline.weight
        # A step changes one class, so the others' scores are asked for again and again.
        self._class_score = lru_cache(2 * len(output.classes) + 2)(self._join_all)
        places = {test: at for at, test in enumerate(self._tests)}
        self.drafts: list[_Draft] = []
        for position, rule, conclusion in links:
            tests = tuple(places[test] for test in _conjuncts(rule.condition))
            label = output.classes.index(str(conclusion.value))
            fixed = rule.locked or len(rule.conclusions) > 1
            bare = _Draft(position, (), label, conclusion.weight, fixed, np.empty(0))
            self.drafts.append(self._with_tests(bare, tests))
        self._first = {draft.position: draft.tests for draft in self.drafts}

    def settle(self) -> None:
        """Take steps until none pays. Rules go last, because a shortened rule may yet be of use."""
        while self._drop_inputs_and_terms() | self._drop_conditions() or self._drop_rules():
            pass

    def model(self) -> Model:
        left, rules = {draft.position: draft.tests for draft in self.drafts}, []
        for position, rule in enumerate(self._model.rules):
            if left.get(position) == self._first.get(position):
                rules.append(rule)
            elif position in left:
                rules.append(replace(rule, condition=all_of(self._tests[at] for at in left[position])))
        return replace(self._model, rules=tuple(rules))

    def _with_tests(self, draft: _Draft, tests: tuple[int, ...]) -> _Draft:
        strength = draft.weight * reduce(self._conjoin, (self._degrees[at] for at in tests))
        return replace(draft, tests=tests, strength=strength)

    def _scores(self, drafts: Iterable[_Draft]) -> Floats:
        """Class by row, before the baselines."""
        by_class: list[list[_Draft]] = [[] for _ in self._baselines]
        for draft in drafts:
            by_class[draft.label].append(draft)
        return np.array([self._class_score(tuple(own)) for own in by_class])

    def _join_all(self, drafts: tuple[_Draft, ...]) -> Floats:
        return reduce(self._join, (draft.strength for draft in drafts), np.zeros(len(self._data)))

    def _cost(self, drafts: list[_Draft]) -> float:
        own, rival = own_and_rival(self._scores(drafts) + self._baselines, self._data)
        error = error_of(own, rival, self._data.weights)
        return float(error) + self._limits.price * sum(len(draft.tests) for draft in drafts)

    def _errors_with(self, draft: _Draft, strengths: Floats) -> Floats:
        """The error if a rule had each of these strengths in place of its own."""
        scores = self._scores(other for other in self.drafts if other is not draft)
        changed = self._join(scores[draft.label], strengths) + self._baselines[draft.label]
        scores += self._baselines
        scores[draft.label] = -np.inf
        own, rival = own_and_rival(scores, self._data)
        ours = self._data.class_indices == draft.label
        own, rival = np.where(ours, changed, own), np.where(ours, rival, np.maximum(rival, changed))
        return error_of(own, rival, self._data.weights)

    def _drop_inputs_and_terms(self) -> bool:
        """Take all tests of one input, or one term, out of every rule at once."""
        # Long rules shed their conditions one by one first, or the price alone would strip them.
        if np.mean([len(draft.tests) for draft in self.drafts]) > 3:
            return False
        used = sorted({at for draft in self.drafts for at in draft.tests})
        by_input: dict[frozenset[str], set[int]] = {}
        for at in used:
            by_input.setdefault(frozenset(atom.variable for atom in atoms(self._tests[at])), set()).add(at)
        before, cost = self.drafts, self._cost(self.drafts)
        for tests in (*by_input.values(), *({at} for at in used)):
            trial = self._without(tests)
            if trial != self.drafts and self._allowed(trial) and (lower := self._cost(trial)) <= cost:
                self.drafts, cost = trial, lower
        return self.drafts is not before

    def _without(self, tests: Collection[int]) -> list[_Draft]:
        """A rule that is left with no test, or the same as an earlier rule, goes."""
        trial, seen = [], set()
        for draft in self.drafts:
            kept = draft.tests if draft.fixed else tuple(at for at in draft.tests if at not in tests)
            if draft.fixed or (kept and frozenset(kept) not in seen):
                trial.append(draft if kept == draft.tests else self._with_tests(draft, kept))
                seen.add(frozenset(kept))
        return trial

    def _allowed(self, drafts: list[_Draft]) -> bool:
        labels = {draft.label for draft in drafts}
        if self._limits.every_class and labels != {each.label for each in self.drafts}:
            return False
        return bool(labels)

    def _drop_conditions(self) -> bool:
        """Each rule in turn may lose the one condition that it needs least."""
        dropped = False
        for draft in list(self.drafts):
            if draft.fixed or len(draft.tests) == 1:
                continue
            shorter = draft.weight * self._leaving_one_out(draft.tests)
            now, *errors = self._errors_with(draft, np.vstack([draft.strength, shorter]))
            taken = {frozenset(other.tests) for other in self.drafts}
            choices = [draft.tests[:at] + draft.tests[at + 1 :] for at in range(len(draft.tests))]
            errors = [
                np.inf if frozenset(tests) in taken else error
                for tests, error in zip(choices, errors, strict=True)
            ]
            best, forced = int(np.argmin(errors)), len(draft.tests) > (self._limits.max_conditions or np.inf)
            if errors[best] <= now + self._limits.price or forced:
                at = self.drafts.index(draft)
                new = replace(draft, tests=choices[best], strength=shorter[best])
                self.drafts[at : at + 1] = [new] if errors[best] < np.inf else []
                dropped = True
        return dropped

    def _leaving_one_out(self, tests: tuple[int, ...]) -> Floats:
        """For each test, the AND of all the others."""
        degrees, ones = self._degrees[list(tests)], np.ones(len(self._data))
        before = accumulate(degrees[:-1], self._conjoin, initial=ones)
        after = list(accumulate(degrees[:0:-1], self._conjoin, initial=ones))
        return self._conjoin(np.array(list(before)), np.array(after[::-1]))

    def _loss_without(self, draft: _Draft) -> float:
        """How much dropping a rule would raise the cost."""
        now, without = self._errors_with(draft, np.vstack([draft.strength, 0 * draft.strength]))
        return float(without - now) - self._limits.price * len(draft.tests)

    def _droppable(self, draft: _Draft) -> bool:
        return not draft.fixed and self._allowed([other for other in self.drafts if other is not draft])

    def _drop_rules(self) -> bool:
        count = len(self.drafts)
        for draft in sorted(filter(self._droppable, self.drafts), key=self._loss_without):
            if self._droppable(draft) and self._loss_without(draft) <= 0:
                self.drafts.remove(draft)
        return len(self.drafts) < count

    def drop_cheapest_rule(self) -> bool:
        """Whether there was one that could go."""
        unfixed = [each for each in self.drafts if not each.fixed]
        choices = list(filter(self._droppable, unfixed)) or unfixed
        if choices:
            self.drafts.remove(min(choices, key=self._loss_without))
        return bool(choices)
