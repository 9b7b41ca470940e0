"""What the rules see of each input on one row, as the engine's CellReader does for a table."""

from dataclasses import dataclass
from typing import NamedTuple

from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.expression import INFINITY, Expression
from fuzzcli.model.labels import NUMBER
from fuzzcli.model.statements import Input

LARGEST_CELL = 1e60
"""A larger number is a bad value, which keeps every square and product of cells finite."""


class Reading(NamedTuple):
    """How a cell becomes a number: nothing if it is empty, and INFINITY if it is bad."""

    header: str
    words: tuple[tuple[str, float | None], ...]
    """Words that have a meaning; the first match counts."""
    numbers: tuple[tuple[float, float | None], ...]
    """Likewise numbers."""
    numeric: bool
    """Whether any other number stands for itself."""


class Known(NamedTuple):
    """A number, which means nothing where it is `unknown`."""

    value: Expression
    unknown: Expression


@dataclass(frozen=True)
class Cell:
    known: Known
    bad: Expression
    empty: Expression
    filled: Expression
    out_of_range: Expression


def _reading(declared: Input) -> Reading:
    meanings: list[tuple[str, float | None]] = [(label, None) for label in declared.missing_when]
    meanings += ((label, float(index)) for index, label in enumerate(declared.categories))
    typical = (pair for pair in declared.cell_words().items() if not NUMBER.fullmatch(pair[0].strip()))
    meanings += ((name, value) for name, value in typical if abs(value) <= LARGEST_CELL)
    words = tuple(pair for pair in meanings if not NUMBER.fullmatch(pair[0].strip()))
    numbers = tuple((float(label), meaning) for label, meaning in meanings if NUMBER.fullmatch(label.strip()))
    return Reading(declared.header, words, numbers, declared.is_numeric)


def read_cell(tape: Arithmetic, declared: Input) -> Cell:
    name, fill, never = declared.name, declared.fill, tape.of(False)
    cell = tape.step("cell", (), _reading(declared), low=-2 * INFINITY, high=2 * INFINITY).named(
        f"{name} cell"
    )
    empty = tape.is_null(cell).named(f"{name} empty")
    given = tape.where(empty, 0.0, cell).named(f"{name} given")
    bad = (tape.absolute(given) > LARGEST_CELL).named(f"{name} bad")
    outside = never
    if declared.range:
        low, high = declared.range
        outside = (~empty & ((given < low) | (given > high))).named(f"{name} outside")
        if declared.clamped:
            given = tape.clamp(given, low, high)
    stand_in = declared.categories.index(fill) if isinstance(fill, str) else fill or 0.0
    value = tape.where(empty | bad, stand_in, given).within(-LARGEST_CELL, LARGEST_CELL)
    known = Known(value.named(name), empty if fill is None else never)
    return Cell(known, bad, empty, never if fill is None else empty, outside)
