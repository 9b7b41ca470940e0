"""A table in memory, whatever file or object it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, suggest
from fuzzcli.model.labels import NUMBER, label_key, number_text

EMPTY, UNKNOWN = -1, -2
"""What `Column.match` gives for an empty cell and for a cell that is none of the labels."""


@dataclass(frozen=True)
class Column:
    """Each cell is a number, a word (any other text) or empty."""

    numbers: Floats
    """NaN where the cell is a word or empty."""
    codes: Ints | None = None
    """Each cell's index in `words`, or EMPTY where it is no word. None if no cell is a word."""
    words: tuple[str, ...] = ()

    @classmethod
    def of(cls, cells: Sequence[str | float | None]) -> "Column":
        """A column from a few Python values; text that spells a number is that number."""
        numbers = np.full(len(cells), np.nan)
        codes = np.full(len(cells), EMPTY, dtype=np.intp)
        words: dict[str, int] = {}
        for row, cell in enumerate(cells):
            if isinstance(cell, str) and not NUMBER.fullmatch(cell := cell.strip()):
                codes[row] = words.setdefault(cell, len(words)) if cell else EMPTY
            elif cell is not None:
                numbers[row] = float(cell)
        return cls(numbers, codes if words else None, tuple(words))

    @property
    def empty(self) -> Bools:
        no_number = np.isnan(self.numbers)
        return no_number if self.codes is None else no_number & (self.codes == EMPTY)

    def take(self, rows: Ints | Bools | slice) -> "Column":
        """Some rows. `words` stays whole, so it may list words that no cell holds."""
        return Column(self.numbers[rows], None if self.codes is None else self.codes[rows], self.words)

    def text(self, row: int) -> str:
        if self.codes is not None and self.codes[row] != EMPTY:
            return self.words[int(self.codes[row])]
        return "" if np.isnan(self.numbers[row]) else number_text(self.numbers[row])

    def labels(self) -> tuple[str, ...]:
        """The distinct cells: numbers rising, then words in alphabetical order, as most often spelled."""
        numbers = np.unique(self.numbers[~np.isnan(self.numbers)])
        counts = () if self.codes is None else np.bincount(self.codes[self.codes != EMPTY])
        used = sorted((count, word) for count, word in zip(counts, self.words, strict=False) if count)
        spellings = {label_key(word): word for _, word in used}
        return (*map(number_text, numbers), *(spellings[key] for key in sorted(spellings)))

    def match(self, labels: Sequence[str]) -> Ints:
        """Each cell's index in `labels`, whatever its case, spaces or spelling; or EMPTY or UNKNOWN."""
        by_key, numbers, by_number = _label_index(tuple(labels))
        if self.codes is not None:
            by_word = np.array([*(by_key.get(label_key(word), UNKNOWN) for word in self.words), EMPTY])
        blank = np.isnan(self.numbers)
        if self.codes is not None and blank.all():
            return by_word[self.codes]
        nearest = numbers.searchsorted(self.numbers)
        matches = np.where(numbers[nearest] == self.numbers, by_number[nearest], UNKNOWN)
        return np.where(blank, EMPTY if self.codes is None else by_word[self.codes], matches)


@lru_cache(maxsize=1024)
def _label_index(labels: tuple[str, ...]) -> tuple[dict[str, int], Floats, Ints]:
    """Indices by key; and the labels that are numbers, rising and closed by NaN, with their indices."""
    by_key = {label_key(label): index for index, label in enumerate(labels)}
    numeric = sorted((float(key), index) for key, index in by_key.items() if NUMBER.fullmatch(key))
    numbers, indices = zip(*numeric, (np.nan, UNKNOWN), strict=True)
    return by_key, np.array(numbers), np.array(indices, dtype=np.intp)


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    rows: int
    path: str = ""
    """What messages call the table."""
    lines: Ints | None = None
    """The line of the file on which each row starts."""

    def find(self, header: str) -> str | None:
        """The table's spelling of a header, whatever its letter case and spaces."""
        if header in self.columns:
            return header
        key = label_key(header)
        return next((name for name in self.columns if label_key(name) == key), None)

    def column(self, header: str) -> Column:
        return self.select([header])[0]

    def select(self, headers: Sequence[str]) -> list[Column]:
        """The columns of these headers, or one error that names all that are absent."""
        names = [self.find(header) for header in headers]
        if None in names:
            absent = dict.fromkeys(
                header for header, name in zip(headers, names, strict=True) if name is None
            )
            spare = [name for name in self.columns if name not in names]
            raise FuzzError(*(absent_column(header, spare) for header in absent), path=self.path)
        return [self.columns[name] for name in names if name is not None]

    def take(self, rows: Ints) -> "Table":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return Table(columns, len(rows), self.path, None if self.lines is None else self.lines[rows])


def absent_column(header: str, present: Sequence[str]) -> Diagnostic:
    return Diagnostic("absent-column", f'the table has no column "{header}"', help=suggest(header, present))
