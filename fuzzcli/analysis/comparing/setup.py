"""From an experiment and its table to a comparison."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.analysis.comparing.comparison import Comparison, contrast, run_contenders
from fuzzcli.analysis.comparing.contenders import Contender, Fixed, Learned, Standard
from fuzzcli.analysis.comparing.contrasts import CLASS_METRICS, NUMBER_METRICS
from fuzzcli.analysis.comparing.experiment import Experiment
from fuzzcli.analysis.comparing.plan import Plan, file_plan, folds_plan, hold_out_plan, whole_plan
from fuzzcli.analysis.evaluating.crossvalidation import FOLDS
from fuzzcli.analysis.evaluating.outcomes import Target, all_classes
from fuzzcli.analysis.evaluating.truth import labelled_rows, require_labels
from fuzzcli.analysis.variables import find_variable, output_for
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.intake.repeats import repeated_rows
from fuzzcli.learn.intake.screening import screen
from fuzzcli.learn.intake.target import find_class
from fuzzcli.learn.intake.totals import without_totals
from fuzzcli.learn.method import Progress, silent
from fuzzcli.learn.provenance import fingerprint, trained_on
from fuzzcli.learn.settings import bad_option
from fuzzcli.model.diagnostics import Diagnostic, error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.notices import warning
from fuzzcli.model.statements import Output
from fuzzcli.tables.table import Table


@dataclass(frozen=True)
class Setup:
    """An experiment with all that depends on its table settled."""

    experiment: Experiment
    data: Dataset
    target: Target
    plan: Plan
    metric: str
    notices: list[Diagnostic]
    seen: list[str]

    def run(self, progress: Progress = silent) -> Comparison:
        experiment = self.experiment
        results = run_contenders(
            experiment.contenders, self.data, self.target, self.plan, experiment.jobs, progress
        )
        reference, contrasts = contrast(results, self.target, self.plan, self.metric, experiment.against)
        return Comparison(
            self.target,
            len(self.data),
            self.plan,
            self.metric,
            results,
            reference,
            contrasts,
            self.seen,
            self.notices,
        )


def set_up(experiment: Experiment, table: Table) -> Setup:
    files = {name: model for name, each in experiment.contenders.items() if (model := _file_of(each))}
    learns = not all(isinstance(each, Fixed) for each in experiment.contenders.values())
    table = replace(table, lines=np.arange(table.rows) + 1) if table.lines is None else table
    cases, notices = without_totals(table)
    data = _rows(experiment, cases, list(files.values()), learns)
    notices += [*data.notices, *(screen(data) if learns else repeated_rows(data))]
    contenders = dict(experiment.contenders)
    if experiment.by_default:
        del contenders["linear" if data.output.classes else "logistic"]
    experiment = replace(experiment, contenders=_settled(contenders, data))
    if experiment.against is not None and experiment.against not in experiment.contenders:
        advice = suggest(experiment.against, experiment.contenders)
        raise error("bad-option", f'--against: "{experiment.against}" is not among those compared', advice)
    outputs = list(_outputs(data, list(files.values())))
    data = _widened(data, outputs)
    target = _target(experiment, data, outputs)
    seen = [name for name, model in files.items() if _has_seen(model, data.table)]
    for name in seen:
        message = f"{name} was trained on this table, so its figures are flattered"
        notices.append(warning("training-data", message, "compare its --method instead"))
    plan = _plan(experiment, data, table, learns)
    return Setup(experiment, data, target, plan, _metric(experiment, target), notices, seen)


def _file_of(contender: Contender) -> Model | None:
    return contender.model if isinstance(contender, Fixed) else contender.recipe.start


def _rows(experiment: Experiment, table: Table, files: list[Model], learns: bool) -> Dataset:
    """Where there is a rule file, its output says what the target is."""
    recipe = experiment.recipe
    if not files:
        return prepare(table, recipe)
    output = output_for(files[0], recipe.target)
    output = replace(output, column=recipe.target or output.header)
    if learns:
        task = recipe.task or ("classification" if output.classes else "regression")
        return prepare(table, replace(recipe, target=output.header, task=task))
    inputs = tuple(each for each in files[0].read_inputs if table.find(each.header) is not None)
    data = labelled_rows(table, output, inputs, recipe.group)
    require_labels(len(data), output.header, table.path)
    return data


def _settled(contenders: dict[str, Contender], data: Dataset) -> dict[str, Contender]:
    """Every learner gets the same target and task."""
    settled: dict[str, Contender] = {}
    for name, each in contenders.items():
        if isinstance(each, Learned | Standard):
            start = each.recipe.start
            each = replace(
                each,
                recipe=replace(each.recipe, target=data.output.header, task=None if start else data.task),
            )
        settled[name] = each
    return settled


def _outputs(data: Dataset, files: list[Model]) -> Iterator[tuple[Model, Output]]:
    """Each file's output for the target, where it is plain which that is and it knows every label."""
    labels = set(map(label_key, data.output.classes))
    for model in files:
        if find_variable(model.outputs, data.output.header) or len(model.visible_outputs) == 1:
            output = output_for(model, data.output.header)
            if labels <= set(map(label_key, output.classes)):
                yield model, output


def _widened(data: Dataset, outputs: list[tuple[Model, Output]]) -> Dataset:
    """With the classes that a file may answer though no row has them."""
    if not data.output.classes:
        return data
    classes = all_classes([data.output, *(output for _, output in outputs)])
    return replace(data, output=replace(data.output, classes=classes))


def _target(experiment: Experiment, data: Dataset, outputs: list[tuple[Model, Output]]) -> Target:
    """Of two classes, the positive one is as given, as a file says, or else the rarer."""
    output = data.output
    named = [experiment.recipe.positive]
    if len(output.classes) == 2:
        named += (model.options(own).positive for model, own in outputs)
        named.append(output.classes[int(data.class_counts[1] <= data.class_counts[0])])
    positive = next(filter(None, named), None)
    return Target(
        output.header, output.classes, positive and output.classes[find_class(output, positive, "--positive")]
    )


def _has_seen(model: Model, table: Table) -> bool:
    readable = all(table.find(header) is not None for header in model.read_headers)
    return readable and trained_on(model, fingerprint(model, table))


def _plan(experiment: Experiment, data: Dataset, table: Table, learns: bool) -> Plan:
    if experiment.folds is not None:
        assert table.lines is not None and data.table.lines is not None
        return file_plan(data, experiment.folds, np.isin(table.lines, data.table.lines))
    if experiment.holdout is not None:
        return hold_out_plan(data, experiment.holdout, experiment.repeats, experiment.seed)
    if not learns and experiment.cv is None and experiment.repeats == 1:
        return whole_plan(data)
    return folds_plan(data, experiment.cv or FOLDS, experiment.repeats, experiment.seed)


def _metric(experiment: Experiment, target: Target) -> str:
    choices = CLASS_METRICS if target.classes else NUMBER_METRICS
    metric = (experiment.metric or choices[0]).lower().replace("-", "_")
    if metric not in choices:
        raise bad_option("metric", f"one of {', '.join(choices)}", experiment.metric)
    return metric
