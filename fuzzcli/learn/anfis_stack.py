"""Übeyli and Güler's stack: an ANFIS for each class against the rest, and one more that combines them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from fuzzcli.learn.anfis.fitting import Trained, Trainer
from fuzzcli.learn.anfis.hybrid import inner_splits
from fuzzcli.learn.anfis.network import Problem
from fuzzcli.learn.anfis.options import AnfisOptions
from fuzzcli.learn.anfis.targets import Targets, outputs_of, targets_of
from fuzzcli.learn.anfis.writing import assemble
from fuzzcli.learn.clustering import some_rows
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.least_squares import penalties_for
from fuzzcli.learn.method import Fitted, Method, Progress, option, stage
from fuzzcli.learn.scaling import Feature, Scale, Scaled, scale_inputs
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Rule, Term

RULES_PER_NETWORK = 4
COMBINER_ROWS = 20_000
EVIDENCE = "evidence"
EVIDENCE_SCALE = Scale(0.5, 1.0)
_OWN_TERMS = (" Each class's network has terms of its own. fuzz: allow similar-terms, term-order",)


@dataclass(frozen=True)
class StackOptions(AnfisOptions):
    max_inputs: int = option(40, "The most inputs or categories in a rule's equation.", least=1)


def fit(data: Dataset, options: StackOptions, progress: Progress) -> Fitted:
    evidence, scaled = targets_of(data, EVIDENCE), scale_inputs(data)
    count = len(evidence.outputs) + 1
    # One penalty for all the networks, or a hard class's evidence would be shrunk more than its rivals'.
    ridge = Trainer(data, scaled, evidence).problem(options).ridge.penalty / len(data)
    each = replace(options, max_rules=_rules_per_network(options, count), ridge=ridge)
    trainers = (Trainer(data, scaled, evidence.only(at)) for at in range(count - 1))
    experts = [
        trainer.train(trainer.problem(each), each, stage(progress, at / count, (at + 1) / count))
        for at, trainer in enumerate(trainers)
    ]
    combiner = _train_combiner(data, evidence, experts, each, stage(progress, 1 - 1 / count, 1))
    stages = zip(
        [*(output.name for output in evidence.outputs), "combiner"], [*experts, combiner], strict=True
    )
    history = tuple(epoch._replace(stage=name) for name, trained in stages for epoch in trained.history)
    return Fitted(_write(data, experts, combiner), history, impact=_impact(experts))


def _rules_per_network(options: StackOptions, networks: int) -> int | None:
    if options.max_rules is None:
        asked = options.terms or options.radius or options.structure == "grid"
        return None if asked else RULES_PER_NETWORK
    if options.max_rules < networks:
        message = f"this stack has {networks} networks, so it needs more than {options.max_rules} rules"
        raise error(
            "too-few-rules", message, f"raise --max-rules to at least {networks}, or use --method anfis"
        )
    return options.max_rules // networks


def _train_combiner(
    data: Dataset, evidence: Targets, experts: list[Trained], options: AnfisOptions, progress: Progress
) -> Trained:
    # The combiner learns from evidence as it will look on new rows.
    rows = some_rows(len(data), COMBINER_ROWS, options.seed)
    data, held_out = data.take(rows), np.empty((len(experts), len(rows)))
    for train, test in inner_splits(data, options.seed):
        held_out[:, test] = np.vstack(
            [each.writer.network.predict_unseen(rows[train], rows[test]) for each in experts]
        )
    combined = replace(data, inputs=tuple(Input(each.name) for each in evidence.outputs), values=held_out.T)
    # One scale for all: the evidence for a rare class hardly varies, and must not be blown up.
    features = tuple(Feature(at, None, EVIDENCE_SCALE) for at in range(len(experts)))
    scaled, targets = Scaled(features, EVIDENCE_SCALE.apply(held_out)), targets_of(data)
    # The ridge pulls towards passing each class's evidence on unchanged.
    corrections = Problem.of(
        scaled.values,
        np.arange(len(experts)),
        targets.values - held_out,
        data.weights,
        penalties_for(data, options.ridge),
    )
    unchanged = np.vstack(
        [np.full(len(experts), EVIDENCE_SCALE.centre), EVIDENCE_SCALE.spread * np.eye(len(experts))]
    )
    problem = replace(corrections, common=corrections.common + unchanged)
    # These options describe the table's inputs, which the combiner does not read.
    own = replace(
        options, structure="auto", terms=None, radius=None, max_rules=options.max_rules or RULES_PER_NETWORK
    )
    return Trainer(combined, scaled, targets).train(problem, own, progress)


def _write(data: Dataset, experts: list[Trained], combiner: Trained) -> Model:
    terms: defaultdict[str, list[Term]] = defaultdict(list)
    outputs, rules = [], []
    combiner_terms, combiner_rules = combiner.writer.terms(), combiner.writer.rules()
    for expert in experts:
        (output,) = expert.writer.targets.outputs
        stem = output.name.replace(f"_{EVIDENCE}", "")
        writer = replace(expert.writer, suffix=f"_for_{stem}" if len(experts) > 1 else "")
        for name, own in writer.terms().items():
            terms[name] += own
        outputs.append(replace(output, terms=tuple(combiner_terms.get(output.name, ()))))
        rules += _headed(writer.rules(), f" The network for {stem} against the rest.")
    rules += _headed(combiner_rules, " The network that weighs the evidence.")
    outputs += outputs_of(data, combiner.writer.targets)
    model = assemble(data, terms, outputs, rules, combiner.first.operator)
    return replace(model, header=_OWN_TERMS if len(experts) > 1 else ())


def _headed(rules: list[Rule], comment: str) -> list[Rule]:
    return [replace(rules[0], comments=(comment, *rules[0].comments)), *rules[1:]]


def _impact(experts: list[Trained]) -> tuple[tuple[str, float], ...]:
    """How far each input's terms moved, on average over the class networks, furthest first."""
    names = dict.fromkeys(name for expert in experts for name in expert.movement)
    moved = ((name, fmean(expert.movement.get(name, 0.0) for expert in experts)) for name in names)
    return tuple(sorted(moved, key=lambda pair: -pair[1]))


METHOD = Method(("classification",), StackOptions, fit)
