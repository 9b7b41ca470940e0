"""Made-up cases that resemble several rows and are none of them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.report.subject import Subject

_SEARCHED_ROWS, _CIRCLES = 2000, 8
# A blend's numbers are rounded by up to this share of their column's standard deviation.
_ROUNDING = 0.05


class Blender:
    """A case is a vector with one entry for each of `Subject.values`."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._columns = subject, list(subject.values.values())
        inputs = (subject.trials.axes[name].input for name in subject.values)
        self._listed = np.array([bool(each.categories) for each in inputs], dtype=bool)

    @cached_property
    def _spreads(self) -> Floats:
        known = (column[~np.isnan(column)] for column in self._columns)
        return np.array([(each.std() if len(each) else 0.0) or 1.0 for each in known])

    def cells(self, rows: Ints) -> Floats:
        """Row by input."""
        return np.array([column[rows] for column in self._columns]).reshape(-1, len(rows)).T

    def apart(self, rows: Ints) -> Ints:
        """The first of these rows from each patient, in their order."""
        return rows[np.sort(np.unique(self._subject.patients[rows], return_index=True)[1])]

    def circles(self, rows: Ints) -> Iterator[Ints]:
        """Sets of similar rows from different patients, the most typical of `rows` first."""
        rows, least = self.apart(rows), self._subject.least
        if len(rows) < least:
            return
        rows = rows[:: 1 + len(rows) // max(_SEARCHED_ROWS, 2 * least)]
        cells = self.cells(rows)
        for centre in np.argsort(self._distances(cells, self.blend(rows)), kind="stable")[:_CIRCLES]:
            nearest = np.argsort(self._distances(cells, cells[centre]), kind="stable")
            yield rows[nearest[: 2 * least] if self._subject.private else [centre]]

    def _distances(self, cells: Floats, case: Floats) -> Floats:
        gaps = np.where(self._listed, cells != case, np.abs(cells - case) / self._spreads)
        total: Floats = np.where(np.isnan(cells) & np.isnan(case), 0, np.nan_to_num(gaps, nan=1)).sum(axis=1)
        return total

    def blend(self, rows: Ints) -> Floats:
        """The rounded mean of each number and the commonest category; empty where too few rows have one."""
        case = np.full(len(self._columns), np.nan)
        for at, column in enumerate(self._columns):
            known = (cells := column[rows])[~np.isnan(cells)]
            if len(known) >= self._subject.least:
                case[at] = np.bincount(known.astype(np.intp)).argmax() if self._listed[at] else known.mean()
        return self._rounded(case)

    def between(self, start: Floats, end: Floats, share: float) -> Floats:
        """A share of the way from one case to another. Categories and gaps change halfway."""
        mixed = start + share * (end - start)
        return self._rounded(np.where(self._listed | np.isnan(mixed), start if share < 0.5 else end, mixed))

    def _rounded(self, case: Floats) -> Floats:
        tolerances = np.where(self._listed, 0.0, self._spreads * _ROUNDING)
        pairs = zip(case, tolerances, strict=True)
        return np.array([cell if np.isnan(cell) else round_within(cell, within) for cell, within in pairs])

    def singles_out(self, case: Floats) -> bool:
        """Whether some patients have exactly these cells, yet too few to hide among."""
        same = np.arange(self._subject.table.rows)
        for column, cell in zip(self._columns, case, strict=True):
            same = same[np.isnan(column[same]) if np.isnan(cell) else column[same] == cell]
        return 0 < len(self.apart(same)) < self._subject.least
