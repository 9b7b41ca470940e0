"""How many rows each rule covers, and how often it is right on them.

A rule covers a row where its strength is at least ½. A row that no rule holds so well is covered by the rule
with the largest share of its answer, unless the output has a BASELINE to answer for such rows.
"""

from dataclasses import dataclass

import numpy as np

from fuzzcli.analysis.outcomes import pick_output, read_truth
from fuzzcli.engine.inference import Answer, Inference
from fuzzcli.engine.program import Program
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Link, Model
from fuzzcli.model.statements import Output
from fuzzcli.stats.intervals import Figure, proportion
from fuzzcli.tables.table import Table

COVERING_STRENGTH = 0.5


@dataclass(frozen=True)
class RuleCoverage:
    link: Link
    rows: int
    """How many labelled rows it covers."""
    coverage: Figure
    precision: Figure
    """The share of those rows that have its class or, under a negative weight, another."""
    mean: float | None
    """The mean of a numeric target over those rows."""


def rule_coverage(
    model: Model, table: Table, output: Output | None = None, *, target: str | None = None
) -> list[RuleCoverage]:
    """One entry, in file order, for each conclusion about the output or about an output that it reads."""
    output = output or pick_output(model)
    truth, tally, program = read_truth(table, output, target), CoverageTally(model, output), Program(model)
    for rows in tally.slices(table.rows):
        tally.add(program.run(table.take(rows), detail=True), truth[rows])
    return tally.rules()


class CoverageTally:
    """Takes detailed inferences batch by batch."""

    def __init__(self, model: Model, output: Output) -> None:
        self._model, self._output, self._rows = model, output, 0
        self._sums = {
            each.name: np.zeros((len(model.links(each)), max(2, len(output.classes))))
            for each in _upstream(model, output)
            if model.links(each)
        }
        """By output, for each conclusion: the rows covered of each class; or their count and their sum."""

    def slices(self, rows: int) -> list[Ints]:
        """Row numbers in pieces so short that a strength for every rule and row takes little memory."""
        step = max(256, 2_000_000 // (len(self._model.rules) + 4 * len(self._model.inputs) + 1))
        return [np.arange(start, min(rows, start + step)) for start in range(0, rows, step)]

    def add(self, inference: Inference, truth: Floats) -> None:
        labelled = ~np.isnan(truth)
        self._rows += int(labelled.sum())
        if classes := self._output.classes:
            weights = (truth[:, None] == np.arange(max(2, len(classes)))).astype(float)
        else:
            weights = np.column_stack([labelled, np.where(labelled, truth, 0.0)])
        for name, sums in self._sums.items():
            sums += self._covered(inference.answers[name]).T @ weights

    def _covered(self, answer: Answer) -> Bools:
        assert answer.strengths is not None and answer.shares is not None
        covered = answer.strengths >= COVERING_STRENGTH
        if not self._model.baselines_of(answer.output):
            weak = np.flatnonzero(~covered.any(axis=1))
            shares = np.abs(answer.shares[weak])
            covered[weak] = (shares == shares.max(axis=1, keepdims=True)) & (shares > 0)
        return covered

    def rules(self) -> list[RuleCoverage]:
        entries = [
            self._entry(link, sums)
            for output in self._model.outputs
            for link, sums in zip(self._model.links(output), self._sums.get(output.name, ()), strict=False)
        ]
        return sorted(entries, key=lambda entry: entry.link.position)

    def _entry(self, link: Link, sums: Floats) -> RuleCoverage:
        classes, conclusion = self._output.classes, link.conclusion
        rows = int(sums.sum() if classes else sums[0])
        precision = Figure()
        if classes and conclusion.output == self._output.name and isinstance(conclusion.value, str):
            hits = sums[[label_key(name) for name in classes].index(label_key(conclusion.value))]
            precision = proportion(hits if conclusion.weight >= 0 else rows - hits, rows)
        mean = float(sums[1] / rows) if rows and not classes else None
        return RuleCoverage(link, rows, proportion(rows, self._rows), precision, mean)


def _upstream(model: Model, output: Output) -> list[Output]:
    """An output and those that it reads, directly or not."""
    needed = {output.name}
    for each in reversed(model.evaluation_order()):
        if each.name in needed:
            needed.update(model.reads(each))
    return [each for each in model.outputs if each.name in needed]
