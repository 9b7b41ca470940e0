"""The file formats, each imported only when it is asked for."""

from importlib import import_module
from pathlib import PurePath

from fuzzcli.model.model import Model

READERS = {
    ".fuzz": ("fuzzcli.language.parser", "parse"),
    ".fis": ("fuzzcli.formats.fis.reader", "read_fis"),
    ".fcl": ("fuzzcli.formats.fcl.reader", "read_fcl"),
    ".fll": ("fuzzcli.formats.fll.reader", "read_fll"),
}
"""By suffix, the module and the function from (text, path) to a valid Model."""


def read_model(text: str, path: str) -> Model:
    """The model in a file, read according to its suffix; any other suffix means the rule language."""
    module, function = READERS.get(PurePath(path).suffix.lower(), READERS[".fuzz"])
    model: Model = getattr(import_module(module), function)(text, path)
    return model
