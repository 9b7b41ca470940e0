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

_TRIALS = 3
# A move that the quadratic model puts this far below even is still tried, since that model is rough.
_SLACK = 1.0
_WORTHWHILE = 0.05
# Each time the evidence grows by this many nats, the doubt that there is any pattern falls by a factor e.
_CONVINCING = 2.0
_BEYOND_DOUBT = 10 * _CONVINCING
_MOST_OPENINGS = 32


def find_rules(problem: Problem, stepped: Callable[[], None]) -> Fit:
    """The surer it is that the table has a pattern, the likelier its weak rules are real, and the cheaper."""
    fit, evidence = _rules_that_beat_luck(problem, stepped)
    doubt, conditions = exp(-evidence / _CONVINCING), 0
    fit = problem.weigh(fit.votes, fit.weights, problem.prices.raised(doubt, 0).ridge)
    while evidence > 0:
        # Prices never fall, so the search cannot go round in a circle.
        conditions = max(conditions, sum(map(len, fit.premises)))
        if (better := _step(replace(problem, prices=problem.prices.raised(doubt, conditions)), fit)) is None:
            break
        fit = better
        stepped()
    return fit


def _rules_that_beat_luck(problem: Problem, stepped: Callable[[], None]) -> tuple[Fit, float]:
    """The first rules, and by how many nats they do better than chance would."""
    strict, openings = replace(problem, prices=problem.prices.raised(1, 0)), _openings(problem.pool)
    empty = problem.weigh((), problem.loss.start, strict.prices.ridge)
    fit, evidence = empty, 0.0
    while openings and evidence < _BEYOND_DOUBT:
        if (better := _step(strict, fit) or _step(strict, fit, openings)) is None:
            break
        fit, evidence = better, empty.value - strict.cost(better)
        stepped()
    return fit, evidence


def _openings(pool: Pool) -> list[Premise]:
    """Each input's most even split, from which to find inputs that matter only together, as in XOR."""
    by_spread = np.argsort(-pool.degrees.var(axis=1), kind="stable")
    firsts = np.unique(pool.inputs[by_spread], return_index=True)[1]
    return [(2 * question,) for question in by_spread[np.sort(firsts)][:_MOST_OPENINGS].tolist()]


def _step(problem: Problem, fit: Fit, openings: Sequence[Premise] = ()) -> Fit | None:
    """The first of the most promising moves that a refit bears out, with its ramps tuned."""
    cost = problem.cost(fit)
    for move in Search(problem, fit).moves(openings)[:_TRIALS]:
        if move.gain < -_SLACK:
            break
        trial = prune(problem, _apply(problem, fit, move))
        if len(trial.premises) <= problem.max_rules and problem.cost(trial) < cost - _WORTHWHILE:
            asked = {literal >> 1 for literal in move.vote.premise}
            return tune_ramps(problem, trial, sorted(asked.intersection(trial.questions)), steps=2)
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
