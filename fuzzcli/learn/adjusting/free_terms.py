"""Which parts of a person's file a learner may move."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Linear, Output, Rule

TermKey: TypeAlias = tuple[str, str]
"""A variable's name and the name of one of its terms."""


def upstream(model: Model, output: Output) -> list[Output]:
    """The outputs that this one is computed from, each after those that it reads, and itself last."""
    needed = {output.name}
    order = model.evaluation_order()
    for each in reversed(order):
        if each.name in needed:
            needed.update(model.reads(each))
    return [each for each in order if each.name in needed]


def locked_terms(model: Model) -> set[TermKey]:
    """The terms that are LOCKED or that a LOCKED rule names."""
    declared = ((variable.name, term) for variable in model.variables.values() for term in variable.terms)
    marked = {(name, term.name) for name, term in declared if term.locked}
    return marked.union(*(_named_by(rule) for rule in model.rules if rule.locked))


def free_terms(model: Model, output: Output) -> set[TermKey]:
    """The unlocked terms of the variables that bear on this output.

    One that no rule names is free too, so that it can make way for its neighbours.
    """
    named: set[TermKey] = set()
    for each in upstream(model, output):
        for _, rule, conclusion in model.links(each):
            named.update(_named_by(replace(rule, conclusions=(conclusion,))))
        for linear in model.expressions(each):
            named.update(_summed(linear))
    variables = (model.variables[name] for name, _ in named)
    return {(each.name, term.name) for each in variables for term in each.terms} - locked_terms(model)


def _named_by(rule: Rule) -> Iterator[TermKey]:
    for atom in atoms(rule.condition):
        if isinstance(atom, Is):
            yield from ((atom.variable, term) for term in atom.terms)
    for conclusion in rule.conclusions:
        if isinstance(conclusion.value, Linear):
            yield from _summed(conclusion.value)
        else:
            yield conclusion.output, conclusion.value


def _summed(linear: Linear) -> Iterator[TermKey]:
    return ((part.variable, part.term) for part in linear.parts if part.term is not None)
