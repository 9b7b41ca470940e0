"""How strongly one output's rules fire on one row, in a form that survives underflow."""

import math
from functools import cached_property

from fuzzcli.engine.firing import FAINT, joins_on_logarithms
from fuzzcli.engine.folding import combiner
from fuzzcli.engine.logarithms import on_logarithms
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.degrees import Bounds, Degrees, Slots, fold
from fuzzcli.formats.scalar.expression import INFINITY, Expression
from fuzzcli.language.phrases import rule_text
from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.hedges import apply_hedges, on_strength
from fuzzcli.model.model import Link, Model
from fuzzcli.model.options import MIN
from fuzzcli.model.statements import Conclusion, Output

# A product of fewer straight-edged degrees than this does not come near underflow.
_LONG_RULE = 30


class Firing:
    def __init__(
        self, tape: Arithmetic, model: Model, output: Output, slots: Slots, is_open: Expression
    ) -> None:
        """`is_open` holds on rows where the output reads something unknown."""
        self._tape, self._model, self._slots, self._open = tape, model, slots, is_open
        self._name, self._options = output.name, model.options(output)
        self._output, self.links = output, model.links(output)
        self.degrees = Degrees(tape, model, self._options, slots)
        tests = [list(atoms(link.rule.condition)) for link in self.links]
        self.has_tails = any(self._has_tails(test) for own in tests for test in own if isinstance(test, Is))
        long = self._options.and_ != MIN and max(map(len, tests), default=0) > _LONG_RULE
        chained = any(
            (test.variable, "log", term) in slots
            for own in tests
            for test in own
            if isinstance(test, Is)
            for term in test.terms
        )
        self._may_underflow = (self.has_tails or long or chained) and not self._options.cutoff

    def _has_tails(self, test: Is) -> bool:
        variable = self._model.variables[test.variable]
        shaped = variable.is_numeric and test.reading != "concluded"
        return shaped and any(variable.term(each).shape.kind.log_degree for each in test.terms)

    @cached_property
    def strengths(self) -> list[Bounds]:
        return [self._rule(self.degrees, link, "") for link in self.links]

    @staticmethod
    def _rule(degrees: Degrees, link: Link, prefix: str) -> Bounds:
        name = f"{prefix}rule {link.rule.name or link.position + 1}"
        return degrees.of(link.rule.condition).named(name, rule_text(link.rule))

    @cached_property
    def weighted(self) -> list[Bounds]:
        return [
            self._weigh(bounds, link.conclusion)
            for bounds, link in zip(self.strengths, self.links, strict=True)
        ]

    def _is_hedged(self, conclusion: Conclusion) -> bool:
        return bool(conclusion.hedges) and self._options.hedge != "term"

    def _weigh(self, bounds: Bounds, conclusion: Conclusion) -> Bounds:
        tape, cutoff = self._tape, self._options.cutoff
        low, high = (conclusion.weight * each for each in bounds)
        if cutoff:
            low, high = (tape.where(tape.absolute(each) < cutoff, 0.0, each) for each in (low, high))
        if not self._is_hedged(conclusion):
            return Bounds(high, low) if conclusion.weight < 0 else Bounds(low, high)

        hedges = on_strength(conclusion.hedges, self._options.hedge)

        def hedged(strength: Expression) -> Expression:
            degree = apply_hedges(strength, hedges, self._options.extremely)  # type: ignore[arg-type]
            return tape.where(strength < cutoff, 0.0, degree)

        both = hedged(low), hedged(high)
        return Bounds(tape.minimum(both), tape.where(bounds.fixed | (not cutoff), tape.maximum(both), 1.0))

    @cached_property
    def _logs(self) -> list[Expression]:
        degrees = Degrees(self._tape, self._model, self._options, self._slots, logarithmic=True)
        return [
            self._rule(degrees, link, "log ").low + self._tape.log(abs(link.conclusion.weight))
            for link in self.links
        ]

    def log_of(self, label: str, degree: Expression) -> Expression | None:
        """The logarithm of a class's score or a term's activation, or None if that cannot underflow."""
        tape, own = self._tape, [at for at, link in enumerate(self.links) if link.conclusion.value == label]
        if not (self._may_underflow and joins_on_logarithms(self._model, self._output, label)):
            return None
        join = on_logarithms(combiner(self._options.combine))
        joined = fold(tape, join, [self._logs[at] for at in own], of_degrees=False)
        plain = tape.log(tape.maximum([degree, 0.0]))
        return tape.where(~self._open & (degree <= 2 * FAINT), joined, plain).named(
            f"log {self._name} {label}"
        )

    @cached_property
    def _top(self) -> Expression:
        return self._tape.maximum(self._logs).named(f"{self._name} log strongest")

    @property
    def _logs_suffice(self) -> bool:
        return self._open.is_constant and not any(self._is_hedged(link.conclusion) for link in self.links)

    @cached_property
    def _faint(self) -> Expression:
        faint = (self._tape.absolute(each.low) < FAINT for each in self.weighted)
        return self._tape.all_of([~self._open, *faint]).named(f"{self._name} faint")

    def fires(self) -> Expression:
        """Whether some rule has a strength, however small; on an open row, whatever is unknown."""
        tape = self._tape
        by_logs = self._top > -INFINITY / 1e10 if self._may_underflow else tape.of(False)
        if self._may_underflow and self._logs_suffice:
            return by_logs
        sure = (low != 0 if low is high else (low > 0) | (high < 0) for low, high in self.weighted)
        return tape.any_of([*sure, ~self._open & by_logs])

    def in_proportion(self) -> list[Bounds]:
        """The weighted strengths, which are magnified alike on a row where all of them are faint."""
        if not self._may_underflow:
            return self.weighted
        tape = self._tape
        level = tape.maximum([self._top, math.log(FAINT)]).named(f"{self._name} log level")
        magnified = []
        for log, link in zip(self._logs, self.links, strict=True):
            size = tape.exp((log - self._top).within(high=0.0) + level)
            magnified.append(
                math.copysign(1, link.conclusion.weight)
                * size.named(f"{self._name} weight {link.position + 1}")
            )
        if self._logs_suffice:
            return [Bounds(each, each) for each in magnified]
        pairs = zip(magnified, self.weighted, strict=True)
        return [Bounds(*(tape.where(self._faint, each, side) for side in plain)) for each, plain in pairs]
