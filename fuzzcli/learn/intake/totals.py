"""A spreadsheet's row of totals, which is no case."""

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.notices import warning
from fuzzcli.tables.table import Table


def without_totals(table: Table) -> tuple[Table, list[Diagnostic]]:
    """The table without a row of sums among its last three, and a notice if it had one."""
    for row in range(max(5, table.rows - 3), table.rows):
        filled = [each.numbers for each in table.columns.values() if not np.isnan(each.numbers[row])]
        if 2 * sum(_is_total(numbers[row], numbers[:row]) for numbers in filled) > len(filled):
            place = f"row {row + 1}" if table.lines is None else f"line {table.lines[row]}"
            message = f"{place} holds the totals of the rows above it: left out"
            notice = warning("totals-row", message)
            return table.take(np.delete(np.arange(table.rows), row)), [notice]
    return table, []


def _is_total(number: float, above: Floats) -> bool:
    # A sum stands out from all that it adds, which the first few cells disprove for almost any other number.
    if (np.abs(above[:100]) >= abs(number)).any() or np.count_nonzero(np.nan_to_num(above)) < 3:
        return False
    # A sheet adds up digits that it does not show.
    rounded = not np.array_equal(above, above.round(), equal_nan=True)
    return bool(np.isclose(np.nansum(above), number, rtol=1e-4 * rounded, atol=0))
