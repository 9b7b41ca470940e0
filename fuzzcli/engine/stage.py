"""One output's place in the model: the statuses that it takes from what it reads, and what it passes on."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from fuzzcli.engine.cells import Flags
from fuzzcli.engine.chunk import Chunk, Result
from fuzzcli.engine.firing import FAINT, Firing, joins_on_logarithms
from fuzzcli.engine.folding import combiner, fold, total
from fuzzcli.engine.heads import runs_by_label
from fuzzcli.engine.inference import NO_CAUSE, Status
from fuzzcli.engine.judge import Judge
from fuzzcli.engine.logarithms import on_logarithms
from fuzzcli.engine.network import Network
from fuzzcli.engine.reach import Reach
from fuzzcli.engine.slots import Slots
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.conditions import atoms
from fuzzcli.model.model import Model


class Stage:
    def __init__(self, model: Model, reach: Reach, slots: Slots, networks: dict[Hashable, Network]) -> None:
        self.output, self.reach, self._model, self._slots = reach.output, reach, model, slots
        self.firing = Firing(model, self.output, slots, networks)
        self._judge = Judge(model, self.output, self.firing, slots)
        self._inputs = np.array([slots.claim(name) for name in reach.inputs], dtype=np.intp)
        self._valued = np.array([slots.claim(name) for name in reach.valued], dtype=np.intp)

    def run(self, chunk: Chunk) -> Result:
        unknown = self._unknown(chunk)
        result = self._judge.decide(chunk, unknown)
        if unknown is not None and len(self._valued):
            self._name_missing_inputs(result, chunk.values)
        if unknown is not None and self.reach.upstream:
            self._blame_upstream(result, chunk)
        if chunk.flags:
            self._flag(result, chunk.flags)
        for name in self.reach.follows:
            upstream = chunk.results[name]
            result.lower(upstream.status <= Status.DEFAULT, upstream.status, upstream.causes)
            _drop_scores(result, upstream.status <= Status.TIE)
        self._pass_on(result, chunk, unknown)
        return result

    @cached_property
    def _valued_slots(self) -> list[int]:
        return self._slots.holding(self.reach.values_read)

    def _unknown(self, chunk: Chunk) -> Bools | None:
        if not (chunk.flags or self.reach.upstream):
            return None
        unknown = np.any(np.isnan(chunk.values[self._valued_slots]), axis=0)
        return unknown if unknown.any() else None

    @cached_property
    def _input_by_link(self) -> Floats:
        places = {slot: place for place, slot in enumerate(self._valued.tolist())}
        reads = np.zeros((len(places), len(self.firing.links)))
        for index, link in enumerate(self.firing.links):
            slots = (self._slots.claimed(atom.variable) for atom in atoms(link.rule.condition))
            reads[[places[slot] for slot in slots if slot in places], index] = 1
        return reads

    def _name_missing_inputs(self, result: Result, values: Floats) -> None:
        """Names an unknown input, by preference one in a rule whose strength is left open."""
        rows = np.flatnonzero(result.status == Status.MISSING)
        in_open_rule = self._input_by_link @ np.isnan(result.strengths[:, rows]) > 0
        rank = np.isnan(values[np.ix_(self._valued, rows)]) * (1 + in_open_rule)
        result.causes[rows] = np.where(rank.any(axis=0), self._valued[rank.argmax(axis=0)], NO_CAUSE)

    def _blame_upstream(self, result: Result, chunk: Chunk) -> None:
        """Where no cell is empty, what the rules lack is an output that tied or that no rule fired for."""
        rows = (result.status == Status.MISSING) & (result.causes == NO_CAUSE)
        tied = np.any([chunk.results[name].status == Status.TIE for name in self.reach.follows], axis=0)
        np.copyto(result.status, np.where(tied, Status.TIE, Status.NO_RULE), where=rows)

    def _flag(self, result: Result, flags: Flags) -> None:
        blank = np.all(flags.empty[self._inputs], axis=0) & self.reach.needs_a_cell
        for status, cells, inputs in (
            (Status.BAD_VALUE, flags.bad, self._inputs),
            (Status.MISSING, flags.empty & blank, self._inputs),
            (Status.OUT_OF_RANGE, flags.out_of_range, self._inputs),
            (Status.PARTIAL, flags.empty & ~flags.filled, self._valued),
            (Status.FILLED, flags.filled, self._inputs),
        ):
            if (own := cells[inputs]).any():
                result.lower(np.any(own, axis=0), status, inputs[own.argmax(axis=0)])
        _drop_scores(result, blank | (result.status == Status.BAD_VALUE))

    @cached_property
    def _wanted_degrees(self) -> list[tuple[int, str, slice]]:
        """The classes or terms that later outputs read, each with its index and its links."""
        runs = runs_by_label(self.firing.conclusions)
        return [
            (index, label, runs.get(label, slice(0)))
            for index, label in enumerate(self.output.labels)
            if self._slots.claimed(self.output.name, "degree", label) is not None
        ]

    @cached_property
    def _joinable(self) -> set[str]:
        labels = (label for _, label, _ in self._wanted_degrees)
        return {label for label in labels if joins_on_logarithms(self._model, self.output, label)}

    def _pass_on(self, result: Result, chunk: Chunk, unknown: Bools | None) -> None:
        name, values = self.output.name, chunk.values
        if (slot := self._slots.claimed(name)) is not None:
            values[slot] = result.values
        for index, label, links in self._wanted_degrees:
            if result.scores is not None:
                degree = result.scores[index]
            else:
                activation = fold(combiner(self.firing.options.combine), result.weighted[links])
                degree = np.where(np.isnan(total(result.weighted[links])), np.nan, activation)
            values[self._slots.claim(name, "degree", label)] = degree
            values[self._slots.claim(name, "log", label)] = self._log(degree, label, links, chunk, unknown)

    def _log(self, degree: Floats, label: str, links: slice, chunk: Chunk, unknown: Bools | None) -> Floats:
        """A degree's logarithm, which is worked out from the rules where the degree is too faint to trust."""
        firing, logs = self.firing, np.log(np.maximum(degree, 0.0))
        faint = (degree <= 2 * FAINT) & (True if unknown is None else ~unknown)
        in_doubt = chunk.underflowed or firing.network.has_tails or degree[faint].any()
        if faint.any() and in_doubt and label in self._joinable:
            join = on_logarithms(combiner(firing.options.combine))
            logs[faint] = fold(join, firing.logs(chunk.values.compress(faint, axis=1))[links])
            chunk.note_underflow()
        return np.asarray(logs)


def _drop_scores(result: Result, rows: Bools) -> None:
    """Scores that rest on nothing would be made up."""
    if result.scores is not None:
        result.scores[:, rows] = np.nan
