"""Taking some rows of a table."""

from collections.abc import Iterable, Iterator

import numpy as np

from fuzzcli.model.diagnostics import error
from fuzzcli.model.wording import counted
from fuzzcli.tables.table import Table


def slices(table: Table, size: int) -> Iterator[Table]:
    """The rows in order, `size` at a time."""
    for start in range(0, table.rows, size):
        yield table.take(np.arange(start, min(start + size, table.rows)))


def find_row(batches: Iterable[Table], number: int) -> Table:
    """The row of this number, counted from 1."""
    before, path = 0, ""
    for batch in batches:
        if number <= before + batch.rows:
            return batch.take(np.array([number - before - 1]))
        before, path = before + batch.rows, batch.path
    message = f"there is no row {number:,}: the table has {counted(before, 'row')}"
    raise error("no-such-row", message, path=path)
