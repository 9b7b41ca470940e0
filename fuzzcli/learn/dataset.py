"""Training rows as every learner sees them, and the way from there back to a rule file's declarations."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from fuzzcli.learn.parts.rounding import round_outward, round_within
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Output, Term
from fuzzcli.tables.table import Table

Task = Literal["classification", "regression"]


def indicators(indices: Floats, count: int) -> Floats:
    """Label by row, from each row's index among `count` labels: 1 for its own and 0 for the others."""
    return np.equal(indices, np.arange(count)[:, None]).astype(np.float64)


@dataclass(frozen=True)
class Dataset:
    inputs: tuple[Input, ...]
    """Each candidate input's name, FROM, CATEGORIES and MISSING WHEN; nothing fitted."""
    values: Floats
    """Row by input, in the data's units: a number or a category's index; NaN where empty."""
    output: Output
    """The target's name, FROM and CLASSES."""
    target: Floats
    """A number or a class's index; never NaN."""
    weights: Floats
    """Each row's weight, with mean 1."""
    table: Table
    """The same rows as they were read, for scoring a model on them."""
    groups: Ints | None = None
    """Rows of one group stay together in every split."""
    notices: tuple[Diagnostic, ...] = ()
    """The rows and columns that were left out, and why."""

    def __len__(self) -> int:
        return len(self.target)

    @property
    def task(self) -> Task:
        return "classification" if self.output.classes else "regression"

    @property
    def headers(self) -> list[str]:
        """Those of the inputs and the target, but for inputs of a file that the table has no column for."""
        declared = (each.header for each in (*self.inputs, self.output))
        return [header for header in declared if self.table.find(header) is not None]

    @cached_property
    def units(self) -> int:
        """How many things a split can deal out: the groups, or else the rows."""
        return len(self) if self.groups is None else len(np.unique(self.groups))

    @cached_property
    def class_indices(self) -> Ints:
        return self.target.astype(np.intp)

    @cached_property
    def class_counts(self) -> Ints:
        return np.bincount(self.class_indices, minlength=len(self.output.classes))

    @property
    def class_indicators(self) -> Floats:
        """Class by row: 1 for the row's own class and 0 for the others."""
        return indicators(self.target, len(self.output.classes))

    def output_in(self, model: Model) -> Output:
        """The target as a model that was learned from these rows declares it."""
        return next(each for each in model.outputs if each.name == self.output.name)

    def take(self, rows: Ints) -> "Dataset":
        """Some rows, from which fills and ranges are fitted afresh."""
        return replace(
            self,
            values=self.values[rows],
            target=self.target[rows],
            weights=self.weights[rows],
            table=self.table.take(rows),
            groups=None if self.groups is None else self.groups[rows],
        )

    def known(self, index: int) -> Floats:
        """An input's cells that are not empty."""
        column = self.values[:, index]
        return column[~np.isnan(column)]

    @cached_property
    def fills(self) -> Floats:
        """Each input's rounded median, or the index of its commonest category."""
        return np.array([self._fill(index) for index in range(len(self.inputs))])

    def _fill(self, index: int) -> float:
        known = self.known(index)
        if not len(known):
            return 0.0
        if self.inputs[index].categories:
            return float(np.bincount(known.astype(np.intp)).argmax())
        low, median, high = np.quantile(known, [0.25, 0.5, 0.75], method="nearest")
        return round_within(median, (high - low) / 100)

    @cached_property
    def filled(self) -> Floats:
        """`values` as the engine will see them."""
        return np.where(np.isnan(self.values), self.fills, self.values)

    def declare(self, index: int, terms: Iterable[Term] = ()) -> Input:
        """An input as the file declares it, with its RANGE and FILL."""
        bare, fill = self.inputs[index], float(self.fills[index])
        if bare.categories:
            return replace(bare, fill=bare.categories[int(fill)])
        seen = np.append(self.known(index), fill)
        return replace(bare, terms=tuple(terms), range=round_outward(seen.min(), seen.max()), fill=fill)
