"""One output on one chunk of rows: fire the rules, decide, and give every row its status."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fuzzcli.engine.cells import Flags
from fuzzcli.engine.classes import RuleClasses, ScoredClasses
from fuzzcli.engine.expressions import Expressions
from fuzzcli.engine.firing import FAINT, Firing
from fuzzcli.engine.folding import combiner, fold, total
from fuzzcli.engine.heads import Head, runs_by_label
from fuzzcli.engine.inference import NO_CAUSE, Status
from fuzzcli.engine.network import Network
from fuzzcli.engine.slots import Slots
from fuzzcli.engine.sugeno import Sugeno
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.conditions import Is, Missing, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Linear, Output


@dataclass
class Result:
    """As an Answer, but with the row as the last axis."""

    values: Floats
    scores: Floats | None
    status: Ints
    causes: Ints
    strengths: Floats
    weighted: Floats

    def lower(self, rows: Bools, status: Status | Ints, causes: Ints | int = NO_CAUSE) -> None:
        """Gives rows a status, unless they have one that comes earlier."""
        rows = rows & (self.status > status)
        np.copyto(self.status, status, where=rows)
        np.copyto(self.causes, causes, where=rows)


@dataclass
class Chunk:
    values: Floats
    """Slot by row."""
    flags: Flags | None
    underflowed: bool = False
    degrees: dict[Network, Floats] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)

    def note_underflow(self, *_: object) -> None:
        self.underflowed = True


class Stage:
    def __init__(
        self,
        model: Model,
        output: Output,
        slots: Slots,
        earlier: dict[str, "Stage"],
        networks: dict[Hashable, Network],
    ) -> None:
        self.output, self._model, self._slots = output, model, slots
        self._options = model.options(output)
        self.firing = Firing(model, output, slots, networks)
        self._conclusions = [link.conclusion for link in self.firing.links]
        self._head = _head(model, output, self._conclusions, slots)
        tests = dict.fromkeys(atom for link in self.firing.links for atom in atoms(link.rule.condition))
        parts = [part for linear in model.expressions(output) for part in linear.parts]
        tests |= dict.fromkeys(Is(part.variable, (part.term,)) for part in parts if part.term is not None)
        self.tests = list(tests)
        summed = {part.variable for part in parts}
        read = summed | {test.variable for test in tests}
        valued = summed | {test.variable for test in tests if not isinstance(test, Missing)}
        by_value = summed | {
            each.variable for each in tests if not isinstance(each, Is) or each.reading != "concluded"
        }
        upstream = [stage for name, stage in earlier.items() if name in read]
        self._follows = [stage.output.name for stage in upstream if stage.output.name in by_value]
        self.inputs: Ints = self._input_slots(read, [stage.inputs for stage in upstream])
        self.valued: Ints = self._input_slots(valued, [stage.valued for stage in upstream])
        self._chained = bool(upstream)
        self._valued_names = valued
        default = output.default
        self._default = output.classes.index(default) if isinstance(default, str) else default

    def _input_slots(self, names: set[str], inherited: list[Ints]) -> Ints:
        own = [self._slots.claim(each.name) for each in self._model.inputs if each.name in names]
        return np.array(sorted({*own, *(slot for slots in inherited for slot in slots)}), dtype=np.intp)

    @cached_property
    def _read_slots(self) -> list[int]:
        return self._slots.holding(self._valued_names)

    def run(self, chunk: Chunk) -> Result:
        values, network = chunk.values, self.firing.network
        if (strengths := chunk.degrees.get(network)) is None:
            strengths = chunk.degrees[network] = network.degrees(values)
        weighted = self.firing.weigh(strengths)
        unknown = np.isnan(values[self._read_slots]).any(axis=0) if chunk.flags or self._chained else None
        if unknown is None or not unknown.any():
            result = self._decide(strengths, weighted, chunk, None)
        else:
            result = self._decide(strengths.copy(), np.where(unknown, 0.0, weighted), chunk, unknown)
            self._decide_open(result, chunk, np.flatnonzero(unknown))
        if chunk.flags:
            self._flag(result, chunk.flags)
        for name in self._follows:
            upstream = chunk.results[name]
            result.lower(upstream.status <= Status.DEFAULT, upstream.status, upstream.causes)
        if chunk.flags or self._follows:
            result.values[result.status <= Status.TIE] = np.nan
            if result.scores is not None:
                result.scores[:, (result.status == Status.BAD_VALUE) | self._unscored(chunk)] = np.nan
        self._publish(result, values)
        return result

    def _unscored(self, chunk: Chunk) -> Bools:
        """Rows whose scores would be made up: nothing was filled in, or what they rest on is undecided."""
        rows = self._blank(chunk.flags) if chunk.flags else np.zeros(chunk.values.shape[1], dtype=bool)
        for name in self._follows:
            rows = rows | (chunk.results[name].status <= Status.TIE)
        return rows

    def _decide(self, strengths: Floats, weighted: Floats, chunk: Chunk, unknown: Bools | None) -> Result:
        rows = chunk.values.shape[1]
        values, scores = self._head.decide(weighted, chunk.values)
        result = Result(
            values, scores, np.full(rows, Status.OK.value), np.full(rows, NO_CAUSE), strengths, weighted
        )
        if self._head.needs_a_rule:
            strongest = self.firing.strongest(weighted)
            faint = strongest < FAINT if unknown is None else (strongest < FAINT) & ~unknown
            if faint.any():
                self._decide_faint(result, chunk, faint, strongest)
        if not np.isfinite(values).all():
            self._mark_unanswered(result)
        if self.output.clamped and self.output.range:
            np.clip(values, *self.output.range, out=values)
        return result

    def _mark_unanswered(self, result: Result) -> None:
        result.lower(np.isinf(result.values), Status.BAD_VALUE)
        if self.output.classes:
            result.lower(np.isnan(result.values), Status.TIE)
        else:
            self._mark_unfired(result, np.isnan(result.values))
        result.values[result.status <= Status.TIE] = np.nan

    def _decide_faint(self, result: Result, chunk: Chunk, faint: Bools, strongest: Floats) -> None:
        doubtful = faint if chunk.underflowed else faint & (strongest > 0)
        if doubtful.any() and not self._options.cutoff:
            values = chunk.values.compress(doubtful, axis=1)
            magnified = self.firing.magnified(values)
            strongest[doubtful] = self.firing.strongest(magnified)
            if self._head.scale_free:
                result.values[doubtful] = self._head.decide(magnified, values).values
                result.weighted = result.weighted.copy()
                result.weighted[:, doubtful] = magnified
        self._mark_unfired(result, faint & (strongest == 0))

    def _mark_unfired(self, result: Result, rows: Bools) -> None:
        result.values[rows] = np.nan if self._default is None else self._default
        result.lower(rows, Status.NO_RULE if self._default is None else Status.DEFAULT)
        if result.scores is not None and self._model.gives_probabilities(self.output):
            result.scores[:, rows] = np.nan

    def _decide_open(self, result: Result, chunk: Chunk, rows: Ints) -> None:
        """Rows with an unknown value are answered where no value there could change the answer."""
        values = chunk.values.take(rows, axis=1)
        low, high = self.firing.network.bounds(values)
        least, most = self.firing.weigh_bounds(low, high)
        (answers, scores), holds = self._head.decide_between(least, most, values)
        part = Result(
            answers, scores, np.full(len(rows), Status.OK.value), np.full(len(rows), NO_CAUSE), low, least
        )
        if self._head.needs_a_rule:
            silent = ~(least.any(axis=0) | most.any(axis=0)) & (not self.firing.network.has_tails)
            holds = (holds & ((least > 0) | (most < 0)).any(axis=0)) | silent
            self._mark_unfired(part, silent)
        part.lower(~holds, Status.MISSING, self._decisive_input(values, low != high))
        self._mark_unanswered(replace(part, values=np.where(holds, answers, 0.0)))
        if self.output.clamped and self.output.range:
            np.clip(answers, *self.output.range, out=answers)
        result.values[rows] = np.where(part.status <= Status.TIE, np.nan, answers)
        result.status[rows], result.causes[rows] = part.status, part.causes
        result.strengths[:, rows] = np.where(low == high, low, np.nan)
        result.weighted[:, rows] = np.where(least == most, least, np.nan)
        if result.scores is not None:
            result.scores[:, rows] = scores

    @cached_property
    def _input_by_link(self) -> Floats:
        places = {slot: place for place, slot in enumerate(self.valued.tolist())}
        reads = np.zeros((len(places), len(self.firing.links)))
        for index, link in enumerate(self.firing.links):
            slots = (self._slots.claimed(atom.variable) for atom in atoms(link.rule.condition))
            reads[[places[slot] for slot in slots if slot in places], index] = 1
        return reads

    def _decisive_input(self, values: Floats, open_links: Bools) -> Ints | int:
        """An unknown input, by preference one in a rule whose strength it leaves open."""
        if not len(self.valued):
            return NO_CAUSE
        rank = np.isnan(values[self.valued]) * (1 + (self._input_by_link @ open_links > 0))
        return np.where(rank.any(axis=0), self.valued[rank.argmax(axis=0)], NO_CAUSE)

    def _blank(self, flags: Flags) -> Bools:
        blank: Bools = flags.empty[self.inputs].all(axis=0) & bool(len(self.inputs))
        return blank

    def _flag(self, result: Result, flags: Flags) -> None:
        for status, cells, inputs in (
            (Status.BAD_VALUE, flags.bad, self.inputs),
            (Status.MISSING, flags.empty & self._blank(flags), self.inputs),
            (Status.OUT_OF_RANGE, flags.out_of_range, self.inputs),
            (Status.PARTIAL, flags.empty & ~flags.filled, self.valued),
            (Status.FILLED, flags.filled, self.inputs),
        ):
            if (own := cells[inputs]).any():
                result.lower(own.any(axis=0), status, inputs[own.argmax(axis=0)])

    @cached_property
    def _wanted_degrees(self) -> list[tuple[int, int | slice]]:
        """The slots that later outputs read, each with its class's index or its term's links."""
        runs = runs_by_label(self._conclusions)
        labels = enumerate(self.output.labels)
        slots = [
            (self._slots.claimed(self.output.name, "degree", label), index, label) for index, label in labels
        ]
        return [
            (slot, index if self.output.classes else runs.get(label, slice(0)))
            for slot, index, label in slots
            if slot is not None
        ]

    def _publish(self, result: Result, values: Floats) -> None:
        if (slot := self._slots.claimed(self.output.name)) is not None:
            values[slot] = result.values
        for slot, source in self._wanted_degrees:
            if result.scores is not None:
                values[slot] = result.scores[source]
            else:
                activation = fold(combiner(self._options.combine), result.weighted[source])
                values[slot] = np.where(np.isnan(total(result.weighted[source])), np.nan, activation)


def _head(model: Model, output: Output, conclusions: Sequence[Conclusion], slots: Slots) -> Head:
    kind, options, baselines = model.kind(output), model.options(output), model.baselines_of(output)

    def expressions(linears: Sequence[str | Linear]) -> Expressions:
        return Expressions([each for each in linears if isinstance(each, Linear)], model, options, slots)

    if kind == "class":
        return RuleClasses(output, options, conclusions, baselines)
    if kind == "scores":
        return ScoredClasses(output, options, expressions(output.scores))
    if kind == "sugeno":
        constants = expressions([each.value for each in baselines]) if baselines else None
        weights = np.array([each.weight for each in baselines])[:, None]
        rules = expressions([each.value for each in conclusions])
        return Sugeno(rules, constants, weights, average=options.defuzzify == "average")
    # Imported here because most models have no use for the geometry.
    from fuzzcli.engine.mamdani.head import Mamdani

    return Mamdani(output, options, conclusions)
