"""From a table and a Recipe to a Dataset. Nothing here is fitted, so folds may be taken afterwards."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fuzzcli.learn.columns import (
    MOST_CATEGORIES,
    bad_cells,
    distinct_numbers,
    holds_numbers,
    input_values,
    without,
)
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.provenance import cell_bits
from fuzzcli.learn.recipe import EVERY_COLUMN, Recipe
from fuzzcli.learn.settings import flag, typed
from fuzzcli.learn.target import declare_output, output_to_tune, require_variety, target_values
from fuzzcli.learn.unfit import WITH_UNITS, names_an_id, unfit_reason, without_totals
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, error
from fuzzcli.model.labels import NUMBER, label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Output
from fuzzcli.tables.cells import read_text
from fuzzcli.tables.table import Column, Table


def prepare(table: Table, recipe: Recipe) -> Dataset:
    """The labelled rows and the usable columns, with a notice for all that is left out."""
    if not table.rows or not table.columns:
        raise error("empty-table", "the table has no rows to learn from", path=table.path)
    table, notices = without_totals(table)
    notices += _unmatched_missing(table, recipe)
    output, target = _target(table, recipe)
    if recipe.start is None:
        notices += _target_doubts(output, recipe)
    labelled = np.flatnonzero(~np.isnan(target))
    if unlabelled := table.rows - len(labelled):
        rows = "1 row has" if unlabelled == 1 else f"{unlabelled:,} rows have"
        notices.append(_left_out("no-label", f'{rows} no "{output.header}"'))
        table, target = table.take(labelled), target[labelled]
    require_variety(output, target, table.path)
    if recipe.start is None:
        inputs = _declare_inputs(table, recipe, output, notices)
    else:
        inputs = _inputs_of(recipe.start, table, recipe)
    groups = _groups(table, recipe)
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
    groups = _groups(table, recipe)
    return Dataset(inputs, _values(table, inputs), whole.output, target, np.ones(table.rows), table, groups)


def _left_out(code: str, what: str) -> Diagnostic:
    return Diagnostic(code, f"{what}: left out", severity="note")


def _headers(table: Table, names: tuple[str, ...]) -> list[str]:
    """The table's spelling of each name."""
    table.select(names)
    return [str(table.find(name)) for name in names]


def _ignored(table: Table, recipe: Recipe) -> list[str]:
    return _headers(table, (*recipe.ignore, *filter(None, [recipe.group])))


def missing_values(recipe: Recipe, header: str) -> tuple[str, ...]:
    """The values that stand for an empty cell in this column."""
    values = (value for name, value in recipe.missing if label_key(name) in (label_key(header), EVERY_COLUMN))
    return tuple({label_key(value): value for value in values}.values())


def _unmatched_missing(table: Table, recipe: Recipe) -> Iterator[Diagnostic]:
    for name, value in recipe.missing:
        columns = table.columns.values() if name == EVERY_COLUMN else [table.column(name)]
        if read_text(value) is not None and not any((each.match([value]) >= 0).any() for each in columns):
            message = f"{typed('missing', [f'{name}={value}'])} matches no cell"
            yield Diagnostic("unmatched-missing", message, severity="note")


def _target_doubts(output: Output, recipe: Recipe) -> Iterator[Diagnostic]:
    """Where a guess at the target or the task may well be wrong."""
    name, numbers = output.header, [each for each in output.classes if NUMBER.fullmatch(each)]
    if recipe.target is None and names_an_id(name):
        message = f'the target is the last column, "{name}", which is named like an id'
        yield Diagnostic("odd-target", message, help="name another with --target", severity="warning")
    if recipe.task is None and 1 < len(numbers) < len(output.classes):
        yield _mixed(name, output.classes, "classes")
    elif recipe.task is None and len(numbers) > 4:
        message = f'"{name}" holds only {len(numbers)} different whole numbers, so they are read as classes'
        advice = "if they are amounts, add --task regression"
        yield Diagnostic("few-numbers", message, help=advice, severity="note")


def _mixed(header: str, labels: tuple[str, ...], kind: str) -> Diagnostic:
    message = f'column "{header}" mixes numbers and words, so it is read as {kind}'
    advice = f"if a word stands for an empty cell, add {typed('missing', [f'{header}={labels[-1]}'])}"
    return Diagnostic("mixed-column", message, help=advice, severity="warning")


def _target(table: Table, recipe: Recipe) -> tuple[Output, Floats]:
    output = None if recipe.start is None else output_to_tune(recipe.start, table, recipe)
    ignored = _ignored(table, recipe)
    others = [name for name in table.columns if name not in ignored]
    named = output.header if output else recipe.target or (others or list(table.columns))[-1]
    (header,) = _headers(table, (named,))
    column = without(table.column(header), missing_values(recipe, header))
    output = output or declare_output(header, column, recipe, table.path)
    return output, target_values(output, column, table)


def _candidates(table: Table, recipe: Recipe, output: Output) -> list[str]:
    features = _headers(table, recipe.features)
    ignored = _ignored(table, recipe)
    if output.header in features or output.header in ignored:
        message = f'"{output.header}" is the target, so it cannot be in --features, --ignore or --group'
        raise error("target-as-input", message, "name the column to predict with --target", path=table.path)
    return [
        name for name in dict.fromkeys(features or table.columns) if name not in (output.header, *ignored)
    ]


def _declare_inputs(
    table: Table, recipe: Recipe, output: Output, notices: list[Diagnostic]
) -> tuple[Input, ...]:
    categorical = _headers(table, recipe.categorical)
    candidates = _candidates(table, recipe, output)
    inputs = []
    for header in candidates:
        missing_when = missing_values(recipe, header)
        column = without(table.column(header), missing_when)
        wanted = recipe.features or header in categorical or (len(candidates) == 1 and holds_numbers(column))
        if not wanted and (reason := unfit_reason(header, column)):
            notices.append(_unfit(header, column, reason))
        else:
            categories = _categories(header, column, header in categorical, notices)
            inputs.append(Input(header, categories=categories, missing_when=missing_when))
    if not inputs:
        problem = Diagnostic(
            "no-inputs", "no column is left to learn from", help="choose some with --features"
        )
        raise FuzzError(*notices, problem, path=table.path)
    return tuple(inputs)


def _unfit(header: str, column: Column, reason: str) -> Diagnostic:
    notice = _left_out("unfit-column", f'column "{header}" {reason}')
    if reason != WITH_UNITS:
        return notice
    advice = f'to learn from it, write cells such as "{column.words[0]}" as bare numbers'
    return replace(notice, help=advice, severity="warning")


def _categories(header: str, column: Column, asked: bool, notices: list[Diagnostic]) -> tuple[str, ...]:
    if not asked and holds_numbers(column):
        return ()
    categories = column.labels()
    if len(categories) > MOST_CATEGORIES:
        message = f'column "{header}" has {len(categories):,} categories; the limit is {MOST_CATEGORIES}'
        raise error("too-many-categories", message)
    if not asked and len(distinct_numbers(column)) > 1:
        notices.append(_mixed(header, categories, "categories"))
    return categories


def _inputs_of(start: Model, table: Table, recipe: Recipe) -> tuple[Input, ...]:
    for name in ("features", "ignore", "categorical", "task"):
        if getattr(recipe, name):
            message = f"{flag(name)} does not go with --from, where the file declares the inputs and output"
            raise error("unused-option", message)
    table.select(start.read_headers)
    return with_missing(start, recipe).inputs


def with_missing(start: Model, recipe: Recipe) -> Model:
    """A person's file with the recipe's MISSING WHEN values added."""

    def extended(each: Input) -> Input:
        known = set(map(label_key, each.missing_when))
        added = (value for value in missing_values(recipe, each.header) if label_key(value) not in known)
        return replace(each, missing_when=(*each.missing_when, *added))

    return replace(start, inputs=tuple(map(extended, start.inputs)))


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
        advice = (
            f"correct them, or read them as empty with {typed('missing', [f'{EVERY_COLUMN}={min(strays)}'])}"
        )
        problems = [*(replace(each, help="") for each in problems[:-1]), replace(problems[-1], help=advice)]
    if problems:
        raise FuzzError(*problems, path=table.path)
    return values


def read_groups(table: Table, header: str) -> Ints:
    """A number for each row's group, which is the same in every batch of a file."""
    column = table.column(header)
    if column.empty.any():
        problem = bad_cells(table, header, column.empty, "names no group", "every row needs a group")
        raise FuzzError(problem, path=table.path)
    return cell_bits(column).astype(np.intp)


def _groups(table: Table, recipe: Recipe) -> Ints | None:
    return (
        None if recipe.group is None else np.unique(read_groups(table, recipe.group), return_inverse=True)[1]
    )
