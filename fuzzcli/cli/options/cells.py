"""Reading the values of `fuzz explain --set`."""

import re
from collections.abc import Iterable, Iterator

from fuzzcli.analysis.variables import find_variable
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.model import Model
from fuzzcli.tables.frames import as_table

_QUOTED = r'"(?:[^"\\]|\\.)*"'
# A comma ends a value only where another `name =` follows, so a value may hold commas.
_PAIR = re.compile(
    rf"\s*({_QUOTED}|[^=]+?)\s*=\s*({_QUOTED}|.*?)\s*(?:,(?=\s*(?:{_QUOTED}\s*|[^=,]+)=)|$)", re.DOTALL
)


def read_cells(model: Model, given: Iterable[str]) -> dict[str, str]:
    """Each cell by its input's name, from texts such as `age=50` and `age = 50, smoker = no`."""
    cells = {}
    for written, value in (pair for text in given for pair in _pairs(text)):
        if (source := find_variable(model.inputs, written)) is None:
            advice = suggest(written, (each.name for each in model.inputs))
            raise error("unknown-input", f'the model has no input "{written}"', advice)
        # Read as a table's cell is, so that NA and ? are empty here too.
        cells[source.name] = as_table({source.name: [value]}).column(source.name).text(0)
    return cells


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    at = 0
    while at < len(text) or not text:
        if (pair := _PAIR.match(text, at)) is None:
            raise error("bad-option", f'--set takes NAME=VALUE, not "{text}"', "as in --set age=50")
        yield _unquoted(pair[1]), _unquoted(pair[2])
        at = pair.end()


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text
