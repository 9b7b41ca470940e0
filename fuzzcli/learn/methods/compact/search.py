"""A beam search for the rules that would help most, given the rules already chosen."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.methods.compact.pool import Premise, Singles
from fuzzcli.learn.methods.compact.problem import Problem
from fuzzcli.learn.methods.compact.shortlist import Parent, extensions, second_uses
from fuzzcli.learn.methods.compact.votes import Vote, kinship
from fuzzcli.learn.methods.compact.weighing import Fit
from fuzzcli.learn.parts.scaling import unit_rows
from fuzzcli.model.arrays import Bools, Floats, Ints

_BEAM = 5
# Two rules whose points are correlated beyond this either cancel or repeat each other.
_TWINS = 0.85


class Move(NamedTuple):
    gain: float
    """The fall in cost that a quadratic model of the loss promises."""
    vote: Vote
    replaces: int | None = None
    """The index of the vote that makes way for it."""


class Search:
    """One round, in which each level's shortlist is appraised and its best premises are extended."""

    def __init__(self, problem: Problem, fit: Fit) -> None:
        self.problem, self.fit, self.pool = problem, fit, problem.pool
        self.savings = problem.savings(fit)
        self.features = fit.features.astype(np.float32)
        self.directions = unit_rows(self.features[fit.first :])
        self.chosen = set(fit.votes)
        tolls = problem.question_prices()
        tolls[fit.questions] = 0
        tolls[self.pool.clashes(fit.questions)] = np.inf
        self.tolls = np.repeat(tolls, 2).astype(np.float32)

    def moves(self, openings: Sequence[Premise] = ()) -> list[Move]:
        """The moves that were appraised, best first. `openings` are extended however poor they look."""
        simpler = list(self._simplifications())
        roots: list[Parent] = [((), channel) for channel in range(self.fit.first)]
        known = [vote[:2] for vote in (*self.fit.votes, *simpler)]
        known += [(premise, channel) for premise in openings for _, channel in roots]
        reused = second_uses(self.problem, self.fit) if self.fit.first > 1 else []
        moves, parents = self._appraise(simpler + reused), roots
        for size in range(1, self.problem.max_conditions + 1):
            found = self._appraise(extensions(self.problem, self.fit, parents, self.tolls)) if parents else []
            moves += found
            parents = self._beam(found)
            parents += dict.fromkeys(each for each in known if len(each[0]) == size and each not in parents)
        # A question that clashes with one in use has an infinite price.
        return sorted((move for move in moves if move.gain > -np.inf), key=lambda move: -move.gain)

    def _simplifications(self) -> Iterator[Vote]:
        """Each rule less one literal; and for a rule with an exception, the one rule that says both."""
        for premise, channel, sign in self.fit.votes:
            for literal in premise if len(premise) > 1 else ():
                rest = tuple(each for each in premise if each != literal)
                yield Vote(rest, channel, sign)
                if Vote(rest, channel, -sign) in self.fit.votes:
                    yield Vote(tuple(sorted((*rest, literal ^ 1))), channel, -sign)

    def _beam(self, moves: list[Move]) -> list[Parent]:
        """The best premises, no two of which read the same inputs in the same directions."""
        chosen: dict[tuple[tuple[int, int], ...], Parent] = {}
        for _, vote, _ in sorted(moves, key=lambda move: -move.gain):
            reading = tuple((self.pool.inputs.item(each >> 1), each & 1) for each in vote.premise)
            chosen.setdefault(reading, vote[:2])
        return list(chosen.values())[:_BEAM]

    def _appraise(self, candidates: Iterable[Vote]) -> list[Move]:
        """Each vote's Newton gain after projecting out the chosen rules, and what to drop for it."""
        votes = [
            each
            for each in dict.fromkeys(candidates)
            if each not in self.chosen and self.problem.permits(each)
        ]
        if not votes:
            return []
        fit, first = self.fit, self.fit.first
        channels, signs = np.array([vote[1:] for vote in votes]).T
        features = self.pool.strengths([vote.premise for vote in votes]) * signs[:, None].astype(np.float32)
        own, kin = (np.arange(len(votes)), channels), fit.ridge * kinship(self.pool, votes, fit.votes)
        cross = fit.local.cross(features, channels, self.features, fit.channels)
        cross[:, first:] += kin
        absorbed = cross @ fit.covariance
        spread = (features**2 @ fit.curvature.T)[own] + fit.ridge - (absorbed * cross).sum(axis=1)
        spread = np.maximum(spread, fit.ridge / 20)
        pull = (features @ fit.residual.T)[own] - kin @ fit.weights[first:]
        gains = pull * np.abs(pull) / (2 * spread) - [self._price(vote) for vote in votes]
        if not fit.votes:
            return list(map(Move, gains.tolist(), votes))
        # What each chosen vote would still be worth beside the candidate.
        weights = fit.weights - absorbed * (pull / spread)[:, None]
        worths = weights**2 / (2 * (np.diag(fit.covariance) + absorbed**2 / spread[:, None]))
        return self._with_swaps(
            votes, gains, self.savings - worths[:, first:], self._twins(features, channels, kin)
        )

    def _twins(self, features: Singles, channels: Ints, kin: Floats) -> Bools:
        """Candidate by chosen vote: whether the two merely cancel, or say the same of the same input."""
        correlation = unit_rows(features) @ self.directions.T
        rivals = channels[:, None] == self.fit.channels[self.fit.first :]
        twins: Bools = ((correlation < -_TWINS) & rivals) | ((correlation > _TWINS) & (kin > 0))
        return twins

    def _with_swaps(self, votes: list[Vote], gains: Floats, relief: Floats, twins: Bools) -> list[Move]:
        """A vote replaces its twin, or one that it makes needless, or the weakest when there is no room."""
        counts = twins.sum(axis=1)
        dropped = np.where(counts > 0, twins.argmax(axis=1), relief.argmax(axis=1))
        saved = relief[np.arange(len(votes)), dropped]
        swaps = (counts > 0) | (saved > 0)
        if len(self.fit.premises) >= self.problem.max_rules:
            swaps |= [vote.premise not in self.fit.premises for vote in votes]
        return [
            Move(gains.item(at) + saved.item(at), vote, dropped.item(at))
            if swaps[at]
            else Move(gains.item(at), vote)
            for at, vote in enumerate(votes)
            if counts[at] < 2
        ]

    def _price(self, vote: Vote) -> float:
        if vote.premise in self.fit.premises:
            return self.problem.prices.conclusion(vote)
        return self.problem.prices.rule(vote) + sum(self.tolls.item(literal) for literal in vote.premise)
