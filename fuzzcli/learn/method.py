"""What every learner is: a frozen options class and a function from a Dataset to a Model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from fuzzcli.learn.dataset import Dataset, Task
from fuzzcli.model.diagnostics import Diagnostic, error, suggest
from fuzzcli.model.model import Model

METHOD_NAMES = ("compact", "nefclass", "anfis", "anfis-stack", "anfis-ga", "mfrbf", "kwan-cai")
"""The default comes first. Each is the METHOD of the package of that name in `methods`."""

Value = TypeVar("Value")
Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1."""


def silent(share: float) -> None:
    """The Progress of a caller that does not watch."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of one part of the work."""
    return lambda share: progress(start + (end - start) * share)


def option(
    default: Value,
    help: str,
    *,
    choices: tuple[str, ...] = (),
    least: float | None = None,
    most: float | None = None,
) -> Value:
    """A field of a method's options. Its name is also the flag, the `--config` key and the estimator's."""
    metadata = {"help": help, "choices": choices, "least": least, "most": most}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class MethodOptions:
    seed: int = option(0, "The same data and seed give the same file.", least=0)


class Epoch(NamedTuple):
    epoch: int
    error: float
    step: float
    validation_error: float | None = None
    stage: str = ""
    """Which network or phase, for methods that train several."""


@dataclass(frozen=True)
class Fitted:
    model: Model
    history: tuple[Epoch, ...] = ()
    notices: tuple[Diagnostic, ...] = ()
    impact: tuple[tuple[str, float], ...] = ()
    """For methods that measure it: each input's name and how far its terms moved."""


Own = TypeVar("Own", bound=MethodOptions)


@dataclass(frozen=True)
class Method(Generic[Own]):
    tasks: tuple[Task, ...]
    options: type[Own]
    fit: Callable[[Dataset, Own, Progress], Fitted] | None
    """None for tuning, which needs a file."""
    refit: Callable[[Model, Dataset, Own, Progress], Fitted] | None = None
    """For methods that can start from a person's file."""


def find_method(name: str | None) -> Method[Any]:
    """None stands for the tuning of a person's file. Only the method that runs is imported."""
    if name is not None and name not in METHOD_NAMES:
        raise error("unknown-method", f'there is no method "{name}"', suggest(name, METHOD_NAMES))
    package = "tuning" if name is None else f"methods.{name.replace('-', '_')}"
    method: Method[Any] = import_module(f"fuzzcli.learn.{package}").METHOD
    return method
