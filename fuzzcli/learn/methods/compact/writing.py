"""From fitted votes to the Model that a person reads."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.compact.baselines import untied
from fuzzcli.learn.methods.compact.pool import Pool, Premise
from fuzzcli.learn.methods.compact.target import Target
from fuzzcli.learn.methods.compact.vocabulary import Vocabulary
from fuzzcli.learn.methods.compact.votes import Vote
from fuzzcli.learn.methods.compact.weighing import Fit
from fuzzcli.learn.parts.building import assemble
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import all_of
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, PRODUCT, Options
from fuzzcli.model.statements import Conclusion, Linear, Rule


class _Entry(NamedTuple):
    """A vote as it is written."""

    vote: Vote
    weight: float
    """Rounded; points, or the target's own units."""
    strength: Floats

    @property
    def importance(self) -> float:
        return float(self.weight * self.strength.std())


def write(data: Dataset, target: Target, pool: Pool, fit: Fit) -> Model:
    """The rules stand in order of how much their points vary over the training rows."""
    fixed = [each for vote in fit.votes if not _is_reversible(vote, fit) for each in vote.premise]
    vocabulary = Vocabulary(data, pool, fit.questions, fixed)
    entries = sorted(_entries(target, vocabulary, fit), key=lambda entry: -entry.importance)
    by_premise: dict[Premise, list[_Entry]] = {}
    for entry in entries:
        by_premise.setdefault(entry.vote.premise, []).append(entry)
    name = data.output.name
    rules = tuple(
        Rule(
            all_of(map(vocabulary.condition, premise)), tuple(_conclusion(name, target, each) for each in own)
        )
        for premise, own in sorted(
            by_premise.items(), key=lambda item: -sum(each.importance for each in item[1])
        )
    )
    options = Options(combine=POINTS) if target.classes else Options(defuzzify="sum")
    output = replace(data.output, options=options.over(data.output.options))
    baselines = _baselines(name, target, fit, entries)
    return assemble(data, vocabulary.terms(), [output], rules, PRODUCT, baselines)


def _is_reversible(vote: Vote, fit: Fit) -> bool:
    """With one channel, "t for it" and "NOT t against it" differ only in the baseline."""
    return fit.first == 1 and len(vote.premise) == 1


def _entries(target: Target, vocabulary: Vocabulary, fit: Fit) -> list[_Entry]:
    entries = []
    for vote, exact, feature in zip(
        fit.votes, fit.weights[fit.first :], fit.features[fit.first :], strict=True
    ):
        if target.classes:
            weight = round(float(exact), 1) or 0.1
        else:
            weight = round_within(exact * target.scale, min(0.01, exact / 10) * target.scale)
        entry = _Entry(vote, weight, np.abs(feature))
        if _is_reversible(vote, fit) and vocabulary.reads_better_negated(vote.premise[0], vote.sign):
            entry = _Entry(Vote((vote.premise[0] ^ 1,), 0, -vote.sign), weight, 1 - entry.strength)
        entries.append(entry)
    return entries


def _conclusion(name: str, target: Target, entry: _Entry) -> Conclusion:
    _, channel, sign = entry.vote
    if target.classes:
        return Conclusion(name, target.classes[target.favoured(channel, sign)], entry.weight)
    return Conclusion(name, Linear(sign * entry.weight))


def _baselines(name: str, target: Target, fit: Fit, entries: list[_Entry]) -> list[Conclusion]:
    """They keep each channel's mean score as it was before rules were rounded and reversed."""
    levels = np.bincount(fit.channels, fit.weights * fit.features.mean(axis=1)) * target.scale + target.centre
    for (_, channel, sign), weight, strength in entries:
        levels[channel] -= sign * weight * strength.mean()
    if not target.classes:
        return [Conclusion(name, Linear(round_within(levels[0], target.scale / 200)))]
    if len(target.classes) == 2:
        levels = levels[0] * (np.arange(2) == target.positive)
    points = np.zeros((len(levels), fit.features.shape[1]))
    for (_, channel, sign), weight, strength in entries:
        points[target.favoured(channel, sign)] += weight * strength
    written = zip(target.classes, untied(levels, points).tolist(), strict=True)
    return [Conclusion(name, label, level) for label, level in written if level or len(levels) == 1]
