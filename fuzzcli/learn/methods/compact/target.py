"""How the target is put as channels of scores."""

from dataclasses import dataclass

import numpy as np

from fuzzcli.learn.dataset import Dataset, indicators
from fuzzcli.learn.methods.compact.losses import Logistic, Loss, Softmax, Squared
from fuzzcli.model.arrays import Floats


@dataclass(frozen=True)
class Target:
    classes: tuple[str, ...]
    positive: int = 0
    """The class that a monotone constraint is about; of two, the one that the channel counts for."""
    centre: float = 0.0
    scale: float = 1.0

    @classmethod
    def of(cls, data: Dataset) -> "Target":
        classes, named = data.output.classes, data.output.options.positive
        if classes:
            return cls(classes, int(data.class_counts.argmin()) if named is None else classes.index(named))
        centre = np.average(data.target, weights=data.weights)
        spread = np.sqrt(np.average((data.target - centre) ** 2, weights=data.weights))
        return cls(classes, centre=float(centre), scale=float(spread) or 1.0)

    @property
    def sides(self) -> tuple[tuple[int, int], ...]:
        """The (channel, sign) pairs that a rule can conclude."""
        if len(self.classes) in (0, 2):
            return (0, 1), (0, -1)
        return tuple((channel, 1) for channel in range(len(self.classes)))

    def favoured(self, channel: int, sign: int) -> int:
        """The class that a side is evidence for."""
        if len(self.classes) == 2:
            return self.positive if sign > 0 else 1 - self.positive
        return channel

    def raises(self, channel: int, sign: int) -> bool:
        """Whether a side raises the number, or the positive class's probability."""
        return self.favoured(channel, sign) == self.positive if self.classes else sign > 0

    def loss(self, target: Floats, weights: Floats) -> Loss:
        if not self.classes:
            return Squared((target - self.centre) / self.scale, weights)
        if len(self.classes) == 2:
            return Logistic(1.0 * (target == self.positive), weights)
        return Softmax(indicators(target, len(self.classes)), weights)
