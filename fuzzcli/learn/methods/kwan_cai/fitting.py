"""Terms over the data, a rule for each case that is missed, then backpropagation."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress, stage
from fuzzcli.learn.methods.kwan_cai.options import EINSTEIN, KwanCaiOptions
from fuzzcli.learn.parts.building import majority_rule, partition_terms
from fuzzcli.learn.parts.least_squares import select_columns
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.learn.parts.scaling import scale_inputs
from fuzzcli.learn.tuning.cases import MOST_ROWS, Cases
from fuzzcli.learn.tuning.covering import Growth, grow
from fuzzcli.learn.tuning.finishing import finished
from fuzzcli.learn.tuning.options import PARTS, check_options
from fuzzcli.learn.tuning.placement import peaks_over
from fuzzcli.learn.tuning.state import Freedom, State
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator
from fuzzcli.model.statements import Input, Rule

RULES = 20
MOST_INPUTS = 100
STIFFNESS = 0.5
"""Nobody chose the first terms, so they are held less firmly than an author's."""


def fit(data: Dataset, options: KwanCaiOptions, progress: Progress) -> Fitted:
    inputs = tuple(_declared(data, index, options.terms) for index in _promising(data, options.seed))
    model = Model(inputs, (data.output,), ()).with_tnorm(parse_operator(options.tnorm or EINSTEIN))
    cases = Cases.of(model, data)
    check_options(model, cases, options)
    parts = options.tune or PARTS
    terms = {(each.name, term.name) for each in inputs for term in each.terms if "terms" in parts}
    freedom = Freedom(terms, "weights" in parts, options.stiffness * STIFFNESS)
    state = State.of(model, cases.sample(options.seed), freedom)
    growth = Growth(options.max_rules or RULES, options.max_conditions, mistakes=True, seed=options.seed)
    state = grow(state, growth, stage(progress, 0, 0.6))
    if not state.model.rules:
        return Fitted(replace(model, inputs=(), rules=(majority_rule(data),)))
    state = state.trained(options.epochs, "training", stage(progress, 0.6, 0.9))
    model = finished(state, state.objective.cases, math.inf, options, restore=False)
    progress(1.0)
    return Fitted(_arranged(model), state.history)


def _promising(data: Dataset, seed: int) -> Sequence[int]:
    """Each new rule is sought among every term of every input, so a wide table offers only its best."""
    if len(data.inputs) <= MOST_INPUTS:
        return range(len(data.inputs))
    sample = data.take(some_rows(len(data), MOST_ROWS, seed))
    scaled = scale_inputs(sample)
    chosen = select_columns(scaled.values, sample.class_indicators, MOST_INPUTS)
    return sorted({scaled.features[at].input for at in chosen})


def _declared(data: Dataset, index: int, count: int) -> Input:
    known = data.known(index)
    levels = np.unique(known)
    if data.inputs[index].categories or len(levels) < 2:
        return data.declare(index)
    peaks = levels if len(levels) <= count else peaks_over(known, count, 0.05)
    rounded = [round_within(peak, np.diff(peaks).min() / 20) for peak in peaks]
    return data.declare(index, partition_terms(rounded))


def _arranged(model: Model) -> Model:
    """Only the inputs that are read, and the rules by class, the weightiest first."""
    (output,) = model.outputs

    def place(rule: Rule) -> tuple[int, float]:
        return output.classes.index(str(rule.conclusions[0].value)), -rule.conclusions[0].weight

    return replace(model, inputs=model.read_inputs, rules=tuple(sorted(model.rules, key=place)))
