"""`fuzz score`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from fuzzcli.api.sources import load_model, locate
from fuzzcli.cli.console import say
from fuzzcli.cli.files.destinations import check_destination
from fuzzcli.cli.options.common import (
    DataArgument,
    ModelArgument,
    TnormOption,
    apply_tnorm,
    comma_list,
    destination,
    option,
    switch,
)
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.engine.inference import Status
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.tables.options import AUTOMATIC, Reading


@with_reading
def command(
    model: ModelArgument,
    data: DataArgument,
    output: Annotated[
        str, destination("OUT", "A .csv, .tsv, .csv.gz, .xlsx, .parquet or .json file; - is standard output.")
    ] = "-",
    strict: Annotated[bool, switch("--strict", "Exit 1 if any row is undecided.")] = False,
    fail_on: Annotated[
        list[str] | None,
        option("STATUS,…", "Exit 1 if any row has one of these, such as out_of_range,filled."),
    ] = None,
    tnorm: TnormOption = None,
    as_json: Annotated[bool, switch("--json", "Print the tally as JSON; without -o, the rows too.")] = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Add a model's answers to every row of a table.

    The table's own cells stay as they are. For each output there follow its prediction, each class's score
    and the row's status. An undecided row has no prediction, and its status says why.

    Example: fuzz score epilepsy epilepsy -o scored.csv --strict
    """
    # These import Polars, which --help should not wait for.
    from fuzzcli.cli.files.score import print_summary, write_scores
    from fuzzcli.cli.views.score import failures, show_tally

    refused = _statuses(comma_list(*fail_on or ()))
    rules = apply_tnorm(load_model(model), tnorm)
    check_destination(output, locate(data, "dataset"), locate(model, "ruleset"))
    tally, names = write_scores(rules, data, reading, output, as_json)
    if as_json:
        print_summary(tally, output, names)
    show_tally(tally, output)
    if failed := list(failures(tally, strict, refused)):
        say("\n".join(failed))
        raise typer.Exit(1)


def _statuses(words: Sequence[str]) -> list[str]:
    known = [status.word for status in Status]
    statuses = [word.lower().replace("-", "_") for word in words]
    for word in statuses:
        if word not in known:
            raise error("bad-option", f'--fail-on: there is no status "{word}"', suggest(word, known))
    return statuses
