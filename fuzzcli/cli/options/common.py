"""MODEL, DATA, and the options that are not about a table's columns."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator


def option(metavar: str, help: str, *names: str, least: int | None = None, most: int | None = None) -> Any:
    """A flag that takes a value. Without `names`, it is named after its parameter."""
    return typer.Option(*names, metavar=metavar, help=help, min=least, max=most)


def switch(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def destination(metavar: str, help: str) -> Any:
    return option(metavar, help, "-o", "--output")


_DATA = typer.Argument(
    metavar="DATA",
    help="A CSV, .xlsx or Parquet file, a bundled dataset's name, or - for standard input.",
    show_default=False,
)
ModelArgument = Annotated[
    str,
    typer.Argument(
        metavar="MODEL",
        help="A .fuzz, .fis, .fcl or .fll file, or a bundled ruleset's name.",
        show_default=False,
    ),
]
DataArgument = Annotated[str, _DATA]
OptionalDataArgument = Annotated[str | None, _DATA]
JsonOption = Annotated[bool, switch("--json", "Print the result as JSON.")]
TnormOption = Annotated[
    str | None, option("T", "Use this AND, and its dual as OR: product, einstein, yager(2), …", "--tnorm")
]
OutputNameOption = Annotated[
    str | None, option("NAME", "The output meant, in a model that has several.", "--for")
]
AllOption = Annotated[bool, switch("--all", "Show everything, however long the list.")]
ForceOption = Annotated[bool, switch("--force", "Replace an existing file, even one edited by hand.")]
ConfigOption = Annotated[str | None, option("YAML", "Options from a file; flags override it.", "--config")]


def apply_tnorm(model: Model, tnorm: str | None) -> Model:
    """The model as `--tnorm` asks for it."""
    return model if tnorm is None else model.with_tnorm(parse_operator(tnorm))


def comma_list(*texts: str | None) -> tuple[str, ...]:
    """The items of an option such as `--fail-on a,b`, however often it is given."""
    return tuple(item.strip() for text in texts for item in (text or "").split(",") if item.strip())


def given_flags(flags: Mapping[str, object]) -> dict[str, Any]:
    """The flags that were given, as a --config file would hold them: a repeated one as `a,b`."""
    given = {name: value for name, value in flags.items() if value is not None}
    return {name: ",".join(value) if isinstance(value, list) else value for name, value in given.items()}
