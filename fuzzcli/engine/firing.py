"""How strongly one output's rules fire."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from fuzzcli.engine.network import Network
from fuzzcli.engine.slots import Slots
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import And, Condition, Is, Not, Or
from fuzzcli.model.hedges import apply_hedges, on_strength
from fuzzcli.model.model import Link, Model
from fuzzcli.model.options import POINTS
from fuzzcli.model.statements import Output

FAINT = 1e-100
"""Under this, the strongest rule of a row is too near underflow for the others to be trusted."""


class Firing:
    def __init__(self, model: Model, output: Output, slots: Slots, networks: dict[Hashable, Network]) -> None:
        self._model, self._slots = model, slots
        options = self.options = model.options(output)
        links = model.links(output)
        # Sums run in an order that the rules' meaning fixes, so the file's order cannot move a last bit.
        keys = [_sort_key(link) for link in links]
        order = sorted(range(len(links)), key=keys.__getitem__)
        self.links = [links[index] for index in order]
        self.conclusions = [link.conclusion for link in self.links]
        self.file_order = np.argsort(order).astype(np.intp)
        self._conditions = [link.rule.condition for link in self.links]
        key = (options.and_, options.or_, options.extremely, tuple(keys[index][1] for index in order))
        if key not in networks:
            networks[key] = Network(self._conditions, model, options, slots)
        self.network = networks[key]
        weights = np.array([link.conclusion.weight for link in self.links])[:, None]
        self._weights = weights if (weights != 1).any() else None
        self._signed = bool((weights < 0).any())
        self._hedged = [
            (index, hedges)
            for index, link in enumerate(self.links)
            if (hedges := on_strength(link.conclusion.hedges, options.hedge))
        ]

    def weigh(self, strengths: Floats) -> Floats:
        weighted = strengths if self._weights is None else strengths * self._weights
        if self.options.cutoff:
            weighted = np.where(np.abs(weighted) < self.options.cutoff, 0.0, weighted)
        if self._hedged:
            weighted = weighted.copy()
            for index, hedges in self._hedged:
                hedged = apply_hedges(weighted[index], hedges, self.options.extremely)
                # A tool with a cutoff drops a weak rule before it looks at the conclusion.
                weighted[index] = np.where(weighted[index] < self.options.cutoff, 0.0, hedged)
        return weighted

    def strongest(self, weighted: Floats) -> Floats:
        sizes: Floats = np.maximum.reduce(np.abs(weighted) if self._signed else weighted, initial=0.0)
        return sizes

    def weigh_bounds(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        one, other = self.weigh(low), self.weigh(high)
        least, most = np.minimum(one, other), np.maximum(one, other)
        if self._hedged and self.options.cutoff:
            rows = [index for index, _ in self._hedged]
            most[rows] = np.where(low[rows] == high[rows], most[rows], 1.0)
        return least, most

    @cached_property
    def _logarithmic(self) -> Network:
        return Network(self._conditions, self._model, self.options, self._slots, logarithmic=True)

    def logs(self, values: Floats) -> Floats:
        """The logarithms of the weighted strengths' sizes."""
        weights = 1.0 if self._weights is None else self._weights
        return np.asarray(self._logarithmic.degrees(values) + np.log(np.abs(weights)))

    def magnified(self, values: Floats) -> Floats:
        """Weighted strengths in their true ratios, with the largest of each row raised to FAINT."""
        weights = 1.0 if self._weights is None else self._weights
        logs = self.logs(values)
        top = logs.max(axis=0, initial=-np.inf)
        magnified: Floats = np.sign(weights) * np.where(top > -np.inf, FAINT * np.exp(logs - top), 0.0)
        return magnified


def joins_on_logarithms(model: Model, output: Output, label: str) -> bool:
    """Whether a class's score or a term's activation is just its rules' weighted strengths, joined."""
    options = model.options(output)
    if options.cutoff or options.combine == POINTS:
        return False
    own = [link.conclusion for link in model.links(output) if link.conclusion.value == label]
    plain = all(each.weight >= 0 and not each.hedges for each in own)
    return bool(own) and plain and not any(each.value == label for each in model.baselines_of(output))


def _sort_key(link: Link) -> tuple[str, str, str]:
    conclusion = link.conclusion
    label = conclusion.value if isinstance(conclusion.value, str) else ""
    return label, _condition_key(link.rule.condition), repr(conclusion)


def _condition_key(condition: Condition) -> str:
    if isinstance(condition, Is):
        return repr((condition.variable, condition.terms, condition.hedges, condition.reading))
    if isinstance(condition, And | Or):
        return f"{type(condition).__name__}({''.join(map(_condition_key, condition.operands))})"
    return f"Not({_condition_key(condition.operand)})" if isinstance(condition, Not) else repr(condition)
