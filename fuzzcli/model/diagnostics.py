"""What is wrong, where, and what to do about it, as data."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fuzzcli.model.labels import label_key

Severity = Literal["error", "warning", "note"]
_COMPARED_LETTERS, _NEIGHBOURS = 80, 100


class Span(NamedTuple):
    """A place in a file. Lines and columns count from 1; column 0 means the whole line."""

    line: int
    column: int = 0
    length: int = 1


@dataclass(frozen=True)
class Diagnostic:
    code: str
    message: str
    span: Span | None = None
    help: str = ""
    severity: Severity = "error"

    def render(self, path: str = "", lines: list[str] | None = None) -> str:
        """The message with its place and, given the file's lines, the source line and a caret."""
        span = self.span
        place = ":".join(str(part) for part in (path, *(span[:2] if span else ())) if part)
        head = f"{place}{': ' if place else ''}{self.severity}[{self.code}]: {self.message}"
        if span is None or not lines or span.line > len(lines):
            return f"{head}\n  {self.help}" if self.help else head
        return f"{head}\n{_excerpt(lines[span.line - 1], span, self.help)}"


def _excerpt(line: str, span: Span, advice: str, width: int = 120) -> str:
    line = line.replace("\t", " ").rstrip()
    start = span.column - 1 if span.column else len(line) - len(line.lstrip())
    length = span.length if span.column else len(line) - start
    skipped = max(0, start - width // 2) if len(line) > width else 0
    shown = line[skipped : skipped + width]
    carets = "^" * max(1, min(length, len(shown) - (start - skipped)))
    gutter = " " * len(str(span.line))
    return f"  {span.line} | {shown}\n  {gutter} | {' ' * (start - skipped)}{carets} {advice}".rstrip()


class FuzzError(ValueError):
    """Bad input or usage, with everything that is wrong with it."""

    def __init__(self, *diagnostics: Diagnostic, path: str = "", text: str = "") -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics
        self.path = path
        self.text = text

    def __str__(self) -> str:
        lines = self.text.split("\n") if self.text else None
        return "\n".join(diagnostic.render(self.path, lines) for diagnostic in self.diagnostics)


def error(code: str, message: str, help: str = "", *, path: str = "", span: Span | None = None) -> FuzzError:
    """A FuzzError that has one cause."""
    return FuzzError(Diagnostic(code, message, span, help), path=path)


def suggest(name: str, known: Iterable[str], most: int = 12) -> str:
    """Advice for an unknown name: the likely one, or else the choices."""
    from difflib import get_close_matches

    # Comparing is slow, so only the starts of names are compared, and only neighbours in the alphabet.
    choices = {label_key(choice)[:_COMPARED_LETTERS]: choice for choice in known}
    key, keys = label_key(name)[:_COMPARED_LETTERS], sorted(choices)
    place = bisect(keys, key)
    if close := get_close_matches(key, keys[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS], n=1):
        return f'did you mean "{choices[close[0]]}"?'
    listed = ", ".join(list(choices.values())[:most])
    return f"choose from {listed}{', …' if len(choices) > most else ''}" if choices else ""
