"""A model with some numbers or options changed. Names, order and comments stay."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from fuzzcli.learn.adjusting.free_terms import TermKey
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator
from fuzzcli.model.options import Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Variable

Declared = TypeVar("Declared", bound=Variable)


def with_shapes(model: Model, shapes: Mapping[TermKey, Shape]) -> Model:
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


def with_decision(
    model: Model, name: str, *, positive: str | None = None, threshold: float | None = None
) -> Model:
    """The model with `positive`, `threshold` or both set on one output."""
    decision = Options(positive=positive, threshold=threshold)
    outputs = (
        replace(each, options=decision.over(each.options)) if each.name == name else each
        for each in model.outputs
    )
    return replace(model, outputs=tuple(outputs))


def with_asked_tnorm(model: Model, tnorm: str | None) -> Model:
    """The model under `--tnorm`, or as it is if that was not given."""
    return model.with_tnorm(parse_operator(tnorm)) if tnorm else model
