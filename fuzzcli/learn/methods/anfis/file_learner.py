"""The two passes of hybrid learning, on the differentiable form of any Sugeno file."""

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.anfis.descent import Measure
from fuzzcli.learn.methods.anfis.file_equations import Equations
from fuzzcli.learn.parts.least_squares import penalties_for
from fuzzcli.learn.tuning.backprop.layers import Pass
from fuzzcli.learn.tuning.backprop.network import Network
from fuzzcli.learn.tuning.backprop.tape import Node, gradient
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.model.arrays import Floats
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Linear, Output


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
            Equations(output, numbers, cases, penalties_for(data, ridge)) for output in outputs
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
        return results[self._target.name] - self._wanted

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
        loss = (misses * misses * (self._weights * trains / 2)).total().total()
        slope = np.where(self._is_term, self._numbers.by_steps(gradient(loss, leaf)), 0.0)
        squares = (misses.value**2).mean(axis=0)

        def root_mean(rows: slice) -> float:
            return float(np.sqrt(np.average(squares[rows], weights=self._weights[rows])))

        judged = None if trains.all() else root_mean(slice(self._moving, None))
        return Measure(root_mean(slice(self._moving)), judged, slope)


def _coefficient(score: Linear, output: Output) -> float:
    return sum(part.coefficient for part in score.parts if (part.variable, part.term) == (output.name, None))
