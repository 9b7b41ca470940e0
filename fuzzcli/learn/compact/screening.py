"""The cheap first look at every way to add one literal to a premise."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.learn.compact.pool import Premise, Singles
from fuzzcli.learn.compact.problem import Problem
from fuzzcli.learn.compact.votes import Vote
from fuzzcli.learn.compact.weighing import Fit

SHORTLIST = 40


def extensions(problem: Problem, fit: Fit, parents: Sequence[Premise], tolls: Singles) -> list[Vote]:
    """The most promising votes that are one literal longer than a parent, given each literal's price."""
    channels, signs = np.array(problem.sides).T
    # Side by parent by literal.
    scores = _z_scores(problem, fit, parents)[channels] * signs[:, None, None].astype(np.float32)
    gains = scores * np.abs(scores) / 2 - tolls
    inputs, constrained = np.repeat(problem.pool.inputs, 2), problem.forbidden.any()
    for row, parent in enumerate(parents):
        for literal in parent:
            gains[:, row, inputs == inputs[literal]] = -np.inf
        if constrained:
            barred = problem.forbidden | problem.forbidden[:, parent].any(axis=1, keepdims=True)
            gains[:, row][barred] = -np.inf
    flat = gains.ravel()
    best = np.sort(np.argpartition(-flat, min(SHORTLIST, len(flat) - 1))[:SHORTLIST])
    places = np.column_stack(np.unravel_index(best[np.isfinite(flat[best])], gains.shape)).tolist()
    return [Vote(tuple(sorted((*parents[row], new))), *problem.sides[side]) for side, row, new in places]


def second_uses(problem: Problem, fit: Fit) -> list[Vote]:
    """The most promising further conclusions for the rules that are there."""
    strengths = problem.pool.strengths(fit.premises)
    scores = (strengths @ fit.residual.T) / np.sqrt(strengths**2 @ fit.curvature.T + fit.ridge)
    best = np.argsort(-scores, axis=None, kind="stable")[: SHORTLIST // 2].tolist()
    return [Vote(fit.premises[at // fit.first], at % fit.first, 1) for at in best]


def _z_scores(problem: Problem, fit: Fit, parents: Sequence[Premise]) -> Singles:
    """Channel by parent by literal: the score test of the product, allowing for the parent if it has a vote."""
    pool, channels = problem.pool, range(fit.first)
    strengths = pool.strengths(parents)
    pulled = (fit.residual[:, None] * strengths).reshape(-1, strengths.shape[1])
    curved = (fit.curvature[:, None] * strengths**2).reshape(pulled.shape)
    pull, overlap, spread = pulled @ pool.degrees.T, curved @ pool.degrees.T, curved @ pool.squares.T
    whole_pull, whole = pulled.sum(axis=1, keepdims=True), curved.sum(axis=1, keepdims=True)
    voted = {vote[:2] for vote in fit.votes}
    present = np.array([[not each or (each, channel) in voted] for channel in channels for each in parents])
    share = present / (whole + fit.ridge)
    # The sums for a negation follow from those for its question.
    asked = pull, spread - share * overlap**2
    negated = whole_pull - pull, whole - 2 * overlap + spread - share * (whole - overlap) ** 2
    scores: Singles = np.stack(
        [top / np.sqrt(np.maximum(low, 0) + fit.ridge) for top, low in (asked, negated)], axis=-1
    )
    return scores.reshape(len(channels), len(parents), -1)
