"""A model part of the way through tuning."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fuzzcli.learn.adjusting.free_terms import TermKey
from fuzzcli.learn.method import Epoch, Progress, silent
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.descent import descend
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.learn.tuning.objective import Objective
from fuzzcli.model.arrays import Floats
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Rule


@dataclass(frozen=True)
class Freedom:
    """What may move, and at what price."""

    terms: Collection[TermKey]
    weights: bool
    stiffness: float


@dataclass(frozen=True)
class State:
    objective: Objective
    freedom: Freedom
    vector: Floats
    history: tuple[Epoch, ...] = ()

    @classmethod
    def of(cls, model: Model, cases: Cases, freedom: Freedom) -> "State":
        numbers = Numbers(model, cases, freedom.terms, weights=freedom.weights, stiffness=freedom.stiffness)
        return cls(Objective(numbers, cases, freedom.stiffness), freedom, numbers.start)

    @cached_property
    def model(self) -> Model:
        return self.objective.numbers.model_at(self.vector)

    @cached_property
    def cost(self) -> float:
        return self.objective(self.vector)

    def trained(self, epochs: int, stage: str = "", progress: Progress = silent) -> "State":
        vector, history = descend(self.objective, self.vector, epochs, progress)
        later = (each._replace(epoch=len(self.history) + each.epoch, stage=stage) for each in history)
        return replace(self, vector=vector, history=(*self.history, *later))

    def with_rule(self, rule: Rule) -> "State":
        written = self.objective.numbers.model
        grown = State.of(replace(written, rules=(*written.rules, rule)), self.objective.cases, self.freedom)
        vector = np.concatenate([self.vector, grown.vector[len(self.vector) :]])
        return replace(grown, vector=vector, history=self.history)
