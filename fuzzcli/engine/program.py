"""A Model compiled once, to be run on any number of tables, from any number of threads."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from fuzzcli.engine.cells import CellReader
from fuzzcli.engine.chunk import Chunk, Result
from fuzzcli.engine.folding import total
from fuzzcli.engine.inference import Answer, Inference
from fuzzcli.engine.network import Network
from fuzzcli.engine.reach import reaches
from fuzzcli.engine.slots import Slots
from fuzzcli.engine.stage import Stage
from fuzzcli.model.arrays import Floats
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Table

# Large enough to hide Python's overhead, small enough for a chunk's strengths to stay near the processor.
_CHUNK_CELLS = 2**20
_CHUNK_ROWS = (256, 8192)

_Arrays = dict[str, Any]
"""An Answer's arrays by field name, with the row as the last axis."""


def infer(model: Model, table: Table, *, detail: bool = False) -> Inference:
    """Every output's answer and status for every row; with `detail`, also the degrees and strengths."""
    return Program(model).run(table, detail=detail)


class Program:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.inputs, self.headers = model.read_inputs, model.read_headers
        self._names = tuple(each.name for each in self.inputs)
        self._reader = CellReader(self.inputs)
        self._slots = Slots(self.inputs)
        networks: dict[Hashable, Network] = {}
        self._stages = {
            name: Stage(model, each, self._slots, networks) for name, each in reaches(model).items()
        }
        empties = ((index, self._slots.claimed(name, "empty")) for index, name in enumerate(self._names))
        self._empties = [(index, slot) for index, slot in empties if slot is not None]
        widest = max((len(stage.firing.links) for stage in self._stages.values()), default=0)
        self._chunk_rows = int(np.clip(_CHUNK_CELLS // max(widest, len(self._slots), 1), *_CHUNK_ROWS))

    def __reduce__(self) -> tuple[type["Program"], tuple[Model]]:
        return Program, (self.model,)

    def run(self, table: Table, *, detail: bool = False, strengths: bool = False) -> Inference:
        """`strengths` is the cheap part of `detail`: the rules' strengths alone."""
        columns = self._reader.columns(table)
        pieces: dict[str, list[_Arrays]] = {output.name: [] for output in self.model.outputs}
        seen = []
        for start in range(0, table.rows or 1, self._chunk_rows):
            chunk = self._run_chunk(columns, start, min(start + self._chunk_rows, table.rows))
            for name, result in chunk.results.items():
                pieces[name].append(self._kept(name, result, strengths or detail, detail))
            if detail:
                seen.append(chunk.values)
        answers = {name: self._answer(name, each) for name, each in pieces.items()}
        return self._detailed(answers, np.hstack(seen)) if detail else Inference(answers)

    def _run_chunk(self, columns: list[Floats], start: int, stop: int) -> Chunk:
        values = np.zeros((len(self._slots), stop - start))
        cells = values[: len(columns)]
        if columns:
            np.concatenate([column[start:stop] for column in columns], out=cells.reshape(-1))
        chunk = Chunk(values, self._reader.settle(cells))
        if chunk.flags:
            for index, slot in self._empties:
                values[slot] = chunk.flags.empty[index]
        with np.errstate(
            divide="ignore", invalid="ignore", over="call", under="call", call=chunk.note_underflow
        ):
            for name, stage in self._stages.items():
                chunk.results[name] = stage.run(chunk)
        return chunk

    def _kept(self, name: str, result: Result, strengths: bool, shares: bool) -> _Arrays:
        kept: _Arrays = {"values": result.values, "status": result.status, "causes": result.causes}
        order = self._stages[name].firing.file_order
        if result.scores is not None:
            kept["scores"] = result.scores
        if strengths:
            kept["strengths"] = result.strengths[order]
        if shares:
            size = total(np.abs(np.nan_to_num(result.weighted)))
            kept["shares"] = (result.weighted / np.where(size > 0, size, 1.0))[order]
        return kept

    def _answer(self, name: str, pieces: list[_Arrays]) -> Answer:
        joined = pieces[0]
        if len(pieces) > 1:
            joined = {key: np.concatenate([piece[key] for piece in pieces], axis=-1) for key in joined}
        arrays: _Arrays = {"scores": None} | {key: array.T for key, array in joined.items()}
        return Answer(output=self._stages[name].output, cause_names=self._names, **arrays)

    @cached_property
    def _test_networks(self) -> dict[str, Network]:
        return {
            name: Network(stage.reach.tests, self.model, self.model.options(stage.output), self._slots)
            for name, stage in self._stages.items()
        }

    def _detailed(self, answers: dict[str, Answer], values: Floats) -> Inference:
        with np.errstate(all="ignore"):
            degrees = {
                name: dict(zip(self._stages[name].reach.tests, network.known_degrees(values), strict=True))
                for name, network in self._test_networks.items()
            }
        return Inference(answers, dict(zip(self._names, values, strict=False)), degrees)
