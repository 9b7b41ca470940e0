"""From a person's file to a better one: place, train, add, tidy, prune. The engine judges each step."""

from dataclasses import replace

import numpy as np

from fuzzcli.engine.inference import Status
from fuzzcli.learn.adjusting.editing import with_asked_tnorm
from fuzzcli.learn.adjusting.free_terms import TermKey, free_terms, locked_terms
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress, stage
from fuzzcli.learn.tuning.cases import Cases, Verdict
from fuzzcli.learn.tuning.covering import Growth, grow
from fuzzcli.learn.tuning.finishing import finished, notices
from fuzzcli.learn.tuning.options import PARTS, TuningOptions, check_options
from fuzzcli.learn.tuning.placement import spread_out, with_fitted_formulas
from fuzzcli.learn.tuning.state import Freedom, State
from fuzzcli.model.model import Model

ADDED = " added by fuzz train"
LEAST_TRUST = 0.05
ROOM_FOR_RULES = 12
"""How many rules may be added where no most is given."""


def refit(
    given: Model, data: Dataset, options: TuningOptions, progress: Progress, *, cover: bool = False
) -> Fitted:
    """With `cover`, a case that no rule covers gets a rule even without `add_rules`."""
    model = with_asked_tnorm(given, options.tnorm)
    cases = Cases.of(model, data)
    check_options(model, cases, options)
    parts, start = options.tune or PARTS, cases.verdict(model)
    terms = _movable_terms(model, cases, cover or options.add_rules) if "terms" in parts else set()
    freedom = Freedom(terms, "weights" in parts, options.stiffness * _trust(model, cases, start))
    written = State.of(model, cases.sample(options.seed), freedom)
    state = _trained(written, cases, start, options.epochs, stage(progress, 0, 0.6))
    if options.add_rules or (cover and model.kind(cases.output) != "scores"):
        most = options.max_rules or len(model.rules) + ROOM_FOR_RULES
        growth = Growth(most, options.max_conditions, options.add_rules, options.seed, ADDED)
        if (grown := grow(state, growth, stage(progress, 0.6, 0.8))) is not state:
            grown = grown.trained(options.epochs, "training")
            state = grown if cases.no_worse(grown.model, cases.verdict(state.model)) else state
    result = finished(state, cases, start.error, options, restore=True)
    progress(1.0)
    return Fitted(result, state.history, notices(given, result, cases))


def _trust(model: Model, cases: Cases, start: Verdict) -> float:
    """A file that leaves rows with no rule, or explains little of a number, has shown itself misplaced."""
    covered = float(np.mean(cases.answer(model).status != Status.NO_RULE))
    explained = 1.0 if cases.output.classes else max(1 - start.error, 0.3)
    return max(covered**3 * explained, LEAST_TRUST) if model.rules else 1.0


def _movable_terms(model: Model, cases: Cases, adding: bool) -> set[TermKey]:
    """A new rule may use any of the inputs' terms, and conclude any of the output's."""
    variables = (*cases.inputs, cases.output) if adding else ()
    offered = {(each.name, term.name) for each in variables for term in each.terms}
    return free_terms(model, cases.output) | (offered - locked_terms(model))


def _trained(written: State, cases: Cases, start: Verdict, epochs: int, progress: Progress) -> State:
    """The best of two runs, from the terms as written and from terms laid over the data."""
    numbers = written.objective.numbers
    if not epochs or numbers.region.free.sum() < 2:
        return written
    runs = [written.trained(epochs, "training", stage(progress, 0, 0.5))]
    spread = spread_out(numbers, written.objective.cases, written.vector)
    placed = with_fitted_formulas(written.objective, spread)
    if not np.array_equal(placed, written.vector):
        runs.append(replace(written, vector=placed).trained(epochs, "training", stage(progress, 0.5, 1)))
    runs.sort(key=lambda run: run.cost)
    # The network is not the engine, so a run can overshoot; part of the way may still be a gain.
    for share in (1.0, 0.5, 0.25):
        for run in runs:
            vector = numbers.region.project(written.vector + share * (run.vector - written.vector))
            if cases.no_worse((state := replace(run, vector=vector)).model, start):
                return state
    return replace(written, history=runs[0].history)
