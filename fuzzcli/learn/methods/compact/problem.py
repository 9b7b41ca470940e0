"""What the search minimises: the loss on some rows, plus a price for everything that a person must read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzcli.learn.methods.compact.losses import Loss
from fuzzcli.learn.methods.compact.pool import Pool
from fuzzcli.learn.methods.compact.prices import Prices
from fuzzcli.learn.methods.compact.votes import Vote, kinship
from fuzzcli.learn.methods.compact.weighing import Fit, weigh
from fuzzcli.model.arrays import Bools, Floats


@dataclass(frozen=True)
class Problem:
    pool: Pool
    loss: Loss
    sides: tuple[tuple[int, int], ...]
    """The (channel, sign) pairs that a rule can conclude."""
    prices: Prices
    forbidden: Bools
    """Side by literal: where using the literal for that side would break a monotone constraint."""
    max_rules: int
    max_conditions: int

    def weigh(self, votes: Sequence[Vote], start: Floats, ridge: float) -> Fit:
        """The best weights for these votes. One whose weight would be negative is left out."""
        strengths = self.pool.strengths([vote.premise for vote in votes]).astype(np.float64)
        kin = kinship(self.pool, votes, votes)
        np.fill_diagonal(kin, 1)
        fit = weigh(self.loss, votes, strengths, start, ridge, kin)
        weights = fit.weights[fit.first :]
        if (weights > 0).all():
            return fit
        return self.without(fit, np.flatnonzero(weights <= 0).tolist())

    def without(self, fit: Fit, places: Sequence[int]) -> Fit:
        votes = [vote for at, vote in enumerate(fit.votes) if at not in places]
        return self.weigh(votes, np.delete(fit.weights, np.add(places, fit.first)), fit.ridge)

    def permits(self, vote: Vote) -> bool:
        side = self.sides.index(vote[1:])
        return not any(self.forbidden.item(side, literal) for literal in vote.premise)

    def question_prices(self) -> Floats:
        """Paid once, however many rules ask the question: for being a set, and for ends that have moved."""
        prices: Floats = self.pool.surcharges + (self.pool.drift**2).sum(axis=1) / 2
        return prices

    def savings(self, fit: Fit) -> Floats:
        """What leaving out each vote would take off the bill."""
        conclusions = Counter(vote.premise for vote in fit.votes)
        uses = Counter(literal >> 1 for premise in fit.premises for literal in premise)
        questions = self.question_prices()

        def saving(vote: Vote) -> float:
            if conclusions[vote.premise] > 1:
                return self.prices.conclusion(vote)
            own = (literal >> 1 for literal in vote.premise if uses[literal >> 1] == 1)
            return self.prices.rule(vote) + sum(questions.item(each) for each in own)

        return np.array([saving(vote) for vote in fit.votes])

    def cost(self, fit: Fit) -> float:
        openers = set({vote.premise: vote for vote in sorted(fit.votes)}.values())
        bill = sum(
            self.prices.rule(vote) if vote in openers else self.prices.conclusion(vote) for vote in fit.votes
        )
        return fit.value + bill + float(self.question_prices()[fit.questions].sum())
