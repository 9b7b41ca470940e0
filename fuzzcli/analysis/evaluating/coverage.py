"""How many rows each rule covers, and how often it is right on them.

A rule covers a row where its strength is at least ½. A row that no rule holds so well is covered by its
strongest rule, unless the output has a BASELINE to answer for such rows.
"""

from dataclasses import dataclass

import numpy as np

from fuzzcli.analysis.evaluating.outcomes import Outcomes
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.analysis.variables import outputs_behind
from fuzzcli.engine.inference import Answer
from fuzzcli.engine.program import Program
from fuzzcli.model.arrays import Floats
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Link, Model
from fuzzcli.model.statements import Output
from fuzzcli.stats.intervals import Figure, proportion
from fuzzcli.tables.table import Table

COVERING_STRENGTH = 0.5
_WEAKEST = np.finfo(float).smallest_subnormal
_MOST_STRENGTHS = 2**20
"""Rows are run in slices, so that a strength for every rule and row takes little memory."""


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


def rule_coverage(model: Model, table: Table, output: Output) -> list[RuleCoverage]:
    """One entry, in file order, for each conclusion about the output or about an output that it reads."""
    counter, truth = CoverageCounter(Program(model), output), read_truth(table, output)
    return counter.rules(counter.run(table, truth)[1], int(np.count_nonzero(~np.isnan(truth))))


class CoverageCounter:
    """Counts, batch by batch, into arrays that add up.

    They have a row for each conclusion, holding the rows covered of each class, or their count and their sum.
    """

    def __init__(self, program: Program, output: Output) -> None:
        self._program, self._model, self._output = program, program.model, output
        behind = outputs_behind(program.model, output.name)
        self._outputs = [each for each in program.model.outputs if each.name in behind]
        self._links = [link for each in self._outputs for link in program.model.links(each)]

    def run(self, table: Table, truth: Floats) -> tuple[Outcomes, Floats]:
        """The model's answers, and the counts."""
        step = max(256, _MOST_STRENGTHS // (len(self._model.rules) + 1))
        parts, counts = [], np.zeros((len(self._links), max(2, len(self._output.classes))))
        for start in range(0, table.rows or 1, step):
            rows = slice(start, start + step)
            columns = {name: column.take(rows) for name, column in table.columns.items()}
            answers = self._program.run(Table(columns, len(truth[rows]), table.path), strengths=True).answers
            parts.append(Outcomes.of(answers[self._output.name], truth[rows]))
            weights = self._weights(truth[rows])
            with np.errstate(over="ignore", invalid="ignore"):
                counts += np.vstack([self._covered(answers[each.name]) @ weights for each in self._outputs])
        return Outcomes.join(parts), counts

    def _weights(self, truth: Floats) -> Floats:
        if classes := self._output.classes:
            return np.asarray(truth[:, None] == np.arange(max(2, len(classes))), dtype=float)
        return np.column_stack([~np.isnan(truth), np.nan_to_num(truth)])

    def _covered(self, answer: Answer) -> Floats:
        """Conclusion by row, as 0 or 1."""
        assert answer.strengths is not None
        strengths = answer.strengths.T
        needed: Floats | float = COVERING_STRENGTH
        if not self._model.baselines_of(answer.output):
            needed = np.minimum(np.fmax.reduce(strengths, axis=0, initial=_WEAKEST), COVERING_STRENGTH)
        return np.asarray(strengths >= needed, dtype=float)

    def rules(self, counts: Floats, labelled_rows: int) -> list[RuleCoverage]:
        entries = (
            self._entry(link, sums, labelled_rows) for link, sums in zip(self._links, counts, strict=True)
        )
        return sorted(entries, key=lambda entry: entry.link.position)

    def _entry(self, link: Link, sums: Floats, labelled_rows: int) -> RuleCoverage:
        classes, conclusion = self._output.classes, link.conclusion
        rows = int(sums.sum() if classes else sums[0])
        precision = Figure()
        if classes and conclusion.output == self._output.name and isinstance(conclusion.value, str):
            hits = sums[[label_key(name) for name in classes].index(label_key(conclusion.value))]
            precision = proportion(hits if conclusion.weight >= 0 else rows - hits, rows)
        mean = float(sums[1] / rows) if rows and not classes and np.isfinite(sums[1]) else None
        return RuleCoverage(link, rows, proportion(rows, labelled_rows), precision, mean)
