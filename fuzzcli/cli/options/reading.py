"""The options that say how to read DATA."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from fuzzcli.cli.options.common import option
from fuzzcli.tables.options import Reading

_MARKS = {"comma": ",", "point": ".", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}
_READING_OPTIONS = {
    "separator": (str, "CHAR", "DATA's separator, if the guess is wrong: comma, semicolon, tab, …"),
    "decimal": (str, "MARK", "DATA's decimal mark, where it is in doubt: point or comma."),
    "encoding": (str, "NAME", "DATA's encoding, if not UTF-8, UTF-16 or Windows-1252."),
    "sheet": (str, "NAME", "The sheet of a workbook, by name or number."),
    "header_line": (int, "N", "The line of DATA that holds the column names."),
}


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that say how to read DATA; it gets them as its parameter `reading`."""

    @wraps(command)
    def wrapper(**given: Any) -> None:
        options = {name: given.pop(name) for name in _READING_OPTIONS}
        for name in ("separator", "decimal"):
            options[name] = _MARKS.get(options[name], options[name])
        command(**given, reading=Reading(**options))

    own = inspect.signature(command, eval_str=True).parameters
    parameters = [each for each in own.values() if each.name != "reading"]
    parameters += (_reading_parameter(name, *details) for name, details in _READING_OPTIONS.items())
    wrapper.__dict__["__signature__"] = inspect.Signature(parameters)
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper


def _reading_parameter(name: str, kind: type, metavar: str, help: str) -> inspect.Parameter:
    declared = option(metavar, help)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, declared]
    )


def reading_flags(reading: Reading) -> list[str]:
    """The words that ask another command for the same reading."""
    names = {mark: name for name, mark in reversed(_MARKS.items())}
    given = {name: value for name in _READING_OPTIONS if (value := getattr(reading, name)) is not None}
    return [word for name, value in given.items() for word in (_flag(name), str(names.get(value, value)))]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
