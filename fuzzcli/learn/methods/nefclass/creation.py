"""Each row proposes the rule made of its best terms; the proposals are judged, and some are selected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.nefclass.rows import degrees_of
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.conditions import Is, all_of
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Binary, find_norm
from fuzzcli.model.statements import Conclusion, Input, Rule

MOST_PROPOSALS = 600
"""Beyond this, the rules that most rows propose are judged, from every class alike."""


class Proposal(NamedTuple):
    rule: Rule
    label: int
    """The class with the largest summed strength."""
    performance: float
    """The strength on rows of that class, less the strength on other rows."""
    covered: Bools


@dataclass(frozen=True)
class Grid:
    """Every term of some inputs, on every row."""

    inputs: Sequence[Input]
    degrees: Sequence[Floats]
    """For each input, term by row."""
    conjoin: Binary
    data: Dataset

    @classmethod
    def of(cls, inputs: Sequence[Input], model: Model, data: Dataset) -> "Grid":
        tests = [Is(each.name, (label,)) for each in inputs for label in each.labels]
        degrees = degrees_of(tests, model, data)
        ends = accumulate((len(each.labels) for each in inputs), initial=0)
        conjoin = find_norm(model.options(data.output_in(model)).and_).conjoin
        return cls(inputs, [degrees[start:end] for start, end in pairwise(ends)], conjoin, data)

    def over(self, indices: Sequence[int]) -> "Grid":
        inputs, degrees = [self.inputs[at] for at in indices], [self.degrees[at] for at in indices]
        return Grid(inputs, degrees, self.conjoin, self.data)

    @property
    def choices(self) -> list[Ints]:
        """For each input, each row's best term."""
        return [each.argmax(axis=0) for each in self.degrees]

    def proposals(self, among: Bools | None = None) -> list[Proposal]:
        """The rules that these rows, by default all, propose; in the order of their first rows."""
        rows = np.arange(len(self.data)) if among is None else np.flatnonzero(among)
        cells, first, counts = np.unique(
            np.column_stack(self.choices)[rows], axis=0, return_index=True, return_counts=True
        )
        ranks = _ranks_within(self.data.class_indices[rows[first]], np.lexsort((first, -counts)))
        kept = np.argsort(ranks, kind="stable")[:MOST_PROPOSALS]
        judged = (self._judge(cell) for cell in cells[kept[np.argsort(first[kept])]])
        return [proposal for proposal in judged if proposal.covered.any()]

    def _judge(self, cell: Ints) -> Proposal:
        data = self.data
        degrees = (each[term] for each, term in zip(self.degrees, cell, strict=True))
        with np.errstate(all="ignore"):
            strength = reduce(self.conjoin, degrees)
        sums = np.bincount(data.class_indices, strength * data.weights)
        label = int(sums.argmax())
        tests = (Is(each.name, (each.labels[term],)) for each, term in zip(self.inputs, cell, strict=True))
        rule = Rule(all_of(tests), (Conclusion(data.output.name, data.output.classes[label]),))
        return Proposal(rule, label, float(2 * sums[label] - sums.sum()), strength > 0)


def _ranks_within(labels: Ints, order: Ints) -> Ints:
    """For each item, how many with its label come before it in this order."""
    ranks = np.zeros(len(labels), dtype=np.intp)
    for label in np.unique(labels):
        members = order[labels[order] == label]
        ranks[members] = np.arange(len(members))
    return ranks


def ranked(proposals: Sequence[Proposal], selection: str) -> list[Proposal]:
    """As they came (`simple`), by performance (`best`), or by performance with the classes taking turns."""
    if selection == "simple":
        return list(proposals)
    order = np.argsort([-each.performance for each in proposals], kind="stable")
    if selection == "best-per-class":
        turns = _ranks_within(np.array([each.label for each in proposals]), order)
        order = order[np.argsort(turns[order], kind="stable")]
    return [proposals[at] for at in order]


def covering(proposals: Sequence[Proposal], data: Dataset, waiting: Bools) -> Iterator[Proposal]:
    """Automatic sizing: those proposals that reach a waiting row of their own class, until none is left."""
    waiting = waiting.copy()
    for proposal in proposals:
        reached = waiting & proposal.covered & (data.class_indices == proposal.label)
        if reached.any():
            waiting &= ~reached
            yield proposal
