"""From a table and a Recipe to a model, as it reads back from its own text."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.adjusting.editing import with_decision
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.missing import with_missing
from fuzzcli.learn.intake.preparation import prepare, prepare_part
from fuzzcli.learn.intake.target import find_class
from fuzzcli.learn.learner import learner_of
from fuzzcli.learn.method import Fitted, Progress, silent, stage
from fuzzcli.learn.parts.sampling import INNER_FOLDS
from fuzzcli.learn.provenance import stamped
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.threshold import held_out_scores, threshold_for
from fuzzcli.model.diagnostics import Diagnostic, error, suggest
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Table


def train(table: Table, recipe: Recipe, progress: Progress = silent) -> Fitted:
    """The model that `fuzz train` writes."""
    learner_of(recipe)
    data = prepare(table, recipe)
    fitted = train_prepared(data, recipe, progress)
    return replace(fitted, notices=data.notices + fitted.notices)


def train_prepared(data: Dataset, recipe: Recipe, progress: Progress = silent) -> Fitted:
    """`fit`, with the header that records how."""
    fitted, learner = fit(data, recipe, progress), learner_of(recipe)
    model = stamped(fitted.model, data, recipe, learner.name, learner.options)
    return replace(fitted, model=parse(print_model(model)))


def fit(data: Dataset, recipe: Recipe, progress: Progress = silent) -> Fitted:
    """Everything that is fitted, from these rows alone: a fold's model comes from here too."""
    learner = learner_of(recipe)
    if data.task not in learner.method.tasks:
        kind = "classes" if data.output.classes else "numbers"
        message = f'{learner.name} does not do {data.task}, and "{data.output.header}" holds {kind}'
        raise error("wrong-task", message, "choose another --method, or see --task and --target")
    positive = _positive(data, recipe)
    start = recipe.start and with_missing(recipe.start, recipe)
    named = None if positive is None or recipe.positive is None else data.output.classes[positive]
    if named is not None:
        options = replace(data.output.options, positive=named)
        data = replace(data, output=replace(data.output, options=options))
        start = start and _with_positive(start, data, named)

    def learn(rows: Dataset, progress: Progress = silent) -> Fitted:
        return learner.run(start, _weighted(rows, recipe), progress)

    parts = 1 if recipe.min_sensitivity is None else 1 + INNER_FOLDS
    fitted = learn(data, stage(progress, 0, 1 / parts))
    model, doubts = fitted.model, list[Diagnostic]()
    if named is not None:
        model = with_decision(model, data.output.name, positive=named)
    if positive is not None and recipe.min_sensitivity is not None:
        scores = held_out_scores(data, positive, learn, learner.options.seed, stage(progress, 1 / parts, 1))
        threshold, doubts = threshold_for(scores, recipe.min_sensitivity)
        model = with_decision(model, data.output.name, threshold=threshold)
    return replace(fitted, model=parse(print_model(model)), notices=(*fitted.notices, *doubts))


def fold_fitter(data: Dataset, recipe: Recipe) -> Callable[[Table], Model]:
    """What cross-validation calls with the training rows of each fold of `data.table`."""
    return lambda table: fit(prepare_part(data, table, recipe), recipe).model


def _positive(data: Dataset, recipe: Recipe) -> int | None:
    label = recipe.positive
    if label is None and recipe.start is not None and data.output.classes:
        label = recipe.start.options(data.output).positive
    if label is not None:
        return find_class(data.output, label, "--positive")
    if recipe.min_sensitivity is not None:
        advice = suggest("", data.output.classes) or f'"{data.output.name}" is a number; see --task'
        raise error("no-positive", "--min-sensitivity needs --positive CLASS, the class to catch", advice)
    return None


def _with_positive(start: Model, data: Dataset, positive: str) -> Model:
    options = start.options(data.output_in(start))
    if options.threshold is not None and options.positive != positive:
        message = f'the file has a threshold for "{options.positive}", which would not suit "{positive}"'
        raise error("bad-option", message, "leave --positive out, or take the threshold out of the file")
    return with_decision(start, data.output.name, positive=positive)


def _weighted(data: Dataset, recipe: Recipe) -> Dataset:
    if recipe.class_weights is None:
        return data
    if not data.output.classes:
        raise error("not-classes", f'--class-weights is for classes, but "{data.output.name}" is a number')
    if recipe.class_weights == "balanced":
        by_class = 1 / np.maximum(data.class_counts, 1)
    else:
        by_class = np.ones(len(data.output.classes))
        for label, weight in recipe.class_weights:
            by_class[find_class(data.output, label, "--class-weights")] = weight
    weights = data.weights * by_class[data.class_indices]
    return replace(data, weights=weights / weights.mean())
