"""The cheap first look at every way to add one literal to a premise."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from fuzzcli.learn.methods.compact.pool import Premise, Singles
from fuzzcli.learn.methods.compact.problem import Problem
from fuzzcli.learn.methods.compact.votes import Vote
from fuzzcli.learn.methods.compact.weighing import Fit

Parent: TypeAlias = tuple[Premise, int]
"""A premise to lengthen, and the channel that it is for."""

_SHORTLIST = 40


def extensions(problem: Problem, fit: Fit, parents: Sequence[Parent], tolls: Singles) -> list[Vote]:
    """The most promising votes that are one literal longer than a parent, given each literal's price."""
    signs = sorted({sign for _, sign in problem.sides})
    # Sign by parent by literal.
    scores = _z_scores(problem, fit, parents) * np.array(signs, dtype=np.float32)[:, None, None]
    gains = scores * np.abs(scores) / 2 - tolls
    inputs, constrained = np.repeat(problem.pool.inputs, 2), problem.forbidden.any()
    for row, (premise, channel) in enumerate(parents):
        for literal in premise:
            gains[:, row, inputs == inputs[literal]] = -np.inf
        if constrained:
            barred = problem.forbidden[[problem.sides.index((channel, sign)) for sign in signs]]
            gains[:, row][barred | barred[:, premise].any(axis=1, keepdims=True)] = -np.inf
    flat = gains.ravel()
    best = np.sort(np.argpartition(-flat, min(_SHORTLIST, len(flat) - 1))[:_SHORTLIST])
    places = np.column_stack(np.unravel_index(best[np.isfinite(flat[best])], gains.shape)).tolist()
    return [
        Vote(tuple(sorted((*parents[row][0], new))), parents[row][1], signs[at]) for at, row, new in places
    ]


def second_uses(problem: Problem, fit: Fit) -> list[Vote]:
    """The most promising further conclusions for the rules that are there."""
    strengths = problem.pool.strengths(fit.premises)
    scores = (strengths @ fit.residual.T) / np.sqrt(strengths**2 @ fit.curvature.T + fit.ridge)
    best = np.argsort(-scores, axis=None, kind="stable")[: _SHORTLIST // 2].tolist()
    return [Vote(fit.premises[at // fit.first], at % fit.first, 1) for at in best]


def _z_scores(problem: Problem, fit: Fit, parents: Sequence[Parent]) -> Singles:
    """Parent by literal: the score test of the product, allowing for the parent if it has a vote."""
    pool, channels = problem.pool, [channel for _, channel in parents]
    strengths = pool.strengths([premise for premise, _ in parents])
    pulled, curved = fit.residual[channels] * strengths, fit.curvature[channels] * strengths**2
    pull, overlap, spread = pulled @ pool.degrees.T, curved @ pool.degrees.T, curved @ pool.squares.T
    whole_pull, whole = pulled.sum(axis=1, keepdims=True), curved.sum(axis=1, keepdims=True)
    voted = {vote[:2] for vote in fit.votes}
    present = np.array([[not parent[0] or parent in voted] for parent in parents])
    share = present / (whole + fit.ridge)
    # The sums for a negation follow from those for its question.
    asked = pull, spread - share * overlap**2
    negated = whole_pull - pull, whole - 2 * overlap + spread - share * (whole - overlap) ** 2
    scores: Singles = np.stack(
        [top / np.sqrt(np.maximum(low, 0) + fit.ridge) for top, low in (asked, negated)], axis=-1
    )
    return scores.reshape(len(parents), -1)
