"""Rows and subjects that occur more than once, which flatters an estimate."""

import shlex
from collections.abc import Iterator

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.hashing import cell_bits, mixed, row_hashes
from fuzzcli.learn.intake.unfit import AN_ID, unfit_reason
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.notices import warning

_SAMPLE = 20_000


def repeated_ids(data: Dataset) -> Iterator[Diagnostic]:
    """Leaving a patient's id out does not keep the patient's other rows out of the training folds."""
    used = set(map(data.table.find, data.headers))
    for header, column in data.table.columns.items():
        if data.groups is None and header not in used and unfit_reason(header, column) == AN_ID:
            ids = cell_bits(column)[~column.empty]
            if (distinct := len(np.unique(ids))) < 0.98 * len(ids):
                counts = f"{distinct:,} ids in {len(ids):,} rows"
                message = f'"{header}" has {counts}, which may flatter the estimate'
                advice = f"to keep one subject's rows in one fold, add --group {shlex.quote(header)}"
                yield warning("repeated-ids", message, advice)


def repeated_rows(data: Dataset) -> list[Diagnostic]:
    """A warning if copies of a row would fall on both sides of a split."""
    if not (copies := count_copies(data)):
        return []
    message = f"{copies:,} of {len(data):,} rows repeat another row, which flatters the estimate"
    return [warning("repeated-rows", message, "remove the copies, or keep them in one fold with --group")]


def count_copies(data: Dataset) -> int:
    """How many rows repeat an earlier one; 0 if they are grouped, few, or alike by chance."""
    if data.groups is not None:
        return 0
    copies = len(data) - len(np.unique(row_hashes(data.table, data.headers)))
    return 0 if copies < max(3, 0.05 * len(data)) or _repeats_by_chance(data) else copies


def _repeats_by_chance(data: Dataset) -> bool:
    """Whether different subjects often have equal rows, as they do on a form of a few coarse scores.

    Then rows that differ in one cell are common too, so leaving a column out makes many more copies.
    """
    bits = np.nan_to_num(data.values[:_SAMPLE], nan=np.inf).view(np.uint64)
    cells = mixed(np.arange(bits.shape[1], dtype=np.uint64) + np.zeros_like(bits), bits)
    whole = cells.sum(axis=1)
    distinct = len(np.unique(whole))
    near = sum(distinct - len(np.unique(whole - column)) for column in cells.T)
    return near > 0.1 * distinct
