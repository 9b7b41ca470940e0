"""The file formats, each imported only when it is asked for."""

from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.model import Model

if TYPE_CHECKING:
    from fuzzcli.formats.export import Export


class Format(NamedTuple):
    suffix: str
    reader: str | None
    """Where the function from (text, path) to a valid Model is."""
    writer: str
    """Where the function from (model, name) to an Export is."""


FORMATS = {
    "fuzz": Format(".fuzz", "language.parser:parse", "formats.export:write_fuzz"),
    "fis": Format(".fis", "formats.fis.reader:read_fis", "formats.fis.writer:write_fis"),
    "fcl": Format(".fcl", "formats.fcl.reader:read_fcl", "formats.fcl.writer:write_fcl"),
    "fll": Format(".fll", "formats.fll.reader:read_fll", "formats.fll.writer:write_fll"),
    "sql": Format(".sql", None, "formats.sql.writer:write_sql"),
    "python": Format(".py", None, "formats.python.writer:write_python"),
}


def _load(place: str) -> Any:
    module, _, function = place.partition(":")
    return getattr(import_module(f"fuzzcli.{module}"), function)


def format_of(path: str | PurePath) -> str:
    """The format that a file's suffix names; any other suffix means the rule language."""
    suffix = PurePath(path).suffix.lower()
    return next((name for name, each in FORMATS.items() if each.suffix == suffix), "fuzz")


def find_format(word: str) -> str:
    """The format that a word such as `FIS` or `py` names."""
    wanted = word.strip().lower().removeprefix(".")
    for name, each in FORMATS.items():
        if wanted in (name, each.suffix[1:]):
            return name
    raise error("unknown-format", f'there is no format "{word}"', suggest(word, FORMATS))


def read_model(text: str, path: str) -> Model:
    """The model in a file, read according to its suffix."""
    if (reader := FORMATS[name := format_of(path)].reader) is None:
        advice = "give the rule file that it was exported from"
        raise error(
            "unsupported", f"a model can be exported to {name}, but not read from it", advice, path=path
        )
    model: Model = _load(reader)(text, path)
    return model


def write_model(model: Model, format_name: str, name: str = "model") -> "Export":
    """The model's text in a format. `name` is the model's title or, in SQL, the table to score."""
    export: Export = _load(FORMATS[find_format(format_name)].writer)(model, name)
    return export
