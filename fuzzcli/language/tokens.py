"""Cuts a rule file into words, numbers, symbols and comments."""

import re
from collections import deque
from collections.abc import Iterator
from unicodedata import normalize

from fuzzcli.model.diagnostics import Span

VERSION = 1
KEYWORDS = frozenset(
    """AND AT BASELINE BECAUSE CATEGORIES CLAMPED CLASSES CONCLUDED DEFAULT EXPECT EXTREMELY FILL FROM FUZZ
    GIVEN HIDDEN IF INPUT IS LEAST LOCKED MISSING MOST NOT OR OUTPUT RANGE RULE SCORES SET SOMEWHAT
    THEN TO TRUE UNDECIDED USING VAGUELY VERY WHEN WITH WITHIN""".split()  # noqa: SIM905
)
STATEMENT_STARTS = frozenset({"SET", "INPUT", "OUTPUT", "BASELINE", "RULE", "IF", "EXPECT"})
SYMBOLS = {"=": "EQUAL", ",": "COMMA", "(": "LPAR", ")": "RPAR", "+": "PLUS", "-": "MINUS", "*": "STAR"}
ESCAPES = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}
END, INVALID = "$END", "INVALID"

# Lark leaves out of its results the terminals whose names start with an underscore.
_TERMINALS = {word: f"_{word}" if word in ("AND", "OR", "IS", "WITH") else word for word in KEYWORDS}
_SAME_AS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=", "−": "-", "×": "*"}
# A word runs to the next space or symbol, so that `ISlow` and `3x` are never read as two tokens.
_IN_WORD = r"""[^\s#"=,()+*<>!≤≥≠−×-]"""
_TOKEN = re.compile(
    rf"""[^\S\n]*(?:
      (?P<NUMBER>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?!{_IN_WORD}))
    | (?P<word>{_IN_WORD}+)
    | (?P<newline>\n\s*)
    | (?P<comment>\#[^\n]*)
    | (?P<quoted>"(?:[^"\\\n]++|\\.)*+")
    | (?P<symbol>[<>!=]=|<>|"[^\n]*|\S)
    | \Z)""",
    re.VERBOSE,
)


class Token:
    """`keyword` is the terminal that the word would be where a keyword can stand."""

    __slots__ = ("keyword", "opens_line", "span", "text", "type")

    def __init__(self, type: str, text: str, span: Span, keyword: str | None = None) -> None:
        self.type = type
        self.text = text
        self.span = span
        self.keyword = keyword
        self.opens_line = False


def tokenize(text: str, comments: deque[Token]) -> Iterator[Token]:
    """The tokens, closed by END. Comments go to `comments` as they are passed."""
    line, line_start, opens_line = 1, 0, True
    span = Span(1, 1, 0)
    for match in _TOKEN.finditer(text):
        if (kind := match.lastgroup) is None:
            break
        source = match[kind]
        if kind == "newline":
            line += source.count("\n")
            line_start, opens_line = match.start(kind) + source.rindex("\n") + 1, True
            continue
        place = Span(line, match.start(kind) - line_start + 1, len(source))
        if kind == "comment":
            comments.append(Token(kind, source[1:].rstrip(), place))
            continue
        token, span = _token(kind, source, place), place
        token.opens_line, opens_line = opens_line, False
        yield token
    yield Token(END, "", Span(span.line, span.column + span.length))


def _token(kind: str, source: str, span: Span) -> Token:
    if kind == "word":
        keyword = _TERMINALS.get(source.upper()) if source.isascii() else None
        return Token("NAME" if source.isidentifier() else INVALID, normalize("NFC", source), span, keyword)
    if kind == "quoted":
        return Token("NAME", re.sub(r"\\(.)", lambda each: ESCAPES.get(each[1], each[0]), source[1:-1]), span)
    if kind == "symbol":
        symbol = _SAME_AS.get(source, source)
        comparison = symbol in ("<", "<=", ">", ">=", "!=")
        return Token("COMPARISON" if comparison else SYMBOLS.get(symbol, INVALID), symbol, span)
    return Token(kind, source, span)
