"""From a table and a Recipe to a model, as it reads back from its own text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np

from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import METHOD_NAMES, Fitted, Method, Progress, find_method, silent, stage
from fuzzcli.learn.preparation import prepare, prepare_part, with_missing
from fuzzcli.learn.provenance import stamped
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.settings import Setting, flag, method_options, settings_of
from fuzzcli.learn.target import find_class
from fuzzcli.learn.threshold import FOLDS, held_out_scores, threshold_for, with_decision
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Table


@dataclass(frozen=True)
class Learner:
    """A Recipe's method, with its options checked."""

    name: str | None
    """None for the tuning of a person's file."""
    method: Method[Any]
    options: Any


def _method(name: str | None) -> Method[Any]:
    method: Method[Any] = import_module("fuzzcli.learn.tuning").METHOD if name is None else find_method(name)
    return method


def option_users() -> dict[str, dict[str, Setting]]:
    """By option name, the methods that have it; `--from` stands for tuning."""
    users: dict[str, dict[str, Setting]] = {}
    for method in (*METHOD_NAMES, None):
        for name, setting in settings_of(_method(method).options).items():
            users.setdefault(name, {})[method or "--from"] = setting
    return users


def learner_of(recipe: Recipe) -> Learner:
    """Raises FuzzError for all that is wrong with a Recipe whatever the table."""
    name = recipe.method or (None if recipe.start else METHOD_NAMES[0])
    method = _method(name)
    if recipe.start is not None and method.refit is None:
        able = ", ".join(each for each in METHOD_NAMES if find_method(each).refit)
        raise error("cannot-refit", f"{name} cannot start from a file", f"leave --method out, or use {able}")
    given = {key: value for key, value in recipe.options.items() if value is not None}
    own = settings_of(method.options)
    for key in (key for key in given if key not in own):
        users = option_users().get(key)
        advice = f"it is for {', '.join(users)}" if users else suggest(flag(key), map(flag, own), most=20)
        raise error("unused-option", f"{name or '--from'} does not use {flag(key)}", advice)
    return Learner(name, method, method_options(method.options, given))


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
        data = replace(
            data, output=replace(data.output, options=replace(data.output.options, positive=named))
        )
        start = start and _with_positive(start, data, named)
    recipe = replace(recipe, start=start)
    parts = 1 if recipe.min_sensitivity is None else 1 + FOLDS
    fitted = _run(learner, data, recipe, stage(progress, 0, 1 / parts))
    model, notices = fitted.model, fitted.notices
    if named is not None:
        model = with_decision(model, data.output.name, positive=named)
    if positive is not None and recipe.min_sensitivity is not None:

        def learn(part: Dataset) -> Model:
            return _run(learner, part, recipe, silent).model

        scores = held_out_scores(data, positive, learn, learner.options.seed, stage(progress, 1 / parts, 1))
        threshold, doubts = threshold_for(scores, recipe.min_sensitivity)
        notices += tuple(doubts)
        if threshold is not None:
            model = with_decision(model, data.output.name, threshold=threshold)
    return replace(fitted, model=parse(print_model(model)), notices=notices)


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


def _run(learner: Learner, data: Dataset, recipe: Recipe, progress: Progress) -> Fitted:
    data = _weighted(data, recipe)
    if recipe.start is None:
        return learner.method.fit(data, learner.options, progress)
    assert learner.method.refit is not None
    return learner.method.refit(recipe.start, data, learner.options, progress)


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
