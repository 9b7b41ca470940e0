"""From flags, YAML values or keyword arguments to a method's checked options."""

import csv
import math
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import Field, fields
from numbers import Real
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from fuzzcli.learn.method import MethodOptions, Own
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.model.labels import NUMBER, number_text
from fuzzcli.model.norms import parse_operator

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


class Setting(NamedTuple):
    """One field of a method's options."""

    field: Field[Any]
    kind: type
    """bool, int, float or str."""
    many: bool
    """It is a tuple of that kind."""

    def read(self, given: object) -> object:
        """The value that `given` spells, if it is allowed."""
        if self.many:
            return tuple(self._read_one(each) for each in items_of(given))
        return self._read_one(given)

    def _read_one(self, given: object) -> object:
        name, limits = self.field.name, self.field.metadata
        value = coerce(name, given, self.kind)
        if limits["choices"] and value not in limits["choices"]:
            raise bad_option(name, f"one of {', '.join(limits['choices'])}", given)
        if limits["least"] is not None and value < limits["least"]:
            raise bad_option(name, f"at least {number_text(limits['least'])}", given)
        if limits["most"] is not None and value > limits["most"]:
            raise bad_option(name, f"at most {number_text(limits['most'])}", given)
        return str(parse_operator(value)) if name == "tnorm" and value else value


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def bad_option(name: str, allowed: str, given: object) -> FuzzError:
    return error("bad-option", f'{flag(name)} must be {allowed}, not "{given}"')


def items_of(given: object) -> list[Any]:
    """The items of a list, of `a,b` or `"a, b",c`, or of a mapping as `key=value`."""
    if isinstance(given, Mapping):
        return [f"{key}={each}" for key, value in given.items() for each in items_of(value)]
    if isinstance(given, str):
        (parts,) = csv.reader([" ".join(given.split())], skipinitialspace=True)
        return [part.strip() for part in parts if part.strip()]
    return list(given) if isinstance(given, list | tuple) else [given]


def typed(name: str, items: Iterable[str]) -> str:
    """A flag with these items, on one line, as a person would type it in a shell."""
    texts = (" ".join(item.split()) for item in items)
    quoted = (
        '"' + text.replace('"', '""') + '"' if "," in text or text[:1] == '"' else text for text in texts
    )
    return f"{flag(name)} {shlex.quote(','.join(quoted))}"


def coerce(name: str, given: object, kind: type) -> Any:
    """A bool, int, float or str from a value of that kind or from its spelling."""
    text = str(given).strip()
    if kind is str and isinstance(given, str | Real):
        return text
    if kind is bool and text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    if kind in (int, float) and NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        if kind is float:
            return number
        if number.is_integer():
            return int(text) if text.isdigit() else int(number)
    raise bad_option(name, _KINDS[kind], given)


def settings_of(options: type[MethodOptions]) -> dict[str, Setting]:
    hints = get_type_hints(options)
    return {each.name: Setting(each, *_kind_of(hints[each.name])) for each in fields(options)}


def _kind_of(hint: Any) -> tuple[type, bool]:
    if not get_args(hint):
        return hint, False
    kind, many = _kind_of(get_args(hint)[0])
    return kind, many or get_origin(hint) is tuple


def method_options(options: type[Own], given: Mapping[str, object]) -> Own:
    """A method's options from values for some of its fields."""
    settings = settings_of(options)
    values: dict[str, Any] = {name: settings[name].read(value) for name, value in given.items()}
    return options(**values)
