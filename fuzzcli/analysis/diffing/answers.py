"""Which rows two models answer differently, and what that does to the figures."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzcli.analysis.evaluating.evaluation import Evaluation, summarise
from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target, all_classes, in_classes
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.engine.inference import Answer
from fuzzcli.engine.program import infer
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.stats.significance import mcnemar
from fuzzcli.tables.table import Column, Table

SAME = 1e-9
"""Numbers that differ by less than this share of the largest answer are the same answer."""


class Figures(NamedTuple):
    labels: Column
    before: Evaluation
    after: Evaluation
    better: int
    """Rows that became right, or for a number came closer."""
    worse: int
    p_value: float | None
    """For classes: McNemar's exact test of better against worse."""


@dataclass(frozen=True)
class AnswerChanges:
    """One output of both models on one table."""

    before: Answer
    after: Answer
    changed: Ints
    """The rows whose answer differs: in the table's order, or for a number the largest change first."""
    figures: Figures | None
    """None if the table has no true answers."""

    def transitions(self) -> Counter[tuple[str | float | None, str | float | None]]:
        """How many rows went from each class, or None for undecided, to each other."""
        rows = self.changed.tolist() if self.after.output.classes else []
        return Counter((self.before.prediction(row), self.after.prediction(row)) for row in rows)


def diff_answers(old: Model, new: Model, table: Table, target: str | None = None) -> list[AnswerChanges]:
    """For each output that both models show. `target` is the column of labels, if there is just one."""
    shown = {(each.name, each.is_numeric) for each in old.visible_outputs}
    names = [each.name for each in new.visible_outputs if (each.name, each.is_numeric) in shown]
    if not names:
        message = "the two models have no output of the same name and kind, so their answers do not compare"
        raise error("no-shared-output", message, "leave DATA out to compare the files alone")
    if target is not None and len(names) > 1:
        advice = f"name the columns {', '.join(names)}, or say FROM in the files"
        raise error("which-output", "--target is for models with one output", advice)
    before, after = infer(old, table).answers, infer(new, table).answers
    return [_compared((old, new), (before[name], after[name]), table, target) for name in names]


def _compared(
    models: tuple[Model, Model], answers: tuple[Answer, Answer], table: Table, target: str | None
) -> AnswerChanges:
    classes = all_classes(answer.output for answer in reversed(answers))
    before, after = answers = in_classes(answers[0], classes), in_classes(answers[1], classes)
    header = target or after.output.header
    labelled = target is not None or (table.find(header) and not table.column(header).empty.all())
    figures = _figures(models, answers, table, header) if labelled else None
    return AnswerChanges(before, after, _changed_rows(before, after), figures)


def _changed_rows(before: Answer, after: Answer) -> Ints:
    if after.output.classes:
        return np.flatnonzero(before.class_indices != after.class_indices)
    sizes = np.where(
        before.decided != after.decided, np.inf, np.nan_to_num(abs(after.values - before.values))
    )
    rows = np.flatnonzero(sizes > SAME * np.abs(np.nan_to_num(after.values)).max())
    return rows[np.argsort(-sizes[rows], kind="stable")]


def _figures(
    models: tuple[Model, Model], answers: tuple[Answer, Answer], table: Table, header: str
) -> Figures:
    outcomes = [Outcomes.of(answer, read_truth(table, answer.output, header)) for answer in answers]
    targets = (Target.of(model, answer.output) for model, answer in zip(models, answers, strict=True))
    before, after = map(summarise, outcomes, targets)
    known = ~np.isnan(outcomes[1].truth)
    old, new = (_misses(each, bool(after.target.classes))[known] for each in outcomes)
    p_value = mcnemar(old == 0, new == 0) if after.target.classes else None
    better, worse = int((new < old * (1 - SAME)).sum()), int((old < new * (1 - SAME)).sum())
    return Figures(table.column(header), before, after, better, worse, p_value)


def _misses(outcomes: Outcomes, classes: bool) -> Floats:
    sizes = np.nan_to_num(np.abs(outcomes.predicted - outcomes.truth), nan=np.inf)
    return np.where(classes, ~outcomes.right, sizes)
