"""The column to predict: which it is, whether it holds classes, and its values."""

from collections.abc import Iterator

import numpy as np

from fuzzcli.learn.dataset import Task
from fuzzcli.learn.intake.columns import FEW, distinct_numbers, holds_numbers, input_values, without
from fuzzcli.learn.intake.headers import ignored_headers, spellings
from fuzzcli.learn.intake.missing import missing_values
from fuzzcli.learn.intake.strays import bad_cells, mixed_column
from fuzzcli.learn.intake.unfit import names_an_id
from fuzzcli.learn.recipe import Recipe
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, error, suggest
from fuzzcli.model.labels import NUMBER, label_key
from fuzzcli.model.model import Model
from fuzzcli.model.notices import note, warning
from fuzzcli.model.statements import Input, Output
from fuzzcli.tables.table import Column, Table

MOST_CLASSES = 200


def read_target(table: Table, recipe: Recipe) -> tuple[Output, Floats]:
    """The output to learn, and each row's number or class index; NaN where it has no label."""
    output = None if recipe.start is None else _output_to_tune(recipe.start, table, recipe)
    ignored = ignored_headers(table, recipe)
    others = [name for name in table.columns if name not in ignored]
    named = output.header if output else recipe.target or (others or list(table.columns))[-1]
    (header,) = spellings(table, (named,))
    column = without(table.column(header), missing_values(recipe, header))
    output = output or _declare_output(header, column, recipe, table.path)
    return output, target_values(output, column, table)


def _infer_task(column: Column) -> Task:
    """Words, two values, or a few whole numbers that repeat are classes."""
    if not holds_numbers(column):
        return "classification"
    numbers = distinct_numbers(column)
    few = len(numbers) <= min(FEW, np.count_nonzero(~column.empty) / 2)
    codes = len(numbers) <= 2 or (few and np.array_equal(numbers, numbers.round()))
    return "classification" if codes else "regression"


def _declare_output(header: str, column: Column, recipe: Recipe, path: str) -> Output:
    """The output for a target column."""
    if (recipe.task or _infer_task(column)) == "regression":
        return Output(header)
    strays = recipe.task is None and holds_numbers(column)
    classes = (Column(column.numbers) if strays else column).labels()
    cells = np.count_nonzero(~column.empty)
    if len(classes) > MOST_CLASSES or (len(classes) > max(20, cells / 2) and recipe.task is None):
        message = f'the target "{header}" has {len(classes):,} different values in {cells:,} rows'
        raise error("too-many-classes", message, "name the column to predict with --target", path=path)
    return Output(header, classes=classes)


def _output_to_tune(start: Model, table: Table, recipe: Recipe) -> Output:
    """The output of a person's file that the table has labels for."""
    outputs = start.visible_outputs
    if recipe.target is not None:
        key = label_key(recipe.target)
        chosen = [each for each in start.outputs if key in (label_key(each.name), label_key(each.header))]
        if not chosen:
            advice = suggest(recipe.target, (each.header for each in outputs))
            advice += f'; or write FROM "{recipe.target}" after its name'
            raise error("unknown-output", f'the rule file has no output "{recipe.target}"', advice)
    else:
        chosen = [each for each in outputs if table.find(each.header) is not None] or list(outputs[:1])
    if len(chosen) != 1:
        names = ", ".join(each.name for each in chosen) or "none"
        raise error("which-output", f"one output is trained at a time; the file has {names}", "use --target")
    return chosen[0]


def target_values(output: Output, column: Column, table: Table) -> Floats:
    """Each row's number or class index; NaN where it has no label."""
    values, bad = input_values(Input(output.name, categories=output.classes), column)
    if bad.any():
        classes = ", ".join(output.classes[:FEW])
        cause = f"is not one of the classes {classes}" if classes else "is not a number"
        advice = "see --target and --task" if bad.mean() > 0.5 else ""
        raise FuzzError(bad_cells(table, output.header, bad, cause, advice), path=table.path)
    return values


def require_variety(output: Output, target: Floats, path: str) -> None:
    if not len(target):
        raise error("no-labels", f'the target "{output.header}" is empty in every row', path=path)
    if target.min() == target.max():
        only = f'one class, "{output.classes[int(target[0])]}"' if output.classes else "one value"
        advice = "there is nothing to tell apart; name the column to predict with --target"
        raise error("one-class", f'the target "{output.header}" has only {only}', advice, path=path)


def find_class(output: Output, label: str, flag: str) -> int:
    """The index of the class that a flag names."""
    if not output.classes:
        raise error("not-classes", f'{flag} is for classes, but "{output.name}" is a number', "see --task")
    index = int(Column.of([label]).match(output.classes)[0])
    if index < 0:
        message = f'{flag}: "{output.name}" has no class "{label}"'
        raise error("unknown-class", message, suggest(label, output.classes))
    return index


def target_doubts(output: Output, recipe: Recipe) -> Iterator[Diagnostic]:
    """Where a guess at the target or the task may well be wrong."""
    name, numbers = output.header, [each for each in output.classes if NUMBER.fullmatch(each)]
    if recipe.target is None and names_an_id(name):
        message = f'the target is the last column, "{name}", which is named like an id'
        yield warning("odd-target", message, "name another with --target")
    if recipe.task is None and 1 < len(numbers) < len(output.classes):
        yield mixed_column(name, output.classes, "classes")
    elif recipe.task is None and len(numbers) > 4:
        message = f'"{name}" holds only {len(numbers)} different whole numbers, so they are read as classes'
        advice = "if they are amounts, add --task regression"
        yield note("few-numbers", message, advice)
