"""A cursor over the words of a foreign file, which knows where each one stands."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fuzzcli.language.limits import MAX_NESTING
from fuzzcli.language.validation import too_deep, too_many
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.labels import NUMBER

LONGEST_WORD = 1000
_COMMENT = r"//[^\n]*|\#[^\n]*|/\*.*?(?:\*/|\Z)|\(\*.*?(?:\*\)|\Z)"
_UNSIGNED = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
PROGRAM = re.compile(rf"{_COMMENT}|(?P<word>{_UNSIGNED}(?!\w)|\w+(?:\.\w+)*|:=|\.\.|\S)", re.DOTALL)
"""Names, numbers and punctuation, with comments between them."""
SENTENCE = re.compile(r"(?P<word>[()]|[^\s()]+)")
"""Whatever spaces and parentheses separate."""
_NOT_FINITE = re.compile(r"[+-]?(?:inf|infinity|nan)", re.IGNORECASE)


class Token(NamedTuple):
    text: str
    span: Span


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or _NOT_FINITE.fullmatch(text))


def to_number(text: str, span: Span) -> float:
    """A number, which may be infinite or NaN."""
    if not is_number(text):
        advice = "write decimals with a point" if NUMBER.fullmatch(text.replace(",", ".")) else ""
        raise error("syntax", f'expected a number, found "{text}"', advice, span=span)
    return float(text)


def to_finite(text: str, span: Span) -> float:
    if not math.isfinite(number := to_number(text, span)):
        raise error("syntax", f'expected a finite number, found "{text}"', span=span)
    return number


def _scan(text: str, pattern: re.Pattern[str], start: Span) -> Iterator[Token]:
    line, line_start, position = start.line, 1 - max(start.column, 1), 0
    for match in pattern.finditer(text):
        if word := match["word"]:
            if breaks := text.count("\n", position, match.start()):
                line, line_start = line + breaks, text.rfind("\n", position, match.start()) + 1
            position = match.start()
            span = Span(line, position - line_start + 1, len(word))
            if len(word) > LONGEST_WORD:
                raise FuzzError(too_many("characters in this word", LONGEST_WORD, span))
            yield Token(word, span)


class Tokens:
    def __init__(self, text: str, start: Span, pattern: re.Pattern[str] = PROGRAM) -> None:
        self._rest = _scan(text, pattern, start)
        self._depth = 0
        self.next = Token("", start)
        """The next token. At the end its text is empty and its place is the last one's."""
        self.take()

    def take(self) -> Token:
        taken = self.next
        self.next = next(self._rest, Token("", taken.span))
        return taken

    def at(self, *words: str) -> bool:
        """Whether one of these lower-case words comes next, in any letter case."""
        return self.next.text.lower() in words

    def accept(self, *words: str) -> bool:
        if found := self.at(*words):
            self.take()
        return found

    def expect(self, *words: str) -> Token:
        if not self.at(*words):
            *others, last = (f'"{word.upper()}"' if word else "the end" for word in words)
            raise self.unexpected(f"{', '.join(others)} or {last}" if others else last)
        return self.take()

    def name(self, what: str = "a name") -> Token:
        if not any(letter.isalnum() or letter == "_" for letter in self.next.text):
            raise self.unexpected(what)
        return self.take()

    def at_number(self) -> bool:
        return self.at("-", "+") or is_number(self.next.text)

    def number(self, *, finite: bool = True) -> float:
        sign = self.take().text if self.at("-", "+") else ""
        if not is_number(self.next.text):
            raise self.unexpected("a number")
        text, span = self.take()
        return (to_finite if finite else to_number)(sign + text, span)

    def unexpected(self, wanted: str) -> FuzzError:
        found = f'found "{self.next.text}"' if self.next.text else "but nothing follows"
        return error("syntax", f"expected {wanted}, {found}", span=self.next.span)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        self.check_depth(self._depth)
        yield
        self._depth -= 1

    def check_depth(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise FuzzError(too_deep(self.next.span))
