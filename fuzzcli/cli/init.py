"""`fuzz init`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzzcli.analysis.sentences import counted
from fuzzcli.analysis.starter import starter_model
from fuzzcli.api.sources import load_table, locate
from fuzzcli.cli.arguments import DataArgument, with_reading
from fuzzcli.cli.console import err, show
from fuzzcli.language.printer import print_model
from fuzzcli.learn.preparation import prepare
from fuzzcli.learn.recipe import read_recipe
from fuzzcli.model.diagnostics import error
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.writing import refuse_overwriting, write_text

Columns = list[str] | None


@with_reading
def command(
    data: DataArgument,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="MODEL", help="The file to write; - prints it.")
    ] = "-",
    terms: Annotated[int, typer.Option(metavar="N", min=2, max=9, help="Terms for each number.")] = 3,
    target: Annotated[
        str | None, typer.Option(metavar="COL", help="The column to predict. Default: the last.")
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="KIND", help="classification or regression.")] = None,
    features: Annotated[Columns, typer.Option(metavar="COL,…", help="Declare these columns only.")] = None,
    ignore: Annotated[Columns, typer.Option(metavar="COL,…", help="Leave these columns out.")] = None,
    categorical: Annotated[
        Columns, typer.Option(metavar="COL,…", help="Read these columns' numbers as categories.")
    ] = None,
    missing: Annotated[
        Columns, typer.Option(metavar="COL=VALUE,…", help="Read this value as an empty cell.")
    ] = None,
    positive: Annotated[str | None, typer.Option(metavar="CLASS", help="The class to detect.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Write a starter rule file: a table's inputs with their terms, and its output, ready for rules.

    Example: fuzz init pima -o diabetes.fuzz
    """
    if output != "-":
        refuse_overwriting(output, locate(data, "dataset"))
        if Path(output).is_file() and not force:
            advice = "give another name, or add --force to replace it"
            raise error("file-exists", "this file exists, and would be lost", advice, path=output)
    columns = {"features": features, "ignore": ignore, "categorical": categorical, "missing": missing}
    lists = {name: ",".join(given) for name, given in columns.items() if given}
    recipe = read_recipe({"target": target, "task": task, "positive": positive, **lists})
    dataset = prepare(load_table(data, reading), recipe)
    show(dataset.notices, data)
    model = starter_model(dataset, terms)
    if output == "-":
        sys.stdout.write(print_model(model))
        return
    write_text(output, print_model(model))
    declared = f"{counted(len(model.inputs), 'input')} and the output {model.outputs[0].name}"
    err.print(f"Wrote {output}: {declared}. Add rules, then run fuzz check.", soft_wrap=True)
