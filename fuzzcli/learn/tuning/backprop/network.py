"""A model as a network through which errors flow back to its numbers.

It only proposes changes, and the engine judges them. So it may be approximate: an area is sampled,
and every way to defuzzify one is treated as a centroid.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.engine.mamdani.positions import Positions
from fuzzcli.engine.mamdani.sets import FuzzySet
from fuzzcli.learn.tuning.backprop.degrees import Degrees, Factor
from fuzzcli.learn.tuning.backprop.layers import Layer, Pass, gathered, padded
from fuzzcli.learn.tuning.backprop.strengths import hedged, strength_layer
from fuzzcli.learn.tuning.backprop.tape import Node, conjoin, fold, log_softmax, stack
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Claim, Numbers
from fuzzcli.model.arrays import Ints
from fuzzcli.model.hedges import on_strength, on_term
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import MAX, MIN, POINTS, SUM, WEIGHTED_DEFUZZIFIERS
from fuzzcli.model.statements import Linear, Output

AREA_SAMPLES = 64
RULES_PER_TERM = 4
"""An area is drawn from each term's strongest few rules on a row."""
_TINY = 1e-100


class Network:
    def __init__(self, numbers: Numbers, cases: Cases) -> None:
        degrees = Degrees(numbers, cases)
        self._units = [_Unit(output, numbers, cases, degrees) for output in numbers.outputs.values()]
        self._rows = len(cases)

    def run(self, vector: Node, rows: slice = slice(None)) -> Pass:
        state = Pass(vector, rows, len(range(self._rows)[rows]))
        for unit in self._units:
            unit.run(state)
        return state


class _Unit:
    """One output."""

    def __init__(self, output: Output, numbers: Numbers, cases: Cases, degrees: Degrees) -> None:
        self.output, self.numbers, self.degrees = output, numbers, degrees
        self.options, self.kind = numbers.model.options(output), numbers.model.kind(output)
        self.claims: list[Claim] = numbers.claims(output)
        self.mean = float(cases.known[output.name].mean()) if output.is_numeric else 0.0
        self.weights = np.array([[claim.weight] for claim in self.claims], dtype=np.intp)
        self.strengths = strength_layer([c.condition for c in self.claims], self.options, degrees.tests)
        self.by_label = self._members([(label, None) for label in output.labels])
        formulas = [claim for claim in self.claims if isinstance(claim.conclusion.value, Linear)]
        slots = numbers.scores[output.name] or [claim.linear for claim in formulas]
        self.formulas = self._formulas(numbers.model.expressions(output), slots)

    def _members(self, groups: Sequence[tuple[object, tuple[str, ...] | None]]) -> Ints:
        """The claims that conclude each label, with the hedges given or with any."""
        concluded = [(claim.conclusion.value, claim.conclusion.hedges) for claim in self.claims]
        members = [
            [at for at, (value, own) in enumerate(concluded) if value == label and hedges in (None, own)]
            for label, hedges in groups
        ]
        return padded(members, len(self.claims))

    def _formulas(self, linears: list[Linear], slots: list[list[int]]) -> Layer:
        places: dict[Factor, int] = {}
        factors = [
            [0, *(places.setdefault((part.variable, part.term), len(places) + 1) for part in linear.parts)]
            for linear in linears
        ]
        rows = self.degrees.factors(places)
        members, at = padded(factors, 1 + len(places)), padded(slots, 0)[:, :, None]
        return lambda state: (gathered(rows(state), members, 0.0) * state.vector.take(at)).total()

    def run(self, state: Pass) -> None:
        name = self.output.name
        if self.kind == "scores":
            state.scores[name] = self.formulas(state)
            return
        strengths = self.strengths(state) if self.claims else Node(np.zeros((0, state.count)))
        state.firing[name] = strengths.total()
        weighted = self._weighted(strengths, state.vector)
        if self.kind == "sugeno":
            state.values[name] = self._average(weighted, self.formulas(state))
            return
        scores = state.scores[name] = self._combine(gathered(weighted, self.by_label, 0.0))
        if self.kind == "mamdani":
            state.values[name] = self._defuzzify(weighted, scores, state.vector)
        elif self.options.combine == POINTS:
            state.logits[name] = log_softmax(scores)
            state.scores[name] = state.logits[name].exp()

    def _weighted(self, strengths: Node, vector: Node) -> Node:
        weighted = strengths * vector.take(self.weights.reshape(-1, 1))
        said = [on_strength(claim.conclusion.hedges, self.options.hedge) for claim in self.claims]
        if any(said):
            rows = ((weighted.row(at), hedges) for at, hedges in enumerate(said))
            weighted = stack([hedged(row, hedges, self.options) for row, hedges in rows])
        if self.options.cutoff:
            weighted = weighted * (np.abs(weighted.value) >= self.options.cutoff)
        return weighted

    def _combine(self, members: Node) -> Node:
        if self.options.combine in (SUM, POINTS):
            return members.total()
        return fold(find_norm(self.options.combine), members, either=True)

    def _average(self, weights: Node, values: Node) -> Node:
        """Where nothing fires: the DEFAULT, or a neutral guess."""
        moment = (weights * values).total().spread(0)
        if self.options.defuzzify == "sum":
            return moment
        otherwise = self.output.default if isinstance(self.output.default, float) else self.mean
        return (moment + _TINY * otherwise) / (weights.total() + _TINY)

    def _defuzzify(self, weighted: Node, by_term: Node, vector: Node) -> Node:
        names = [str(claim.conclusion.value) for claim in self.claims]
        if not names:
            return self._average(weighted, weighted)
        crisp = all(self.output.term(name).shape.name == "singleton" for name in names)
        if not crisp and self.options.defuzzify not in WEIGHTED_DEFUZZIFIERS:
            return self._centroid(weighted, vector)
        weights = weighted
        if crisp or self.options.combine != SUM:
            names = list(dict.fromkeys(names))
            weights = by_term.take(np.array([self.output.labels.index(name) for name in names]))
        positions = [self._position(name, weights.row(at), vector) for at, name in enumerate(names)]
        return self._average(weights, stack(positions))

    def _position(self, name: str, level: Node, vector: Node) -> Node:
        """A singleton's place, or where a monotone term reaches this level."""
        slots = self.numbers.terms.slots[self.output.name, name]
        shape = replace(self.output.term(name).shape, arguments=tuple(vector.value[slots].tolist()))
        if shape.name == "singleton":
            return vector.take(slots) * np.ones_like(level.value)
        inverse = Positions([FuzzySet(shape, (), "cube")], np.zeros(1, dtype=np.intp), average=True)
        x = inverse.values(np.maximum(level.value, 1e-12))[None]
        step = 1e-6 * np.ptp(shape.knots)
        slope = (shape.degree(x + step) - shape.degree(x - step)) / (2 * step)
        # A Newton step from the solution goes nowhere, but has the slopes of the inverse.
        miss = level - self.degrees.term(self.output.name, name, Node(x), vector)
        return Node(x) + (miss - miss.value) * np.where(slope != 0, 1 / slope, 0.0)

    def _centroid(self, weighted: Node, vector: Node) -> Node:
        knots = [knot for term in self.output.terms for knot in term.shape.knots]
        low, high = self.output.range or (min(knots), max(knots))
        grid = Node(low + (np.arange(AREA_SAMPLES)[None] + 0.5) * (high - low) / AREA_SAMPLES)
        said = list(dict.fromkeys((str(c.conclusion.value), c.conclusion.hedges) for c in self.claims))
        curves = stack([self._curve(name, hedges, grid, vector) for name, hedges in said])
        # Under max, the strongest rule hides the others that conclude the same.
        most = 1 if self.options.combine in (MAX, MIN) else RULES_PER_TERM
        levels = gathered(weighted, self._members(said), 0.0).largest(most)
        clipped = conjoin(find_norm(self.options.implication), curves.spread(2), levels.spread(2))
        area = self._combine(self._combine(clipped))
        if self.options.defuzzify in ("mom", "som", "lom"):
            area = area * area * area
        return self._average(area, Node(grid.value.T))

    def _curve(self, name: str, hedges: tuple[str, ...], grid: Node, vector: Node) -> Node:
        curve = self.degrees.term(self.output.name, name, grid, vector)
        return hedged(curve, on_term(hedges, self.options.hedge), self.options)
