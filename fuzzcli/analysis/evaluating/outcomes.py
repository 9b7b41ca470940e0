"""A model's answers beside the truth, row by row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.engine.inference import Answer, Status
from fuzzcli.learn.intake.target import find_class
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output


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

    @property
    def needs_each_class(self) -> bool:
        """Whether there are classes that the positive one's figures do not speak for."""
        return len(self.classes) > (0 if self.positive is None else 2)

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


def in_classes(answer: Answer, classes: tuple[str, ...]) -> Answer:
    """The same answer over another list of classes, which holds its own in any order and spelling."""
    if answer.scores is None or answer.output.classes == classes:
        return answer
    keys = [label_key(name) for name in classes]
    places = np.array([keys.index(label_key(name)) for name in answer.output.classes])
    scores = np.zeros((len(answer.values), len(classes)))
    scores[:, places] = answer.scores
    values = np.where(answer.decided, places[answer.class_indices], np.nan)
    return replace(answer, output=replace(answer.output, classes=classes), values=values, scores=scores)


def all_classes(outputs: Iterable[Output]) -> tuple[str, ...]:
    """Every class that any of them has, in order and as first spelled."""
    spellings: dict[str, str] = {}
    for name in (name for output in outputs for name in output.classes):
        spellings.setdefault(label_key(name), name)
    return tuple(spellings.values())
