"""Setting the search its problem: the rows, the questions and the prices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.compact.losses import Local, Loss
from fuzzcli.learn.methods.compact.options import CompactOptions, directions
from fuzzcli.learn.methods.compact.pool import Pool
from fuzzcli.learn.methods.compact.prices import Prices
from fuzzcli.learn.methods.compact.problem import Problem
from fuzzcli.learn.methods.compact.questions import Among, Question, category_sets, degree, gaps, ramps
from fuzzcli.learn.methods.compact.target import Target
from fuzzcli.learn.parts.sampling import rows_of_every_class
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.stats.intervals import design_effect

SEARCH_ROWS = 5000
"""The search looks at this many rows, or at a twentieth of a huge table, up to four times as many."""
_FINAL_ROWS = 100_000
_MOST_INPUTS = 100
_MOST_RULES = 100


@dataclass(frozen=True)
class Sample:
    """Some rows of a Dataset, input by row."""

    filled: Floats
    empty: Bools
    loss: Loss

    @cached_property
    def null(self) -> Local:
        """The loss with no rules."""
        return self.loss.at(np.repeat(self.loss.start[:, None], self.filled.shape[1], axis=1))


def pose(data: Dataset, target: Target, options: CompactOptions) -> Problem:
    wanted = directions(data, options.monotone)
    # A rare class that is sampled more densely shifts only the baselines, and those are fitted again.
    rows, _ = _draw(data, min(max(SEARCH_ROWS, len(data) // 20), 4 * SEARCH_ROWS), options.seed)
    sample = _sample(data, target, rows, data.weights[rows])
    asked = [_questions(data, sample, index, index in wanted) for index in range(len(data.inputs))]
    if len(asked) > _MOST_INPUTS:
        best = np.argsort([-_promise(sample, each) for each in asked], kind="stable")[:_MOST_INPUTS]
        asked = [asked[index] for index in sorted(best)]
    pool = Pool([question for each in asked for question in each], sample.filled, sample.empty)
    information = sample.null.curvature.sum(axis=1)
    prices = Prices.of(target, information, len(data.inputs), limited=options.max_rules is not None)
    forbidden, most = _forbidden(pool, target, wanted), options.max_rules or _MOST_RULES
    return Problem(pool, sample.loss, target.sides, prices, forbidden, most, options.max_conditions)


def on_more_rows(problem: Problem, used: Sequence[int], data: Dataset, target: Target, seed: int) -> Problem:
    """The problem with only these questions, renumbered, on enough rows to settle ends and weights."""
    rows, stands_for = _draw(data, _FINAL_ROWS, seed)
    sample = _sample(data, target, rows, data.weights[rows] * stands_for)
    pool = Pool([problem.pool.questions[index] for index in used], sample.filled, sample.empty)
    return replace(problem, pool=pool, loss=sample.loss)


def _draw(data: Dataset, size: int, seed: int) -> tuple[Ints, Floats]:
    """About this many rows, in which no class is scarce; and how many rows each stands for."""
    # A stream of its own: a synthetic table made with the same seed would otherwise be sampled by its values.
    rows, chances = rows_of_every_class(data, size, 0.25, np.random.default_rng([seed, size]))
    return rows, 1 / chances


def _sample(data: Dataset, target: Target, rows: Ints, weights: Floats) -> Sample:
    """Weights are scaled to the number of independent, equal rows that would tell as much."""
    values = np.ascontiguousarray(data.values[rows].T)
    empty = np.isnan(values)
    filled = np.where(empty, data.fills[:, None], values)
    weights = weights * weights.sum() / (weights @ weights)
    sample = Sample(filled, empty, target.loss(data.target[rows], weights))
    if data.groups is None or not len(filled):
        return sample
    residual = sample.null.residual[sample.null.curvature.sum(axis=1).argmax()]
    pulls = ((each - each.mean()) * residual for each in filled)
    effects = [design_effect(each - each.mean(), data.groups[rows], weights > 0) for each in pulls]
    return Sample(filled, empty, target.loss(data.target[rows], weights / np.mean(effects)))


def _questions(data: Dataset, sample: Sample, index: int, monotone: bool) -> list[Question]:
    values, categories = sample.filled[index], data.inputs[index].categories
    questions: list[Question] = list(gaps(index, sample.empty[index]))
    if categories:
        return [*questions, *category_sets(index, values, len(categories), sample.null.residual)]
    if not monotone and values.min() < values.max() and _is_flag(data.known(index)):
        return [*questions, Among(index, (1,), 2)]
    return [*questions, *ramps(index, values)]


def _is_flag(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _promise(sample: Sample, questions: Sequence[Question]) -> float:
    """The best that one of these questions would gain alone."""
    if not questions:
        return 0.0
    degrees = np.array([degree(each, sample.filled, sample.empty) for each in questions])
    degrees -= degrees.mean(axis=1, keepdims=True)
    return float(((degrees @ sample.null.residual.T) ** 2 / (degrees**2 @ sample.null.curvature.T + 1)).max())


def _forbidden(pool: Pool, target: Target, wanted: dict[int, int]) -> Bools:
    """Degrees are never negative, so a product moves with each literal: barring literals is a guarantee."""
    slopes = np.array([wanted.get(index, 0) for index in pool.inputs.tolist()]) * pool.is_ramp
    by_literal = np.outer(slopes, [1, -1]).ravel()
    forbidden: Bools = np.outer([1 if target.raises(*side) else -1 for side in target.sides], by_literal) < 0
    return forbidden
