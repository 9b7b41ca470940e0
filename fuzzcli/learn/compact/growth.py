"""Adding, swapping and dropping rules until no such step pays for itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import exp

import numpy as np

from fuzzcli.learn.compact.pool import Pool, Premise
from fuzzcli.learn.compact.problem import Problem
from fuzzcli.learn.compact.ramps import tune_ramps
from fuzzcli.learn.compact.search import Move, Search
from fuzzcli.learn.compact.weighing import Fit

TRIALS = 4
TUNE = 2
_WORTHWHILE = 0.05
# A move that the quadratic model puts this far below even is still tried, since that model is rough.
SLACK = 1.0
CONVINCING = 2.0
_MOST_OPENINGS = 32
STRICT_STEPS = 20.0


def find_rules(problem: Problem, luck: float, stepped: Callable[[], None]) -> Fit:
    """Rules must first beat `luck`, the nats that a condition gains by chance on a table with no pattern.

    The more they beat it by, the less of it later rules are charged: weak rules are then likely to be real.
    """
    empty, strict = problem.empty(), replace(problem, prices=problem.prices + luck)
    fit, evidence, openings = empty, 0.0, _openings(problem.pool)
    while evidence < STRICT_STEPS and (better := _step(strict, fit) or _step(strict, fit, openings)):
        fit = better
        evidence = empty.value - strict.cost(fit)
        stepped()
    doubt, size = luck * exp(-evidence / CONVINCING), 0
    while True:
        size = max(size, sum(map(len, fit.premises)))
        priced = replace(problem, prices=doubt + problem.prices * (1 + (size / problem.roomy) ** 2))
        if (better := _step(priced, fit)) is None:
            return prune(priced, fit)
        fit = better
        stepped()


def _openings(pool: Pool) -> list[Premise]:
    """Each input's most even split, from which to find inputs that matter only together, as in XOR."""
    by_spread = np.argsort(-pool.degrees.var(axis=1), kind="stable")
    firsts = np.unique(pool.inputs[by_spread], return_index=True)[1]
    return [(2 * question,) for question in by_spread[np.sort(firsts)][:_MOST_OPENINGS].tolist()]


def _step(problem: Problem, fit: Fit, openings: Sequence[Premise] = ()) -> Fit | None:
    """The first of the most promising moves that a refit bears out."""
    cost = problem.cost(fit)
    for move in Search(problem, fit).moves(openings)[:TRIALS]:
        if move.gain < -SLACK:
            break
        trial = prune(problem, _apply(problem, fit, move))
        if len(trial.premises) <= problem.max_rules and problem.cost(trial) < cost - _WORTHWHILE:
            fresh = sorted({literal >> 1 for literal in move.vote.premise} & set(trial.questions))
            return tune_ramps(problem, trial, fresh, TUNE)
    return None


def _apply(problem: Problem, fit: Fit, move: Move) -> Fit:
    votes, weights = [*fit.votes, move.vote], np.append(fit.weights, 0.0)
    if move.replaces is not None:
        del votes[move.replaces]
        weights = np.delete(weights, fit.first + move.replaces)
    return problem.weigh(votes, weights, fit.ridge)


def prune(problem: Problem, fit: Fit) -> Fit:
    """Drop the votes that no longer earn their price."""
    while fit.votes and (relief := problem.savings(fit) - fit.worths).max() > 0:
        trial = problem.without(fit, int(relief.argmax()))
        if problem.cost(trial) >= problem.cost(fit):
            break
        fit = trial
    return fit
