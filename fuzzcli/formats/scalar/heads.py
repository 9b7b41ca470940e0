"""What each kind of output makes of its rules' strengths on one row, as the engine's heads do."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fuzzcli.engine.classes import TIE_TOLERANCE
from fuzzcli.engine.folding import combiner
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.cells import Known
from fuzzcli.formats.scalar.degrees import Bounds, Slots, fold
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.firing import Firing
from fuzzcli.formats.scalar.mamdani import defuzzify
from fuzzcli.model.conditions import Is
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS
from fuzzcli.model.statements import Linear, Output

TIE = -1.0


@dataclass
class Decision:
    value: Expression
    """The number, or the index of the class."""
    unanswered: Expression
    """A tie of classes, or a number that has no weight behind it."""
    holds: Expression
    """Whether the value is the same whatever the unknown cells hold."""
    scores: list[Known] = field(default_factory=list)


class Heads:
    def __init__(self, tape: Arithmetic, model: Model, output: Output, slots: Slots, firing: Firing) -> None:
        self._tape, self._model, self._output, self._slots, self._firing = tape, model, output, slots, firing
        self._options, self._kind = model.options(output), model.kind(output)
        self._baselines = model.baselines_of(output)
        self.needs_a_rule = self._kind != "scores" and not self._baselines

    def decide(self) -> Decision:
        return {
            "class": self._classes,
            "scores": self._scored,
            "sugeno": self._sugeno,
            "mamdani": self._mamdani,
        }[self._kind]()

    def _strengths(self, *, scale_free: bool) -> list[Bounds]:
        return self._firing.in_proportion() if scale_free and self.needs_a_rule else self._firing.weighted

    def _highest(self, scores: dict[int, Expression]) -> Expression:
        tape = self._tape
        if not scores:
            return tape.of(TIE)
        name, classes = self._output.name, self._output.classes
        best = tape.maximum(scores.values()).named(f"{name} best")
        bar = (best - TIE_TOLERANCE * tape.absolute(best)).named(f"{name} nearly best")
        level = {index: (score >= bar).named(f"{classes[index]} leads") for index, score in scores.items()}
        return tape.cases(
            [(tape.total(level.values()) != 1, TIE), *((test, index) for index, test in level.items())], TIE
        )

    def _choose(self, scores: Sequence[Expression]) -> Expression:
        candidates, threshold = dict(enumerate(scores)), self._options.threshold
        if threshold is None:
            return self._highest(candidates)
        return self._tape.where(
            candidates.pop(self._positive) >= threshold, self._positive, self._highest(candidates)
        )

    @property
    def _positive(self) -> int:
        return self._output.classes.index(str(self._options.positive))

    def _totals(self, weighted: list[Bounds], word: str) -> list[Bounds]:
        totals, join = [], combiner(self._options.combine)
        for label in self._output.classes:
            own = [
                each
                for each, link in zip(weighted, self._firing.links, strict=True)
                if link.conclusion.value == label
            ]
            baseline = sum(sorted(each.weight for each in self._baselines if each.value == label))
            sides = (fold(self._tape, join, [each[side] for each in own]) + baseline for side in (0, 1))
            totals.append(Bounds(*sides).named(f"{self._output.name} {label} {word}"))
        return totals

    def _scores(self, totals: Sequence[Expression]) -> list[Expression]:
        if self._options.combine != POINTS:
            return list(totals)
        tape, name = self._tape, self._output.name
        best = tape.maximum(totals).named(f"{name} most points")
        pairs = zip(totals, self._output.classes, strict=True)
        odds = [tape.exp((each - best).within(high=0.0)).named(f"{label} odds") for each, label in pairs]
        whole = tape.total(odds).within(low=1.0).named(f"{name} all odds")
        return [each / whole for each in odds]

    def _classes(self) -> Decision:
        tape, points, threshold = self._tape, self._options.combine == POINTS, self._options.threshold
        reported = self._totals(self._firing.weighted, "points" if points else "total")
        totals = self._totals(self._strengths(scale_free=not points and threshold is None), "in proportion")
        winner = self._choose(
            self._scores([low if low is high else low / 2 + high / 2 for low, high in totals])
        )
        challenges = [[tape.where(winner == index, low, high) for index, (low, high) in enumerate(totals)]]
        if threshold is not None:
            challenges.append(
                [high if index == self._positive else low for index, (low, high) in enumerate(totals)]
            )
        holds = tape.all_of(
            [winner != TIE, *(self._choose(self._scores(each)) == winner for each in challenges)]
        )
        settled = tape.all_of(each.fixed for each in reported)
        scores = self._scores([each.low for each in reported])
        known = [
            Known(score, ~(settled if points else each.fixed))
            for score, each in zip(scores, reported, strict=True)
        ]
        return Decision(winner, winner == TIE, holds | settled, known)

    def _linear(self, linear: Linear) -> Known:
        tape, factors = self._tape, []
        for part in linear.parts:
            if part.term is None:
                factors.append(self._slots[part.variable, "value", ""])
            else:
                degree = self._firing.degrees.of(Is(part.variable, (part.term,)))
                factors.append(Known(degree.low, ~degree.fixed))
        products = (part.coefficient * each.value for part, each in zip(linear.parts, factors, strict=True))
        return Known(tape.total([linear.constant, *products]), tape.any_of(each.unknown for each in factors))

    def _scored(self) -> Decision:
        scores = [self._linear(each) for each in self._output.scores]
        winner = self._choose([each.value for each in scores])
        return Decision(winner, winner == TIE, ~self._tape.any_of(each.unknown for each in scores), scores)

    def _sugeno(self) -> Decision:
        tape, average = self._tape, self._options.defuzzify == "average"
        weighted = self._strengths(scale_free=average)
        weights = [*(each.low for each in weighted), *(tape.of(each.weight) for each in self._baselines)]
        conclusions = [*(link.conclusion for link in self._firing.links), *self._baselines]
        parts = [self._linear(each.value) for each in conclusions if isinstance(each.value, Linear)]
        for link, part in zip(self._firing.links, parts, strict=False):
            part.value.named(f"{self._output.name} by rule {link.position + 1}")
        pairs = list(zip(weights, parts, strict=True))
        total = tape.total(weight * part.value for weight, part in pairs)
        lacking = tape.any_of(part.unknown & (weight != 0) for weight, part in pairs)
        return self._quotient(total, tape.total(weights) if average else tape.of(1.0), weighted, lacking)

    def _mamdani(self) -> Decision:
        weighted = self._strengths(scale_free=self._options.defuzzify != "sum")
        conclusions = [link.conclusion for link in self._firing.links]
        moment, area = defuzzify(
            self._tape, self._output, self._options, conclusions, [each.low for each in weighted]
        )
        return self._quotient(moment, area, weighted, self._tape.of(False))

    def _quotient(
        self, top: Expression, bottom: Expression, weighted: list[Bounds], lacking: Expression
    ) -> Decision:
        top.named(f"{self._output.name} weighted sum")
        empty = bottom.named(f"{self._output.name} total weight") == 0
        holds = self._tape.all_of([~lacking, *(each.fixed for each in weighted)])
        return Decision(top / self._tape.where(empty, 1.0, bottom), empty, holds)
