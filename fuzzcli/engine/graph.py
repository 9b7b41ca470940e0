"""Conditions → a graph in which every distinct step occurs once, whichever rules share it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from fuzzcli.engine.slots import Aspect, Slots
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.hedges import NOT, hedge_names
from fuzzcli.model.model import Model
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import Resolved
from fuzzcli.model.statements import Output


class Node(NamedTuple):
    operation: Hashable
    """Nodes of one depth and one operation run as one NumPy call."""
    operands: tuple[int, ...]
    """Other nodes or, at depth 0, the slot that is read."""
    arguments: tuple[float, ...] = ()
    depth: int = 0


class Graph:
    def __init__(self, model: Model, options: Resolved, slots: Slots, *, logarithmic: bool) -> None:
        self.nodes: list[Node] = []
        self.has_tails = False
        """Whether some term is never quite zero, although it may underflow."""
        self._indices: dict[Node, int] = {}
        self._tests: dict[Is, int] = {}
        self._variables, self._extremely, self._slots = model.variables, options.extremely, slots
        self._logarithmic = logarithmic
        self._generators = not logarithmic and find_norm(options.and_).generator is not None

    def add(self, condition: Condition) -> int:
        match condition:
            case Is():
                if (node := self._tests.get(condition)) is None:
                    node = self._tests[condition] = self._test(condition)
                return node
            case And(operands) if self._generators and len(operands) > 2:
                encoded = [self._step("encode", self.add(operand)) for operand in operands]
                return self._step("decode", self._tree("join", encoded))
            case And(operands):
                return self._tree("and", [self.add(operand) for operand in operands])
            case Or(operands):
                return self._tree("or", [self.add(operand) for operand in operands])
            case Not(operand):
                return self._step(NOT, self.add(operand))
            case Compare(variable, comparison, value):
                return self._leaf(("compare", comparison), self._slots.claim(variable), value)
            case Missing(variable):
                return self._leaf(("degree",), self._slots.claim(variable, "empty"))
            case Always():
                # Nothing writes to this slot, so it holds zeros.
                return self._leaf(("compare", "="), self._slots.claim("", "degree"), 0.0)

    def _test(self, test: Is) -> int:
        node = self._tree("or", [self._term(test, term) for term in test.terms])
        for hedge in hedge_names(test.hedges, self._extremely):
            node = self._step(hedge, node)
        return node

    def _term(self, test: Is, label: str) -> int:
        variable = self._variables[test.variable]
        if test.reading == "concluded" or (isinstance(variable, Output) and variable.classes):
            aspect: Aspect = "log" if self._logarithmic else "degree"
            return self._leaf((aspect,), self._slots.claim(variable.name, aspect, label))
        slot = self._slots.claim(variable.name)
        if variable.listed:
            return self._leaf(("compare", "="), slot, variable.places[label])
        shape = variable.term(label).shape
        self.has_tails |= shape.kind.log_degree is not None
        if shape.kind.parameters and shape.height == 1:
            node = self._leaf(("shapes", shape.name), slot, *shape.arguments)
        else:
            node = self._leaf(("shape", shape), slot)
        return self._step("max", node, self._leaf((test.reading, shape), slot)) if test.reading else node

    def _tree(self, operation: str, nodes: Sequence[int]) -> int:
        """Neighbours are joined first, so that rules which agree in a run of conditions share that run."""
        while len(nodes) > 1:
            pairs = [self._step(operation, a, b) for a, b in zip(nodes[::2], nodes[1::2], strict=False)]
            nodes = [*pairs, *nodes[2 * len(pairs) :]]
        return nodes[0]

    def _leaf(self, operation: Hashable, slot: int, *arguments: float) -> int:
        return self._intern(Node(operation, (slot,), arguments))

    def _step(self, operation: str, *operands: int) -> int:
        depth = 1 + max(self.nodes[operands[0]].depth, self.nodes[operands[-1]].depth)
        return self._intern(Node(operation, operands, (), depth))

    def _intern(self, node: Node) -> int:
        index = self._indices.setdefault(node, len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(node)
        return index
