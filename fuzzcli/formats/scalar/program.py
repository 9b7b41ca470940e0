"""Every output's prediction, scores and status on one row, decided as the engine's stages decide them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzcli.engine.folding import combiner
from fuzzcli.engine.inference import Status
from fuzzcli.engine.reach import Reach, reaches
from fuzzcli.formats.columns import added_names
from fuzzcli.formats.export import Objections
from fuzzcli.formats.scalar.areas import NoClosedForm
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.cells import LARGEST_CELL, Cell, Known, read_cell
from fuzzcli.formats.scalar.degrees import fold
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.firing import Firing
from fuzzcli.formats.scalar.heads import Decision, Heads
from fuzzcli.model.conditions import Is, Missing, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output


class Verdict(NamedTuple):
    status: Status
    applies: Expression
    cause: str | None = None

    @property
    def text(self) -> str:
        return self.status.word if self.cause is None else f"{self.status.word}: {self.cause}"


def record(model: Model, objections: Objections, *, underflow_fails: bool) -> dict[str, Expression]:
    """The columns that `fuzz score` would add, by name."""
    recorder = _Recorder(model, Arithmetic(underflow_fails=underflow_fails))
    for output in model.evaluation_order():
        if not all(abs(number) <= LARGEST_CELL for number in _factors(model, output)):
            objections.refuse(f"numbers beyond {LARGEST_CELL:g}, which {output.name} has", output.span)
        try:
            with np.errstate(all="ignore"):
                recorder.add(output)
        except NoClosedForm as obstacle:
            objections.refuse(f"{obstacle.args[0]}, which {output.name} needs", output.span, obstacle.args[1])
        except TypeError as failure:
            # Only an installed t-norm can use what the tape cannot record.
            objections.refuse(f"the operators of {output.name}", output.span, str(failure).partition("\n")[0])
        objections.check()
    results = [each for output in model.visible_outputs for each in recorder.results[output.name]]
    headers = [each.header for each in model.inputs]
    return dict(zip(added_names(model.visible_outputs, headers), results, strict=True))


def _factors(model: Model, output: Output) -> Iterator[float]:
    yield from (link.conclusion.weight for link in model.links(output))
    yield from (each.weight for each in model.baselines_of(output))
    for linear in model.expressions(output):
        yield from (linear.constant, *(part.coefficient for part in linear.parts))


class _Recorder:
    def __init__(self, model: Model, tape: Arithmetic) -> None:
        self._model, self._tape = model, tape
        self._cells: dict[str, Cell] = {each.name: read_cell(self._tape, each) for each in model.read_inputs}
        self._slots = {(name, "value", ""): cell.known for name, cell in self._cells.items()}
        for name, cell in self._cells.items():
            self._slots[name, "empty", ""] = Known(self._tape.number(cell.empty), self._tape.of(False))
        self._reaches = reaches(model)
        self._verdicts: dict[str, list[Verdict]] = {}
        self.results: dict[str, list[Expression]] = {}

    def add(self, output: Output) -> None:
        tape, name = self._tape, output.name
        reach = self._reaches[name]
        is_open = tape.any_of(self._slots[key].unknown for key in self._keys_read(output)).named(
            f"{name} open"
        )
        firing = Firing(tape, self._model, output, self._slots, is_open)
        heads = Heads(tape, self._model, output, self._slots, firing)
        decision = heads.decide()
        unfired, stuck = self._outcome(output, decision, firing, is_open, needs_a_rule=heads.needs_a_rule)
        own = [
            *self._stuck_verdicts(stuck, reach, firing),
            Verdict(Status.NO_RULE if output.default is None else Status.DEFAULT, unfired),
            Verdict(Status.TIE, decision.unanswered & ~unfired & bool(output.classes)),
        ]
        inherited = (
            each for other in reach.follows for each in self._verdicts[other] if each.status <= Status.DEFAULT
        )
        self._verdicts[name] = sorted(
            [*own, *self._cell_verdicts(reach), *inherited], key=lambda each: each.status
        )
        self._publish(output, decision, firing, unfired)

    def _keys_read(self, output: Output) -> Iterator[tuple[str, str, str]]:
        """The slots that the output reads, other than whether a cell is empty."""
        parts = [part for linear in self._model.expressions(output) for part in linear.parts]
        tests = [atom for link in self._model.links(output) for atom in atoms(link.rule.condition)]
        for test in (*tests, *(Is(part.variable, (part.term or "",)) for part in parts)):
            variable = self._model.variables[test.variable]
            if (
                isinstance(test, Is)
                and isinstance(variable, Output)
                and (variable.classes or test.reading == "concluded")
            ):
                yield from ((variable.name, "degree", label) for label in test.terms)
            elif not isinstance(test, Missing):
                yield variable.name, "value", ""

    def _outcome(
        self, output: Output, decision: Decision, firing: Firing, is_open: Expression, *, needs_a_rule: bool
    ) -> tuple[Expression, Expression]:
        """Where no rule fires, and where the answer depends on something unknown."""
        tape = self._tape
        weightless = tape.of(False) if output.classes else decision.unanswered
        holds, unfired = decision.holds & ~weightless, weightless & ~is_open
        if needs_a_rule:
            fires = firing.fires().named(f"{output.name} fires")
            silent = tape.of(False)
            if not is_open.is_constant and not firing.has_tails:
                silent = is_open & tape.all_of(side == 0 for each in firing.weighted for side in each)
            holds, unfired = (holds & fires) | silent, unfired | (~is_open & ~fires) | silent
        return unfired.named(f"{output.name} unfired"), (is_open & ~holds).named(f"{output.name} stuck")

    def _stuck_verdicts(self, stuck: Expression, reach: Reach, firing: Firing) -> Iterator[Verdict]:
        """Blames an unknown input, by preference one in a rule whose strength it leaves open."""
        if stuck.is_constant:
            return
        open_rules: dict[str, list[Expression]] = {}
        for link, strength in zip(firing.links, firing.strengths, strict=True):
            for atom in atoms(link.rule.condition):
                open_rules.setdefault(atom.variable, []).append(~strength.fixed)
        blamed = {name: stuck & self._cells[name].known.unknown for name in reach.valued}
        yield from (
            Verdict(Status.MISSING, each & self._tape.any_of(open_rules.get(name, ())), name)
            for name, each in blamed.items()
        )
        yield from (Verdict(Status.MISSING, each, name) for name, each in blamed.items())
        inherited = self._tape.any_of(self._up_to(Status.TIE, other) for other in reach.follows)
        yield Verdict(Status.NO_RULE, stuck & ~inherited)

    def _blank(self, reach: Reach) -> Expression:
        empties = (self._cells[name].empty for name in reach.inputs)
        return self._tape.all_of([reach.needs_a_cell, *empties]).named("all empty")

    def _cell_verdicts(self, reach: Reach) -> Iterator[Verdict]:
        yield from (Verdict(Status.MISSING, self._blank(reach), name) for name in reach.inputs[:1])
        for name in reach.inputs:
            cell = self._cells[name]
            yield Verdict(Status.BAD_VALUE, cell.bad, name)
            yield Verdict(Status.OUT_OF_RANGE, cell.out_of_range, name)
            yield Verdict(Status.PARTIAL, cell.known.unknown & (name in reach.valued), name)
            yield Verdict(Status.FILLED, cell.filled, name)

    def _up_to(self, status: Status, name: str) -> Expression:
        return self._tape.any_of(each.applies for each in self._verdicts[name] if each.status <= status)

    def _publish(self, output: Output, decision: Decision, firing: Firing, unfired: Expression) -> None:
        tape, name, reach, default = self._tape, output.name, self._reaches[output.name], output.default
        undecided = self._up_to(Status.TIE, name).named(f"{name} undecided")
        value = decision.value.named(f"{name} winner" if output.classes else f"{name} computed")
        if default is not None:
            value = tape.where(
                unfired, output.classes.index(default) if isinstance(default, str) else default, value
            )
        if output.clamped and output.range:
            value = tape.clamp(value, *output.range)
        self._slots[name, "value", ""] = Known(value.named(name), undecided)
        followed = (self._up_to(Status.TIE, other) for other in reach.follows)
        improbable = unfired & self._model.gives_probabilities(output)
        unscored = tape.any_of(
            [self._up_to(Status.BAD_VALUE, name), self._blank(reach), *followed, improbable]
        )
        scores = []
        for label, (score, unknown) in zip(output.classes, decision.scores, strict=True):
            known = self._slots[name, "degree", label] = Known(
                score.named(f"{name} {label}"), unscored.named(f"{name} unscored") | unknown
            )
            scores.append(tape.where(known.unknown, None, score))
        if self._model.kind(output) == "mamdani":
            self._publish_activations(output, firing)
        for label in output.labels:
            degree = self._slots.get((name, "degree", label))
            if degree is not None and (log := firing.log_of(label, degree.value)) is not None:
                self._slots[name, "log", label] = Known(log, degree.unknown)
        labels = [(value == index, label) for index, label in enumerate(output.classes)]
        prediction = tape.cases([(undecided, None), *labels], None if labels else value)
        status = tape.cases(((each.applies, each.text) for each in self._verdicts[name]), Status.OK.word)
        self.results[name] = [prediction, *scores, status]

    def _publish_activations(self, output: Output, firing: Firing) -> None:
        join = combiner(self._model.options(output).combine)
        for term in output.terms:
            own = [
                each
                for each, link in zip(firing.weighted, firing.links, strict=True)
                if link.conclusion.value == term.name
            ]
            unknown = ~self._tape.all_of(each.fixed for each in own)
            self._slots[output.name, "degree", term.name] = Known(
                fold(self._tape, join, [each.low for each in own]), unknown
            )
