"""What the text of one cell means: a number, a word or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum
from itertools import islice
from typing import TypeAlias

from fuzzcli.model.labels import NUMBER

Cell: TypeAlias = float | str | None

EMPTY_WORDS = frozenset({"", "?", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null"})
LONG_NUMBER = 1e15
"""From here up, whole numbers are kept as words: they are identifiers, whose digits a float would lose."""


class Decimal(Enum):
    """What is known of a table's decimal mark."""

    POINT = "."
    COMMA = ","
    LIKELY_POINT = "likely ."
    """Nothing shows the mark, but 1.234 is what it seems."""
    UNKNOWN = "unknown"
    """Nothing shows the mark, and the table comes from where 1.234 may be over a thousand."""

    @classmethod
    def of(cls, marks: set[str], otherwise: "Decimal") -> "Decimal":
        return cls(*marks) if len(marks) == 1 else otherwise


class AmbiguousNumberError(ValueError):
    """A cell such as 1,234, in a table whose decimal mark is not known."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text


def _spelling(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?P<gap>[{other} '’])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
    return re.compile(rf"[+-]?(?:(?:{grouped}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_DIGIT = re.compile(r"\d")


def _readings(text: str) -> dict[str, float]:
    """The number that the text spells under each decimal mark that makes it one."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text) if _is_typeset_number(text) else text
        text = text.replace("−", "-")
    matches = ((mark, pattern.fullmatch(text)) for mark, pattern in _SPELLINGS.items())
    return {
        mark: float(text.replace(match["gap"] or "_", "").replace(mark, "."))
        for mark, match in matches
        if match
    }


def _is_typeset_number(text: str) -> bool:
    # Normalising would turn 10² into 102.
    return all(each.isdecimal() or not each.isnumeric() for each in text)


def spells_number(text: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    return bool(NUMBER.fullmatch(text) or _readings(text))


def read_text(text: str, decimal: Decimal = Decimal.LIKELY_POINT) -> Cell:
    """A cell's meaning. Raises AmbiguousNumberError where that hangs on an unknown decimal mark."""
    word = text.strip().strip("\0")
    if word.lower() in EMPTY_WORDS:
        return None
    if decimal in (Decimal.POINT, Decimal.LIKELY_POINT) and NUMBER.fullmatch(word):
        number = float(word)
    elif not _DIGIT.search(word) or not (readings := _readings(word)):
        return word
    elif decimal.value in readings:
        number = readings[decimal.value]
    elif decimal is Decimal.POINT:
        return word
    elif len(set(readings.values())) > 1:
        raise AmbiguousNumberError(text)
    else:
        number = next(iter(readings.values()))
    is_identifier = abs(number) >= LONG_NUMBER and word.lstrip("+-").isdecimal()
    return word if is_identifier or math.isinf(number) else number


def shown_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks of the first cells that show one, as 12,5 and 1,234.5 do and 1,234 does not."""
    readings = (_readings(text.strip()) for text in texts if "," in text or "." in text)
    return set(islice((mark for each in readings if len(each) == 1 for mark in each), 500))
