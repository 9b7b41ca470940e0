"""A report set as one HTML page."""

from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fuzzcli.analysis.evaluating.caveats import caveats
from fuzzcli.analysis.sentences import size_text
from fuzzcli.model.wording import counted
from fuzzcli.report.cards import card
from fuzzcli.report.charts.canvas import FULL, Chart, inline_svg
from fuzzcli.report.contents import MOST_INPUTS, Report
from fuzzcli.report.grids import further_grids, headline, metrics_grid, transposed
from fuzzcli.report.rule_lines import mechanics, rule_lines

MOST_RULES = 40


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
    rules = rule_lines(subject, assessment.rules)
    metrics = metrics_grid(evaluation, report.before)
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
        "headline": headline(evaluation),
        "caveats": [f"{line}." for line in caveats(evaluation)],
        "metrics": transposed(metrics) if across else metrics,
        "across": across,
        "grids": list(further_grids(evaluation, assessment.subgroups, subject.least)),
        "mechanics": mechanics(subject),
        "rules": [rules[at][1] for at in sorted(widest[: None if wishes.everything else MOST_RULES])],
        "rules_left_out": 0 if wishes.everything else max(0, len(rules) - MOST_RULES),
        "inputs_left_out": 0 if wishes.everything else max(0, len(subject.values) - MOST_INPUTS),
        "cards": [card(subject, case) for case in report.cases],
        "charts": report.charts,
    }
