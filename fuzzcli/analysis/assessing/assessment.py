"""All that `fuzz eval` finds, from one pass over a table's batches."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from fuzzcli.analysis.assessing.request import Request
from fuzzcli.analysis.assessing.subgroups import Subgroups
from fuzzcli.analysis.evaluating.coverage import CoverageCounter, RuleCoverage
from fuzzcli.analysis.evaluating.evaluation import Evaluation, Tally
from fuzzcli.analysis.evaluating.outcomes import Outcomes
from fuzzcli.analysis.evaluating.truth import labelled_rows, read_truth, require_labels
from fuzzcli.learn.intake.groups import read_groups
from fuzzcli.learn.intake.repeats import count_copies
from fuzzcli.learn.intake.totals import without_totals
from fuzzcli.learn.provenance import fingerprint, trained_on
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.notices import note, warning
from fuzzcli.tables.parallel import map_in_order
from fuzzcli.tables.table import Table

FEW_GROUPS = 20


@dataclass(frozen=True)
class Assessment:
    evaluation: Evaluation
    subgroups: dict[str, dict[str, Evaluation]] = field(default_factory=dict)
    """By column, then by category or band."""
    rules: list[RuleCoverage] = field(default_factory=list)
    training_data: bool = False
    notices: list[Diagnostic] = field(default_factory=list)


class _Scored(NamedTuple):
    table: Table
    outcomes: Outcomes
    coverage: Floats
    fingerprint: int


def assess(request: Request, batches: Iterable[Table]) -> Assessment:
    """Works on all cores, in bounded memory unless rows come in groups."""
    model, target = request.program.model, request.target
    counter = CoverageCounter(request.program, request.output)
    tally, subgroups = Tally(target), [Subgroups(by, target) for by in request.by]
    coverage, hashed, rest = np.zeros(1), 0, map(request.with_gaps, batches)
    first, notices = without_totals(next(rest))
    notices += _copies(request, first)
    with closing(map_in_order(partial(_score, request, counter), chain([first], rest))) as results:
        for scored in results:
            tally.add(scored.outcomes)
            for each in subgroups:
                each.add(scored.table, scored.outcomes)
            coverage, hashed = coverage + scored.coverage, hashed + scored.fingerprint
    evaluation = tally.evaluation()
    require_labels(evaluation.rows, request.labels, first.path)
    seen = trained_on(model, hashed)
    return Assessment(
        evaluation,
        {each.header: each.evaluations() for each in subgroups},
        counter.rules(coverage, evaluation.rows) if request.rules else [],
        seen,
        [*notices, *_doubts(evaluation, seen)],
    )


def _score(request: Request, counter: CoverageCounter, table: Table) -> _Scored:
    truth = read_truth(table, request.output, request.labels)
    if request.rules:
        outcomes, coverage = counter.run(table, truth)
    else:
        answer = request.program.run(table).answers[request.output.name]
        outcomes, coverage = Outcomes.of(answer, truth), np.zeros(1)
    if request.group is not None:
        outcomes = replace(outcomes, groups=read_groups(table, request.group))
    model = request.program.model
    hashed = fingerprint(model, _relabelled(request, table)) if model.header else 0
    return _Scored(table, outcomes, coverage, hashed)


def _relabelled(request: Request, table: Table) -> Table:
    """The table with the labels under the output's own header."""
    return replace(table, columns={**table.columns, request.output.header: table.column(request.labels)})


def _copies(request: Request, table: Table) -> Iterator[Diagnostic]:
    if request.group is None:
        data = labelled_rows(_relabelled(request, table), request.output, request.program.model.read_inputs)
        if copies := count_copies(data):
            message = f"{copies:,} of {len(data):,} rows repeat another row"
            advice = "so the intervals are too narrow; remove the copies, or use --group COL"
            yield warning("repeated-rows", message, advice)


def _doubts(evaluation: Evaluation, training_data: bool) -> Iterator[Diagnostic]:
    if training_data:
        message = "this is the model's training data"
        advice = "so the figures flatter it; use new rows, or the estimate of fuzz train"
        yield warning("training-data", message, advice)
    if evaluation.groups is not None and evaluation.groups < FEW_GROUPS:
        message = f"under {FEW_GROUPS} groups, the intervals may be too narrow"
        yield warning("few-groups", message, "for figures on each, use --by")
    if evaluation.binned:
        message = "close scores were merged to bound memory"
        advice = "AUC, thresholds and calibration are approximate; all else is exact"
        yield note("binned", message, advice)
