"""`fuzz list`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from fuzzcli.cli.arguments import JsonOption
from fuzzcli.cli.console import err, grid, out, print_json
from fuzzcli.model.diagnostics import error, suggest

Card = dict[str, Any]
_WIDTH = 80


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Show this one's source, credit and columns.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="Save NAME's table as .csv, .xlsx or .parquet; - prints it."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the bundled datasets and rulesets, describe one, or save a dataset.

    Each name stands for a file in every command. To save a ruleset, use fuzz export.

    Example: fuzz list wdbc -o wdbc.csv
    """
    from fuzzcli.api.catalogue import dataset_card, ruleset_card
    from fuzzcli.api.sources import bundled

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
        print_json(cards)
    elif name is None:
        _show_all(**cards)
    else:
        _show_cards(**cards)


def _save(path: Path, output: str) -> None:
    from fuzzcli.tables.reader import open_table
    from fuzzcli.tables.writers.outputs import file_sink
    from fuzzcli.tables.writing import write_text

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
    err.print(f"Wrote {output}", soft_wrap=True)


def _show_all(datasets: list[Card], rulesets: list[Card]) -> None:
    for kind, cards, size in (("dataset", datasets, "rows"), ("ruleset", rulesets, "rules")):
        table = grid(kind, size, "inputs", "about")
        table.columns[0].style = "bold"
        table.columns[0].min_width = max(len(card["name"]) for card in datasets + rulesets)
        for column in table.columns[1:3]:
            column.justify, column.min_width = "right", 5
        for card in cards:
            inputs = len(card["inputs"]) if "inputs" in card else len(card["columns"]) - 1
            table.add_row(card["name"], str(card[size]), str(inputs), card["title"])
        out.print(table, "", width=_WIDTH)
    out.print("Use a name in place of a file (fuzz train wdbc), or see more: fuzz list wdbc", style="dim")


def _show_cards(datasets: list[Card], rulesets: list[Card]) -> None:
    named = [("dataset", card) for card in datasets] + [("ruleset", card) for card in rulesets]
    for number, (kind, card) in enumerate(named):
        table = grid("", "")
        table.columns[0].style = "dim"
        for key, value in card.items():
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
            table.add_row(kind if key == "name" else key, text)
        out.print(*([""] if number else []), table, width=_WIDTH)
