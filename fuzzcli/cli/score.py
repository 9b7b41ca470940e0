"""`fuzz score`."""

import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import typer

from fuzzcli.api.scoring import StatusTally, score_rows
from fuzzcli.api.sources import load_model, locate
from fuzzcli.cli.arguments import (
    DataArgument,
    ModelArgument,
    TnormOption,
    apply_tnorm,
    comma_list,
    destination,
    option,
    switch,
)
from fuzzcli.cli.console import print_json, progress, say, show
from fuzzcli.cli.destinations import check_destination
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.cli.views.tally import show_tally
from fuzzcli.engine.inference import Status
from fuzzcli.engine.program import Program
from fuzzcli.formats.columns import added_names
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.notices import note
from fuzzcli.model.wording import counted
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.reader import TableFile, open_table
from fuzzcli.tables.writers.outputs import file_sink, stream_sink
from fuzzcli.tables.writers.sink import Sink
from fuzzcli.tables.writers.text import json_sink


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
    refused = _statuses(comma_list(*fail_on or ()))
    rules = apply_tnorm(load_model(model), tnorm)
    program, outputs, path = Program(rules), rules.visible_outputs, locate(data, "dataset")
    check_destination(output, path, locate(model, "ruleset"))
    with open_table(path, reading, program.headers, name=data) as source:
        names = added_names(outputs, source.names)
        _note_renaming(names, added_names(outputs))
        with _sink(output, source, names, as_json) as sink, progress("Scoring") as report:
            # A bar would be drawn over rows that go to the same terminal.
            quiet = output == "-" and sys.stdout.isatty()
            tally = score_rows(program, outputs, source, sink, (lambda _: None) if quiet else report)
    if as_json:
        _print_summary(tally, output, names)
    show_tally(tally, output)
    _enforce(tally, strict, refused)


def _statuses(words: Sequence[str]) -> list[str]:
    known = [status.word for status in Status]
    statuses = [word.lower().replace("-", "_") for word in words]
    for word in statuses:
        if word not in known:
            raise error("bad-option", f'--fail-on: there is no status "{word}"', suggest(word, known))
    return statuses


def _sink(
    output: str, source: TableFile, names: Sequence[str], as_json: bool
) -> AbstractContextManager[Sink]:
    if output != "-":
        return file_sink(Path(output), source, names)
    if as_json:
        return json_sink(sys.stdout.buffer, [*source.names, *names], opening=b'{"results": ')
    return stream_sink(sys.stdout.buffer, source, names)


def _note_renaming(names: Sequence[str], usual: Sequence[str]) -> None:
    if changed := [name for name, plain in zip(names, usual, strict=True) if name != plain]:
        message = f"the usual column names are taken, so the new ones are {changed[0]} to {changed[-1]}"
        show([note("renamed-columns", message)])


def _print_summary(tally: StatusTally, output: str, names: Sequence[str]) -> None:
    statuses = {name: tally.by_status(name) for name in tally.statuses}
    summary = {"rows": tally.rows, "undecided": tally.undecided, "statuses": statuses, "columns": names}
    if output == "-":
        # The rows have opened the object.
        print(",", json.dumps(summary).removeprefix("{"))
    else:
        print_json(summary | {"path": output})


def _enforce(tally: StatusTally, strict: bool, refused: Sequence[str]) -> None:
    failures = []
    if strict and tally.undecided:
        failures.append(f"--strict: {counted(tally.undecided, 'row')} undecided")
    for name in tally.statuses:
        counts = tally.by_status(name)
        failures += (
            f"--fail-on: {name} is {each} in {counted(counts[each], 'row')}"
            for each in counts
            if each in refused
        )
    for failure in failures:
        say(f"Failed {failure}")
    if failures:
        raise typer.Exit(1)
