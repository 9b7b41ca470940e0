"""From a person's file to a better one: place, train, add, tidy, prune. The engine judges each step."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzcli.engine.inference import Status
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.free_terms import free_terms, locked_terms
from fuzzcli.learn.method import Fitted, Progress, stage
from fuzzcli.learn.tuning.cases import Cases, Verdict
from fuzzcli.learn.tuning.covering import Growth, grow
from fuzzcli.learn.tuning.options import PARTS, TuningOptions
from fuzzcli.learn.tuning.placement import spread_out, with_fitted_formulas
from fuzzcli.learn.tuning.pruning import prune
from fuzzcli.learn.tuning.state import Freedom, State
from fuzzcli.learn.tuning.thresholds import with_best_threshold
from fuzzcli.learn.tuning.tidying import Tidier
from fuzzcli.model.diagnostics import Diagnostic, error
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator

ADDED = " added by fuzz train"
LEAST_TRUST = 0.05
ROOM_FOR_RULES = 12
"""How many rules may be added where no most is given."""
TIDYING_SLACK, PRUNING_SLACK = 0.01, 0.03
"""The share by which the error may grow for the sake of a plainer file."""


def refit(
    model: Model, data: Dataset, options: TuningOptions, progress: Progress, *, cover: bool = False
) -> Fitted:
    """With `cover`, a case that no rule covers gets a rule even without `add_rules`."""
    given = model
    if options.tnorm is not None:
        model = model.with_tnorm(parse_operator(options.tnorm))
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


def check_options(model: Model, cases: Cases, options: TuningOptions) -> None:
    output = cases.output
    if "threshold" in options.tune and (not output.classes or model.options(output).positive is None):
        advice = "name one with --positive CLASS" if output.classes else f"{output.name} is a number"
        raise error("no-positive", "--tune threshold needs a positive class", advice)
    if options.add_rules and model.kind(output) == "scores":
        message = f"--add-rules cannot add to {output.name}, which comes from SCORES and has no rules"
        raise error("cannot-add-rules", message)
    if options.max_rules is not None and options.max_rules < len(model.rules):
        message = f"the file has {len(model.rules)} rules, more than --max-rules {options.max_rules}"
        raise error("too-many-rules", message, "it only limits additions; --prune removes rules")


def _trust(model: Model, cases: Cases, start: Verdict) -> float:
    """A file that leaves rows with no rule, or explains little of a number, has shown itself misplaced."""
    covered = float(np.mean(cases.answer(model).status != Status.NO_RULE))
    explained = 1.0 if cases.output.classes else max(1 - start.error, 0.3)
    return max(covered**3 * explained, LEAST_TRUST) if model.rules else 1.0


def _movable_terms(model: Model, cases: Cases, adding: bool) -> set[tuple[str, str]]:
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
    placed = with_fitted_formulas(
        written.objective, spread_out(numbers, written.objective.cases, written.vector)
    )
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


def _judge(cases: Cases, model: Model, limit: float, slack: float) -> Callable[[Model], bool]:
    """Allows a model that is nearly as good as this one, opens no gap, and errs no more than `limit`."""
    now = cases.verdict(model)
    most = min(now.error + now.decided_error * slack + 1e-6, limit)

    def allowed(other: Model) -> bool:
        verdict = cases.verdict(other)
        return verdict.error <= most and verdict.gaps <= now.gaps

    return allowed


def finished(state: State, cases: Cases, limit: float, options: TuningOptions, *, restore: bool) -> Model:
    """With plain numbers, the best threshold if one is to be tuned, and pruned if asked."""
    numbers = state.objective.numbers
    # By chance alone, tuning k numbers on n rows lowers the error by about k/n of itself.
    chance = min(2 * numbers.region.free.sum() / len(cases), 0.05) if restore else 0.0
    allowed, model_at = _judge(cases, state.model, limit, TIDYING_SLACK + chance), numbers.model_at
    tidier = Tidier(state.objective, state.vector, lambda vector: allowed(model_at(vector)))
    model = model_at((tidier.restore() if restore else tidier).round().vector)
    if "threshold" in options.tune or (
        not options.tune and model.options(cases.output).threshold is not None
    ):
        model = with_best_threshold(model, cases, cautious=not options.tune and options.stiffness > 0)
    return prune(model, cases, _judge(cases, model, limit, PRUNING_SLACK)) if options.prune else model


def notices(model: Model, result: Model, cases: Cases) -> tuple[Diagnostic, ...]:
    found = []
    if result == model:
        message = "nothing changed: no move that is allowed does better on these rows"
        found.append(Diagnostic("unchanged", message, severity="note"))
    if undecided := np.count_nonzero(~cases.answer(result).decided):
        message = f"the tuned file leaves {undecided:,} of {len(cases):,} training rows undecided"
        advice = "fuzz check MODEL DATA says why; --add-rules covers gaps"
        found.append(Diagnostic("undecided-rows", message, help=advice, severity="note"))
    return tuple(found)
