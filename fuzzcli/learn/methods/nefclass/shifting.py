"""NEFCLASS's way to train terms: each rule that fires moves only its weakest term."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fuzzcli.engine.inference import Inference
from fuzzcli.engine.program import infer
from fuzzcli.learn.adjusting.free_terms import TermKey, free_terms
from fuzzcli.learn.adjusting.outlines import outline_of, roles_of
from fuzzcli.learn.adjusting.term_vector import TermVector
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Epoch
from fuzzcli.learn.methods.nefclass.errors import answer_error
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import And, Atom, Condition, Is, Not, Or, atoms
from fuzzcli.model.hedges import NOT
from fuzzcli.model.model import Model
from fuzzcli.model.shapes import Shape

FLOOR = 0.01
"""Added to r(1 − r), which is 0 wherever a rule holds fully."""
PATIENCE = 12
ANCHOR_ROWS = 30


def train_terms(
    model: Model, data: Dataset, epochs: int, rate: float, anchored: bool
) -> tuple[Model, list[Epoch]]:
    """The model at its best epoch, with round numbers, and every epoch's error.

    Anchored terms are drawn back to where they began, the more firmly the fewer the rows. They get every
    epoch, since the error may rise for long while a badly placed term travels to where it belongs.
    """
    columns = zip(data.inputs, data.filled.T, strict=True)
    spreads = {each.name: float(column.std()) for each, column in columns}
    free = {key for key in free_terms(model, data.output_in(model)) if spreads.get(key[0])}
    if not (free and epochs):
        return model, []
    terms = TermVector.of(model, free, spreads)
    vector, history, best = np.array(terms.region.start), [], (np.inf, 0, model)
    for epoch in range(epochs + 1):
        current = terms.model_at(_rounded(vector, terms))
        inference = infer(current, data.table, detail=True)
        error = answer_error(inference.answers[data.output.name], data)
        history.append(Epoch(epoch, error, rate))
        if error < best[0]:
            best = error, epoch, current
        elif epoch - best[1] >= PATIENCE and not anchored:
            break
        step = anchored * min(0.5, rate * ANCHOR_ROWS / len(data)) * (terms.region.start - vector)
        for (variable, name), pull in pulls(current, inference, data).items():
            if (variable, name) in free:
                shape = current.variables[variable].term(name).shape
                step[terms.slots[variable, name]] += rate * pull.moves(shape)
        vector = terms.region.project(vector + step)
    return best[2], history


def _rounded(vector: Floats, terms: TermVector) -> Floats:
    """Each epoch is judged on the numbers that would be written."""
    start, slack = np.array(terms.region.start), 0.02 * np.array(terms.region.scale)
    for kept, tolerance in ((slack, slack), (0 * slack, slack / 100)):
        rounded = np.where(np.abs(vector - start) <= kept, start, list(map(round_within, vector, tolerance)))
        if terms.region.holds(rounded):
            return rounded
    return vector


@dataclass
class Pull:
    """What the rows ask of one term, in sums over the times that it was a rule's weakest."""

    growth: float = 0.0
    """Σ e."""
    shift: float = 0.0
    """Σ e · sgn(x − b)."""
    weight: float = 0.0

    def moves(self, shape: Shape) -> Floats:
        """Δb = e(c − a)·sgn(x − b), Δa = Δb − e(c − a) and Δc = Δb + e(c − a), averaged over the rows.

        A shoulder counts as half of a triangle. A curve's width grows as the feet would part.
        """
        outline, knots = outline_of(shape), shape.knots
        width = (knots[-1] - knots[0]) * (2 if len(knots) == 2 else 1)
        shift, growth = (width * total / (self.weight + 1) for total in (self.shift, self.growth))
        by_role = {"position": shift, "width": growth / 2}
        moves = np.array([by_role.get(role, 0.0) for role in roles_of(shape)])
        for foot, side in ((outline.left_foot, -1), (outline.right_foot, 1)):
            if foot is not None:
                moves[foot] += side * growth
        return moves


def pulls(model: Model, inference: Inference, data: Dataset) -> dict[TermKey, Pull]:
    """What the rows ask of each term that is the weakest in some rule."""
    found: dict[TermKey, Pull] = {}
    for test, (errors, weights) in _blame(model, inference, data).items():
        if isinstance(test, Is) and test.variable in inference.inputs:
            x, errors = inference.inputs[test.variable], errors * (-1) ** test.hedges.count(NOT)
            for term in (each for each in model.variables[test.variable].terms if each.name in test.terms):
                pull = found.setdefault((test.variable, term.name), Pull())
                pull.growth += errors.sum()
                pull.shift += np.nansum(errors * np.sign(x - term.shape.peak))
                pull.weight += weights.sum()
    return found


def _blame(model: Model, inference: Inference, data: Dataset) -> dict[Atom, tuple[Floats, Floats]]:
    """For a rule of strength r > 0, e = (r(1 − r) + FLOOR)(target − output) goes to its weakest test.

    Gives each test's summed e, and the weight of the times that it was blamed, row by row.
    """
    answer, degrees = inference.answers[data.output.name], inference.degrees[data.output.name]
    assert answer.scores is not None and answer.strengths is not None
    places, known = {test: at for at, test in enumerate(degrees)}, np.array(list(degrees.values()))
    errors, weights = np.zeros((2, len(places), len(data)))
    misses = data.class_indicators.T - answer.scores.clip(0, 1)
    for (_, rule, conclusion), strengths in zip(model.links(answer.output), answer.strengths.T, strict=True):
        miss = misses[:, answer.output.classes.index(str(conclusion.value))]
        rows = np.flatnonzero((strengths > 0) & ~np.isnan(miss))
        if not (signed := [(places[test], sign) for test, sign in _signed(rule.condition)]):
            continue
        (tests, signs), strength = np.array(signed).T, strengths[rows]
        held = (signs < 0)[:, None] + signs[:, None] * known[tests][:, rows]
        # Under AND the degree nearest to the strength is the weakest, and under OR the strongest.
        weakest = np.fmin(np.abs(held - strength), 2.0).argmin(axis=0)
        error = (strength * (1 - strength) + FLOOR) * miss[rows] * np.sign(conclusion.weight)
        errors[tests[weakest], rows] += signs[weakest] * error * data.weights[rows]
        weights[tests[weakest], rows] += data.weights[rows]
    return {test: (errors[at], weights[at]) for test, at in places.items()}


def _signed(condition: Condition, sign: int = 1) -> Iterator[tuple[Atom, int]]:
    """Each test, with −1 if it stands under an odd number of NOTs."""
    if isinstance(condition, And | Or):
        for operand in condition.operands:
            yield from _signed(operand, sign)
    elif isinstance(condition, Not):
        yield from _signed(condition.operand, -sign)
    else:
        yield from ((atom, sign) for atom in atoms(condition))
