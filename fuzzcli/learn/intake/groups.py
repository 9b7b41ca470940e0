"""The column that says which rows belong together."""

import numpy as np

from fuzzcli.learn.intake.hashing import cell_bits
from fuzzcli.learn.intake.strays import bad_cells
from fuzzcli.learn.recipe import Recipe
from fuzzcli.model.arrays import Ints
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.table import Table


def read_groups(table: Table, header: str) -> Ints:
    """A number for each row's group, which is the same in every batch of a file."""
    column = table.column(header)
    if column.empty.any():
        problem = bad_cells(table, header, column.empty, "names no group", "every row needs a group")
        raise FuzzError(problem, path=table.path)
    return cell_bits(column).astype(np.intp)


def group_numbers(table: Table, recipe: Recipe) -> Ints | None:
    """Each row's group, counted from 0, if the Recipe names a column of groups."""
    if recipe.group is None:
        return None
    return np.unique(read_groups(table, recipe.group), return_inverse=True)[1]
