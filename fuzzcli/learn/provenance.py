"""The header comment of a learned file: how it was made, from which data, and whether it has been edited."""

import re
import shlex
from dataclasses import fields, replace
from hashlib import sha256
from typing import Any

import numpy as np

from fuzzcli.language.printer import print_model
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.hashing import row_hashes
from fuzzcli.learn.method import MethodOptions
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.settings import flag, typed
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Table

_OURS = re.compile(r" (Learned|Tuned) by fuzz train\b.*| Data: [\d,]+ rows, hash .*| Checksum: \w{12} .*")
_CHECKSUM = re.compile(r"^# Checksum: (\w{12}) .*\n", re.MULTILINE)
_RECIPE_FLAGS = (
    "task",
    "features",
    "ignore",
    "categorical",
    "group",
    "positive",
    "missing",
    "class_weights",
    "min_sensitivity",
)


def fingerprint(model: Model, table: Table) -> int:
    """A hash of the labelled rows, in the columns that the rules read and predict.

    It ignores the order of rows and columns, and the fingerprints of a table's batches add up to the table's.
    """
    targets = [each.header for each in model.visible_outputs if table.find(each.header) is not None]
    labelled = np.any([~table.column(header).empty for header in targets], axis=0)
    return int(row_hashes(table, [*model.read_headers, *targets]).sum(where=labelled))


def trained_on(model: Model, fingerprint: int) -> bool:
    """Whether the header says that the model learned from the table that has this fingerprint."""
    return any(f"(columns used: {_short(fingerprint)})" in line for line in model.header)


def _short(number: int) -> str:
    return f"{number % 16**12:012x}"


def stamped(model: Model, data: Dataset, recipe: Recipe, method: str | None, options: MethodOptions) -> Model:
    """The model with its provenance in the header, in place of any that was there."""
    verb = "Learned" if recipe.start is None else "Tuned"
    whole = _short(int(row_hashes(data.table, data.headers).sum()))
    ours = (
        f" {verb} by fuzz train {' '.join(_arguments(recipe, method, options))}",
        f" Data: {len(data):,} rows, hash {whole} (columns used: {_short(fingerprint(model, data.table))})",
    )
    theirs = tuple(line for line in model.header if not _OURS.fullmatch(line))
    before, after = ((), theirs) if recipe.start is None else (theirs, ())
    checksum = _checksum(print_model(replace(model, header=(*before, *ours, *after))))
    seal = f" Checksum: {checksum} (once edited, this file is safe from fuzz train)"
    return replace(model, header=(*before, *ours, seal, *after))


def _arguments(recipe: Recipe, method: str | None, options: MethodOptions) -> list[str]:
    given: dict[str, Any] = {"method": method}
    for each in fields(options):
        if each.name == "seed" or getattr(options, each.name) != each.default:
            given[each.name] = getattr(options, each.name)
    given |= {name: getattr(recipe, name) for name in _RECIPE_FLAGS}
    return [_argument(name, value) for name, value in given.items() if value is not None and value != ()]


def _argument(name: str, value: object) -> str:
    if isinstance(value, bool):
        return flag(name if value else f"no_{name}")
    if isinstance(value, tuple):
        return typed(name, map(_spelled, value))
    # A line break in a column's name would end the comment.
    return f"{flag(name)} {shlex.quote(' '.join(_spelled(value).split()))}"


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return "=".join(map(_spelled, value))
    return number_text(value) if isinstance(value, float) else str(value)


def _checksum(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def is_untouched(text: str) -> bool:
    """Whether this is a file exactly as `fuzz train` wrote it, but for its line ends."""
    text = text.replace("\r\n", "\n")
    found = _CHECKSUM.search(text)
    return found is not None and found[1] == _checksum(text[: found.start()] + text[found.end() :])
