"""Reading a cell in SQL, whether its column holds numbers or text."""

from collections.abc import Iterable, Iterator

from fuzzcli.formats.scalar.cells import Reading
from fuzzcli.formats.scalar.expression import INFINITY
from fuzzcli.formats.sql.syntax import DOUBLE, literal
from fuzzcli.model.labels import label_key
from fuzzcli.tables.cells import EMPTY_WORDS

_DIGITS = "0123456789"
_TRUTHS = (("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"))


def as_text(column: str) -> str:
    return f"LOWER(TRIM(COALESCE(CAST({column} AS TEXT), '')))"


def cell_lines(reading: Reading, raw: str, text: str) -> list[str]:
    """The cell as a number, given the names of the column and of its text: NULL if empty, INFINITY if bad."""
    lines = [f"CASE WHEN {text} IN ({_listed(map(literal, sorted(EMPTY_WORDS)))}) THEN NULL"]
    lines += (
        f"  WHEN {text} IN ({_listed(_spellings(word))}) THEN {literal(value)}"
        for word, value in reading.words
    )
    lines += (f"  WHEN {text} = {literal(word)} THEN {literal(value)}" for word, value in _booleans(reading))
    if reading.numeric or reading.numbers:
        # Text gives every type a number, but SQLite's has only 15 digits.
        number = f"CAST({raw if reading.numeric else text} AS {DOUBLE})"
        first, *rest = _tests_for_no_number(text)
        # Most cells are plain digits around a point, which spares them the other tests.
        unusual = f"(RTRIM(LTRIM({text}, '{_DIGITS}'), '{_DIGITS}') NOT IN ('', '.') OR {text} = '.')"
        lines += [f"  WHEN {unusual} AND (", f"    {first}", *(f"    OR {test}" for test in rest)]
        lines.append(f"  ) THEN {literal(INFINITY)}")
        lines += (
            f"  WHEN {number} = {literal(given)} THEN {literal(value)}" for given, value in reading.numbers
        )
    return [*lines, f"  ELSE {number if reading.numeric else f'CAST({literal(INFINITY)} AS {DOUBLE})'} END"]


def _booleans(reading: Reading) -> Iterator[tuple[str, float | None]]:
    """What a database makes of two categories such as yes and no: booleans, which in SQLite are 1 and 0."""
    meanings = {label_key(word): value for word, value in reading.words}
    for pair in _TRUTHS if not reading.numeric and not reading.numbers else ():
        if all(word in meanings for word in pair):
            stored = ("1", "0") if pair == _TRUTHS[0] else _TRUTHS[0]
            yield from zip(stored, (meanings[word] for word in pair), strict=True)


def _listed(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))


def _spellings(word: str) -> Iterator[str]:
    """SQLite's LOWER knows only ASCII, so other letters are listed in each case."""
    yield literal(label_key(word))
    if not word.isascii() or label_key(word) != word.lower():
        yield from (f"LOWER({literal(each.strip())})" for each in (word, word.upper(), word.capitalize()))


def _tests_for_no_number(text: str) -> list[str]:
    """There is no common regular expression, and a failed cast either stops the query or gives zero."""
    core = f"LTRIM(RTRIM(LTRIM({text}, '+-'), '{_DIGITS}'), '.{_DIGITS}')"
    ending = f"RTRIM({text}, '.')"
    return [
        f"{core} NOT IN ('', 'e', 'e+', 'e-')",
        f"RTRIM({ending}, '{_DIGITS}') = {ending} OR {text} LIKE '%.%.%'",
        f"LTRIM({text}, '+-.') LIKE 'e%' OR SUBSTR({text}, 1, 2) IN ('++', '+-', '-+', '--')",
    ]
