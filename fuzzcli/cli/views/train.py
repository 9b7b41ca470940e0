"""What `fuzz train` shows: the task, the rules, the estimate, and what to type next."""

import shlex
import textwrap

from rich.text import Text

from fuzzcli.analysis.diffing.models import diff_models
from fuzzcli.analysis.evaluating.caveats import undecided_causes
from fuzzcli.analysis.evaluating.crossvalidation import splitting_word
from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.metrics import METRICS
from fuzzcli.analysis.training.estimate import Size, Validation, constant_accuracy
from fuzzcli.analysis.training.study import Study
from fuzzcli.cli.console import out, screen_width
from fuzzcli.cli.views.diff import show_changes
from fuzzcli.cli.views.grid import grid, numbers_grid
from fuzzcli.cli.views.train_rules import show_impact, show_rules, show_terms
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.learner import learner_of
from fuzzcli.model.labels import number_text
from fuzzcli.model.wording import counted

_MOST_CLASSES = 12
_GLUE = "\N{NO-BREAK SPACE}"


def show_study(study: Study, path: str, source: list[str]) -> None:
    """`source` is the arguments that give another command the same table."""
    model, start = study.fitted.model, study.recipe.start
    _paragraph(_task(study.data))
    _paragraph(f"{counted(len(study.data), 'row')}, {counted(len(study.data.inputs), 'input')}")
    size = f"{counted(len(model.rules), 'rule')} with {counted(model.condition_count, 'condition')}"
    method = learner_of(study.recipe).name
    _heading(size, f", {'tuned' if start else 'learned'}{f' by {method}' if method else ''}")
    show_rules(model, study.rules)
    if start is None:
        show_terms(model)
    show_impact(study.fitted.impact)
    _show_threshold(study)
    if start is not None:
        _heading("Changes")
        show_changes(diff_models(start, model))
    if study.validation and study.estimate:
        _heading("On unseen rows", f" ({_scheme(study.validation, study.estimate)}; 95% intervals)")
        _show_estimate(study.estimate, study.before)
    if study.sizes:
        _heading("By size", " (pick one with --max-rules)")
        _show_sizes(study.sizes)
    _heading(f"Wrote {path}", ", which is plain text that you can edit. Next:")
    model_name, data_name = shlex.quote(path), shlex.join(source)
    for command in ("explain {} {} --row 1", "check {} {}", "score {} {} -o scored.csv"):
        out.print(f"  fuzz {command.format(model_name, data_name)}", soft_wrap=True)


def _paragraph(text: str, style: str = "") -> None:
    out.print(textwrap.fill(text, screen_width()).replace(_GLUE, " "), style=style, soft_wrap=True)


def _heading(title: str, rest: str = "") -> None:
    out.print()
    out.print(Text.assemble((title, "bold"), rest), soft_wrap=True)


def _task(data: Dataset) -> str:
    head = f"{data.task.capitalize()} of {data.output.header}"
    if not (classes := data.output.classes):
        return f"{head}: {data.target.min():g} to {data.target.max():g}"
    if len(classes) > _MOST_CLASSES:
        return f"{head}: {len(classes)} classes"
    counts = zip(classes, data.class_counts, strict=True)
    return f"{head}: {', '.join(f'{name}{_GLUE}({count:,})' for name, count in counts)}"


def _show_threshold(study: Study) -> None:
    model = study.fitted.model
    options, wanted = model.options(study.data.output_in(model)), study.recipe.min_sensitivity
    if wanted is not None and options.threshold is not None:
        out.print()
        _paragraph(
            f'It answers "{options.positive}" from a score of {number_text(options.threshold)}, '
            f"a threshold set on held-out rows for {100 * wanted:g}% sensitivity."
        )


def _scheme(validation: Validation, estimate: Evaluation) -> str:
    manner = splitting_word(validation.data)
    if validation.fits == 1:
        return f"a {manner} hold-out of {estimate.rows:,}"
    return f"{manner} {validation.fits}-fold cross-validation"


def _show_estimate(estimate: Evaluation, before: Evaluation | None) -> None:
    shown = [estimate] if before is None else [before, estimate]
    table = grid("", "") if before is None else grid("", "before", "after")
    target = estimate.target
    for name in ("accuracy", "balanced_accuracy", "auc") if target.classes else ("r2", "rmse", "mae"):
        table.add_row(METRICS[name].label, *(METRICS[name].figure_text(each.metrics[name]) for each in shown))
        if name == "accuracy" and before is None:
            commonest, accuracy = constant_accuracy(estimate)
            table.add_row(f"  if always {commonest}", METRICS[name].value_text(accuracy), style="dim")
    for label, name, of in _class_lines(estimate):
        table.add_row(label, *(METRICS[name].figure_text(each.per_class[of][name]) for each in shown))
    if any(each.undecided for each in shown):
        label = "Undecided, so wrong" if target.classes else "Undecided"
        table.add_row(label, *(undecided_causes(each) or "0" for each in shown))
    out.print(table)


def _class_lines(estimate: Evaluation) -> list[tuple[str, str, str]]:
    """Each line's label, figure and class: the positive class's, or those of the classes found least."""
    if positive := estimate.target.positive:
        return [
            (f"{METRICS[name].label}, {positive}", name, positive) for name in ("sensitivity", "specificity")
        ]
    classes = list(estimate.per_class)
    if len(classes) > _MOST_CLASSES:
        classes.sort(key=lambda each: estimate.per_class[each]["sensitivity"].value or 0)
    return [(f"Sensitivity, {each}", "sensitivity", each) for each in classes[:_MOST_CLASSES]]


def _show_sizes(sizes: list[Size]) -> None:
    name, second = ("accuracy", "balanced_accuracy") if sizes[0].evaluation.target.classes else ("r2", "rmse")
    table = numbers_grid("At most", "Rules", "Conditions", METRICS[name].label, "", METRICS[second].label)
    for limit, rules, conditions, evaluation in sizes:
        figure = evaluation.metrics[name]
        table.add_row(
            str(limit),
            f"{rules:.1f}",
            f"{conditions:.1f}",
            METRICS[name].value_text(figure.value),
            Text(METRICS[name].interval_text(figure), "dim"),
            METRICS[second].value_text(evaluation.metrics[second].value),
        )
    out.print(table)
