"""Reading the column of true answers."""

import numpy as np

from fuzzcli.engine.cells import CellReader
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.groups import read_groups
from fuzzcli.learn.intake.strays import bad_cells
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.model.statements import Input, Output
from fuzzcli.tables.table import UNKNOWN, Table


def read_truth(table: Table, output: Output, header: str | None = None) -> Floats:
    """Each row's true number or class index, from this column or the output's own; NaN if empty."""
    header = header or output.header
    column = table.column(header)
    if output.classes:
        indices = column.match(output.classes)
        truth, wrong = np.where(indices < 0, np.nan, indices), indices == UNKNOWN
        cause, advice = "is not a class that the model knows", f"its classes are {', '.join(output.classes)}"
    else:
        truth, wrong = column.numbers, ~column.empty & ~np.isfinite(column.numbers)
        cause, advice = "is not a number", f"{output.name} is a numeric output"
    if wrong.any():
        raise FuzzError(bad_cells(table, header, wrong, cause, advice), path=table.path)
    return truth


def labelled_rows(
    table: Table, output: Output, inputs: tuple[Input, ...], group: str | None = None
) -> Dataset:
    """The rows that have a label, with these inputs' cells as the engine reads them."""
    truth = read_truth(table, output)
    rows = np.flatnonzero(~np.isnan(truth))
    table = table.take(rows)
    cells = CellReader(inputs).columns(table)
    values = np.array(cells).reshape(len(inputs), len(rows)).T
    groups = None if group is None else np.unique(read_groups(table, group), return_inverse=True)[1]
    return Dataset(inputs, values, output, truth[rows], np.ones(len(rows)), table, groups)


def require_labels(rows: int, header: str, path: str) -> None:
    if not rows:
        raise error(
            "no-labels", f'column "{header}" is empty in every row', "fuzz score needs no labels", path=path
        )
