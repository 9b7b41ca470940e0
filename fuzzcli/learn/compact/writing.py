"""From fitted votes to the Model that a person reads."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.compact.pool import Pool, Premise
from fuzzcli.learn.compact.target import Target
from fuzzcli.learn.compact.vocabulary import Vocabulary
from fuzzcli.learn.compact.votes import Vote
from fuzzcli.learn.compact.weighing import Fit
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import all_of
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, PRODUCT, Options
from fuzzcli.model.statements import Baseline, Conclusion, Linear, Rule, Setting


def write(dataset: Dataset, target: Target, pool: Pool, fit: Fit) -> Model:
    """The rules stand in order of how much their points vary over the training rows."""
    name, levels = dataset.output.name, fit.weights[: fit.first].copy()
    # With one channel, "t for this" and "NOT t against it" differ only in the baseline.
    reversible = [fit.first == 1 and len(vote.premise) == 1 for vote in fit.votes]
    fixed = [
        each for vote, free in zip(fit.votes, reversible, strict=True) if not free for each in vote.premise
    ]
    vocabulary = Vocabulary(dataset, pool, fit.questions, fixed)
    conclusions: dict[Premise, list[tuple[float, Conclusion]]] = {}
    for vote, free, exact, feature in zip(
        fit.votes, reversible, fit.weights[fit.first :], fit.features[fit.first :], strict=True
    ):
        weight = _rounded(target, exact)
        levels[vote.channel] += (exact - weight) * feature.mean()
        if free and vocabulary.reads_better_negated(vote.premise[0], vote.sign):
            levels[0] += vote.sign * weight
            vote = Vote((vote.premise[0] ^ 1,), 0, -vote.sign)
        conclusion = _conclusion(name, target, vote, weight)
        conclusions.setdefault(vote.premise, []).append((weight * feature.std(), conclusion))
    rules = tuple(
        Rule(
            all_of(map(vocabulary.condition, premise)),
            tuple(each for _, each in sorted(made, key=lambda pair: -pair[0])),
        )
        for premise, made in sorted(conclusions.items(), key=lambda item: -sum(size for size, _ in item[1]))
    )
    options = Options(combine=POINTS) if target.classes else Options(defuzzify="sum")
    output = replace(dataset.output, options=options.over(dataset.output.options))
    baselines = tuple(map(Baseline, _baselines(dataset, target, levels)))
    return Model(vocabulary.inputs(), (output,), rules, baselines, (Setting(Options(and_=PRODUCT)),))


def _rounded(target: Target, weight: float) -> float:
    """Points to a tenth; a number to a hundredth of the target's spread, in the target's own units."""
    if target.classes:
        return round(weight, 1) or 0.1
    return round_within(weight * target.scale, min(0.01, weight / 10) * target.scale) / target.scale


def _conclusion(name: str, target: Target, vote: Vote, weight: float) -> Conclusion:
    if target.classes:
        return Conclusion(name, target.classes[target.favoured(vote.channel, vote.sign)], float(weight))
    return Conclusion(name, Linear(float(f"{vote.sign * weight * target.scale:.12g}")))


def _baselines(dataset: Dataset, target: Target, levels: Floats) -> list[Conclusion]:
    name, classes = dataset.output.name, target.classes
    if not classes:
        level = target.centre + levels[0] * target.scale
        return [Conclusion(name, Linear(round_within(level, target.scale / 200)))]
    # Sums of round weights often come out level, so each baseline ends in a digit that no other number has.
    digits = 2 + len(str(len(classes)))
    if len(classes) == 2:
        favoured = classes[target.favoured(0, 1 if levels[0] > 0 else -1)]
        return [Conclusion(name, favoured, round(round(abs(float(levels[0])), 2) + 0.001, digits))]
    ranks = np.argsort(np.argsort(levels, kind="stable"))
    points = np.round(levels - levels.min(), 2) + (1 + ranks) / 10**digits
    return [
        Conclusion(name, label, round(each, digits))
        for label, each in zip(classes, points.tolist(), strict=True)
    ]
