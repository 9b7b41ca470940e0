"""The IF sides of rules as layers of AND and OR neurons, each layer one array operation."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from fuzzcli.learn.tuning.backprop.layers import Layer, Pass, gathered, grouped, padded
from fuzzcli.learn.tuning.backprop.tape import Node, fold, through
from fuzzcli.model.arrays import Ints
from fuzzcli.model.conditions import And, Condition, Is, Not, Or
from fuzzcli.model.hedges import HEDGES, hedge_names
from fuzzcli.model.norms import Norm, find_norm
from fuzzcli.model.options import Resolved


class _Hedged(NamedTuple):
    hedge: str
    operand: "_Step"


_Step: TypeAlias = Condition | _Hedged


def hedged(degrees: Node, hedges: Sequence[str], options: Resolved) -> Node:
    for name in hedge_names(hedges, options.extremely):
        degrees = through(HEDGES[name], degrees)
    return degrees


def strength_layer(
    conditions: Sequence[Condition], options: Resolved, tests: Callable[[list[Condition]], Layer]
) -> Layer:
    """`tests` builds the layer for TRUE, comparisons and tests of one term with no hedge."""

    def layer_of(items: Sequence[_Step]) -> Layer:
        return grouped([_opened(item) for item in items], _kind, build)

    def build(group: list[Any]) -> Layer:
        if isinstance(group[0], _Hedged):
            below = layer_of([each.operand for each in group])
            return lambda state: hedged(below(state), [group[0].hedge], options)
        if not isinstance(group[0], And | Or):
            return tests(group)
        either = isinstance(group[0], Or)
        places: dict[Condition, int] = {}
        members = [[places.setdefault(operand, len(places)) for operand in each.operands] for each in group]
        norm = find_norm(options.or_ if either else options.and_)
        return partial(_join, layer_of(list(places)), padded(members, len(places)), norm, either)

    return layer_of(conditions)


def _opened(condition: _Step) -> _Step:
    """With its outermost hedge, or its choice among terms, as a step of its own."""
    if isinstance(condition, Not):
        return _Hedged("not", condition.operand)
    if isinstance(condition, Is) and condition.hedges:
        inner = Is(condition.variable, condition.terms, condition.hedges[1:], condition.reading)
        return _Hedged(condition.hedges[0], inner)
    if isinstance(condition, Is) and len(condition.terms) > 1:
        return Or(tuple(Is(condition.variable, (t,), (), condition.reading) for t in condition.terms))
    return condition


def _kind(item: _Step) -> Hashable:
    if isinstance(item, _Hedged):
        return item.hedge
    return "and" if isinstance(item, And) else "or" if isinstance(item, Or) else "test"


def _join(operands: Layer, members: Ints, norm: Norm, either: bool, state: Pass) -> Node:
    return fold(norm, gathered(operands(state), members, 0.0 if either else 1.0), either=either)
