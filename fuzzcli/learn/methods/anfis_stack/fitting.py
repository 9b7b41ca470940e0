"""A network for each class in turn, then the one that combines them."""

from dataclasses import replace
from statistics import fmean

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress, stage
from fuzzcli.learn.methods.anfis.fitting import Trained, Trainer
from fuzzcli.learn.methods.anfis.targets import targets_of
from fuzzcli.learn.methods.anfis_stack.combiner import train_combiner
from fuzzcli.learn.methods.anfis_stack.options import StackOptions, rules_per_network
from fuzzcli.learn.methods.anfis_stack.writing import EVIDENCE, write
from fuzzcli.learn.parts.scaling import scale_inputs


def fit(data: Dataset, options: StackOptions, progress: Progress) -> Fitted:
    evidence, scaled = targets_of(data, EVIDENCE), scale_inputs(data)
    count = len(evidence.outputs) + 1
    # One penalty for all the networks, or a hard class's evidence would be shrunk more than its rivals'.
    ridge = Trainer(data, scaled, evidence).problem(options).ridge.penalty / len(data)
    each = replace(options, max_rules=rules_per_network(options, count), ridge=ridge)
    trainers = (Trainer(data, scaled, evidence.only(at)) for at in range(count - 1))
    experts = [
        trainer.train(trainer.problem(each), each, stage(progress, at / count, (at + 1) / count))
        for at, trainer in enumerate(trainers)
    ]
    combiner = train_combiner(data, evidence, experts, each, stage(progress, 1 - 1 / count, 1))
    names = [*(output.name for output in evidence.outputs), "combiner"]
    stages = zip(names, [*experts, combiner], strict=True)
    history = tuple(epoch._replace(stage=name) for name, trained in stages for epoch in trained.history)
    return Fitted(write(data, experts, combiner), history, impact=_impact(experts))


def _impact(experts: list[Trained]) -> tuple[tuple[str, float], ...]:
    """How far each input's terms moved, on average over the class networks, furthest first."""
    names = dict.fromkeys(name for expert in experts for name in expert.movement)
    moved = ((name, fmean(expert.movement.get(name, 0.0) for expert in experts)) for name in names)
    return tuple(sorted(moved, key=lambda pair: -pair[1]))
