"""`fuzz list`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzzcli.api.catalogue import dataset_card, ruleset_card
from fuzzcli.api.sources import bundled
from fuzzcli.cli.console import print_json, say
from fuzzcli.cli.files.destinations import check_destination
from fuzzcli.cli.options.common import JsonOption, destination
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.tables.reader import open_table
from fuzzcli.tables.writers.outputs import file_sink
from fuzzcli.tables.writing import write_text


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Show this one's source, credit and columns.")
    ] = None,
    output: Annotated[
        str | None, destination("OUT", "Save NAME's table as .csv, .xlsx or .parquet; - is standard output.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the bundled datasets and rulesets, describe one, or save a dataset.

    Each name stands for a file in every command. To save a ruleset, use fuzz export.

    Example: fuzz list wdbc -o wdbc.csv
    """
    datasets, rulesets = bundled("dataset"), bundled("ruleset")
    if name is not None and name not in datasets | rulesets:
        raise error("not-found", f'nothing bundled is called "{name}"', suggest(name, datasets | rulesets))
    if output is not None:
        if name not in datasets:
            advice = (
                f"for these rules, run: fuzz export {name} -o {name}.fuzz" if name else suggest("", datasets)
            )
            raise error("bad-option", "-o needs the name of a dataset", advice)
        return _save(datasets[name], output)
    cards = {
        "datasets": [dataset_card(path) for each, path in datasets.items() if name in (None, each)],
        "rulesets": [ruleset_card(path) for each, path in rulesets.items() if name in (None, each)],
    }
    if as_json:
        return print_json(cards)
    from fuzzcli.cli.views.list import show_all, show_cards

    (show_all if name is None else show_cards)(**cards)


def _save(path: Path, output: str) -> None:
    check_destination(output, path)
    if output == "-":
        sys.stdout.buffer.write(path.read_bytes())
        return
    if Path(output).suffix.lower() == ".csv":
        # A plain copy keeps any title, such as the one that says a table is synthetic.
        write_text(output, path.read_text(encoding="utf-8"))
    else:
        with open_table(path, wanted=()) as source, file_sink(Path(output), source, ()) as sink:
            for batch in source.batches():
                sink.prepare(batch.block, ())()
    say(f"Wrote {output}")
