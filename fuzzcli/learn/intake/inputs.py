"""Which columns become inputs, and how each is declared."""

from fuzzcli.learn.intake.columns import MOST_CATEGORIES, distinct_numbers, holds_numbers, without
from fuzzcli.learn.intake.headers import ignored_headers, spellings
from fuzzcli.learn.intake.missing import missing_values, with_missing
from fuzzcli.learn.intake.strays import mixed_column
from fuzzcli.learn.intake.unfit import WITH_UNITS, unfit_reason
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.settings import flag
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, error
from fuzzcli.model.model import Model
from fuzzcli.model.notices import note, warning
from fuzzcli.model.statements import Input, Output
from fuzzcli.tables.table import Column, Table


def declare_inputs(
    table: Table, recipe: Recipe, output: Output, notices: list[Diagnostic]
) -> tuple[Input, ...]:
    """Adds to `notices` what is left out or doubtful."""
    categorical = spellings(table, recipe.categorical)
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
        advice = "choose some with --features"
        problem = Diagnostic("no-inputs", "no column is left to learn from", help=advice)
        raise FuzzError(*notices, problem, path=table.path)
    return tuple(inputs)


def _candidates(table: Table, recipe: Recipe, output: Output) -> list[str]:
    features = spellings(table, recipe.features)
    ignored = ignored_headers(table, recipe)
    if output.header in features or output.header in ignored:
        message = f'"{output.header}" is the target, so it cannot be in --features, --ignore or --group'
        raise error("target-as-input", message, "name the column to predict with --target", path=table.path)
    offered = dict.fromkeys(features or table.columns)
    return [name for name in offered if name not in (output.header, *ignored)]


def _unfit(header: str, column: Column, reason: str) -> Diagnostic:
    message = f'column "{header}" {reason}: left out'
    if reason != WITH_UNITS:
        return note("unfit-column", message)
    advice = f'to learn from it, write cells such as "{column.words[0]}" as bare numbers'
    return warning("unfit-column", message, advice)


def _categories(header: str, column: Column, asked: bool, notices: list[Diagnostic]) -> tuple[str, ...]:
    if not asked and holds_numbers(column):
        return ()
    categories = column.labels()
    if len(categories) > MOST_CATEGORIES:
        message = f'column "{header}" has {len(categories):,} categories; the limit is {MOST_CATEGORIES}'
        raise error("too-many-categories", message)
    if not asked and len(distinct_numbers(column)) > 1:
        notices.append(mixed_column(header, categories, "categories"))
    return categories


def inputs_of_file(start: Model, table: Table, recipe: Recipe) -> tuple[Input, ...]:
    for name in ("features", "ignore", "categorical", "task"):
        if getattr(recipe, name):
            message = f"{flag(name)} does not go with --from, where the file declares the inputs and output"
            raise error("unused-option", message)
    table.select(start.read_headers)
    return with_missing(start, recipe).inputs
