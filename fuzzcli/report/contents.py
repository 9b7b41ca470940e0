"""Everything that a report says, gathered from its subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from fuzzcli.analysis.assessing.assessment import Assessment
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.variables import output_for
from fuzzcli.engine.program import Program
from fuzzcli.learn.method import Progress, silent
from fuzzcli.model.model import Model
from fuzzcli.report.cases import Case, Casebook
from fuzzcli.report.charts.canvas import Chart
from fuzzcli.report.charts.confusion import confusion_chart
from fuzzcli.report.charts.importance import importance_chart
from fuzzcli.report.charts.residuals import residual_charts
from fuzzcli.report.charts.response import surface_chart
from fuzzcli.report.charts.score_curves import curve_charts
from fuzzcli.report.charts.terms import term_charts
from fuzzcli.report.charts.training import training_charts
from fuzzcli.report.history import Run
from fuzzcli.report.subject import Subject
from fuzzcli.report.surface import response_surface

MOST_INPUTS = 18


@dataclass(frozen=True)
class Wishes:
    title: str | None = None
    sources: dict[str, str] = field(default_factory=dict)
    """What to call each file, by its part: Model, Data, …"""
    start: Model | None = None
    runs: tuple[Run, ...] = ()
    surface: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    """Real rows to explain in place of chosen cases, counted from 1."""
    identifier: str | None = None
    everything: bool = False
    """Whether to show every rule and input, however many."""


@dataclass(frozen=True)
class Report:
    subject: Subject
    wishes: Wishes
    assessment: Assessment
    before: Evaluation | None
    cases: list[Case]
    charts: dict[str, list[Chart]]
    """By the part of the page that shows them."""


def gather(subject: Subject, wishes: Wishes, progress: Progress = silent) -> Report:
    assessment = subject.assess(replace(subject.request, rules=True))
    progress(0.4)
    evaluation, casebook = assessment.evaluation, Casebook(subject, wishes.identifier)
    cases = casebook.asked(wishes.rows) or casebook.chosen()
    progress(0.8)
    classes = subject.output.classes
    inputs = list(subject.importance)[: None if wishes.everything else MOST_INPUTS]
    charts = {
        "confusion": [confusion_chart(evaluation)] if classes else [],
        "performance": list(curve_charts(evaluation, subject.least) if classes else residual_charts(subject)),
        "terms": list(term_charts(subject, wishes.start, inputs)),
        "behaviour": list(_behaviour_charts(subject, wishes.surface)),
        "training": list(training_charts(wishes.runs)),
    }
    before = None if wishes.start is None else _evaluate_start(subject, wishes.start)
    return Report(subject, wishes, assessment, before, cases, charts)


def _behaviour_charts(subject: Subject, inputs: Sequence[str]) -> Iterator[Chart]:
    if surface := response_surface(subject, inputs):
        yield importance_chart(subject.importance)
        yield surface_chart(surface, subject.target)


def _evaluate_start(subject: Subject, start: Model) -> Evaluation:
    output, positive = output_for(start, subject.output.name), subject.target.positive
    request = replace(subject.request, program=Program(start), output=output, positive=positive, by=())
    return subject.assess(request).evaluation
