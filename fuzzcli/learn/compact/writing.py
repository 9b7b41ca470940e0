"""From fitted votes to the Model that a person reads."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.compact.pool import Pool, Premise
from fuzzcli.learn.compact.target import Target
from fuzzcli.learn.compact.vocabulary import Vocabulary
from fuzzcli.learn.compact.weighing import Fit
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import all_of
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, PRODUCT, Options
from fuzzcli.model.statements import Baseline, Conclusion, Linear, Rule, Setting


def write(dataset: Dataset, target: Target, pool: Pool, fit: Fit) -> Model:
    name = dataset.output.name
    vocabulary = Vocabulary(dataset, pool, fit.premises)
    conclusions: dict[Premise, list[Conclusion]] = {}
    importance = fit.weights[fit.first :] * fit.features[fit.first :].std(axis=1)
    for at in np.argsort(-importance, kind="stable"):
        premise, channel, sign = fit.votes[at]
        conclusion = _conclusion(name, target, channel, sign * fit.weights[fit.first + at])
        conclusions.setdefault(premise, []).append(conclusion)
    rules = tuple(
        Rule(all_of(map(vocabulary.condition, premise)), tuple(each)) for premise, each in conclusions.items()
    )
    options = Options(combine=POINTS) if target.classes else Options(defuzzify="sum")
    output = replace(dataset.output, options=options.over(dataset.output.options))
    baselines = tuple(map(Baseline, _baselines(name, target, fit.weights[: fit.first])))
    return Model(vocabulary.inputs(), (output,), rules, baselines, (Setting(Options(and_=PRODUCT)),))


def _conclusion(name: str, target: Target, channel: int, weight: float) -> Conclusion:
    size = round_within(abs(weight), min(0.05, abs(weight) / 10))
    if target.classes:
        return Conclusion(name, target.classes[target.favoured(channel, 1 if weight > 0 else -1)], size)
    return Conclusion(
        name, Linear(round_within(weight * target.scale, target.scale * min(0.005, abs(weight) / 10)))
    )


def _baselines(name: str, target: Target, levels: Floats) -> list[Conclusion]:
    if not target.classes:
        level = target.centre + levels[0] * target.scale
        return [Conclusion(name, Linear(round_within(level, target.scale / 200)))]
    if len(target.classes) <= 2:
        return [_conclusion(name, target, 0, levels[0])]
    levels = levels - levels.min()
    return [_conclusion(name, target, channel, level) for channel, level in enumerate(levels) if level > 0]
