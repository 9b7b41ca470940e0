"""Layers: functions from the state of a pass to an array with one row for each of some items."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import numpy as np

from fuzzcli.learn.tuning.backprop.tape import Node, stack
from fuzzcli.model.arrays import Ints


@dataclass
class Pass:
    """What is known so far in one pass over some rows."""

    vector: Node
    rows: slice
    count: int
    values: dict[str, Node] = field(default_factory=dict)
    """By numeric output: one row."""
    scores: dict[str, Node] = field(default_factory=dict)
    """By output: a row per class, or per concluded term."""
    logits: dict[str, Node] = field(default_factory=dict)
    """By output that gives probabilities: their logs."""
    firing: dict[str, Node] = field(default_factory=dict)
    """By output: the sum of its rules' strengths."""


Layer: TypeAlias = Callable[[Pass], Node]
Item = TypeVar("Item", bound=Hashable)


def stacked(layers: list[Layer]) -> Layer:
    return lambda state: stack([layer(state) for layer in layers])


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
    by_group = stacked(layers)
    return (
        by_group if np.array_equal(rows, np.arange(len(rows))) else lambda state: by_group(state).take(rows)
    )


def padded(members: Sequence[Sequence[int]], filler: int) -> Ints:
    """Member by group, with `filler` where a group is shorter than the longest."""
    table = np.full((max([1, *map(len, members)]), len(members)), filler, dtype=np.intp)
    for column, group in enumerate(members):
        table[: len(group), column] = group
    return table


def gathered(rows: Node, members: Ints, neutral: float) -> Node:
    """The rows that a `padded` table names; the one past the last is `neutral`."""
    return stack([rows, Node(np.full((1, *rows.value.shape[1:]), neutral))]).take(members)
