"""Terms over the data, a rule for each case that is missed, then backpropagation."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress, option, stage
from fuzzcli.learn.naming import term_names
from fuzzcli.learn.rounding import round_within
from fuzzcli.learn.tuning import refitting
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.covering import Growth, grow
from fuzzcli.learn.tuning.options import PARTS, TuningOptions
from fuzzcli.learn.tuning.placement import peaks_over
from fuzzcli.learn.tuning.state import Freedom, State
from fuzzcli.model.conditions import Always
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator
from fuzzcli.model.shapes import partition
from fuzzcli.model.statements import Conclusion, Input, Rule, Term

EINSTEIN = "einstein"
RULES = 20
STIFFNESS = 0.5
"""Nobody chose the first terms, so they are held less firmly than an author's."""


@dataclass(frozen=True)
class KwanCaiOptions(TuningOptions):
    terms: int = option(3, "Terms per input.", least=2, most=9)


def fit(data: Dataset, options: KwanCaiOptions, progress: Progress) -> Fitted:
    inputs = tuple(_declared(data, index, options.terms) for index in range(len(data.inputs)))
    model = Model(inputs, (data.output,), ()).with_tnorm(parse_operator(options.tnorm or EINSTEIN))
    cases = Cases.of(model, data)
    refitting.check_options(model, cases, options)
    parts = options.tune or PARTS
    terms = {(each.name, term.name) for each in inputs for term in each.terms if "terms" in parts}
    freedom = Freedom(terms, "weights" in parts, options.stiffness * STIFFNESS)
    state = State.of(model, cases.sample(options.seed), freedom)
    growth = Growth(options.max_rules or RULES, options.max_conditions, True, options.seed)
    state = grow(state, growth, stage(progress, 0, 0.6))
    if not state.model.rules:
        commonest = np.bincount(data.class_indices, data.weights).argmax()
        rule = Rule(Always(), (Conclusion(data.output.name, data.output.classes[commonest]),))
        return Fitted(replace(model, inputs=(), rules=(rule,)))
    state = state.trained(options.epochs, "training", stage(progress, 0.6, 0.9))
    model = refitting.finished(state, state.objective.cases, math.inf, options, restore=False)
    progress(1.0)
    return Fitted(_arranged(model), state.history)


def refit(model: Model, data: Dataset, options: KwanCaiOptions, progress: Progress) -> Fitted:
    """Einstein's operators, unless the file names its own."""
    if options.tnorm is None and not any(model.written_options(each).and_ for each in model.outputs):
        options = replace(options, tnorm=EINSTEIN)
    return refitting.refit(model, data, options, progress, cover=True)


def _declared(data: Dataset, index: int, count: int) -> Input:
    known = data.known(index)
    levels = np.unique(known)
    if data.inputs[index].categories or len(levels) < 2:
        return data.declare(index)
    peaks = levels if len(levels) <= count else peaks_over(known, count, 0.05)
    rounded = [round_within(peak, np.diff(peaks).min() / 20) for peak in peaks]
    named = zip(term_names(len(peaks)), partition(rounded), strict=True)
    return data.declare(index, (Term(name, shape, joined=at > 0) for at, (name, shape) in enumerate(named)))


def _arranged(model: Model) -> Model:
    """Only the inputs that are read, and the rules by class, the weightiest first."""
    (output,) = model.outputs

    def place(rule: Rule) -> tuple[int, float]:
        return output.classes.index(str(rule.conclusions[0].value)), -rule.conclusions[0].weight

    return replace(model, inputs=model.read_inputs, rules=tuple(sorted(model.rules, key=place)))
