"""Adding, swapping and dropping rules until no such step pays for itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import exp, log

import numpy as np

from fuzzcli.learn.methods.compact.pool import Pool, Premise
from fuzzcli.learn.methods.compact.problem import Problem
from fuzzcli.learn.methods.compact.ramps import tune_ramps
from fuzzcli.learn.methods.compact.search import Move, Search
from fuzzcli.learn.methods.compact.weighing import Fit

_TRIALS = 3
# The quadratic model is rough, so the best move is always tried, and so are others this far below even.
_SLACK = 1.0
_WORTHWHILE = 0.05
# Each time the evidence grows by this many nats, the doubt that there is any pattern falls by a factor e.
_CONVINCING = 2.0
_BEYOND_DOUBT = 10 * _CONVINCING
_MOST_OPENINGS = 32
_CLASSES_PER_MOVE = 3


def find_rules(problem: Problem, stepped: Callable[[], None]) -> Fit:
    """The surer it is that the table has a pattern, the likelier its weak rules are real, and the cheaper."""
    fit, evidence = _rules_that_beat_luck(problem, stepped)
    doubt, conditions = exp(-evidence / _CONVINCING), 0
    fit = problem.weigh(fit.votes, fit.weights, problem.prices.raised(doubt, 0).ridge)
    while evidence > 0:
        # Prices never fall, so the search cannot go round in a circle.
        conditions = max(conditions, sum(map(len, fit.premises)))
        priced = replace(problem, prices=problem.prices.raised(doubt, conditions))
        if (better := _step(priced, fit) or _finer_step(priced, fit)) is None:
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


def _finer_step(problem: Problem, fit: Fit) -> Fit | None:
    """Starts afresh from the categories that already interact, whose values may matter only in pairs."""
    pool = problem.pool
    joined = [literal >> 1 for premise in fit.premises if len(premise) > 1 for literal in premise]
    questions = np.flatnonzero(np.isin(pool.inputs, pool.inputs[joined]) & ~pool.is_ramp)
    openings = [(2 * question + negated,) for question in questions.tolist() for negated in (0, 1)]
    better = _step(problem, fit, openings[: 2 * _MOST_OPENINGS]) if openings else None
    beats_luck = better and problem.cost(fit) - problem.cost(better) > log(len(openings))
    return better if beats_luck else None


def _step(problem: Problem, fit: Fit, openings: Sequence[Premise] = ()) -> Fit | None:
    """The first of the most promising moves that a refit bears out, with its ramps tuned."""
    cost = problem.cost(fit)
    moves = Search(problem, fit).moves(openings)
    trials = [[move] for at, move in enumerate(moves[:_TRIALS]) if at == 0 or move.gain > -_SLACK]
    batch = _side_by_side(problem, fit, moves)
    for chosen in [batch, *trials] if len(batch) > 1 else trials:
        trial = prune(problem, _apply(problem, fit, chosen))
        needed = cost - _WORTHWHILE * len(chosen)
        if len(trial.premises) <= problem.max_rules and problem.cost(trial) < needed:
            asked = {literal >> 1 for move in chosen for literal in move.vote.premise}
            return tune_ramps(problem, trial, sorted(asked.intersection(trial.questions)), steps=2)
    return None


def _side_by_side(problem: Problem, fit: Fit, moves: list[Move]) -> list[Move]:
    """Among many classes, rules for different ones hardly affect each other, so several can come at once."""
    batch: dict[int, Move] = {}
    asked, premises = set(fit.questions), set(fit.premises)
    for move in moves:
        premise, channel, _ = move.vote
        if len(batch) >= fit.first // _CLASSES_PER_MOVE or move.gain < moves[0].gain / 4 or move.gain <= 0:
            break
        questions = [literal >> 1 for literal in premise]
        fits = move.replaces is not None or len(premises | {premise}) <= problem.max_rules
        if fits and channel not in batch and not problem.pool.clashes(asked)[questions].any():
            batch[channel] = move
            asked.update(questions)
            premises.add(premise)
    return list(batch.values())


def _apply(problem: Problem, fit: Fit, moves: list[Move]) -> Fit:
    replaced = {move.replaces for move in moves}
    kept = [at for at in range(len(fit.votes)) if at not in replaced]
    votes = [*(fit.votes[at] for at in kept), *(move.vote for move in moves)]
    baselines, weights = np.split(fit.weights, [fit.first])
    return problem.weigh(votes, np.concatenate([baselines, weights[kept], np.zeros(len(moves))]), fit.ridge)


def prune(problem: Problem, fit: Fit) -> Fit:
    """Drop the votes that no longer earn their price."""
    while fit.votes and (relief := problem.savings(fit) - fit.worths).max() > 0:
        trial = problem.without(fit, [int(relief.argmax())])
        if problem.cost(trial) >= problem.cost(fit):
            break
        fit = trial
    return fit
