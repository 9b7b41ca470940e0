"""NEFCLASS from a table: create rules, train the terms, prune."""

from dataclasses import replace
from itertools import islice

import numpy as np

from fuzzcli.engine.program import infer
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.methods.nefclass.creation import Grid, covering, ranked
from fuzzcli.learn.methods.nefclass.errors import answer_error
from fuzzcli.learn.methods.nefclass.options import NefclassOptions
from fuzzcli.learn.methods.nefclass.partitions import partitioned_inputs
from fuzzcli.learn.methods.nefclass.pruning import Limits, pruned
from fuzzcli.learn.methods.nefclass.ranking import by_worth
from fuzzcli.learn.methods.nefclass.rows import degrees_of, sample
from fuzzcli.learn.methods.nefclass.shifting import train_terms
from fuzzcli.learn.parts.building import majority_rule
from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator
from fuzzcli.model.options import SUM
from fuzzcli.model.statements import Rule

INPUT_COUNTS = (1, 2, 3, 4, 6, 9, 13, 20)
"""Pruning tries rule bases over this many of the best inputs."""
TERM_COUNTS = (2, 3)
FINALISTS = 3
MOST_TO_PRUNE = 40


def fit(whole: Dataset, options: NefclassOptions, progress: Progress) -> Fitted:
    if options.add_rules:
        raise error("unused-option", "--add-rules needs --from")
    data, prune = sample(whole, options.seed), options.prune is not False
    output = replace(data.output, options=replace(data.output.options, combine=SUM))
    frame = Model((), (output,), ()).with_tnorm(parse_operator(options.tnorm or "min"))
    grids: list[Grid] = []
    for count in (options.terms,) if options.terms else TERM_COUNTS if prune else TERM_COUNTS[-1:]:
        if inputs := partitioned_inputs(whole, count):
            grid = Grid.of(inputs, replace(frame, inputs=tuple(inputs)), data)
            grids += _grids(grid, prune, options.max_conditions)
    drafts = []
    for done, grid in enumerate(grids, start=1):
        if rules := _selected(grid, options, prune):
            draft = replace(frame, inputs=tuple(grid.inputs), rules=rules)
            drafts.append(pruned(draft, data, limits_for(options, data)) if prune else draft)
        progress(0.9 * done / len(grids))
    if not drafts:
        return Fitted(replace(frame, rules=(majority_rule(whole),)))
    drafts.sort(key=lambda draft: _cost(draft, data, options))
    trials = (refined(draft, data, options, prune) for draft in drafts[:FINALISTS])
    best = min(trials, key=lambda trial: _cost(trial.model, data, options))
    return replace(best, model=_tidied(best.model, data, drop_terms=prune))


def _grids(grid: Grid, prune: bool, max_conditions: int | None) -> list[Grid]:
    """Over many inputs every row proposes a rule of its own, so inputs are pruned before rules are made."""
    if not prune and max_conditions is None:
        return [grid]
    order = by_worth(grid.choices, grid.data, INPUT_COUNTS[-1] if prune else max_conditions or 1)
    counts = sorted({min(count, len(order)) for count in INPUT_COUNTS}) if prune else [len(order)]
    return [grid.over(sorted(order[:count])) for count in counts]


def _selected(grid: Grid, options: NefclassOptions, prune: bool) -> tuple[Rule, ...]:
    proposals = ranked(grid.proposals(), options.selection)
    if options.max_rules and not prune:
        return tuple(each.rule for each in proposals[: options.max_rules])
    most = max(MOST_TO_PRUNE, 3 * len(grid.data.output.classes), options.max_rules or 0) if prune else None
    chosen = covering(proposals, grid.data, np.ones(len(grid.data), dtype=bool))
    return tuple(each.rule for each in islice(chosen, most))


def limits_for(options: NefclassOptions, data: Dataset) -> Limits:
    every_class = options.selection == "best-per-class"
    # What a useless condition saves by luck shrinks with the root of the rows.
    price = 0.08 / len(data) ** 0.5 if options.price is None else options.price
    return Limits(price, options.max_rules, options.max_conditions, every_class)


def refined(
    model: Model, data: Dataset, options: NefclassOptions, prune: bool, *, anchored: bool = False
) -> Fitted:
    model, history = train_terms(model, data, options.epochs, options.learning_rate, anchored)
    return Fitted(pruned(model, data, limits_for(options, data)) if prune else model, tuple(history))


def _cost(model: Model, data: Dataset, options: NefclassOptions) -> float:
    answer = infer(model, data.table).answers[data.output.name]
    return answer_error(answer, data) + limits_for(options, data).price * model.condition_count


def _tidied(model: Model, data: Dataset, *, drop_terms: bool) -> Model:
    """Without what no rule names, and with the rules by class, the widest first."""
    tests = (atom for rule in model.rules for atom in atoms(rule.condition) if isinstance(atom, Is))
    named = {(test.variable, test.terms[0]) for test in tests}
    inputs = [each for each in model.inputs if any((each.name, label) in named for label in each.labels)]
    if drop_terms:
        inputs = [
            replace(each, terms=tuple(t for t in each.terms if (each.name, t.name) in named))
            for each in inputs
        ]
    reach = degrees_of([rule.condition for rule in model.rules], model, data).sum(axis=1)
    labels = [data.output.classes.index(str(rule.conclusions[0].value)) for rule in model.rules]
    rules = tuple(model.rules[at] for at in np.lexsort((-reach, labels)))
    return replace(model, inputs=tuple(inputs), rules=rules)
