"""Reading the file that `fuzz train --history` writes."""

from typing import NamedTuple

import numpy as np

from fuzzcli.learn.intake.strays import bad_cells
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.report.subject import drawable
from fuzzcli.tables.table import Table


class Run(NamedTuple):
    """One stage of training. NaN stands where nothing was recorded."""

    stage: str
    epoch: Floats
    error: Floats
    step: Floats
    validation_error: Floats


def read_runs(table: Table) -> list[Run]:
    """A new run starts wherever the stage changes or the epochs start again."""
    table.select(["epoch", "error"])
    epoch, *rest = (_numbers(table, header) for header in Run._fields[1:])
    named = table.find("stage") is not None
    stages = np.array([table.column("stage").text(row) if named else "" for row in range(table.rows)])
    starts = np.flatnonzero((stages[1:] != stages[:-1]) | (epoch[1:] < epoch[:-1])) + 1
    return [
        Run(str(stages[rows[0]]), epoch[rows], *(column[rows] for column in rest))
        for rows in np.split(np.arange(table.rows), starts)
    ]


def _numbers(table: Table, name: str) -> Floats:
    if (header := table.find(name) or table.find(name.replace("_", " "))) is None:
        return np.full(table.rows, np.nan)
    column = table.column(header)
    if (wrong := np.isnan(column.numbers) & ~column.empty).any():
        advice = "--history takes the file that fuzz train --history writes"
        raise FuzzError(bad_cells(table, header, wrong, "is not a number", advice), path=table.path)
    return drawable(column.numbers)
