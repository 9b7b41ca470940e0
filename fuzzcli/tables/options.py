"""What a user can say about a table file where the file itself leaves doubt."""

import codecs
from dataclasses import dataclass

from fuzzcli.model.diagnostics import error

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".xlsx", ".xls", ".parquet"})
RULE_SUFFIXES = frozenset({".fuzz", ".fis", ".fcl", ".fll"})


@dataclass(frozen=True)
class Reading:
    """None means that the file decides."""

    separator: str | None = None
    decimal: str | None = None
    """The decimal mark: `.` or `,`."""
    encoding: str | None = None
    sheet: str | None = None
    """The name of a workbook's sheet, or its number counting from 1."""
    header_line: int | None = None
    """The line that holds the column names, counting from 1."""

    def __post_init__(self) -> None:
        if self.separator is not None and not _can_separate(self.separator):
            advice = 'give one character, such as ";", or the word tab'
            raise error("bad-option", f'"{self.separator}" cannot be the separator', advice)
        if self.decimal not in (None, ".", ","):
            raise error("bad-option", f'"{self.decimal}" cannot be the decimal mark', "give point or comma")
        if self.header_line is not None and self.header_line < 1:
            raise error("bad-option", "the header line counts from 1")
        if self.encoding is not None and not _is_text_encoding(self.encoding):
            advice = "give a name such as utf-8, utf-16-le, windows-1252 or shift-jis"
            raise error("bad-option", f'there is no encoding "{self.encoding}"', advice)


def _can_separate(text: str) -> bool:
    return len(text) == 1 and text.isascii() and not text.isalnum() and text not in '"\r\n\0'


def _is_text_encoding(name: str) -> bool:
    try:
        "a".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        return False
    return True


AUTOMATIC = Reading()
