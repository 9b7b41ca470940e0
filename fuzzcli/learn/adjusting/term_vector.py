"""A file's terms as one vector of numbers, with the limits that keep them meaning what their author meant."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from fuzzcli.learn.adjusting.editing import with_shapes
from fuzzcli.learn.adjusting.free_terms import TermKey
from fuzzcli.learn.adjusting.outlines import Outline, outline_of, roles_of
from fuzzcli.learn.adjusting.region import Region
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.model import Model
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Input, Output, Term, Variable

LEAST_GAP = 0.1
"""Corners that were apart stay this many spreads apart, unless they began closer."""
MOST_STRETCH = 50.0
"""A width or a slope stays within this factor of its first value."""


@dataclass(frozen=True)
class TermVector:
    """Every term's arguments. Terms that share an edge, as in a partition, share its numbers."""

    model: Model
    slots: dict[TermKey, Ints]
    """Where each term's arguments stand in the vector."""
    region: Region
    """Within it shapes are valid, terms keep their order and overlap, and locked terms stay put."""

    @classmethod
    def of(cls, model: Model, free: Collection[TermKey], spreads: Mapping[str, float]) -> "TermVector":
        """`spreads` has the standard deviation of each variable that has a free term."""
        region, slots = Region(), {}
        for variable in model.variables.values():
            movable = {term.name for term in variable.terms if (variable.name, term.name) in free}
            layout = _Layout(variable, movable, spreads.get(variable.name, 1.0), region)
            slots.update({(variable.name, name): np.array(at) for name, at in layout.build().items()})
        region.fix(slot for key in slots if key not in free for slot in slots[key])
        return cls(model, slots, region)

    @cached_property
    def _written(self) -> dict[TermKey, Shape]:
        variables = self.model.variables.values()
        return {(variable.name, term.name): term.shape for variable in variables for term in variable.terms}

    def shapes(self, vector: Floats) -> dict[TermKey, Shape]:
        return {
            key: replace(shape, arguments=tuple(vector[self.slots[key]].tolist()))
            for key, shape in self._written.items()
        }

    def model_at(self, vector: Floats) -> Model:
        return with_shapes(self.model, self.shapes(vector))


class _Layout:
    """Adds one variable's numbers to a region."""

    def __init__(self, variable: Variable, movable: set[str], spread: float, region: Region) -> None:
        self.variable, self.movable, self.spread, self.region = variable, movable, spread, region
        self.terms = sorted(variable.terms, key=lambda term: term.shape.peak)
        self.slots: dict[str, list[int]] = {}

    def build(self) -> dict[str, list[int]]:
        for place, term in enumerate(self.terms):
            self._add(term, self._shared_edge(term, self.terms[:place]))
        for term in self.terms:
            self._keep_valid(term)
        for lower, upper in pairwise(self.terms):
            self._keep_order(lower, upper)
        if self.terms and self.variable.range:
            self._keep_ends(*self.variable.range)
        return self.slots

    def _shared_edge(self, term: Term, earlier: list[Term]) -> dict[int, int]:
        """The slots of a rising edge that mirrors an earlier term's falling edge, by argument."""
        own = outline_of(term.shape)
        if own.left_foot is None or own.core_start is None:
            return {}
        edge = term.shape.arguments[own.left_foot], term.shape.arguments[own.core_start]
        for other in reversed(earlier):
            _, _, core_end, right_foot = outline_of(other.shape)
            if core_end is None or right_foot is None:
                continue
            mirrored = (other.shape.arguments[core_end], other.shape.arguments[right_foot]) == edge
            if mirrored and self._move_together(other, term):
                slots = self.slots[other.name]
                return {own.left_foot: slots[core_end], own.core_start: slots[right_foot]}
        return {}

    def _move_together(self, lower: Term, upper: Term) -> bool:
        terms = self.variable.terms
        if upper.joined:
            return terms[terms.index(upper) - 1] is lower
        return lower.name in self.movable and upper.name in self.movable

    def _add(self, term: Term, shared: dict[int, int]) -> None:
        slots = self.slots[term.name] = []
        for at, (value, role) in enumerate(zip(term.shape.arguments, roles_of(term.shape), strict=True)):
            if at in shared:
                slots.append(shared[at])
            elif role == "position":
                slots.append(self.region.add(value, self.spread))
            elif role == "degree":
                slots.append(self.region.add(value, 1.0, value, value))
            else:
                scale = self.spread / 2 if role == "width" else abs(value)
                low, high = sorted((value / MOST_STRETCH, value * MOST_STRETCH))
                if role == "width":
                    low, high = min(value, LEAST_GAP * self.spread), max(high, self.spread)
                slots.append(self.region.add(value, scale, low, high))

    def _keep_valid(self, term: Term) -> None:
        slots, values = self.slots[term.name], term.shape.arguments
        if term.shape.name == "singleton" and isinstance(self.variable, Output):
            return
        if term.shape.name in ("singleton", "rectangle"):
            self.region.fix(slots)
        positions = [at for at, role in enumerate(roles_of(term.shape)) if role == "position"]
        outline = outline_of(term.shape)
        for below, above in pairwise(sorted(positions, key=values.__getitem__)):
            plateau = len(values) > 2 and (below, above) == (outline.core_start, outline.core_end)
            self._order(slots[below], slots[above], 0.0 if plateau else LEAST_GAP)
            if values[below] == values[above] and not plateau:
                # A vertical edge is a crisp definition or the end of a scale.
                self.region.fix((slots[below], slots[above]))

    def _corners(self, term: Term) -> Outline:
        return Outline(*(at if at is None else self.slots[term.name][at] for at in outline_of(term.shape)))

    def _keep_order(self, lower: Term, upper: Term) -> None:
        below, above = self._corners(lower), self._corners(upper)
        apart = [*zip(below, above, strict=True), (below.core_end, above.core_start)]
        if isinstance(self.variable, Input):
            apart.append((above.left_foot, below.right_foot))
        for first, second in apart:
            self._order(first, second, LEAST_GAP)
        if lower.name in self.movable and upper.name in self.movable:
            self._order(below.core_end, above.left_foot, 0.0)
            self._order(below.right_foot, above.core_start, 0.0)

    def _order(self, first: int | None, second: int | None, gap: float) -> None:
        if first is not None and second is not None:
            self.region.keep_order(first, second, gap * self.spread)

    def _keep_ends(self, low: float, high: float) -> None:
        """An output's terms peak within its range. An input's that reached past the ends still do."""
        start, margin = self.region.start, LEAST_GAP * self.spread
        if isinstance(self.variable, Output):
            cores = (slot for term in self.terms for slot in self._corners(term)[1:3] if slot is not None)
            for slot in cores:
                self.region.limit(slot, min(low, start[slot]), max(high, start[slot]))
            return
        left, right = self._corners(self.terms[0]).left_foot, self._corners(self.terms[-1]).right_foot
        if left is not None and start[left] <= low:
            self.region.limit(left, high=max(start[left], low - margin))
        if right is not None and start[right] >= high:
            self.region.limit(right, low=min(start[right], high + margin))
