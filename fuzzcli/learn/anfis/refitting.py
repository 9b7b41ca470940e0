"""Hybrid learning on a person's Sugeno file: only the numbers of its terms and equations change."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.anfis.hybrid import Pass, descend, split_rows
from fuzzcli.learn.anfis.options import AnfisOptions
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.free_terms import free_terms
from fuzzcli.learn.least_squares import Moments, penalties_for
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.scaling import class_indicators
from fuzzcli.learn.settings import flag
from fuzzcli.learn.tuning import degrees as layers
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.network import Network
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.learn.tuning.options import TuningOptions
from fuzzcli.learn.tuning.refitting import finished, notices
from fuzzcli.learn.tuning.state import Freedom, State
from fuzzcli.learn.tuning.strengths import strength_layer
from fuzzcli.learn.tuning.tape import Node, gradient
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Always, Is
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator
from fuzzcli.model.statements import Linear, Output

_ABOUT_NEW_RULES = (
    "max_rules",
    "shape",
    "order",
    "max_inputs",
    "structure",
    "terms",
    "radius",
    "max_conditions",
)
_STEP_UNIT = 4.0
"""A file's numbers move in standard deviations, of which four make one of ANFIS's scaled units."""


def refit(given: Model, data: Dataset, options: AnfisOptions, progress: Progress) -> Fitted:
    _check(given, data, options)
    model = given if options.tnorm is None else given.with_tnorm(parse_operator(options.tnorm))
    cases = Cases.of(model, data)
    moving, judging = split_rows(data, options)
    sample = data.take(moving if judging is None else np.concatenate([moving, judging]))
    state = State.of(model, Cases.of(model, sample), Freedom(free_terms(model, cases.output), True, 0.0))
    numbers = state.objective.numbers
    learner = FileLearner(numbers, state.objective.cases, sample, len(moving), options.ridge)
    best, history = descend(
        numbers.start,
        learner.measure,
        lambda at, change: numbers.moved(at, _STEP_UNIT * change),
        options,
        progress,
    )
    start, result = cases.verdict(model), model
    everything = FileLearner(numbers, cases, data, len(data), options.ridge)
    # The engine has the last word: failing the trained terms, the author's with new equations.
    for terms in (best, numbers.start):
        solved = replace(state, vector=everything.solved(terms))
        if cases.no_worse(solved.model, start):
            result = finished(solved, cases, start.error, TuningOptions(), restore=False)
            break
    return Fitted(result, history, notices(given, result, cases))


def _check(model: Model, data: Dataset, options: AnfisOptions) -> None:
    for name in _ABOUT_NEW_RULES:
        if getattr(options, name) != getattr(AnfisOptions(), name):
            raise error(
                "unused-option", f"anfis keeps the rules of a --from file, so it does not use {flag(name)}"
            )
    if not _solved_outputs(model, Cases.of(model, data).output):
        message = f"anfis trains Sugeno equations, and {data.output.name} does not come from any"
        raise error("not-sugeno", message, "leave --method out to tune this file")


def _solved_outputs(model: Model, target: Output) -> list[Output]:
    """The target if its rules conclude equations, or else such outputs among those in its SCORES."""
    names = {part.variable for score in target.scores for part in score.parts if part.term is None} or {
        target.name
    }
    return [
        each
        for each in model.outputs
        if each.name in names and model.kind(each) == "sugeno" and model.links(each)
    ]


class FileLearner:
    """The two passes of an epoch. The first `moving` rows train, and the others judge."""

    def __init__(
        self, numbers: Numbers, cases: Cases, data: Dataset, moving: int, ridge: float | None
    ) -> None:
        self._numbers, self._network, self._target = numbers, Network(numbers, cases), cases.output
        self._wanted = class_indicators(data) if cases.output.classes else cases.truth[np.newaxis]
        self._weights, self._moving = cases.weights, moving
        outputs = _solved_outputs(numbers.model, cases.output)
        self._equations = [
            _Equations(output, numbers, cases, penalties_for(data, ridge)) for output in outputs
        ]
        effects = [[_coefficient(score, output) for output in outputs] for score in cases.output.scores]
        self._blame = np.linalg.pinv(np.array(effects or [[1.0]]))
        """Output by class: how far each output has to move to close a gap in the scores."""
        self._is_term = np.zeros(len(numbers.start), dtype=bool)
        for slots in numbers.terms.slots.values():
            self._is_term[slots] = True

    def _misses(self, state: layers.Pass) -> Node:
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

    def measure(self, vector: Floats) -> Pass:
        leaf = Node(self.solved(vector), live=True)
        misses = self._misses(self._network.run(leaf))
        trains = np.arange(len(self._weights)) < self._moving
        loss = (misses * misses * Node(self._weights * trains / 2)).total().total()
        slope = np.where(self._is_term, self._numbers.by_steps(gradient(loss, leaf)), 0.0)
        squares = (misses.value**2).mean(axis=0)

        def root_mean(rows: slice) -> float:
            return float(np.sqrt(np.average(squares[rows], weights=self._weights[rows])))

        judged = None if trains.all() else root_mean(slice(self._moving, None))
        return Pass(root_mean(slice(self._moving)), judged, slope)


def _coefficient(score: Linear, output: Output) -> float:
    return sum(part.coefficient for part in score.parts if (part.variable, part.term) == (output.name, None))


class _Equations:
    """One output's unlocked equations, which the ridge pulls towards those that the author wrote."""

    def __init__(self, output: Output, numbers: Numbers, cases: Cases, penalties: Floats) -> None:
        degrees, claims = layers.Degrees(numbers, cases), numbers.claims(output)
        options = numbers.model.options(output)
        self._averaged, self._penalties = options.defuzzify == "average", penalties
        self._strengths = strength_layer([claim.condition for claim in claims], options, degrees.tests)
        self._rule_weights = np.array([[claim.conclusion.weight] for claim in claims])
        factors = {("", ""): degrees.tests([Always()])}
        entries = []
        for rule, claim in enumerate(claims):
            if not isinstance(claim.conclusion.value, Linear) or not numbers.region.free[claim.linear[0]]:
                continue
            entries.append((claim.linear[0], rule, 0))
            for slot, part in zip(claim.linear[1:], claim.conclusion.value.parts, strict=True):
                if (key := (part.variable, part.term or "")) not in factors:
                    tested = part.term and degrees.tests([Is(part.variable, (part.term,))])
                    factors[key] = tested or degrees.number(part.variable)
                entries.append((slot, rule, list(factors).index(key)))
        self.slots, self._rules, self._factors = np.array(entries, dtype=np.intp).reshape(-1, 3).T
        self._values = layers.stacked(list(factors.values()))
        pivots = np.zeros(len(numbers.start))
        pivots[numbers.pivots[0]] = numbers.pivots[2]
        self._means, self._scales = pivots[self.slots, None], numbers.scale[self.slots, None]
        self._spread = cases.spreads[output.name]
        self._penalty: float | None = None

    def steps(self, state: layers.Pass, shortfall: Floats, weights: Floats) -> Floats:
        """The change in each number, in the units of `Numbers.moved`, from the rows that have a weight."""
        shares = self._strengths(state).value * self._rule_weights
        if self._averaged:
            shares = np.nan_to_num(shares / shares.sum(axis=0))
        columns = (
            shares[self._rules] * (self._values(state).value[self._factors] - self._means) * self._scales
        )
        rows = slice(len(weights))
        columns, targets = (
            np.nan_to_num(columns[:, rows]) / self._spread,
            shortfall[None, rows] / self._spread,
        )
        moments = Moments.of(columns, targets, weights)
        if self._penalty is None:  # Chosen once, so that the epochs' errors can be compared.
            self._penalty = moments.left_out_penalty(self._penalties, columns, targets, weights)
        return moments.solve(self._penalty)[:, 0]
