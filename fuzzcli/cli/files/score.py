"""Where the rows of `fuzz score` go."""

import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from fuzzcli.api.scoring import StatusTally, score_rows
from fuzzcli.api.sources import locate
from fuzzcli.cli.console import print_json, progress, show
from fuzzcli.engine.program import Program
from fuzzcli.formats.columns import added_names
from fuzzcli.model.model import Model
from fuzzcli.model.notices import note
from fuzzcli.tables.options import Reading
from fuzzcli.tables.reader import TableFile, open_table
from fuzzcli.tables.writers.outputs import file_sink, stream_sink
from fuzzcli.tables.writers.sink import Sink
from fuzzcli.tables.writers.text import json_sink


def write_scores(
    model: Model, data: str, reading: Reading, output: str, as_json: bool
) -> tuple[StatusTally, list[str]]:
    """Gives the tally, and the names of the added columns."""
    program, outputs = Program(model), model.visible_outputs
    with open_table(locate(data, "dataset"), reading, program.headers, name=data) as source:
        names = added_names(outputs, source.names)
        _note_renaming(names, added_names(outputs))
        with _sink(output, source, names, as_json) as sink, progress("Scoring") as report:
            # A bar would be drawn over rows that go to the same terminal.
            quiet = output == "-" and sys.stdout.isatty()
            tally = score_rows(program, outputs, source, sink, (lambda _: None) if quiet else report)
    return tally, names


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


def print_summary(tally: StatusTally, output: str, names: Sequence[str]) -> None:
    statuses = {name: tally.by_status(name) for name in tally.statuses}
    summary = {"rows": tally.rows, "undecided": tally.undecided, "statuses": statuses, "columns": names}
    if output == "-":
        # The rows have opened the object.
        print(",", json.dumps(summary).removeprefix("{"))
    else:
        print_json(summary | {"path": output})
