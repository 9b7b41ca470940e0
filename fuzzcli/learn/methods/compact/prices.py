"""What a rule must earn, in nats, and so how large a model grows."""

from dataclasses import dataclass, replace
from math import inf, log, log2, sqrt

import numpy as np

from fuzzcli.learn.methods.compact.target import Target
from fuzzcli.learn.methods.compact.votes import Vote
from fuzzcli.model.arrays import Floats

# Each AND was picked from many more candidates than a lone condition was.
_JOIN = 1.2
# About what Akaike's criterion asks of a ramp's two ends and its weight.
_SIGNIFICANT = 3.0
# In doubt the ridge is eased, since in full it would hide even a perfect rule on a dozen rows.
_EASED = 0.9


@dataclass(frozen=True)
class Prices:
    condition: Floats
    """For each channel."""
    roomy: float
    """The number of conditions in a model at which further ones cost double."""
    luck: float
    """About the most that one condition gains by chance: the log of the number of separate tries."""
    ridge: float

    @classmethod
    def of(cls, target: Target, information: Floats, inputs: int, *, limited: bool) -> "Prices":
        """`information` is each channel's curvature with no rules, which grows with the rows of its class.

        So a large table's rules must do more than be significant, and a rare class's need to earn less.
        Where the user has `limited` the rules, brevity is their business and significance is enough.
        """
        if classes := len(target.classes):
            condition, roomy = 0.3 + 0.0013 * information, max(21, 5 * classes)
            # Standing out from more classes takes more points.
            ridge = 1.3 / sqrt(log2(max(2, classes)))
        else:
            condition, roomy, ridge = 1.5 + 0.0005 * information, 50, 6.0
        luck = log(1.5 * max(1, inputs) * len(target.sides))
        if limited:
            return cls(np.minimum(condition, _SIGNIFICANT), inf, luck, ridge)
        return cls(condition, roomy, luck, ridge)

    def raised(self, doubt: float, conditions: int) -> "Prices":
        """The prices at this size, given a doubt from 0 to 1 that there is any pattern."""
        crowding = 1 + (conditions / self.roomy) ** 2
        return replace(
            self,
            condition=self.condition * crowding + doubt * self.luck,
            ridge=self.ridge * (1 - _EASED * doubt),
        )

    def rule(self, vote: Vote) -> float:
        """For a vote with a premise of its own, apart from any questions that it brings in."""
        size = len(vote.premise)
        return size * self.condition.item(vote.channel) + (size - 1) * _JOIN

    def conclusion(self, vote: Vote) -> float:
        """For one more vote on a premise that is there anyway."""
        return self.condition.item(vote.channel)
