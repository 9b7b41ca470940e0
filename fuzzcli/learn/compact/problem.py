"""What the search minimises: the loss on some rows, plus a price for everything that a person must read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzcli.learn.compact.losses import Loss
from fuzzcli.learn.compact.pool import Pool
from fuzzcli.learn.compact.weighing import Fit, Vote, weigh
from fuzzcli.model.arrays import Bools, Floats

RIDGE = 0.1
VOTE_PRICE = 0.5
QUESTION_PRICE = 0.3
JOIN_PRICE = 0.3


@dataclass(frozen=True)
class Problem:
    pool: Pool
    loss: Loss
    sides: tuple[tuple[int, int], ...]
    """The (channel, sign) pairs that a rule can conclude."""
    prices: Floats
    """For each channel, the nats that a condition must earn."""
    forbidden: Bools
    """Side by literal: where using the literal for that side would break a monotone constraint."""
    max_rules: int
    max_conditions: int

    def weigh(self, votes: Sequence[Vote], start: Floats, ridge: float) -> Fit:
        strengths = self.pool.strengths([vote.premise for vote in votes]).astype(np.float64)
        return weigh(self.loss, votes, strengths, start, ridge)

    def empty(self) -> Fit:
        return self.weigh((), self.loss.start, RIDGE)

    def permits(self, vote: Vote) -> bool:
        barred = self.forbidden[self.sides.index(vote[1:])]
        return not any(barred[literal] for literal in vote.premise)

    def price(self, vote: Vote, others: Sequence[Vote]) -> float:
        """What a vote adds to the bill of the others: less if they already have its premise or questions."""
        unit = float(self.prices[vote.channel])
        if any(other.premise == vote.premise for other in others):
            return unit * VOTE_PRICE
        asked = {literal >> 1 for other in others for literal in other.premise}
        new = [literal >> 1 for literal in vote.premise if literal >> 1 not in asked]
        size = len(vote.premise)
        units = size * (1 - QUESTION_PRICE) + (size - 1) * JOIN_PRICE + len(new) * QUESTION_PRICE
        return unit * units + sum(self.pool.surcharges[index] for index in new)

    def savings(self, votes: Sequence[Vote]) -> Floats:
        """What leaving out each vote would take off the bill."""
        return np.array([self.price(vote, [*votes[:at], *votes[at + 1 :]]) for at, vote in enumerate(votes)])

    def cost(self, fit: Fit) -> float:
        votes = sorted(fit.votes)
        return fit.value + sum(self.price(vote, votes[:at]) for at, vote in enumerate(votes))
