"""A model's answers beside the truth, row by row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzcli.engine.inference import Answer, Status
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.diagnostics import FuzzError, Span, error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.tables.table import EMPTY, UNKNOWN, Table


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
        spelled = None if named is None else find_class(output.classes, named)
        return cls(output.name, output.classes, spelled, model.gives_probabilities(output))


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


def find_class(classes: Sequence[str], name: str) -> str:
    """The model's spelling of a class."""
    found = next((each for each in classes if label_key(each) == label_key(name)), None)
    if found is None:
        advice = suggest(name, classes) or "the output is a number"
        raise error("unknown-class", f'there is no class "{name}"', advice)
    return found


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


def find_output(model: Model, name: str) -> Output | None:
    key = label_key(name)
    matches = [each for each in model.outputs if key in (label_key(each.name), label_key(each.header))]
    return min(matches, key=lambda each: each.name != name, default=None)


def read_truth(table: Table, output: Output, header: str | None = None) -> Floats:
    """Each row's true number or class index, from this column or the output's own; NaN if empty."""
    header = header or output.header
    column = table.column(header)
    if not output.classes:
        if (wrong := ~column.empty & ~np.isfinite(column.numbers)).any():
            raise _bad_label(table, header, wrong, "is not a number", f"{output.name} is a numeric output")
        return column.numbers
    indices = column.match(output.classes)
    if (wrong := indices == UNKNOWN).any():
        advice = f"its classes are {', '.join(output.classes)}"
        raise _bad_label(table, header, wrong, "is not a class that the model knows", advice)
    return np.where(indices == EMPTY, np.nan, indices)


def _bad_label(table: Table, header: str, wrong: Bools, fault: str, advice: str) -> FuzzError:
    row = int(wrong.argmax())
    message = f'"{table.column(header).text(row)}" in column "{header}" {fault}'
    if table.lines is None:
        return error("unknown-label", f"row {row + 1}: {message}", advice, path=table.path)
    return error("unknown-label", message, advice, path=table.path, span=Span(int(table.lines[row])))
