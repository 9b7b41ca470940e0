"""Pairs the rules of two models, conclusion by conclusion, and says how the pairs differ."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from fuzzcli.analysis.condition_keys import condition_key, linear_key
from fuzzcli.analysis.diffing.changes import Change
from fuzzcli.language.phrases import conclusion_text, condition_text, rule_text
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Not, Or, atoms
from fuzzcli.model.labels import label_key, number_text
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Linear, Rule
from fuzzcli.model.wording import line_of

Renames: TypeAlias = dict[tuple[str, str], str]
"""By variable and old term: the term's new name."""

MOST_COMPARED = 250_000
"""With more pairs of unmatched rules than this, the files are unrelated and likeness is not looked for."""


@dataclass(frozen=True, eq=False)
class _Claim:
    """A rule or a baseline with just one of its conclusions."""

    subject: str
    rule: Rule
    when: Hashable
    then: Hashable
    tests: frozenset[Hashable]

    @property
    def conclusion(self) -> Conclusion:
        return self.rule.conclusions[0]

    def text(self, *, weight: bool = True) -> str:
        conclusion = self.conclusion if weight else _unweighted(self.conclusion)
        if self.subject == "baseline":
            return f"BASELINE {conclusion_text(conclusion)}"
        return rule_text(replace(self.rule, conclusions=(conclusion,)))


_LIKENESSES: tuple[Callable[[_Claim], Hashable], ...] = (
    lambda claim: (claim.when, claim.then, claim.conclusion.weight, claim.rule.locked),
    lambda claim: (claim.when, claim.then),
    lambda claim: (claim.when, claim.conclusion.output),
    lambda claim: (claim.rule.name, claim.conclusion.output) if claim.rule.name else claim,
)
"""From the surest reason to take two claims for the same to the least sure."""


def rule_changes(old: Model, new: Model, renames: Renames) -> Iterator[Change]:
    before, after = list(_claims(old, renames)), list(_claims(new, {}))
    pairs = _pairs(before, after)
    for claim in after:
        if claim in pairs:
            yield from _differences(pairs[claim], claim)
        else:
            name = claim.rule.name or ""
            yield Change("added", claim.subject, name, None, claim.text(), None, line_of(claim.rule))
    kept = set(pairs.values())
    for claim in (claim for claim in before if claim not in kept):
        yield Change("removed", claim.subject, claim.rule.name or "", claim.text(), None, line_of(claim.rule))


def _claims(model: Model, renames: Renames) -> Iterator[_Claim]:
    labelled = {name for name, variable in model.variables.items() if variable.listed}

    def concluded(conclusion: Conclusion) -> Hashable:
        output, value = conclusion.output, conclusion.value
        if isinstance(value, Linear):
            parts = (replace(p, term=renames.get((p.variable, p.term or ""), p.term)) for p in value.parts)
            return output, linear_key(replace(value, parts=tuple(parts)))
        label = label_key(value) if output in labelled else renames.get((output, value), value)
        return output, label, conclusion.hedges

    for baseline in model.baselines:
        rule = Rule(Always(), (baseline.conclusion,), span=baseline.span)
        yield _Claim("baseline", rule, "baseline", concluded(baseline.conclusion), frozenset())
    for rule in model.rules:
        condition = _renamed(rule.condition, renames) if renames else rule.condition
        when = condition_key(condition, labelled)
        # A comparison whose limit has moved is still the same test.
        tests = frozenset(
            atom.variable if isinstance(atom, Compare) else condition_key(atom, labelled)
            for atom in atoms(condition)
        )
        for conclusion in rule.conclusions:
            yield _Claim("rule", replace(rule, conclusions=(conclusion,)), when, concluded(conclusion), tests)


def _renamed(condition: Condition, renames: Renames) -> Condition:
    if isinstance(condition, And | Or):
        return replace(condition, operands=tuple(_renamed(each, renames) for each in condition.operands))
    if isinstance(condition, Not):
        return Not(_renamed(condition.operand, renames))
    if isinstance(condition, Is):
        terms = (renames.get((condition.variable, term), term) for term in condition.terms)
        return replace(condition, terms=tuple(terms))
    return condition


def _pairs(before: list[_Claim], after: list[_Claim]) -> dict[_Claim, _Claim]:
    """The old claim that each new one came from."""
    pairs: dict[_Claim, _Claim] = {}
    for likeness in _LIKENESSES:
        waiting: defaultdict[Hashable, deque[_Claim]] = defaultdict(deque)
        for claim in before:
            waiting[likeness(claim)].append(claim)
        pairs |= {claim: waiting[likeness(claim)].popleft() for claim in after if waiting[likeness(claim)]}
        taken = set(pairs.values())
        before, after = [c for c in before if c not in taken], [c for c in after if c not in pairs]
    if len(before) * len(after) <= MOST_COMPARED:
        for claim in after:
            best = max(before, key=lambda other: _overlap(claim, other), default=None)
            if best is not None and _overlap(claim, best) >= 0.5:
                pairs[claim] = best
                before.remove(best)
    return pairs


def _overlap(one: _Claim, other: _Claim) -> float:
    """The share of their tests that two claims with the same conclusion have in common."""
    if one.then != other.then:
        return 0.0
    return len(one.tests & other.tests) / max(len(one.tests), len(other.tests), 1)


def _differences(old: _Claim, new: _Claim) -> Iterator[Change]:
    def change(aspect: str, text: Callable[[_Claim], str]) -> Change:
        lines = line_of(old.rule), line_of(new.rule)
        return Change(
            "changed", new.subject, new.rule.name or unchanged, text(old), text(new), *lines, aspect
        )

    # A rule without a name goes by the part of it that stays.
    if old.when != new.when:
        unchanged = f"… THEN {conclusion_text(_unweighted(new.conclusion))}"
    elif old.then != new.then:
        unchanged = "BASELINE" if new.subject == "baseline" else f"IF {condition_text(new.rule.condition)}"
    else:
        unchanged = new.text(weight=False)

    if old.when != new.when:
        yield change("condition", lambda claim: condition_text(claim.rule.condition))
    if old.then != new.then:
        yield change("conclusion", lambda claim: conclusion_text(_unweighted(claim.conclusion)))
    if old.conclusion.weight != new.conclusion.weight:
        yield change("weight", lambda claim: number_text(claim.conclusion.weight))
    if old.rule.locked != new.rule.locked:
        yield change("LOCKED", lambda claim: "yes" if claim.rule.locked else "no")


def _unweighted(conclusion: Conclusion) -> Conclusion:
    return replace(conclusion, weight=1.0, one_point=False)
