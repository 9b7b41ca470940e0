"""What a report is about: a model, its answers on labelled rows, and what may be shown of those rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzcli.analysis.assessing.assessment import Assessment, assess
from fuzzcli.analysis.assessing.request import Request
from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.analysis.explaining.importance import input_importance
from fuzzcli.analysis.rows import slices
from fuzzcli.analysis.trials import Trials
from fuzzcli.analysis.variables import inputs_behind
from fuzzcli.engine.cells import CellReader
from fuzzcli.engine.inference import Answer
from fuzzcli.learn.intake.groups import read_groups
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.tables.parallel import map_in_order
from fuzzcli.tables.table import Table

_BATCH_ROWS = 100_000
# Squares and distances of values up to here do not overflow.
_FARTHEST = 1e150


def drawable(values: Floats) -> Floats:
    """The values, with NaN for any that is infinite or nearly so."""
    return np.where(np.abs(values) < _FARTHEST, values, np.nan)


@dataclass(frozen=True)
class Subject:
    request: Request
    whole: Table
    """Every row, with or without a label. All arrays here are about the labelled ones."""
    least: int
    """The fewest rows that a bar, a band or a case may stand for. At 1, single rows are shown."""

    @property
    def model(self) -> Model:
        return self.request.program.model

    @property
    def output(self) -> Output:
        return self.request.output

    @property
    def private(self) -> bool:
        return self.least > 1

    @property
    def target(self) -> Target:
        return self.request.target

    @cached_property
    def trials(self) -> Trials:
        return Trials(self.model)

    @cached_property
    def whole_truth(self) -> Floats:
        return read_truth(self.request.with_gaps(self.whole), self.output, self.request.labels)

    @cached_property
    def places(self) -> Ints:
        """Each labelled row's index in `whole`."""
        return np.flatnonzero(~np.isnan(self.whole_truth))

    @cached_property
    def table(self) -> Table:
        return self.whole if len(self.places) == self.whole.rows else self.whole.take(self.places)

    @cached_property
    def truth(self) -> Floats:
        return self.whole_truth[self.places]

    @cached_property
    def patients(self) -> Ints:
        """A number that the rows of one group share."""
        group = self.request.group
        return np.arange(self.table.rows) if group is None else read_groups(self.table, group)

    @cached_property
    def _answers(self) -> list[dict[str, Answer]]:
        batches = slices(self.table, _BATCH_ROWS)
        return list(map_in_order(lambda rows: self.request.program.run(rows).answers, batches))

    @cached_property
    def outcomes(self) -> Outcomes:
        truths = np.split(self.truth, range(_BATCH_ROWS, len(self.truth), _BATCH_ROWS))
        pairs = zip(self._answers, truths, strict=True)
        return Outcomes.join([Outcomes.of(answers[self.output.name], truth) for answers, truth in pairs])

    @cached_property
    def values(self) -> dict[str, Floats]:
        """For each input that the output rests on: numbers or category indices, NaN where empty or bad."""
        names = inputs_behind(self.model, self.output.name)
        columns = CellReader([self.trials.axes[name].input for name in names]).columns(self.table)
        return dict(zip(names, map(drawable, columns), strict=True))

    def assess(self, request: Request) -> Assessment:
        return assess(request, slices(self.whole, _BATCH_ROWS))

    def computed(self, output: Output) -> Floats:
        """What the model gives for an output on the way to its answer."""
        return drawable(np.concatenate([answers[output.name].values for answers in self._answers]))

    @cached_property
    def importance(self) -> dict[str, float]:
        return input_importance(self.model, self.output, self.table)

    def answer(self, cases: Floats) -> Answer:
        """The model's answer to made-up cases, which have a column for each of `values`; NaN is empty."""
        return self.request.program.run(self.table_of(cases)).answers[self.output.name]

    def table_of(self, cases: Floats) -> Table:
        wide = self.trials.blank(len(cases))
        wide[:, [self.trials.positions[name] for name in self.values]] = cases
        return self.trials.table(wide)
