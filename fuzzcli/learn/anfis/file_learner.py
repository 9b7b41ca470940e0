"""The two passes of hybrid learning, on the differentiable form of any Sugeno file."""

import numpy as np

from fuzzcli.learn.anfis.descent import Measure
from fuzzcli.learn.anfis.structure import MOST_COEFFICIENTS
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.least_squares import Moments, penalties_for
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.degrees import Degrees, Pass, stacked
from fuzzcli.learn.tuning.network import Network
from fuzzcli.learn.tuning.numbers import Claim, Numbers
from fuzzcli.learn.tuning.strengths import Layer, strength_layer
from fuzzcli.learn.tuning.tape import Node, gradient
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Always, Is
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Linear, Output, Part


def solved_outputs(model: Model, target: Output) -> list[Output]:
    """The target if it is a Sugeno output, or else such outputs among those in its SCORES."""
    scored = {part.variable for score in target.scores for part in score.parts if part.term is None}
    named = (each for each in model.outputs if each.name in (scored or {target.name}))
    return [
        each for each in named if model.links(each) and (model.kind(each) == "sugeno" or _has_constants(each))
    ]


def _has_constants(output: Output) -> bool:
    """Singletons are how other tools write a zero-order Sugeno output."""
    return {term.shape.name for term in output.terms} == {"singleton"}


class FileLearner:
    """The first `moving` rows train, and the others judge."""

    def __init__(
        self, numbers: Numbers, cases: Cases, data: Dataset, moving: int, ridge: float | None
    ) -> None:
        self._numbers, self._network, self._target = numbers, Network(numbers, cases), cases.output
        self._wanted = data.class_indicators if cases.output.classes else cases.truth[np.newaxis]
        self._weights, self._moving = cases.weights, moving
        outputs = solved_outputs(numbers.model, cases.output)
        self._equations = [
            _Equations(output, numbers, cases, penalties_for(data, ridge)) for output in outputs
        ]
        effects = [[_coefficient(score, output) for output in outputs] for score in cases.output.scores]
        self._blame = np.linalg.pinv(np.array(effects or [[1.0]]))
        """Output by class: how far each output has to move to close a gap in the scores."""
        self._is_term = np.zeros(len(numbers.start), dtype=bool)
        for slots in numbers.terms.slots.values():
            self._is_term[slots] = True
        for each in self._equations:
            self._is_term[each.slots] = False

    def _misses(self, state: Pass) -> Node:
        results = state.scores if self._target.classes else state.values
        return results[self._target.name] - Node(self._wanted)

    def solved(self, vector: Floats) -> Floats:
        """The vector with the best equations for its terms."""
        with np.errstate(all="ignore"):
            state, steps = self._network.run(Node(vector)), np.zeros(len(vector))
            shortfalls = -self._blame @ np.nan_to_num(self._misses(state).value)
            for equations, shortfall in zip(self._equations, shortfalls, strict=True):
                steps[equations.slots] = equations.steps(state, shortfall, self._weights[: self._moving])
        return self._numbers.moved(vector, steps)

    def measure(self, vector: Floats) -> Measure:
        leaf = Node(self.solved(vector), live=True)
        misses = self._misses(self._network.run(leaf))
        trains = np.arange(len(self._weights)) < self._moving
        loss = (misses * misses * Node(self._weights * trains / 2)).total().total()
        slope = np.where(self._is_term, self._numbers.by_steps(gradient(loss, leaf)), 0.0)
        squares = (misses.value**2).mean(axis=0)

        def root_mean(rows: slice) -> float:
            return float(np.sqrt(np.average(squares[rows], weights=self._weights[rows])))

        judged = None if trains.all() else root_mean(slice(self._moving, None))
        return Measure(root_mean(slice(self._moving)), judged, slope)


def _coefficient(score: Linear, output: Output) -> float:
    return sum(part.coefficient for part in score.parts if (part.variable, part.term) == (output.name, None))


class _Equations:
    """One output's unlocked equations, which the ridge pulls towards those that the author wrote."""

    def __init__(self, output: Output, numbers: Numbers, cases: Cases, penalties: Floats) -> None:
        degrees, claims = Degrees(numbers, cases), numbers.claims(output)
        options = numbers.model.options(output)
        self._averaged, self._penalties = options.defuzzify != "sum", penalties
        self._strengths = strength_layer([claim.condition for claim in claims], options, degrees.tests)
        self._rule_weights = np.array([[claim.conclusion.weight] for claim in claims])
        entries = [
            (slot, rule, factor)
            for rule, claim in enumerate(claims)
            for slot, factor in _numbers_of(claim, numbers)
            if numbers.region.free[slot]
        ]
        factors = list(dict.fromkeys([None, *(factor for _, _, factor in entries)]))
        places = [(slot, rule, factors.index(factor)) for slot, rule, factor in entries]
        slots, self._rules, self._factors = np.array(places, dtype=np.intp).reshape(-1, 3).T
        self.slots, self._columns = np.unique(slots, return_inverse=True)
        if len(self.slots) > MOST_COEFFICIENTS:
            message = f"{output.name} has over {MOST_COEFFICIENTS:,} coefficients, too many for anfis"
            raise error("too-many-coefficients", message, "leave --method out to tune this file")
        self._values = stacked([_layer(degrees, factor) for factor in factors])
        pivots = np.zeros(len(numbers.start))
        pivots[numbers.pivots[0]] = numbers.pivots[2]
        self._spread = cases.spreads[output.name]
        self._means, self._scales = pivots[slots, None], numbers.scale[slots, None] / self._spread
        self._penalty: float | None = None

    def steps(self, state: Pass, shortfall: Floats, weights: Floats) -> Floats:
        """The change in each number, in the units of `Numbers.moved`, from the rows that have a weight."""
        shares = self._strengths(state).value * self._rule_weights
        if self._averaged:
            shares = np.nan_to_num(shares / shares.sum(axis=0))
        centred = self._values(state).value[self._factors] - self._means
        effects = shares[self._rules] * centred * self._scales
        # Several rules can conclude one singleton.
        columns = np.zeros((len(self.slots), len(weights)))
        for column, effect in zip(self._columns, np.nan_to_num(effects), strict=True):
            columns[column] += effect[: len(weights)]
        targets = shortfall[None, : len(weights)] / self._spread
        moments = Moments.of(columns, targets, weights)
        if self._penalty is None:  # Chosen once, so that the epochs' errors can be compared.
            self._penalty = moments.left_out_penalty(self._penalties, columns, targets, weights)
        return moments.solve(self._penalty)[:, 0]


def _numbers_of(claim: Claim, numbers: Numbers) -> list[tuple[int, Part | None]]:
    """Each number in a conclusion, with what it multiplies; None for a constant."""
    output, value = claim.conclusion.output, claim.conclusion.value
    if not isinstance(value, Linear):
        return [(int(numbers.terms.slots[output, value][0]), None)]
    factors = (None, *(Part(1.0, part.variable, part.term) for part in value.parts))
    return list(zip(claim.linear, factors, strict=True))


def _layer(degrees: Degrees, factor: Part | None) -> Layer:
    if factor is None:
        return degrees.tests([Always()])
    if factor.term:
        return degrees.tests([Is(factor.variable, (factor.term,))])
    return degrees.number(factor.variable)
