"""Everything that decides what is learned from a table, and how it is read from a mapping or YAML."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from fuzzcli.learn.dataset import Task
from fuzzcli.learn.settings import bad_option, coerce, items_of
from fuzzcli.model.diagnostics import Span, error
from fuzzcli.model.model import Model

ClassWeights = Literal["balanced"] | tuple[tuple[str, float], ...]
EVERY_COLUMN = "*"


@dataclass(frozen=True)
class Recipe:
    target: str | None = None
    """The column to predict: by default the last, or the output of `start`."""
    task: Task | None = None
    """By default, words and a few whole numbers are classes."""
    method: str | None = None
    """By default the first of METHOD_NAMES or, with `start`, the tuning of its numbers."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The method's own options, `seed` included."""
    features: tuple[str, ...] = ()
    """Learn from exactly these columns, even if they look like ids or dates."""
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    """Columns whose numbers are codes, with no order."""
    group: str | None = None
    """Rows that share a value of this column stay together in every split."""
    positive: str | None = None
    missing: tuple[tuple[str, str], ...] = ()
    """Columns, or EVERY_COLUMN, each with a value that stands for an empty cell."""
    class_weights: ClassWeights | None = None
    min_sensitivity: float | None = None
    start: Model | None = None
    """A rule file to start from, which then gives the inputs, the classes and the target."""


def read_recipe(given: Mapping[str, Any]) -> Recipe:
    """A Recipe from keys spelled like the flags of `fuzz train`. Other keys are the method's options."""
    values = {str(key).replace("-", "_"): value for key, value in given.items() if value is not None}
    known = {name: read(name, values.pop(name)) for name, read in _READERS.items() if name in values}
    return Recipe(**known, options=values)


def read_config(path: str | Path) -> dict[str, Any]:
    """The mapping in a YAML file, with every scalar as text, so that a class called `no` stays a word."""
    import yaml

    try:
        content = yaml.load(Path(path).read_bytes(), Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as problem:
        mark = getattr(problem, "problem_mark", None)
        cause = getattr(problem, "problem", None) or str(problem).partition("\n")[0]
        span = mark and Span(mark.line + 1, mark.column + 1)
        raise error("bad-config", f"this is not YAML: {cause}", path=str(path), span=span) from None
    if not isinstance(content, dict | None):
        raise error("bad-config", "the file must hold lines such as `max_rules: 8`", path=str(path))
    settings = (content or {}).items()
    return {key.replace("-", "_"): value for key, value in settings if value not in ("", "null", "~")}


def _text(name: str, given: object) -> str:
    return str(coerce(name, given, str))


def _texts(name: str, given: object) -> tuple[str, ...]:
    return tuple(_text(name, each) for each in items_of(given))


def _pairs(name: str, given: object, form: str = "COLUMN=VALUE or *=VALUE") -> tuple[tuple[str, str], ...]:
    parts = [text.rpartition("=") for text in _texts(name, given)]
    for key, sign, value in parts:
        if not (key.strip() and value.strip()):
            raise bad_option(name, form, key + sign + value)
    return tuple((key.strip(), value.strip()) for key, _, value in parts)


def _task(name: str, given: object) -> object:
    if given not in get_args(Task):
        raise bad_option(name, " or ".join(get_args(Task)), given)
    return given


def _class_weights(name: str, given: object) -> ClassWeights:
    if items_of(given) == ["balanced"]:
        return "balanced"
    pairs = _pairs(name, given, "balanced or CLASS=WEIGHT")
    weights = tuple((label, coerce(name, weight, float)) for label, weight in pairs)
    for _, weight in weights:
        if not 1e-6 <= weight <= 1e6:
            raise bad_option(name, "positive, from 1e-6 to 1e6", weight)
    return weights


def _share(name: str, given: object) -> float:
    share = float(coerce(name, given, float))
    if not 0 < share <= 1:
        raise bad_option(name, "above 0 and at most 1, as in 0.95", given)
    return share


_READERS: dict[str, Any] = {
    "target": _text,
    "task": _task,
    "method": _text,
    "features": _texts,
    "ignore": _texts,
    "categorical": _texts,
    "group": _text,
    "positive": _text,
    "missing": _pairs,
    "class_weights": _class_weights,
    "min_sensitivity": _share,
}
