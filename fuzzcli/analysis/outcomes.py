"""A model's answers beside the truth, row by row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzcli.engine.cells import CellReader
from fuzzcli.engine.inference import Answer, Status
from fuzzcli.learn.columns import bad_cells
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.preparation import read_groups
from fuzzcli.learn.target import find_class
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.diagnostics import FuzzError, error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Output
from fuzzcli.tables.table import UNKNOWN, Table


@dataclass(frozen=True)
class Target:
    """What is predicted."""

    name: str
    classes: tuple[str, ...] = ()
    """Empty for a number."""
    positive: str | None = None
    probabilities: bool = False
    """Whether the scores of the classes are probabilities."""

    @classmethod
    def of(cls, model: Model, output: Output, positive: str | None = None) -> "Target":
        """An output of a model, with the positive class that its file names unless another is given."""
        named = positive or (model.options(output).positive if output.classes else None)
        spelled = None if named is None else output.classes[find_class(output, named, "--positive")]
        return cls(output.name, output.classes, spelled, model.gives_probabilities(output))

    def require(self, *, positive: bool = False, probabilities: bool = False) -> None:
        """Refuse to report what needs a positive class, or probabilities, where there are none."""
        if positive and self.positive is None:
            advice = f"give --positive: {', '.join(self.classes)}" if self.classes else "it is a number"
            raise error("no-positive", f"{self.name} has no positive class", advice)
        if probabilities and not self.probabilities:
            message = f"{self.name} gives no probabilities to calibrate"
            raise error("no-probabilities", message, "only classes with `combine = points` do")


@dataclass(frozen=True)
class Outcomes:
    truth: Floats
    """A number or a class's index; NaN where the row has no label."""
    predicted: Floats
    """Likewise; NaN where undecided."""
    status: Ints
    scores: Floats
    """Row by class; NaN where not known. A number has no columns."""
    groups: Ints | None = None

    @classmethod
    def of(cls, answer: Answer, truth: Floats, groups: Ints | None = None) -> "Outcomes":
        scores = np.empty((len(truth), 0)) if answer.scores is None else answer.scores
        return cls(truth, answer.values, answer.status, scores, groups)

    @classmethod
    def join(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        groups = [part.groups for part in parts if part.groups is not None]
        return cls(
            np.concatenate([part.truth for part in parts]),
            np.concatenate([part.predicted for part in parts]),
            np.concatenate([part.status for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate(groups) if groups else None,
        )

    def __len__(self) -> int:
        return len(self.truth)

    def take(self, rows: Ints | Bools) -> "Outcomes":
        groups = None if self.groups is None else self.groups[rows]
        return Outcomes(self.truth[rows], self.predicted[rows], self.status[rows], self.scores[rows], groups)

    @property
    def right(self) -> Bools:
        return np.equal(self.truth, self.predicted)

    def ranked_scores(self) -> Floats:
        """The scores, with the worst possible for a row that got no answer. A tie keeps its own."""
        lost = self.status < Status.TIE
        if not lost.any():
            return self.scores
        scores = self.scores.copy()
        scores[lost] = np.where(self.truth[lost, None] == np.arange(scores.shape[1]), -np.inf, np.inf)
        return scores


def pick_output(model: Model, name: str | None = None) -> Output:
    """The output of this name or header, or else the only one that the model shows."""
    if name is None:
        if len(model.visible_outputs) == 1:
            return model.visible_outputs[0]
        names = ", ".join(output.name for output in model.visible_outputs or model.outputs)
        raise error("which-output", "the model has several outputs", f"pick one with --output: {names}")
    if (output := find_output(model, name)) is None:
        advice = suggest(name, (output.name for output in model.outputs))
        raise error("unknown-output", f'the model has no output "{name}"', advice)
    return output


def output_for(model: Model, header: str | None) -> Output:
    """The output that a column of labels is named after, or else the only one."""
    return (find_output(model, header) if header else None) or pick_output(model)


def find_output(model: Model, name: str) -> Output | None:
    key = label_key(name)
    matches = [each for each in model.outputs if key in (label_key(each.name), label_key(each.header))]
    return min(matches, key=lambda each: each.name != name, default=None)


def read_truth(table: Table, output: Output, header: str | None = None) -> Floats:
    """Each row's true number or class index, from this column or the output's own; NaN if empty."""
    header = header or output.header
    column = table.column(header)
    if output.classes:
        indices = column.match(output.classes)
        truth, wrong = np.where(indices < 0, np.nan, indices), indices == UNKNOWN
        cause, advice = "is not a class that the model knows", f"its classes are {', '.join(output.classes)}"
    else:
        truth, wrong = column.numbers, ~column.empty & ~np.isfinite(column.numbers)
        cause, advice = "is not a number", f"{output.name} is a numeric output"
    if wrong.any():
        raise FuzzError(bad_cells(table, header, wrong, cause, advice), path=table.path)
    return truth


def labelled_rows(
    table: Table, output: Output, inputs: tuple[Input, ...], group: str | None = None
) -> Dataset:
    """The rows that have a label, with these inputs' cells as the engine reads them."""
    truth = read_truth(table, output)
    rows = np.flatnonzero(~np.isnan(truth))
    table = table.take(rows)
    cells = CellReader(inputs).columns(table)
    values = np.array(cells).reshape(len(inputs), len(rows)).T
    groups = None if group is None else np.unique(read_groups(table, group), return_inverse=True)[1]
    return Dataset(inputs, values, output, truth[rows], np.ones(len(rows)), table, groups)


def require_labels(rows: int, header: str, path: str) -> None:
    if not rows:
        raise error(
            "no-labels", f'column "{header}" is empty in every row', "fuzz score needs no labels", path=path
        )
