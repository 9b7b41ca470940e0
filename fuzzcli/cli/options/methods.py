"""The flags of `fuzz train` that come from the methods' options classes."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from fuzzcli.learn.learner import option_users
from fuzzcli.learn.settings import Setting, flag

_METAVARS = {int: "N", float: "X", str: "TEXT"}


def with_method_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer a flag for every method's every option, in place of the command's `**options`."""
    own = inspect.signature(command).parameters.values()
    parameters = [each for each in own if each.kind != each.VAR_KEYWORD]
    shared_first = sorted(option_users().items(), key=lambda item: len(item[1]) == 1)
    parameters += (_parameter(name, users) for name, users in shared_first if name != "seed")
    command.__dict__["__signature__"] = inspect.Signature(parameters)
    return command


def _parameter(name: str, users: dict[str, Setting]) -> inspect.Parameter:
    """Values stay text, because the chosen method's own limits decide what is allowed."""
    first = next(iter(users.values()))
    is_switch = first.kind is bool
    spelled = f"{flag(name)}/{flag('no_' + name)}" if is_switch else flag(name)
    several = any(setting.many for setting in users.values())
    declared = typer.Option(
        spelled,
        metavar=None if is_switch else _METAVARS[first.kind] + ",…" * several,
        help=_help(users),
        show_default=False,
    )
    kind: Any = bool if is_switch else list[str] if several else str
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _help(users: dict[str, Setting]) -> str:
    methods: dict[str, list[str]] = {}
    for method, setting in users.items():
        methods.setdefault(_describe(setting), []).append(method)
    return " ".join(f"[{', '.join(names)}] {text}" for text, names in methods.items())


def _describe(setting: Setting) -> str:
    default: Any = setting.field.default
    details = setting.field.metadata
    parts = [details["help"]]
    if not all(choice in details["help"] for choice in details["choices"]):
        parts.append(f"{'Any' if setting.many else 'One'} of {', '.join(details['choices'])}.")
    if default is not False and default not in (None, (), ""):
        shown = ",".join(map(str, default)) if setting.many else "on" if default is True else default
        parts.append(f"Default: {shown}.")
    return " ".join(parts)
