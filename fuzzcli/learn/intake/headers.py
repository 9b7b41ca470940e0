"""The columns that a Recipe names, as the table spells them."""

from fuzzcli.learn.recipe import Recipe
from fuzzcli.tables.table import Table


def spellings(table: Table, names: tuple[str, ...]) -> list[str]:
    """The table's spelling of each name."""
    table.select(names)
    return [str(table.find(name)) for name in names]


def ignored_headers(table: Table, recipe: Recipe) -> list[str]:
    return spellings(table, (*recipe.ignore, *filter(None, [recipe.group])))
