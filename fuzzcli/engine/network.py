"""Runs a graph of conditions on blocks of rows, laid out node by row so that the work stays in cache."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fuzzcli.engine.graph import Graph, Node
from fuzzcli.engine.operations import Function, leaf_function, step_function
from fuzzcli.engine.slots import Slots
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.conditions import Condition
from fuzzcli.model.hedges import NOT
from fuzzcli.model.model import Model
from fuzzcli.model.options import Resolved

# The widest layer of a block, with its operands, should fit a core's second-level cache.
_LAYER_CELLS = 2**15
_BLOCK_CELLS = 2**22


class _Layer(NamedTuple):
    start: int
    stop: int
    function: Function
    operands: tuple[Ints, ...]
    arguments: tuple[Floats, ...]
    negates: bool


class Network:
    def __init__(
        self,
        conditions: Sequence[Condition],
        model: Model,
        options: Resolved,
        slots: Slots,
        *,
        logarithmic: bool = False,
    ) -> None:
        graph = Graph(model, options, slots, logarithmic=logarithmic)
        roots = [graph.add(condition) for condition in conditions]
        layers = _in_layers(graph.nodes)
        place = np.argsort([index for layer in layers for index in layer]).astype(np.intp)
        self._roots = place[roots]
        self._size = len(place)
        self.has_tails = graph.has_tails
        self._leaves: list[_Layer] = []
        self._steps: list[_Layer] = []
        for layer in layers:
            nodes = [graph.nodes[index] for index in layer]
            start, (operation, _, _, depth) = int(place[layer[0]]), nodes[0]
            operands = np.array([node.operands for node in nodes], dtype=np.intp).T
            arguments = tuple(np.array([node.arguments for node in nodes], dtype=float).T[:, :, None].copy())
            if depth:
                function, operands = (
                    step_function(operation, options, logarithmic=logarithmic),
                    place[operands],
                )
            else:
                function = leaf_function(operation, logarithmic=logarithmic)
            built = _Layer(
                start, start + len(layer), function, tuple(operands.copy()), arguments, operation == NOT
            )
            (self._steps if depth else self._leaves).append(built)
        widest = max(map(len, layers), default=1)
        self._block = max(
            8, min(max(_LAYER_CELLS // widest, 64), _BLOCK_CELLS // max(self._size, 1)) // 8 * 8
        )

    def degrees(self, values: Floats) -> Floats:
        """Each condition's degree, by row. It means nothing where a slot that it reads is NaN."""
        rows = values.shape[1]
        if rows <= self._block:
            return self._run(values, np.empty((self._size, rows))).take(self._roots, axis=0)
        degrees = np.empty((len(self._roots), rows))
        nodes = np.empty((self._size, self._block))
        for start in range(0, rows, self._block):
            # The last block overlaps the one before it, which keeps every block the same size.
            start = min(start, rows - self._block)
            block = slice(start, start + self._block)
            degrees[:, block] = self._run(values[:, block], nodes).take(self._roots, axis=0)
        return degrees

    def known_degrees(self, values: Floats) -> Floats:
        """As `degrees`, with NaN where an unknown value leaves the degree open."""
        degrees = self.degrees(values)
        if (unknown := np.isnan(values).any(axis=0)).any():
            low, high = self.bounds(values.compress(unknown, axis=1))
            degrees[:, unknown] = np.where(low == high, low, np.nan)
        return degrees

    def bounds(self, values: Floats) -> tuple[Floats, Floats]:
        """The least and the most that each degree can be, when a test of a NaN may be anything in [0, 1]."""
        lows, highs = [], []
        for start in range(0, values.shape[1], self._block):
            twice = np.tile(values[:, start : start + self._block], 2)
            nodes = self._run(twice, np.empty((self._size, twice.shape[1])), bounding=True)
            low, high = np.hsplit(nodes.take(self._roots, axis=0), 2)
            lows.append(low)
            highs.append(high)
        return np.hstack(lows), np.hstack(highs)

    def _run(self, values: Floats, nodes: Floats, *, bounding: bool = False) -> Floats:
        """When bounding, the left half of the rows holds lower bounds and the right half upper ones."""
        half = values.shape[1] // 2
        for start, stop, function, (slots,), arguments, _ in self._leaves:
            read = values[slots]
            nodes[start:stop] = function(read, *arguments)
            if bounding:
                np.copyto(nodes[start:stop], np.repeat([0.0, 1.0], half), where=np.isnan(read))
        for start, stop, function, operands, _, negates in self._steps:
            earlier, result = nodes[:start], nodes[start:stop]
            earlier.take(operands[0], axis=0, out=result, mode="clip")
            if len(operands) == 1:
                result[:] = function(np.roll(result, half, axis=1) if bounding and negates else result)
            elif isinstance(function, np.ufunc):
                function(result, earlier.take(operands[1], axis=0), out=result)
            else:
                result[:] = function(result, earlier.take(operands[1], axis=0))
        return nodes


def _in_layers(nodes: list[Node]) -> list[list[int]]:
    """The nodes that can run as one call, in an order in which they can run."""
    ranks: dict[object, int] = {}
    keys = [(node.depth, ranks.setdefault(node.operation, len(ranks))) for node in nodes]
    ordered = sorted(range(len(nodes)), key=keys.__getitem__)
    return [list(layer) for _, layer in groupby(ordered, key=keys.__getitem__)]
