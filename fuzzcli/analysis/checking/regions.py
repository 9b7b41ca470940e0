"""Where a rule can fire, as boxes over the inputs' probes."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from fuzzcli.analysis.trials import Trials
from fuzzcli.model.conditions import And, Atom, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.hedges import NOT
from fuzzcli.model.shapes import ShapeKind
from fuzzcli.model.statements import Output

Box = dict[int, int]
"""By an input's position, the probes that it may take, as bits. An input that is not listed is free."""

# An AND of n ORs makes 2ⁿ boxes.
_MOST_BOXES = 256


def bits_of(mask: int) -> Iterator[int]:
    """The positions of the set bits, rising."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Regions:
    """The boxes of one output's rules, for cases with no empty cell.

    A rule is 0 outside its boxes under every t-norm. Inside them it is above 0 if `exact`, unless
    the t-norm can make 0 of two degrees above 0.
    """

    def __init__(self, trials: Trials, output: Output) -> None:
        self._trials, self._output = trials, output
        self._known: dict[tuple[Atom, bool], list[Box]] = {}
        self.exact = True
        self.of_links = [self._boxes(link.rule.condition, False) for link in trials.model.links(output)]

    def _boxes(self, condition: Condition, negated: bool) -> list[Box]:
        if isinstance(condition, Is | Compare | Missing):
            if (boxes := self._known.get((condition, negated))) is None:
                boxes = self._known[condition, negated] = self._atom_boxes(condition, negated)
            return boxes
        if isinstance(condition, Not):
            return self._boxes(condition.operand, not negated)
        if not isinstance(condition, And | Or):
            return [] if negated else [{}]
        parts = [self._boxes(operand, negated) for operand in condition.operands]
        if isinstance(condition, And) != negated:
            return self._intersection(parts)
        return [box for part in parts for box in part]

    def _intersection(self, parts: list[list[Box]]) -> list[Box]:
        plain = _overlap([part[0] for part in parts if len(part) == 1])
        boxes = [] if plain is None else [plain]
        for part in (part for part in parts if len(part) != 1):
            overlaps = (_overlap([*pair]) for pair in product(boxes, part))
            distinct = {frozenset(box.items()): box for box in overlaps if box is not None}
            if len(distinct) <= _MOST_BOXES:
                boxes = list(distinct.values())
            else:
                self.exact = False
        return boxes

    def _atom_boxes(self, atom: Atom, negated: bool) -> list[Box]:
        if isinstance(atom, Missing):
            return [{}] if negated else []
        if atom.variable not in self._trials.axes:
            # Another output's value cannot be chosen, so the test is taken to hold.
            self.exact = False
            return [{}]
        degree = self._trials.profile(self._output, atom)
        holds = degree < 1 if negated else degree > 0
        kinds = self._shape_kinds(atom)
        # A curve can reach 0 between two knots, as the difference of two sigmoids does.
        self.exact &= all(kind.straight or kind.log_degree for kind in kinds)
        if holds.all() or (_rises_with_its_terms(atom, negated) and any(kind.log_degree for kind in kinds)):
            # A tail is above 0 everywhere, even where its degree underflows.
            return [{}]
        mask = int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")
        return [{self._trials.positions[atom.variable]: mask}] if mask else []

    def _shape_kinds(self, atom: Atom) -> list[ShapeKind]:
        source = self._trials.axes[atom.variable].input
        names = atom.terms if isinstance(atom, Is) and source.is_numeric else ()
        return [source.term(name).shape.kind for name in names]


def _rises_with_its_terms(atom: Atom, negated: bool) -> bool:
    return isinstance(atom, Is) and atom.hedges.count(NOT) % 2 == negated


def _overlap(boxes: list[Box]) -> Box | None:
    common: Box = {}
    for box in boxes:
        for position, mask in box.items():
            common[position] = mask & common.get(position, mask)
    return common if all(common.values()) else None
