"""The values that `--missing` says stand for an empty cell."""

from collections.abc import Iterator
from dataclasses import replace

from fuzzcli.learn.recipe import EVERY_COLUMN, Recipe
from fuzzcli.learn.settings import typed
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.notices import note
from fuzzcli.model.statements import Input
from fuzzcli.tables.cells import read_text
from fuzzcli.tables.table import Table


def missing_values(recipe: Recipe, header: str) -> tuple[str, ...]:
    """The values that stand for an empty cell in this column."""
    values = (value for name, value in recipe.missing if label_key(name) in (label_key(header), EVERY_COLUMN))
    return tuple({label_key(value): value for value in values}.values())


def unmatched_missing(table: Table, recipe: Recipe) -> Iterator[Diagnostic]:
    for name, value in recipe.missing:
        columns = table.columns.values() if name == EVERY_COLUMN else [table.column(name)]
        if read_text(value) is not None and not any((each.match([value]) >= 0).any() for each in columns):
            message = f"{typed('missing', [f'{name}={value}'])} matches no cell"
            yield note("unmatched-missing", message)


def with_missing(start: Model, recipe: Recipe) -> Model:
    """A person's file with the recipe's MISSING WHEN values added."""

    def extended(each: Input) -> Input:
        known = set(map(label_key, each.missing_when))
        added = (value for value in missing_values(recipe, each.header) if label_key(value) not in known)
        return replace(each, missing_when=(*each.missing_when, *added))

    return replace(start, inputs=tuple(map(extended, start.inputs)))
