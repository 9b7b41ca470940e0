"""What `fuzz eval` shows in a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from fuzzcli.analysis.assessing.assessment import Assessment
from fuzzcli.analysis.assessing.gates import Gate
from fuzzcli.analysis.evaluating.caveats import THRESHOLD_CAVEAT, caveats
from fuzzcli.analysis.evaluating.coverage import RuleCoverage
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.metrics import AMOUNT, CLASS_RATES, METRICS, RATE, headline_metrics
from fuzzcli.cli.console import out
from fuzzcli.cli.views.figures import confusion_grid, figures_grid, metrics_grid
from fuzzcli.cli.views.grid import numbers_grid
from fuzzcli.language.phrases import conclusion_text, condition_text
from fuzzcli.model.labels import number_text
from fuzzcli.model.wording import counted, line_text
from fuzzcli.stats.curves import calibration_error

Section = Iterator[RenderableType]


def show_assessment(
    assessment: Assessment, gates: Sequence[Gate], thresholds: Sequence[float] | None, calibration: bool
) -> None:
    """With `thresholds` of None there is no such table; with none listed, it has round ones."""
    evaluation = assessment.evaluation
    sections = [_heading(evaluation, assessment.training_data), _figures(evaluation)]
    sections += (_subgroups(header, parts, evaluation) for header, parts in assessment.subgroups.items())
    if thresholds is not None:
        sections.append(_thresholds(evaluation, thresholds))
    if calibration:
        sections.append(_calibration(evaluation))
    if assessment.rules:
        sections.append(_rules(assessment.rules))
    for section in sections:
        for piece in section:
            out.print(piece)
    if passed := [gate for gate in gates if gate.passes(evaluation)]:
        out.print("", *(f"Passed --require {gate.outcome(evaluation)}" for gate in passed), sep="\n")
    elif out.is_terminal and len(sections) == 2:
        target = evaluation.target
        more = [
            "--rules",
            "--by COL",
            *["--thresholds"] * bool(target.positive),
            *["--calibration"] * target.probabilities,
        ]
        out.print(f"\nFor more: {', '.join(more)}", style="dim")


def _title(text: str) -> Text:
    return Text(f"\n{text}", style="bold")


def _heading(evaluation: Evaluation, training_data: bool) -> Section:
    target = evaluation.target
    groups = "" if evaluation.groups is None else f" in {counted(evaluation.groups, 'group')}"
    positive = "" if target.positive is None else f"; positive class: {target.positive}"
    rows = counted(evaluation.rows, "training row" if training_data else "row")
    yield Text(f"{target.name} on {rows}{groups}{positive}", style="bold")
    yield from caveats(evaluation)


def _figures(evaluation: Evaluation) -> Section:
    yield from ("", metrics_grid(evaluation))
    if evaluation.confusion is not None:
        yield from ("", confusion_grid(evaluation))
        if evaluation.target.needs_each_class:
            yield from ("", figures_grid("class", evaluation.per_class, (*CLASS_RATES, "auc")))


def _subgroups(header: str, parts: dict[str, Evaluation], whole: Evaluation) -> Section:
    names = headline_metrics(whole.target)
    rows = {f"{name} ({part.rows:,})": part.metrics for name, part in parts.items()}
    yield from (_title(f"By {header}"), figures_grid(f"{header} (rows)", rows, names))


def _thresholds(evaluation: Evaluation, thresholds: Sequence[float]) -> Section:
    yield _title(f"If {evaluation.target.positive} won wherever its score reached")
    names = (*CLASS_RATES, "accuracy")
    table = numbers_grid("threshold", *(METRICS[name].label for name in names))
    for threshold, figures in evaluation.at_thresholds(thresholds).items():
        table.add_row(
            number_text(threshold), *(METRICS[name].value_text(figures[name].value) for name in names)
        )
    yield table
    yield Text(THRESHOLD_CAVEAT, style="dim")


def _calibration(evaluation: Evaluation) -> Section:
    for name, bands in evaluation.calibration().items():
        yield _title(f"Calibration of {name}: mean gap {RATE.value_text(calibration_error(bands))}")
        table = numbers_grid("probability", "rows", "predicted", "observed")
        for band in bands:
            cells = f"{band.rows:,}", RATE.value_text(band.predicted), RATE.figure_text(band.observed)
            table.add_row(f"{band.low:.1f}–{band.high:.1f}", *cells)
        yield table


def _rules(rules: Sequence[RuleCoverage]) -> Section:
    classes = all(rule.mean is None for rule in rules)
    table = numbers_grid("line", "rows", "share", "right" if classes else "mean")
    table.add_column("rule", max_width=max(36, out.width - 44) if out.is_terminal else None)
    for rule in rules:
        written = rule.link.rule
        text = f"IF {condition_text(written.condition)} THEN {conclusion_text(rule.link.conclusion)}"
        quality = RATE.figure_text(rule.precision) if classes else AMOUNT.value_text(rule.mean)
        table.add_row(
            line_text(written), f"{rule.rows:,}", RATE.value_text(rule.coverage.value), quality, text
        )
    yield from (_title("What each rule covers"), table)
