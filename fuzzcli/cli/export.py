"""`fuzz export`."""

import sys
from pathlib import Path
from typing import Annotated

from fuzzcli.analysis.as_json import diagnostics_json
from fuzzcli.api.sources import load_source
from fuzzcli.cli.console import print_json, say, show
from fuzzcli.cli.files.destinations import check_destination
from fuzzcli.cli.options.common import (
    JsonOption,
    ModelArgument,
    TnormOption,
    apply_tnorm,
    destination,
    option,
)
from fuzzcli.formats.registry import FORMATS, find_format, format_of, write_model
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.tables.writing import write_text

_TO_HELP = f"One of {', '.join(FORMATS)}. By default, what the suffix of -o names, or else fuzz."
DEFAULT_TABLE = "data"


def command(
    model: ModelArgument,
    to: Annotated[str | None, option("FORMAT", _TO_HELP, "--to")] = None,
    output: Annotated[str, destination("OUT", "The file to write; - is standard output.")] = "-",
    table: Annotated[
        str | None, option("NAME", f'The table that the SQL scores; by default "{DEFAULT_TABLE}".')
    ] = None,
    tnorm: TnormOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a model in another format, or as SQL or Python that scores without fuzz.

    What the format cannot say is refused, line by line, and nothing is written.

    Example: fuzz export tipper -o tipper.fll
    """
    chosen = _format(to, output)
    if table is not None and chosen != "sql":
        raise error("bad-option", f"--table is for SQL, and the format is {chosen}", "add --to sql")
    source = load_source(model)
    check_destination(output, source.path)
    name = (table or DEFAULT_TABLE) if chosen == "sql" else Path(source.path).stem
    changed = apply_tnorm(source.model, tnorm)
    try:
        text, warnings = write_model(changed, chosen, name)
    except FuzzError as refusal:
        raise FuzzError(*refusal.diagnostics, path=source.path, text=source.text) from None
    if output != "-":
        write_text(output, text)
    if as_json:
        where = {"text": text} if output == "-" else {"path": output}
        print_json({"format": chosen, **where, "diagnostics": diagnostics_json(warnings)})
        return
    if output == "-":
        sys.stdout.write(text)
    show(warnings)
    if output != "-":
        say(f"Wrote {output}")


def _format(to: str | None, output: str) -> str:
    by_suffix = format_of(output)
    if to is None:
        return by_suffix
    chosen = find_format(to)
    if chosen != by_suffix and Path(output).suffix.lower() == FORMATS[by_suffix].suffix:
        # Every command goes by the suffix, so such a file could not be read again.
        message = f"--to asks for {chosen}, but the name {output} says {by_suffix}"
        raise error("bad-option", message, f"end the name in {FORMATS[chosen].suffix}, or leave out --to")
    return chosen
