"""Columns that are not inputs: ids, dates and free text."""

import re

import numpy as np

from fuzzcli.learn.intake.columns import FEW, MOST_CATEGORIES, distinct_numbers, holds_numbers, words_in
from fuzzcli.model.arrays import Floats
from fuzzcli.tables.table import Column

AN_ID = "looks like an id"
WITH_UNITS = "holds numbers with a unit or sign"
_DATES = "holds times or dates"

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{2,4}}|\d{{1,2}}[-/. ]*{_MONTH}[-/, ]+\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}}|\d{{1,2}}:\d\d)(?:[T ,:].*)?",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"[-<>=≤≥$€£¥ ]*\d[\d.,]*(?:\s*(?:[%‰°$€£¥]|[^\W\d])\D{0,8})?")
_ID_WORDS = {"id", "uuid", "guid", "mrn", "identifier", "unnamed"}
_SUBJECT_WORDS = {"patient", "subject", "participant", "person", "customer", "account", "pat", "subj"}
_NUMBER_WORDS = {"no", "nr", "num", "number", "code", "key", "name"}
_SERIAL_WORDS = {"index", "row", "record", "serial", "case", "sample", "phone"} | _NUMBER_WORDS
_MEASURE_WORDS = {"age", "year", "month", "week", "day", "hour", "dose"}
"""These are measurements even where they rise from row to row."""
_DATE_WORDS = {"date", "datetime", "timestamp", "dob"}


def _name_words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())


def names_an_id(header: str) -> bool:
    """As `StudyID`, `Patient` and `subject no.` do, and `patient_age` does not."""
    name = _name_words(header)
    subject = bool(name) and name[0] in _SUBJECT_WORDS and set(name[1:]) <= _NUMBER_WORDS
    return subject or bool(_ID_WORDS & set(name))


def unfit_reason(header: str, column: Column) -> str | None:
    """Why a column should not be an input, if it should not."""
    cells = len(column.numbers) - int(column.empty.sum())
    if not cells:
        return "is empty"
    if holds_numbers(column):
        return _unfit_numbers(header, column.numbers[~np.isnan(column.numbers)])
    words = words_in(column)
    sample = words[:: max(1, len(words) // 200)]
    if len(words) > 2 and _mostly(_DATE, sample):
        return _DATES
    distinct = len(words) + len(distinct_numbers(column))
    if distinct > FEW and names_an_id(header):
        return AN_ID
    if len(words) > FEW and _mostly(_AMOUNT, sample):
        return WITH_UNITS
    if distinct > max(20, cells / 2) or distinct == cells >= 8 or distinct > MOST_CATEGORIES:
        if np.mean([word.count(" ") for word in sample]) >= 2:
            return "holds free text"
        return AN_ID if distinct > cells / 2 else f"has {distinct:,} different values"
    return None


def _mostly(pattern: re.Pattern[str], words: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(word)) for word in words) >= 0.8 * len(words)


def _unfit_numbers(header: str, numbers: Floats) -> str | None:
    name = _name_words(header)
    if _DATE_WORDS & set(name) and numbers.min() > 10_000:
        return _DATES
    if not (names_an_id(header) or np.array_equal(numbers[:1000], numbers[:1000].round())):
        return None
    distinct = len(np.unique(numbers))
    if distinct > FEW and _are_compact_dates(numbers[:1000]):
        return _DATES
    every_row = distinct == len(numbers) and not _MEASURE_WORDS & set(name)
    counts_rows = (
        every_row and distinct >= 20 and (np.ptp(numbers) == distinct - 1 or np.diff(numbers).min() > 0)
    )
    serial = (not name or name[-1] in _SERIAL_WORDS) and distinct > max(FEW, 0.9 * len(numbers))
    named = names_an_id(header) and (distinct > FEW or every_row)
    return AN_ID if counts_rows or serial or named else None


def _are_compact_dates(numbers: Floats) -> bool:
    """Such as 20240131."""
    parts = ((numbers // 10_000, 1900, 2100), (numbers // 100 % 100, 1, 12), (numbers % 100, 1, 31))
    return all(low <= part.min() and part.max() <= high for part, low, high in parts)
