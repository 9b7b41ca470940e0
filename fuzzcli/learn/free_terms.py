"""Which parts of a person's file a learner may move, and the way to put new numbers back."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias, TypeVar

from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Linear, Output, Rule, Variable

TermKey: TypeAlias = tuple[str, str]
"""A variable's name and the name of one of its terms."""

Declared = TypeVar("Declared", bound=Variable)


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


def with_shapes(model: Model, shapes: Mapping[TermKey, Shape]) -> Model:
    """The model with some terms reshaped; names, order and comments stay."""

    def reshaped(variable: Declared) -> Declared:
        terms = (replace(t, shape=shapes.get((variable.name, t.name), t.shape)) for t in variable.terms)
        return replace(variable, terms=tuple(terms))

    inputs, outputs = tuple(map(reshaped, model.inputs)), tuple(map(reshaped, model.outputs))
    return replace(model, inputs=inputs, outputs=outputs)


def with_conclusions(model: Model, conclusions: Mapping[tuple[int, int], Conclusion]) -> Model:
    """The model with new conclusions, each given by its rule's index and its index in that rule."""
    rules = (
        replace(rule, conclusions=tuple(conclusions.get((at, n), c) for n, c in enumerate(rule.conclusions)))
        for at, rule in enumerate(model.rules)
    )
    return replace(model, rules=tuple(rules))
