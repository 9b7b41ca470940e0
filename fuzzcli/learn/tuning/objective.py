"""What tuning lowers: how unlikely the rows are, plus a price for moving the author's numbers, in nats."""

from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import indicators
from fuzzcli.learn.tuning.backprop.layers import Pass
from fuzzcli.learn.tuning.backprop.network import Network
from fuzzcli.learn.tuning.backprop.tape import Node, gradient, log_softmax, stack
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.model.arrays import Floats

GAP_COST = 1.5
"""For a row on which no rule fires."""
FEW_ROWS = 100
"""At this many rows the price of a move is twice what it is on a large table."""
LEAST_ERROR = 1e-5
"""A mean squared error below this share of the variance is as good as none."""


class Slope(NamedTuple):
    by_steps: Floats
    error: float
    """The mean squared error on the batch: of the number, or of the class scores against 0 and 1."""


class Objective:
    def __init__(self, numbers: Numbers, cases: Cases, stiffness: float) -> None:
        self.numbers, self.cases = numbers, cases
        self._network = Network(numbers, cases)
        self._price = np.full(len(numbers.start), stiffness * (1 + FEW_ROWS / len(cases)))
        self._price[numbers.sharpness] = 0.0
        self._options = numbers.model.options(cases.output)
        self._wanted = indicators(cases.truth, len(cases.output.classes))
        # With few rows for its numbers a model can fit anything, so a small error is little evidence.
        self._floor = LEAST_ERROR + (int(numbers.region.free.sum()) / len(cases)) ** 2 / 4
        with np.errstate(all="ignore"):
            firing = self._network.run(Node(numbers.start)).firing
        self._usual = {name: _usual(total.value) for name, total in firing.items()}

    def __call__(self, vector: Floats) -> float:
        with np.errstate(all="ignore"):
            misfit = float(self._misfit(self._network.run(Node(vector))).value)
        total = misfit + float(self._price @ np.log1p((2 * self.numbers.steps(vector)) ** 2))
        return total if np.isfinite(total) else np.inf

    def slope(self, vector: Floats, rows: slice = slice(None)) -> Slope:
        """The price grows ever more slowly, so that enough evidence can move a term any distance."""
        leaf, steps = Node(vector, live=True), self.numbers.steps(vector)
        with np.errstate(all="ignore"):
            state = self._network.run(leaf, rows)
            by_steps = self.numbers.by_steps(gradient(self._misfit(state), leaf))
        by_steps = np.nan_to_num(by_steps, posinf=0, neginf=0) + self._price * 8 * steps / (1 + 4 * steps**2)
        return Slope(by_steps, self._squared_error(state))

    def residuals(self, vector: Floats) -> Floats:
        """Class by row: how far each class's likelihood falls short of what it should be."""
        with np.errstate(all="ignore"):
            shortfall: Floats = self._wanted - np.exp(self._log_odds(self._network.run(Node(vector))).value)
        return shortfall

    def values(self, vector: Floats) -> Floats:
        """A numeric target as the network gives it."""
        with np.errstate(all="ignore"):
            values: Floats = self._network.run(Node(vector)).values[self.cases.output.name].value[0]
        return values

    def _misfit(self, state: Pass) -> Node:
        output, weights = self.cases.output, self.cases.weights[state.rows]
        shares: Floats = weights / weights.sum()
        if output.classes:
            misfit = (self._log_odds(state) * (-self._wanted[:, state.rows] * shares)).total().total()
        else:
            misses = state.values[output.name].total() - self.cases.truth[state.rows]
            error = (misses * misses * (shares / self.cases.spreads[output.name] ** 2)).total()
            misfit = (error + self._floor).log() * 0.5
        for name, firing in state.firing.items():
            if self.numbers.outputs[name].default is None:
                gaps = (firing * (-10 / self._usual[name])).exp()
                misfit = misfit + (gaps * (GAP_COST * shares)).total()
        return misfit * len(self.cases)

    def _log_odds(self, state: Pass) -> Node:
        """Class by row: the log of the chance of each class, as far as the scores suggest one."""
        output, options = self.cases.output, self._options
        if output.name in state.logits:
            return state.logits[output.name]
        usual, scores = self._usual.get(output.name, 3.0), state.scores[output.name]
        if options.threshold is not None and options.positive is not None:
            bar = Node(np.full((1, state.count), options.threshold))
            own = scores.row(output.classes.index(options.positive))
            scores = stack([own if label == options.positive else bar for label in output.classes])
        elif output.default is not None and output.name in state.firing:
            idle = (state.firing[output.name] * (-10 / usual)).exp()
            scores = scores + idle * (usual / 3 * (np.array(output.classes) == output.default)[:, None])
        # Only the order of the scores decides, so weak scores must count for nearly as much as strong ones.
        ratio = scores.value / usual
        evened = Node(np.arcsinh(ratio), (scores, lambda g: g / (usual * np.hypot(1, ratio))))
        return log_softmax(evened * state.vector.row(self.numbers.sharpness).exp())

    def _squared_error(self, state: Pass) -> float:
        output = self.cases.output
        if output.classes:
            return float(((state.scores[output.name].value - self._wanted[:, state.rows]) ** 2).mean())
        return float(((state.values[output.name].value - self.cases.truth[state.rows]) ** 2).mean())


def _usual(firing: Floats) -> float:
    """How strongly the rules fire on a typical row that they cover, up to a half."""
    fired = firing[firing > 0]
    return float(np.clip(np.median(fired), 1e-60, 0.5)) if len(fired) else 0.5
