"""`fuzz init`."""

import sys
from pathlib import Path
from typing import Annotated

from fuzzcli.analysis.starter import starter_model
from fuzzcli.api.sources import load_table, locate
from fuzzcli.cli.console import say, show
from fuzzcli.cli.files.destinations import KEPT_ADVICE, check_destination, require_rule_file
from fuzzcli.cli.options.columns import (
    CategoricalOption,
    FeaturesOption,
    IgnoreOption,
    MissingOption,
    PositiveOption,
    TargetOption,
    TaskOption,
)
from fuzzcli.cli.options.common import DataArgument, ForceOption, destination, given_flags, option
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.language.printer import print_model
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.recipe import read_recipe
from fuzzcli.model.diagnostics import error
from fuzzcli.model.wording import counted
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.writing import write_text


@with_reading
def command(
    data: DataArgument,
    output: Annotated[str, destination("MODEL", "The file to write; - is standard output.")] = "-",
    terms: Annotated[int, option("N", "Terms for each number.", least=2, most=9)] = 3,
    target: TargetOption = None,
    task: TaskOption = None,
    features: FeaturesOption = None,
    ignore: IgnoreOption = None,
    categorical: CategoricalOption = None,
    missing: MissingOption = None,
    positive: PositiveOption = None,
    force: ForceOption = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Write a starter rule file: a table's inputs with their terms, and its output, ready for rules.

    Example: fuzz init pima -o diabetes.fuzz
    """
    check_destination(output, locate(data, "dataset"))
    require_rule_file(output, "init")
    if output != "-" and Path(output).is_file() and not force:
        raise error("file-exists", "this file exists, and would be lost", KEPT_ADVICE, path=output)
    columns = {"features": features, "ignore": ignore, "categorical": categorical, "missing": missing}
    recipe = read_recipe(given_flags({"target": target, "task": task, "positive": positive, **columns}))
    dataset = prepare(load_table(data, reading), recipe)
    show(dataset.notices)
    model = starter_model(dataset, terms)
    if output == "-":
        sys.stdout.write(print_model(model))
        return
    write_text(output, print_model(model))
    declared = f"{counted(len(model.inputs), 'input')} and the output {model.outputs[0].name}"
    say(f"Wrote {output}: {declared}. Add rules, then run fuzz check.")
