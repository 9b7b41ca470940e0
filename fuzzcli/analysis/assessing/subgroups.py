"""Rows sorted by a column's categories, or by bands of a number, for figures on each part."""

from itertools import pairwise

import numpy as np

from fuzzcli.analysis.evaluating.evaluation import Evaluation, Tally
from fuzzcli.analysis.evaluating.outcomes import Outcomes, Target
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import NUMBER, label_key, number_text
from fuzzcli.tables.table import EMPTY, Column, Table

MOST_SUBGROUPS = 100
MOST_PLAIN_NUMBERS = 10
"""A column with more distinct numbers than this is cut into bands."""
NO_VALUE = "(empty)"


def split_cuts(by: str) -> tuple[str, Floats | None]:
    """The header in `age` or `age:30,45,60`, and where to cut it."""
    header, _, listed = by.rpartition(":")
    cuts = [cut.strip() for cut in listed.split(",")]
    if header and all(NUMBER.fullmatch(cut) for cut in cuts):
        return header, np.unique([float(cut) for cut in cuts])
    return by, None


class Subgroups:
    """Takes outcomes batch by batch. Bands that are not given come from the first batch."""

    def __init__(self, by: str, target: Target) -> None:
        self.header, self._cuts = split_cuts(by)
        self._target = target
        self._tallies: dict[str, tuple[str, Tally]] = {}

    def add(self, table: Table, outcomes: Outcomes) -> None:
        column = table.column(self.header)
        if self._cuts is None:
            self._cuts = _quartiles(column.numbers)
        names, indices = _sort_rows(column, self._cuts)
        present = np.flatnonzero(np.bincount(indices))
        if len({*self._tallies, *(label_key(names[index]) for index in present)}) > MOST_SUBGROUPS:
            message = f'column "{self.header}" makes more than {MOST_SUBGROUPS} subgroups'
            advice = f"cut a number with --by {self.header}:30,60; for patients' identifiers use --group"
            raise error("too-many-subgroups", message, advice, path=table.path)
        for index in present:
            _, tally = self._tallies.setdefault(label_key(names[index]), (names[index], Tally(self._target)))
            tally.add(outcomes.take(np.flatnonzero(indices == index)))

    def evaluations(self) -> dict[str, Evaluation]:
        """Bands and numbers rising, then words, then the rows with an empty cell."""
        bands = [] if self._cuts is None else _band_names(self._cuts)

        def place(name: str) -> tuple[int, float, str]:
            if name in bands or NUMBER.fullmatch(name):
                return 0, bands.index(name) if name in bands else float(name), ""
            return 1 + (name == NO_VALUE), 0, label_key(name)

        ordered = sorted(self._tallies.values(), key=lambda entry: place(entry[0]))
        evaluations = {name: tally.evaluation() for name, tally in ordered}
        return {name: evaluation for name, evaluation in evaluations.items() if evaluation.rows}


def _quartiles(numbers: Floats) -> Floats:
    """Round numbers that cut the rows into about four equal parts; none if the column has few values."""
    known = numbers[np.isfinite(numbers)]
    if len(np.unique(known)) <= MOST_PLAIN_NUMBERS:
        return np.empty(0)
    points = np.quantile(known, [0, 0.25, 0.5, 0.75, 1], method="nearest")
    if points[0] == points[3]:
        points[1:4] = known[known > points[0]].min()
    gaps = np.diff(points)
    cuts = (round_within(points[at], min(gaps[at - 1 : at + 1]) / 5) for at in (1, 2, 3))
    return np.unique([cut for cut in cuts if cut > points[0]])


def _band_names(cuts: Floats) -> list[str]:
    ends = [number_text(cut) for cut in cuts]
    inner = (f"{low} to <{high}" for low, high in pairwise(ends))
    return [f"<{ends[0]}", *inner, f"≥{ends[-1]}"] if ends else []


def _sort_rows(column: Column, cuts: Floats) -> tuple[list[str], Ints]:
    """The names of the subgroups, and each row's index among them."""
    is_number = ~np.isnan(column.numbers)
    bands = _band_names(cuts)
    rest = Column(np.full(len(is_number), np.nan), column.codes, column.words) if bands else column
    labels = rest.labels()
    indices = rest.match(labels)
    indices[indices == EMPTY] = len(labels)
    if bands:
        indices[is_number] = len(labels) + 1 + np.searchsorted(cuts, column.numbers[is_number], side="right")
    return [*labels, NO_VALUE, *bands], indices
