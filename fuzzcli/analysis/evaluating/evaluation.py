"""From a model's answers and the truth to figures with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.analysis.variables import pick_output
from fuzzcli.engine.inference import NO_CLASS, Status
from fuzzcli.engine.program import infer
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.stats import curves
from fuzzcli.stats.confusion import Confusion
from fuzzcli.stats.errors import Errors
from fuzzcli.stats.intervals import Figure
from fuzzcli.stats.ranking import Ranking, areas
from fuzzcli.tables.table import Table

HELD_ROWS = 250_000
"""A Tally keeps this many rows before it adds them to its sums, unless they come in groups."""


@dataclass(frozen=True)
class Evaluation:
    target: Target
    statuses: dict[Status, int]
    """How many labelled rows got each status that occurs."""
    unlabelled: int
    metrics: dict[str, Figure]
    """Sensitivity and its kin are here only where a positive class is named."""
    per_class: dict[str, dict[str, Figure]] = field(default_factory=dict)
    confusion: Ints | None = None
    """True class by predicted class, then a column of undecided rows."""
    rankings: dict[str, Ranking] = field(default_factory=dict)
    """By class: what `stats.curves` draws from."""
    groups: int | None = None

    @property
    def rows(self) -> int:
        """The labelled rows, undecided ones included."""
        return sum(self.statuses.values())

    @property
    def undecided(self) -> int:
        return sum(count for status, count in self.statuses.items() if status <= Status.TIE)

    @property
    def binned(self) -> bool:
        """Whether close scores were merged to bound memory."""
        return any(ranking.dropped for ranking in self.rankings.values())

    def at_thresholds(self, thresholds: Sequence[float] = ()) -> dict[float, dict[str, Figure]]:
        """The positive class's figures if it won from each of these scores up, or from some round ones."""
        if self.target.positive is None:
            return {}
        ranking = self.rankings[self.target.positive]
        return {
            threshold: curves.confusion_at(ranking, threshold).of_class(0)
            for threshold in sorted(thresholds or curves.round_thresholds(ranking))
        }

    def calibration(self) -> dict[str, list[curves.Band]]:
        """For the positive class, or else for each; nothing unless the scores are probabilities."""
        target = self.target
        names = target.classes if target.positive is None else (target.positive,)
        return {name: curves.calibration(self.rankings[name]) for name in names if target.probabilities}


def evaluate(
    model: Model,
    table: Table,
    output: Output | None = None,
    *,
    target: str | None = None,
    groups: Ints | None = None,
) -> Evaluation:
    """How well a model does on a table; `target` is the column of labels, where that is not the output's."""
    output = output or pick_output(model)
    truth = read_truth(table, output, target)
    answer = infer(model, table).answers[output.name]
    return summarise(Outcomes.of(answer, truth, groups), Target.of(model, output))


def summarise(outcomes: Outcomes, target: Target) -> Evaluation:
    tally = Tally(target)
    tally.add(outcomes)
    return tally.evaluation()


class Tally:
    """Takes outcomes batch by batch, in bounded memory."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._held: list[Outcomes] = []
        self._sums: _Sums | None = None
        self._statuses = np.zeros(len(Status), dtype=np.intp)
        self._unlabelled = 0

    def add(self, outcomes: Outcomes) -> None:
        if outcomes.groups is None and sum(map(len, self._held)) > HELD_ROWS:
            self._sums, self._held = self._total(Outcomes.join(self._held)), []
        labelled = ~np.isnan(outcomes.truth)
        kept = outcomes if labelled.all() else outcomes.take(labelled)
        self._unlabelled += len(outcomes) - len(kept)
        self._statuses += np.bincount(kept.status, minlength=len(Status))
        self._held.append(kept)

    def evaluation(self) -> Evaluation:
        """The figures so far. At least one batch must have been added."""
        held, groups = Outcomes.join(self._held), None
        if held.groups is not None:
            distinct, numbered = np.unique(held.groups, return_inverse=True)
            held, groups = replace(held, groups=numbered), len(distinct)
        statuses = {Status(index): int(count) for index, count in enumerate(self._statuses) if count}
        sums = self._total(held)
        evaluation = Evaluation(self._target, statuses, self._unlabelled, {}, groups=groups)
        if not self._target.classes:
            return replace(evaluation, metrics=sums.errors.figures())
        return _with_classes(evaluation, sums, held if self._sums is None else None)

    def _total(self, outcomes: Outcomes) -> "_Sums":
        sums = _sum_classes(outcomes, self._target) if self._target.classes else _sum_numbers(outcomes)
        return sums if self._sums is None else self._sums + sums


@dataclass(frozen=True)
class _Sums:
    errors: Errors
    """Of the number, or of the probabilities."""
    confusion: Confusion = field(default_factory=lambda: Confusion(np.zeros((0, 1), dtype=np.intp)))
    rankings: tuple[Ranking, ...] = ()

    def __add__(self, other: "_Sums") -> "_Sums":
        rankings = tuple(mine + theirs for mine, theirs in zip(self.rankings, other.rankings, strict=True))
        return _Sums(self.errors + other.errors, self.confusion + other.confusion, rankings)


def _known_errors(outcomes: Outcomes, errors: Floats) -> Errors:
    known = ~np.isnan(errors)
    groups = None if outcomes.groups is None else outcomes.groups[known]
    return Errors.of(outcomes.truth[known], errors[known], groups)


def _sum_numbers(outcomes: Outcomes) -> _Sums:
    return _Sums(_known_errors(outcomes, outcomes.predicted - outcomes.truth))


def _sum_classes(outcomes: Outcomes, target: Target) -> _Sums:
    truth, count = outcomes.truth.astype(np.intp), len(target.classes)
    predicted = np.nan_to_num(outcomes.predicted, nan=NO_CLASS).astype(np.intp)
    scores = outcomes.ranked_scores()
    rankings = tuple(Ranking.of(scores[:, index], truth == index) for index in range(count))
    distances = _distances(scores, truth) if target.probabilities else np.full(len(truth), np.nan)
    return _Sums(
        _known_errors(outcomes, distances), Confusion.of(truth, predicted, count, outcomes.groups), rankings
    )


def _distances(probabilities: Floats, truth: Ints) -> Floats:
    """The root of each row's Brier score: from 0 to 1 for two classes, and to 2 for more."""
    count = probabilities.shape[1]
    squares = sum((probabilities[:, index].clip(0, 1) - (truth == index)) ** 2 for index in range(count))
    distances: Floats = np.sqrt(np.minimum(squares, 2.0) / (2 if count == 2 else 1))
    return distances


def _with_classes(evaluation: Evaluation, sums: _Sums, every_row: Outcomes | None) -> Evaluation:
    target = evaluation.target
    if every_row is None:
        class_aucs, mean_auc = areas(sums.rankings)
    else:
        rows = every_row.ranked_scores(), every_row.truth.astype(np.intp)
        class_aucs, mean_auc = areas(sums.rankings, rows, every_row.groups)
    per_class = {
        name: {**sums.confusion.of_class(index), "auc": class_aucs[index]}
        for index, name in enumerate(target.classes)
    }
    metrics = {**sums.confusion.overall(), "auc": mean_auc}
    if target.positive is not None:
        own = per_class[target.positive]
        metrics |= {name: figure for name, figure in own.items() if name not in metrics}
        if len(target.classes) == 2:
            metrics["auc"] = own["auc"]
    if target.probabilities:
        worst = 1.0 if len(target.classes) == 2 else 2.0
        metrics["brier"] = sums.errors.mean_square().mapped(lambda score: min(score, worst))
    rankings = dict(zip(target.classes, sums.rankings, strict=True))
    return replace(
        evaluation, metrics=metrics, per_class=per_class, confusion=sums.confusion.counts, rankings=rankings
    )
