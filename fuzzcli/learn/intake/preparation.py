"""From a table and a Recipe to a Dataset. Nothing here is fitted, so folds may be taken afterwards."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.columns import input_values, without
from fuzzcli.learn.intake.groups import group_numbers
from fuzzcli.learn.intake.inputs import declare_inputs, inputs_of_file
from fuzzcli.learn.intake.missing import unmatched_missing
from fuzzcli.learn.intake.strays import bad_cells
from fuzzcli.learn.intake.target import read_target, require_variety, target_doubts, target_values
from fuzzcli.learn.intake.totals import without_totals
from fuzzcli.learn.recipe import EVERY_COLUMN, Recipe
from fuzzcli.learn.settings import typed
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.model.notices import note
from fuzzcli.model.statements import Input
from fuzzcli.tables.table import Table


def prepare(table: Table, recipe: Recipe) -> Dataset:
    """The labelled rows and the usable columns, with a notice for all that is left out."""
    if not table.rows or not table.columns:
        raise error("empty-table", "the table has no rows to learn from", path=table.path)
    table, notices = without_totals(table)
    notices += unmatched_missing(table, recipe)
    output, target = read_target(table, recipe)
    if recipe.start is None:
        notices += target_doubts(output, recipe)
    labelled = np.flatnonzero(~np.isnan(target))
    if unlabelled := table.rows - len(labelled):
        rows = "1 row has" if unlabelled == 1 else f"{unlabelled:,} rows have"
        notices.append(note("no-label", f'{rows} no "{output.header}": left out'))
        table, target = table.take(labelled), target[labelled]
    require_variety(output, target, table.path)
    if recipe.start is None:
        inputs = declare_inputs(table, recipe, output, notices)
    else:
        inputs = inputs_of_file(recipe.start, table, recipe)
    groups = group_numbers(table, recipe)
    if groups is not None and not groups.any():
        raise error("one-group", f'column "{recipe.group}" puts every row in one group', path=table.path)
    values = _values(table, inputs)
    return Dataset(inputs, values, output, target, np.ones(len(target)), table, groups, tuple(notices))


def prepare_part(whole: Dataset, table: Table, recipe: Recipe) -> Dataset:
    """Some of a Dataset's rows, with its task, columns and classes, but only the categories seen in them."""

    def as_seen(each: Input) -> Input:
        if not each.categories or recipe.start is not None:
            return each
        seen = without(table.column(each.header), each.missing_when).labels()
        return replace(each, categories=seen or each.categories)

    inputs = tuple(map(as_seen, whole.inputs))
    target = target_values(whole.output, table.column(whole.output.header), table)
    groups = group_numbers(table, recipe)
    return Dataset(inputs, _values(table, inputs), whole.output, target, np.ones(table.rows), table, groups)


def _values(table: Table, inputs: tuple[Input, ...]) -> Floats:
    # Column by column in memory, which is how learners read it.
    values = np.full((table.rows, len(inputs)), np.nan, order="F")
    problems = []
    strays: set[str] = set()
    for index, each in enumerate(inputs):
        if table.find(each.header) is None:
            continue
        values[:, index], bad = input_values(each, table.column(each.header))
        if bad.any():
            cause = "is not one of its categories" if each.categories else "is not a number"
            problems.append(bad_cells(table, each.header, bad, cause))
            strays.update(table.column(each.header).take(bad).labels())
    if len(problems) > 1 and len(strays) == 1:
        remedy = typed("missing", [f"{EVERY_COLUMN}={min(strays)}"])
        advice = f"correct them, or read them as empty with {remedy}"
        problems = [*(replace(each, help="") for each in problems[:-1]), replace(problems[-1], help=advice)]
    if problems:
        raise FuzzError(*problems, path=table.path)
    return values
