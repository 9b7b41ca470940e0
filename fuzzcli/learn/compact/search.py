"""A beam search for the rules that would help most, given the rules already chosen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.compact import problem as P
from fuzzcli.learn.compact.pool import Premise
from fuzzcli.learn.compact.problem import Problem
from fuzzcli.learn.compact.weighing import Fit, Vote
from fuzzcli.model.arrays import Floats

SHORTLIST = 40
BEAM = 5


class Move(NamedTuple):
    gain: float
    """The fall in cost that a quadratic model of the loss promises."""
    vote: Vote
    replaces: int | None
    """The index of the vote that it makes needless."""


class Search:
    """One round. Every extension of a parent is screened cheaply, and a shortlist is appraised exactly."""

    def __init__(self, problem: Problem, fit: Fit) -> None:
        self.problem, self.fit, self.pool = problem, fit, problem.pool
        self.residual = fit.local.residual.astype(np.float32)
        self.curvature = fit.local.curvature.astype(np.float32)
        self.savings = problem.savings(fit.votes)
        self.channels, self.signs = np.array(problem.sides).T
        novel = np.ones(len(self.pool.questions))
        novel[fit.questions] = 0
        self.units = 1 - P.QUESTION_PRICE * (1 - novel)
        self.surcharges = novel * self.pool.surcharges
        tolls = problem.prices[:, None] * self.units + self.surcharges
        tolls[:, self.pool.clashes(fit.questions)] = np.inf
        self.tolls = np.repeat(tolls, 2, axis=1).astype(np.float32)

    def moves(self, width: int) -> list[Move]:
        """The moves that were appraised, best first."""
        fit = self.fit
        shorter = {premise[:at] + premise[at + 1 :] for premise in fit.premises for at in range(len(premise))}
        known = sorted({*fit.premises, *shorter} - {()})
        reused = [Vote(premise, *side) for premise in known for side in self.problem.sides]
        moves = self._appraise(self._promising(reused))
        parents: list[Premise] = [()]
        for size in range(1, self.problem.max_conditions + 1):
            found = self._appraise(self._extensions(parents))
            moves += found
            parents = list(dict.fromkeys([*self._beam(found, width), *(p for p in known if len(p) == size)]))
            if not parents:
                break
        return sorted(moves, key=lambda move: -move.gain)

    def _promising(self, votes: list[Vote]) -> list[Vote]:
        present = set(self.fit.votes)
        votes = [vote for vote in votes if vote not in present and self.problem.permits(vote)]
        if len(votes) <= SHORTLIST:
            return votes
        premises = list(dict.fromkeys(vote.premise for vote in votes))
        strengths = self.pool.strengths(premises)
        pull = (strengths @ self.residual.T) / np.sqrt(strengths**2 @ self.curvature.T + self.fit.ridge)
        rows = {premise: row for row, premise in enumerate(premises)}
        return sorted(votes, key=lambda vote: -vote.sign * pull[rows[vote.premise], vote.channel])[:SHORTLIST]

    def _beam(self, moves: list[Move], width: int) -> Iterator[Premise]:
        """The best premises, no two of which read the same inputs in the same directions."""
        chosen: dict[tuple[tuple[int, int], ...], Premise] = {}
        for move in sorted(moves, key=lambda move: -move.gain):
            premise = move.vote.premise
            chosen.setdefault(tuple((self.pool.inputs[each >> 1], each & 1) for each in premise), premise)
            if len(chosen) == width:
                break
        return iter(chosen.values())

    def _extensions(self, parents: Sequence[Premise]) -> list[Vote]:
        """The shortlist among all the ways to add one literal to a parent."""
        pull = self._pulls(parents)
        # Sides by parent by literal.
        signed = pull[self.channels] * self.signs[:, None, None].astype(np.float32)
        gains = signed * np.abs(signed) / 2 - self.tolls[self.channels, None, :]
        inputs = np.repeat(self.pool.inputs, 2)
        for row, parent in enumerate(parents):
            for literal in parent:
                gains[:, row, inputs == inputs[literal]] = -np.inf
        if self.problem.forbidden.any():
            for row, parent in enumerate(parents):
                barred = self.problem.forbidden | self.problem.forbidden[:, parent].any(axis=1, keepdims=True)
                gains[:, row][barred] = -np.inf
        flat = gains.ravel()
        best = np.sort(np.argpartition(-flat, min(SHORTLIST, len(flat) - 1))[:SHORTLIST])
        places = np.unravel_index(best[np.isfinite(flat[best])], gains.shape)
        votes = (
            Vote(tuple(sorted((*parents[row], literal))), *self.problem.sides[side])
            for side, row, literal in zip(*(each.tolist() for each in places), strict=True)
        )
        present = set(self.fit.votes)
        return [vote for vote in dict.fromkeys(votes) if vote not in present]

    def _pulls(self, parents: Sequence[Premise]) -> Floats:
        """Channel by parent by literal: the z-score of the product, allowing for the parent if it has a vote."""
        strengths = self.pool.strengths(parents)
        rows = strengths.shape[1]
        pulled = (self.residual[:, None] * strengths).reshape(-1, rows)
        curved = (self.curvature[:, None] * strengths**2).reshape(-1, rows)
        first, mixed = np.split(np.concatenate([pulled, curved]) @ self.pool.degrees.T, 2)
        second = curved @ self.pool.squares.T
        all_pull, all_curve = pulled.sum(axis=1, keepdims=True), curved.sum(axis=1, keepdims=True)
        voted = {vote[:2] for vote in self.fit.votes}
        channels = range(len(self.residual))
        present = np.array([[not p or (p, channel) in voted] for channel in channels for p in parents])
        share = present / (all_curve + self.fit.ridge)
        # The sums for a negation follow from those for its question.
        pulls = np.empty((*first.shape, 2), dtype=np.float32)
        spreads = (
            second - share * mixed**2,
            all_curve - 2 * mixed + second - share * (all_curve - mixed) ** 2,
        )
        for negated, (pull, spread) in enumerate(zip((first, all_pull - first), spreads, strict=True)):
            pulls[..., negated] = pull / np.sqrt(np.maximum(spread, 0) + self.fit.ridge)
        return pulls.reshape(len(channels), len(parents), -1)

    def _appraise(self, votes: Sequence[Vote]) -> list[Move]:
        """Each vote's Newton gain after projecting out the chosen rules, with the best vote to drop for it."""
        if not votes:
            return []
        fit, first = self.fit, self.fit.first
        channels = np.array([vote.channel for vote in votes])
        signs = np.array([vote.sign for vote in votes])
        strengths = self.pool.strengths([vote.premise for vote in votes])
        own = np.arange(len(votes)), channels
        cross = fit.local.cross(strengths, channels, fit.features, fit.channels) * signs[:, None]
        absorbed = cross @ fit.covariance
        spread = (strengths**2 @ self.curvature.T)[own] - (absorbed * cross).sum(axis=1)
        spread = np.maximum(spread, 0) + fit.ridge
        pull = (strengths @ self.residual.T)[own] * signs
        gains = pull * np.abs(pull) / (2 * spread) - [self._price(vote) for vote in votes]
        if not fit.votes:
            return [Move(gain, vote, None) for gain, vote in zip(gains.tolist(), votes, strict=True)]
        weights = fit.weights - absorbed * (pull / spread)[:, None]
        variances = np.diag(fit.covariance) + absorbed**2 / spread[:, None]
        relief = self.savings - (weights**2 / (2 * variances))[:, first:]
        full = len(fit.premises) >= self.problem.max_rules
        moves = []
        best, reliefs = relief.argmax(axis=1).tolist(), relief.max(axis=1).tolist()
        for vote, gain, dropped, saved in zip(votes, gains.tolist(), best, reliefs, strict=True):
            swap = saved > 0 or (full and vote.premise not in fit.premises)
            moves.append(Move(gain + saved, vote, dropped) if swap else Move(gain, vote, None))
        return moves

    def _price(self, vote: Vote) -> float:
        unit = float(self.problem.prices[vote.channel])
        if vote.premise in self.fit.premises:
            return unit * P.VOTE_PRICE
        tolls = self.tolls[vote.channel]
        return sum(tolls.item(literal) for literal in vote.premise) + unit * P.JOIN_PRICE * (
            len(vote.premise) - 1
        )
