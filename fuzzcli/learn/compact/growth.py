"""Adding, swapping and dropping rules until no such step pays for itself."""

import numpy as np

from fuzzcli.learn.compact.problem import Problem
from fuzzcli.learn.compact import search
from fuzzcli.learn.compact.search import Move, Search
from fuzzcli.learn.compact.weighing import Fit

TRIALS = 4
_WORTHWHILE = 0.05
SLACK = 1.0


def grow(problem: Problem, fit: Fit) -> Fit:
    while (better := _step(problem, fit)) is not None:
        fit = prune(problem, better)
    return fit


def _step(problem: Problem, fit: Fit) -> Fit | None:
    """The first of the most promising moves that a refit bears out."""
    cost = problem.cost(fit)
    for move in Search(problem, fit).moves(search.BEAM)[:TRIALS]:
        if move.gain < -SLACK:
            break
        trial = _apply(problem, fit, move)
        if len(trial.premises) <= problem.max_rules and problem.cost(trial) < cost - _WORTHWHILE:
            return trial
    return None


def _apply(problem: Problem, fit: Fit, move: Move) -> Fit:
    votes, weights = [*fit.votes, move.vote], np.append(fit.weights, 0.0)
    if move.replaces is not None:
        del votes[move.replaces]
        weights = np.delete(weights, fit.first + move.replaces)
    return problem.weigh(votes, weights, fit.ridge)


def prune(problem: Problem, fit: Fit) -> Fit:
    """Drop the votes that no longer earn their price."""
    while fit.votes:
        relief = problem.savings(fit.votes) - fit.worths
        weakest = int(relief.argmax())
        if relief[weakest] <= 0:
            break
        votes = fit.votes[:weakest] + fit.votes[weakest + 1 :]
        trial = problem.weigh(votes, np.delete(fit.weights, fit.first + weakest), fit.ridge)
        if problem.cost(trial) >= problem.cost(fit):
            break
        fit = trial
    return fit
