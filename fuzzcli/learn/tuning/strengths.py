"""The IF sides of rules as layers of AND and OR neurons, each layer one array operation."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from fuzzcli.learn.tuning.tape import Node, fold, stack, through
from fuzzcli.model.arrays import Ints
from fuzzcli.model.conditions import And, Condition, Is, Not, Or
from fuzzcli.model.hedges import HEDGES, hedge_names
from fuzzcli.model.norms import Norm, find_norm
from fuzzcli.model.options import Resolved

Layer: TypeAlias = Callable[[Any], Node]
"""From the state of a pass to an array with one row per item."""
Item = TypeVar("Item", bound=Hashable)


class _Hedged(NamedTuple):
    hedge: str
    operand: "Condition | _Hedged"


def grouped(
    items: Sequence[Item], kind: Callable[[Item], Hashable], build: Callable[[list[Item]], Layer]
) -> Layer:
    """A layer that computes each distinct item once, together with the others of its kind."""
    groups: dict[Hashable, list[Item]] = {}
    for item in dict.fromkeys(items):
        groups.setdefault(kind(item), []).append(item)
    layers = [build(group) for group in groups.values()]
    places = {item: place for place, item in enumerate(item for group in groups.values() for item in group)}
    rows = np.array([places[item] for item in items])
    if np.array_equal(rows, np.arange(len(rows))):
        return lambda state: stack([layer(state) for layer in layers])
    return lambda state: stack([layer(state) for layer in layers]).take(rows)


def padded(members: Sequence[Sequence[int]], filler: int) -> Ints:
    """Member by group, with `filler` where a group is shorter than the longest."""
    table = np.full((max([1, *map(len, members)]), len(members)), filler, dtype=np.intp)
    for column, group in enumerate(members):
        table[: len(group), column] = group
    return table


def gathered(rows: Node, members: Ints, neutral: float) -> Node:
    """The rows that a `padded` table names; the one past the last is `neutral`."""
    return stack([rows, Node(np.full((1, *rows.value.shape[1:]), neutral))]).take(members)


def hedged(degrees: Node, hedges: Sequence[str], options: Resolved) -> Node:
    for name in hedge_names(hedges, options.extremely):
        degrees = through(HEDGES[name], degrees)
    return degrees


def strength_layer(
    conditions: Sequence[Condition], options: Resolved, tests: Callable[[list[Condition]], Layer]
) -> Layer:
    """`tests` builds the layer for TRUE, comparisons and tests of one term with no hedge."""

    def opened(condition: Condition | _Hedged) -> Condition | _Hedged:
        if isinstance(condition, Not):
            return _Hedged("not", condition.operand)
        if isinstance(condition, Is) and condition.hedges:
            inner = Is(condition.variable, condition.terms, condition.hedges[1:], condition.reading)
            return _Hedged(condition.hedges[0], inner)
        if isinstance(condition, Is) and len(condition.terms) > 1:
            return Or(tuple(Is(condition.variable, (t,), (), condition.reading) for t in condition.terms))
        return condition

    def kind(item: Condition | _Hedged) -> Hashable:
        if isinstance(item, _Hedged):
            return item.hedge
        return "and" if isinstance(item, And) else "or" if isinstance(item, Or) else "test"

    def layer_of(items: Sequence[Condition | _Hedged]) -> Layer:
        return grouped([opened(item) for item in items], kind, build)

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


def _join(operands: Layer, members: Ints, norm: Norm, either: bool, state: Any) -> Node:
    return fold(norm, gathered(operands(state), members, 0.0 if either else 1.0), either=either)
