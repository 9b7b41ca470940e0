"""`fuzz score`."""

import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzzcli.cli.arguments import (
    DataArgument,
    ModelArgument,
    TnormOption,
    apply_tnorm,
    comma_list,
    with_reading,
)
from fuzzcli.cli.console import print_json, progress
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.tables.options import AUTOMATIC, Reading

if TYPE_CHECKING:
    from fuzzcli.api.scoring import Tally
    from fuzzcli.tables.reader import TableFile
    from fuzzcli.tables.writers.sink import Sink

_MOST_CAUSES = 3


@with_reading
def command(
    model: ModelArgument,
    data: DataArgument,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .csv, .tsv, .csv.gz, .xlsx, .parquet or .json file. Default: CSV on standard output.",
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if any row is undecided.")] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STATUS,…", help="Exit 1 if any row has one of these, such as out_of_range,filled."
        ),
    ] = None,
    tnorm: TnormOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the tally as JSON; without -o, the rows too.")
    ] = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Add a model's answers to every row of a table.

    The table's own cells stay as they are. For each output there follow its prediction, each class's score
    and the row's status. An undecided row has no prediction, and its status says why.

    Example: fuzz score epilepsy epilepsy -o scored.csv --strict
    """
    from fuzzcli.api.scoring import score_rows
    from fuzzcli.api.sources import load_model, locate
    from fuzzcli.engine.program import Program
    from fuzzcli.formats.columns import added_names
    from fuzzcli.tables.reader import open_table
    from fuzzcli.tables.writing import refuse_overwriting

    refused = _statuses(comma_list(",".join(fail_on or ())))
    output = None if output == "-" else output
    rules = apply_tnorm(load_model(model), tnorm)
    program, outputs, path = Program(rules), rules.visible_outputs, locate(data, "dataset")
    refuse_overwriting(output or "-", path, locate(model, "ruleset"))
    with open_table(path, reading, program.headers, name=data) as source:
        names = added_names(outputs, source.names)
        _note_renaming(names, added_names(outputs))
        with _sink(output, source, names, as_json) as sink, progress("Scoring") as report:
            # A bar would be drawn over rows that go to the same terminal.
            quiet = output is None and sys.stdout.isatty()
            tally = score_rows(program, outputs, source, sink, (lambda _: None) if quiet else report)
    if as_json:
        _print_summary(tally, output, names)
    sys.stdout.flush()
    _show_tally(tally, output)
    _enforce(tally, strict, refused)


def _statuses(words: Sequence[str]) -> list[str]:
    from fuzzcli.engine.inference import Status

    known = [status.word for status in Status]
    statuses = [word.lower().replace("-", "_") for word in words]
    for word in statuses:
        if word not in known:
            raise error("bad-option", f'--fail-on: there is no status "{word}"', suggest(word, known))
    return statuses


def _sink(
    output: str | None, source: "TableFile", names: Sequence[str], as_json: bool
) -> AbstractContextManager["Sink"]:
    from fuzzcli.tables.writers.outputs import file_sink, stream_sink
    from fuzzcli.tables.writers.text import json_sink

    if output is not None:
        return file_sink(Path(output), source, names)
    if as_json:
        return json_sink(sys.stdout.buffer, [*source.names, *names], opening=b'{"results": ')
    return stream_sink(sys.stdout.buffer, source, names)


def _note_renaming(names: Sequence[str], usual: Sequence[str]) -> None:
    if changed := [name for name, plain in zip(names, usual, strict=True) if name != plain]:
        _say(f"note: the usual column names are taken, so the new ones are {changed[0]} to {changed[-1]}")


def _print_summary(tally: "Tally", output: str | None, names: Sequence[str]) -> None:
    statuses = {name: tally.by_status(name) for name in tally.statuses}
    summary = {"rows": tally.rows, "undecided": tally.undecided, "statuses": statuses, "columns": names}
    if output is None:
        # The rows have opened the object.
        print(",", json.dumps(summary).removeprefix("{"))
    else:
        print_json(summary | {"output": output})


def _show_tally(tally: "Tally", output: str | None) -> None:
    undecided = f"; {tally.undecided:,} undecided" if tally.undecided else ""
    _say(f"Scored {_rows(tally.rows)}{f' into {output}' if output else ''}{undecided}")
    width = len(f"{tally.rows:,}")
    for name, counts in tally.statuses.items():
        if len(tally.statuses) > 1:
            _say(f"{name}:")
        for status, rows in tally.by_status(name).items():
            prefix = f"{status}: "
            causes = [
                (text.removeprefix(prefix), n) for text, n in counts.most_common() if text.startswith(prefix)
            ]
            _say(f"  {status:<12} {rows:>{width},}  {_causes(causes)}".rstrip())


def _causes(causes: Sequence[tuple[str, int]]) -> str:
    if len(causes) == 1:
        return causes[0][0]
    listed = ", ".join(f"{name} ({rows:,})" for name, rows in causes[:_MOST_CAUSES])
    return listed + (", …" if causes[_MOST_CAUSES:] else "")


def _enforce(tally: "Tally", strict: bool, refused: Sequence[str]) -> None:
    failures = [f"--strict: {_rows(tally.undecided)} undecided"] if strict and tally.undecided else []
    for name in tally.statuses:
        counts = tally.by_status(name)
        failures += (
            f"--fail-on: {name} is {each} in {_rows(counts[each])}" for each in counts if each in refused
        )
    for failure in failures:
        _say(f"Failed {failure}")
    if failures:
        raise typer.Exit(1)


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def _say(line: str) -> None:
    # Not through rich, whose import would add a fifth to the time that one row takes.
    print(line, file=sys.stderr)
