"""Everything that a report says, gathered and then set as one HTML page."""

from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fuzzcli.analysis.assess.assessment import Assessment, assess
from fuzzcli.analysis.evaluation import Evaluation
from fuzzcli.analysis.outcomes import output_for
from fuzzcli.analysis.sentences import counted, size_text
from fuzzcli.engine.program import Program
from fuzzcli.learn.method import Progress, silent
from fuzzcli.model.model import Model
from fuzzcli.report import wording
from fuzzcli.report.cards import card
from fuzzcli.report.cases import Case, Casebook
from fuzzcli.report.charts.canvas import FULL, Chart, inline_svg
from fuzzcli.report.charts.classes import confusion_chart, curve_charts
from fuzzcli.report.charts.importance import importance_chart
from fuzzcli.report.charts.residuals import residual_charts
from fuzzcli.report.charts.response import surface_chart
from fuzzcli.report.charts.terms import term_charts
from fuzzcli.report.charts.training import training_charts
from fuzzcli.report.history import Run
from fuzzcli.report.subject import Subject, batches
from fuzzcli.report.surface import response_surface

MOST_RULES, MOST_INPUTS = 40, 18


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
    assessment = assess(replace(subject.request, rules=True), batches(subject.whole))
    progress(0.4)
    evaluation, casebook = assessment.evaluation, Casebook(subject, wishes.identifier)
    cases = casebook.asked(wishes.rows) or casebook.chosen()
    progress(0.8)
    surface, classes = response_surface(subject, wishes.surface), subject.output.classes
    inputs = list(subject.importance)[: None if wishes.everything else MOST_INPUTS]
    charts = {
        "confusion": [confusion_chart(evaluation)] if classes else [],
        "performance": list(curve_charts(evaluation, subject.least) if classes else residual_charts(subject)),
        "terms": list(term_charts(subject, wishes.start, inputs)),
        "behaviour": [importance_chart(subject.importance), surface_chart(surface, subject.target)]
        if surface
        else [],
        "training": list(training_charts(wishes.runs)),
    }
    before = None if wishes.start is None else _evaluate_start(subject, wishes.start)
    return Report(subject, wishes, assessment, before, cases, charts)


def _evaluate_start(subject: Subject, start: Model) -> Evaluation:
    output, positive = output_for(start, subject.output.name), subject.target.positive
    request = replace(subject.request, program=Program(start), output=output, positive=positive, by=())
    return assess(request, batches(subject.whole)).evaluation


def page_html(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("fuzzcli.report"),
        autoescape=True,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    # Matplotlib has escaped the text inside a chart.
    environment.filters["svg"] = lambda chart: Markup(inline_svg(chart))
    environment.filters["counted"] = counted
    environment.tests["wide"] = _is_wide
    return environment.get_template("page.html").render(_facts(report))


def _is_wide(chart: Chart) -> bool:
    return chart.frame.width == FULL


def _facts(report: Report) -> dict[str, Any]:
    subject, wishes, assessment = report.subject, report.wishes, report.assessment
    model, evaluation = subject.model, assessment.evaluation
    rules = wording.rule_lines(subject, assessment.rules)
    metrics = wording.metrics_grid(evaluation, report.before)
    # Beside a wide confusion matrix there is no column to stand in.
    across = len(metrics.rows) <= 5 and any(map(_is_wide, report.charts["confusion"]))
    widest = sorted(range(len(rules)), key=lambda at: -rules[at][0])
    return {
        "title": wishes.title or f"A fuzzy model of {subject.output.name}",
        "version": version("fuzzcli"),
        "subject": subject,
        "wishes": wishes,
        "evaluation": evaluation,
        "assessment": assessment,
        "size": size_text(model),
        "header": [line.strip() for line in model.header],
        "headline": wording.headline(evaluation),
        "caveats": list(wording.caveats(evaluation)),
        "metrics": wording.transposed(metrics) if across else metrics,
        "across": across,
        "grids": list(wording.further_grids(evaluation, assessment.subgroups, subject.least)),
        "mechanics": wording.mechanics(subject),
        "rules": [rules[at][1] for at in sorted(widest[: None if wishes.everything else MOST_RULES])],
        "rules_left_out": 0 if wishes.everything else max(0, len(rules) - MOST_RULES),
        "inputs_left_out": 0 if wishes.everything else max(0, len(subject.values) - MOST_INPUTS),
        "cards": [card(subject, case) for case in report.cases],
        "charts": report.charts,
    }
