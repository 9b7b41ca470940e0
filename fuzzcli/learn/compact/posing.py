"""Setting the search its problem: the rows, the questions and the prices."""

import numpy as np

from fuzzcli.learn.compact.options import CompactOptions, directions
from fuzzcli.learn.compact.pool import Pool
from fuzzcli.learn.compact.problem import Problem
from fuzzcli.learn.compact.questions import Question, category_sets, gaps, ramps
from fuzzcli.learn.compact.target import Target
from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Bools, Floats

PRICE = 2.0
SHARE = 0.003
MOST_RULES = 200


def pose(dataset: Dataset, target: Target, options: CompactOptions) -> Problem:
    weights = dataset.weights * dataset.weights.sum() / (dataset.weights @ dataset.weights)
    loss = target.loss(dataset.target, weights)
    null = loss.at(np.repeat(loss.start[:, None], len(dataset), axis=1))
    filled, empty = np.ascontiguousarray(dataset.filled.T), np.isnan(dataset.values.T)
    pool = Pool(_questions(dataset, filled, empty, null.residual), filled, empty)
    prices = PRICE + SHARE * np.minimum(null.curvature.sum(axis=1) * 4, weights.sum()) * 0.6
    forbidden = _forbidden(pool, target, directions(dataset, options.monotone))
    most = options.max_rules or MOST_RULES
    return Problem(pool, loss, target.sides, prices, forbidden, most, options.max_conditions)


def _questions(dataset: Dataset, filled: Floats, empty: Bools, residual: Floats) -> list[Question]:
    questions: list[Question] = []
    for index, each in enumerate(dataset.inputs):
        if each.categories:
            questions += category_sets(index, filled[index], len(each.categories), residual)
        else:
            questions += ramps(index, filled[index])
        questions += gaps(index, empty[index])
    return questions


def _forbidden(pool: Pool, target: Target, wanted: dict[int, int]) -> Bools:
    """Degrees are never negative, so a product moves with each literal: barring literals is a guarantee."""
    slopes = np.array([wanted.get(index, 0) for index in pool.inputs.tolist()]) * pool.is_ramp
    by_literal = np.outer(slopes, [1, -1]).ravel()
    forbidden: Bools = np.outer([1 if target.raises(*side) else -1 for side in target.sides], by_literal) < 0
    return forbidden
