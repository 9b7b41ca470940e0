"""Hybrid learning on a person's Sugeno file: only the numbers of its terms and equations change."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.adjusting.editing import with_asked_tnorm
from fuzzcli.learn.adjusting.free_terms import free_terms
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.methods.anfis.descent import descend, split_rows
from fuzzcli.learn.methods.anfis.file_learner import FileLearner, solved_outputs
from fuzzcli.learn.methods.anfis.options import AnfisOptions
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.learn.settings import flag
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.finishing import finished, notices
from fuzzcli.learn.tuning.options import TuningOptions
from fuzzcli.learn.tuning.state import Freedom, State
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model

_ABOUT_NEW_RULES = (
    "max_rules",
    "shape",
    "order",
    "max_inputs",
    "structure",
    "terms",
    "radius",
    "max_conditions",
)
_FINAL_ROWS = 20_000
_STEP_UNIT = 4.0
"""A file's numbers move in standard deviations, of which four make one of ANFIS's scaled units."""


def refit(given: Model, data: Dataset, options: AnfisOptions, progress: Progress) -> Fitted:
    _check(given, data, options)
    model = with_asked_tnorm(given, options.tnorm)
    cases = Cases.of(model, data)
    moving, judging = split_rows(data, options)
    sample = data.take(moving if judging is None else np.concatenate([moving, judging]))
    freedom = Freedom(free_terms(model, cases.output), weights=True, stiffness=0.0)
    state = State.of(model, Cases.of(model, sample), freedom)
    numbers = state.objective.numbers
    learner = FileLearner(numbers, state.objective.cases, sample, len(moving), options.ridge)
    best, history = descend(
        numbers.start,
        learner.measure,
        lambda at, change: numbers.moved(at, _STEP_UNIT * change),
        options,
        progress,
    )
    start, result = cases.verdict(model), model
    rows = data.take(some_rows(len(data), _FINAL_ROWS, options.seed))
    everything = FileLearner(numbers, Cases.of(model, rows), rows, len(rows), options.ridge)
    # The engine has the last word: failing the trained terms, the author's with new equations.
    for terms in (best, numbers.start):
        solved = replace(state, vector=everything.solved(terms))
        if cases.no_worse(solved.model, start):
            result = finished(solved, cases, start.error, TuningOptions(), restore=False)
            break
    return Fitted(result, history, notices(given, result, cases))


def _check(model: Model, data: Dataset, options: AnfisOptions) -> None:
    for name in _ABOUT_NEW_RULES:
        if getattr(options, name) != getattr(AnfisOptions(), name):
            message = f"anfis keeps the rules of a --from file, so it does not use {flag(name)}"
            raise error("unused-option", message)
    if not solved_outputs(model, data.output_in(model)):
        message = f"anfis trains Sugeno equations, and {data.output.name} does not come from any"
        raise error("not-sugeno", message, "leave --method out to tune this file")
