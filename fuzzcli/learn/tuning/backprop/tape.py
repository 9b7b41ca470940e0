"""Backpropagation: arrays that remember how they were computed. Callers silence NumPy's warnings."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import accumulate, count
from typing import Any, TypeAlias

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.norms import Norm

Pull = Callable[[Floats], Floats]
"""From the gradient by a result to the gradient by one of its sources."""

_STEP = 1e-6
_ages = count()


class Node:
    __slots__ = ("age", "live", "sources", "value")

    def __init__(self, value: Any, *sources: tuple["Node", Pull], live: bool = False) -> None:
        self.value: Floats = value
        self.sources: list[tuple[Node, Pull]] = [source for source in sources if source[0].live]
        self.live: bool = live or bool(self.sources)
        self.age = next(_ages)

    def __add__(self, other: "Operand") -> "Node":
        other = _as_node(other)
        return Node(self.value + other.value, (self, lambda g: g), (other, lambda g: g))

    def __sub__(self, other: "Operand") -> "Node":
        other = _as_node(other)
        return Node(self.value - other.value, (self, lambda g: g), (other, np.negative))

    def __mul__(self, other: "Operand") -> "Node":
        other = _as_node(other)
        a, b = self.value, other.value
        return Node(a * b, (self, lambda g: g * b), (other, lambda g: g * a))

    def __truediv__(self, other: "Operand") -> "Node":
        other = _as_node(other)
        b = other.value
        ratio = self.value / b
        return Node(ratio, (self, lambda g: g / b), (other, lambda g: -g * ratio / b))

    def exp(self) -> "Node":
        grown = np.exp(self.value)
        return Node(grown, (self, lambda g: g * grown))

    def log(self) -> "Node":
        return Node(np.log(self.value), (self, lambda g: g / self.value))

    def total(self, axis: int = 0) -> "Node":
        shape = self.value.shape
        return Node(self.value.sum(axis), (self, lambda g: np.broadcast_to(np.expand_dims(g, axis), shape)))

    def spread(self, axis: int) -> "Node":
        """With a new axis of length 1."""
        return Node(np.expand_dims(self.value, axis), (self, lambda g: g.squeeze(axis)))

    def largest(self, most: int) -> "Node":
        """Only the largest entries along the first axis, in no order."""
        if len(self.value) <= most:
            return self
        places = np.argpartition(self.value, -most, axis=0)[-most:]

        def pull(gradient: Floats) -> Floats:
            whole = np.zeros_like(self.value)
            np.put_along_axis(whole, places, gradient, axis=0)
            return whole

        return Node(np.take_along_axis(self.value, places, axis=0), (self, pull))

    def row(self, at: int) -> "Node":
        """One entry of the first axis, which stays."""
        return self.take(np.array([at]))

    def take(self, rows: Ints) -> "Node":
        """Entries of the first axis, arranged like `rows`."""
        value = self.value

        def pull(gradient: Floats) -> Floats:
            width = value.size // len(value)
            cells = (rows.reshape(-1, 1) * width + np.arange(width)).ravel()
            return np.bincount(cells, gradient.ravel(), value.size).reshape(value.shape).astype(np.float64)

        return Node(value[rows], (self, pull))


Operand: TypeAlias = Node | Floats | Bools | float
"""What is not a Node is a constant."""


def _as_node(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else Node(operand)


def stack(parts: Sequence[Node]) -> Node:
    """The parts, one after another along the first axis."""
    if len(parts) == 1:
        return parts[0]

    def piece(end: int, length: int) -> Pull:
        return lambda gradient: gradient[end - length : end]

    lengths = [len(part.value) for part in parts]
    pulls = map(piece, accumulate(lengths), lengths)
    return Node(np.concatenate([part.value for part in parts]), *zip(parts, pulls, strict=True))


def log_softmax(logits: Node) -> Node:
    shifted = logits - Node(logits.value.max(axis=0))
    return shifted - shifted.exp().total().log()


def through(function: Callable[..., Any], *arguments: Node) -> Node:
    """An elementwise function that has no formula for its slopes, which come from central differences."""
    values = [argument.value for argument in arguments]
    result = function(*values)

    def by(place: int) -> Pull:
        def at(shift: float) -> Any:
            moved = function(*values[:place], values[place] + shift, *values[place + 1 :])
            return np.where(np.isfinite(moved), moved, result)

        def pull(gradient: Floats) -> Floats:
            step = _STEP * (np.abs(values[place]).max() or 1.0)
            slope: Floats = (at(step) - at(-step)) / (2 * step)
            return gradient * slope

        return pull

    return Node(result, *((argument, by(place)) for place, argument in enumerate(arguments)))


def conjoin(norm: Norm, a: Node, b: Node) -> Node:
    x, y = a.value, b.value
    pulls = (a, lambda g: g * norm.slope(x, y)), (b, lambda g: g * norm.slope(y, x))
    return Node(norm.conjoin(x, y), *pulls)


def fold(norm: Norm, degrees: Node, *, either: bool = False) -> Node:
    """The AND, or with `either` the OR, along the first axis, taken half by half."""
    operation = norm.disjoin if either else norm.conjoin
    levels = [degrees.value]
    while len(level := levels[-1]) > 1:
        half = len(level) // 2
        levels.append(np.concatenate([operation(level[:half], level[half : 2 * half]), level[2 * half :]]))

    def pull(gradient: Floats) -> Floats:
        gradient = gradient[None]
        for level in reversed(levels[:-1]):
            half = len(level) // 2
            a, b = np.split(1 - level[: 2 * half] if either else level[: 2 * half], 2)
            joined = gradient[:half]
            gradient = np.concatenate([joined * norm.slope(a, b), joined * norm.slope(b, a), gradient[half:]])
        return gradient

    return Node(levels[-1][0], (degrees, pull))


def gradient(result: Node, by: Node) -> Floats:
    """The derivatives of one number by each entry of a live node."""
    gradients: dict[int, Floats] = {result.age: np.ones_like(result.value)}
    waiting = [(-result.age, result)]
    while waiting:
        _, node = heappop(waiting)
        if node is by:
            return gradients[by.age]
        own = gradients.pop(node.age)
        for source, pull in node.sources:
            share = _summed_to(source.value.shape, pull(own))
            if source.age in gradients:
                share = share + gradients[source.age]
            else:
                heappush(waiting, (-source.age, source))
            gradients[source.age] = share
    return np.zeros_like(by.value)


def _summed_to(shape: tuple[int, ...], gradient: Floats) -> Floats:
    """Undo broadcasting."""
    if gradient.shape == shape:
        return gradient
    padded = (1,) * (gradient.ndim - len(shape)) + shape
    axes = tuple(axis for axis, length in enumerate(padded) if length == 1)
    summed: Floats = gradient.sum(axes).reshape(shape)
    return summed
