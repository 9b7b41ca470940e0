"""Models and tables from a path or a bundled name."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.model import Model
from fuzzcli.model.resources import bundled_folder
from fuzzcli.tables.decoding import decode
from fuzzcli.tables.options import AUTOMATIC, RULE_SUFFIXES, TABLE_SUFFIXES, Reading
from fuzzcli.tables.table import Table

Kind = Literal["ruleset", "dataset"]
_SUFFIXES = {"ruleset": ".fuzz", "dataset": ".csv"}


class ModelSource(NamedTuple):
    model: Model
    path: str
    """The file that was read, which for a bundled name is inside the package."""
    text: str
    """Decoded, with `\\n` for every line end."""


def bundled(kind: Kind) -> dict[str, Path]:
    """The bundled files of one kind, by name."""
    return {path.stem: path for path in sorted(bundled_folder(f"{kind}s").glob(f"*{_SUFFIXES[kind]}"))}


def locate(source: str | Path, kind: Kind) -> Path:
    """The file at this path, or else the bundled one of this name. `-` stays as it is."""
    path = Path(source)
    if path.suffix.lower() in (TABLE_SUFFIXES if kind == "ruleset" else RULE_SUFFIXES):
        found, wanted = ("a table", "MODEL") if kind == "ruleset" else ("a rule file", "DATA")
        message = f"this is named like {found}, but stands where {wanted} belongs"
        raise error(
            "wrong-file", message, "see --help for the order: MODEL comes before DATA", path=str(source)
        )
    if source == "-" or (path.exists() and not path.is_dir()):
        return path
    names = bundled(kind)
    if str(source) in names:
        return names[str(source)]
    if path.is_dir():
        raise error("not-a-file", "this is a folder, not a file", path=str(source))
    message = f'there is no file or bundled {kind} "{source}"'
    raise error("not-found", message, _advice(path, list(names), kind))


def _advice(path: Path, names: list[str], kind: Kind) -> str:
    other: Kind = "dataset" if kind == "ruleset" else "ruleset"
    if str(path) in bundled(other):
        return f"{path} is a {other}; the bundled {kind}s are {', '.join(names)}"
    files = [each.name for each in path.parent.glob("*") if each.is_file()]
    advice = suggest(path.name, files + names if path.parent == Path() else files)
    if advice.startswith("did you mean"):
        return advice
    return f"the bundled {kind}s are {', '.join(names)}"


def read_rule_text(path: Path) -> str:
    """The text of a rule file, however it was saved."""
    from fuzzcli.language.limits import MAX_BYTES

    with open(0 if path == Path("-") else path, "rb", closefd=path != Path("-")) as file:
        # A pipe has no size to ask for, so the read is bounded too.
        too_large = path.is_file() and path.stat().st_size > MAX_BYTES
        if too_large or len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            message = f"a rule file may hold at most {MAX_BYTES:,} bytes"
            raise error("too-large", message, "is this the table? MODEL comes before DATA", path=str(path))
    return decode(data, str(path)).replace("\r\n", "\n").replace("\r", "\n")


def load_source(source: str | Path) -> ModelSource:
    """A model with the text that it was read from."""
    from fuzzcli.formats.registry import read_model

    path = locate(source, "ruleset")
    text = read_rule_text(path)
    return ModelSource(read_model(text, str(path)), str(path), text)


def load_model(source: str | Path) -> Model:
    """The model in a `.fuzz`, `.fis`, `.fcl` or `.fll` file, or a bundled ruleset."""
    return load_source(source).model


def load_table(
    source: str | Path, reading: Reading = AUTOMATIC, headers: Sequence[str] | None = None
) -> Table:
    """A whole table: all its columns, or those named, which it must have. It has at least one row."""
    from fuzzcli.tables.reader import read_table

    return read_table(locate(source, "dataset"), reading, headers, name=str(source))


def table_batches(
    source: str | Path,
    reading: Reading = AUTOMATIC,
    headers: Sequence[str] | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Iterator[Table]:
    """The same rows as `load_table` gives, a bounded number at a time."""
    from fuzzcli.tables.reader import open_table

    with open_table(locate(source, "dataset"), reading, headers, name=str(source)) as file:
        for batch in file.batches():
            yield batch.table
            progress(batch.done or 0.0)
