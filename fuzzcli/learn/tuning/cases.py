"""The training rows as a rule file reads them, and how well the engine does on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzcli.engine.inference import Answer, Inference, Status
from fuzzcli.engine.program import infer
from fuzzcli.learn.adjusting.free_terms import upstream
from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.conditions import Atom, Compare
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Input, Output, Rule
from fuzzcli.tables.table import Table

MOST_ROWS = 4096
"""Gradients see a sample of a larger table. The engine's verdict is always on all of it."""
UNDECIDED_COST = 4.0
"""An undecided number is as bad as a miss of two standard deviations."""


class Verdict(NamedTuple):
    error: float
    """The share of rows that are wrong or undecided, or the mean squared error over the target's variance."""
    decided_error: float
    """The part of that which decided rows make."""
    gaps: int
    """The rows on which no rule fires or classes tie."""


@dataclass(frozen=True)
class Cases:
    model: Model
    """The file as it was given."""
    output: Output
    table: Table
    truth: Floats
    """A number, or an index into the output's classes."""
    weights: Floats
    _degrees: dict[Atom, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, model: Model, data: Dataset) -> "Cases":
        return cls(model, data.output_in(model), data.table, data.target, data.weights)

    def __len__(self) -> int:
        return len(self.truth)

    def sample(self, seed: int) -> "Cases":
        """At most MOST_ROWS rows, shuffled."""
        rows: Ints = np.random.default_rng(seed).permutation(len(self))[:MOST_ROWS]
        return replace(self, table=self.table.take(rows), truth=self.truth[rows], weights=self.weights[rows])

    def answer(self, model: Model) -> Answer:
        return infer(model, self.table).answers[self.output.name]

    def verdict(self, model: Model) -> Verdict:
        answer = self.answer(model)
        if self.output.classes:
            errors = 1.0 * (answer.values != self.truth)
        else:
            misses = (answer.values - self.truth) / self.spreads[self.output.name]
            errors = np.where(answer.decided, misses**2, UNDECIDED_COST)
        errors = errors * self.weights / self.weights.sum()
        gaps = np.isin(answer.status, (Status.NO_RULE, Status.TIE)).sum()
        return Verdict(float(errors.sum()), float(errors[answer.decided].sum()), int(gaps))

    def no_worse(self, model: Model, other: Verdict) -> bool:
        """RMSE leaves undecided rows out, so for a number no gain makes up for a new gap."""
        verdict = self.verdict(model)
        return verdict.error <= other.error and (bool(self.output.classes) or verdict.gaps <= other.gaps)

    @cached_property
    def inputs(self) -> list[Input]:
        """The inputs that the table has a column for."""
        return [each for each in self.model.inputs if self.table.find(each.header) is not None]

    @cached_property
    def values(self) -> dict[str, Floats]:
        """Each number as the rules see it, or for the target as it should be; NaN if unknown."""
        numeric = [each.name for each in self.inputs if each.is_numeric]
        values = dict(self._probe([Compare(name, ">", 0.0) for name in numeric]).inputs) if numeric else {}
        if hidden := [each.name for each in upstream(self.model, self.output)[:-1] if each.is_numeric]:
            answers = infer(self.model, self.table).answers
            values |= {name: answers[name].values for name in hidden}
        return values | {self.output.name: self.truth}

    @cached_property
    def known(self) -> dict[str, Floats]:
        """Each variable's values where there are any, and otherwise its terms' knots."""
        known = {}
        for name, values in self.values.items():
            knots = [knot for term in self.model.variables[name].terms for knot in term.shape.knots]
            seen = values[np.isfinite(values)]
            known[name] = seen if len(seen) and (np.ptp(seen) or not knots) else np.array(knots or [0.0])
        return known

    @cached_property
    def spreads(self) -> dict[str, float]:
        return {name: float(known.std() or abs(known[0]) or 1.0) for name, known in self.known.items()}

    def holds_number(self, name: str) -> Bools:
        """Where an input is a number, and not a term's name, which moves with its term."""
        column = self.table.column(self.model.variables[name].header)
        return np.isfinite(self.values[name]) & (column.empty | ~np.isnan(column.numbers))

    def degrees(self, tests: Sequence[Atom]) -> Floats:
        """Test by row: the engine's degrees of tests on inputs, and a half where a cell leaves one open."""
        if new := [test for test in dict.fromkeys(tests) if test not in self._degrees]:
            (found,) = self._probe(new).degrees.values()
            self._degrees.update({test: np.nan_to_num(found[test], nan=0.5) for test in new})
        return np.array([self._degrees[test] for test in tests])

    def _probe(self, tests: Sequence[Atom]) -> Inference:
        """The engine's detail for a model that only asks these questions."""
        output = Output(self.output.name, classes=("no", "yes"))
        rules = tuple(Rule(test, (Conclusion(output.name, "yes"),)) for test in tests)
        return infer(Model(self.model.inputs, (output,), rules), self.table, detail=True)
