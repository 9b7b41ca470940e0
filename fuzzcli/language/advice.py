"""Turns a token that the grammar cannot take into a message that says what to write."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from fuzzcli.language.tokens import END, INVALID, KEYWORDS, STATEMENT_STARTS, SYMBOLS, Token
from fuzzcli.model.diagnostics import Diagnostic, Span
from fuzzcli.model.hedges import HEDGES
from fuzzcli.model.wording import listed

Step = tuple[Token, Collection[str]]
"""A token that was taken, with the terminals that could have stood there."""

_FORMULAS = "a formula only adds up numbers and number * name, as in 0.5 * x - y + 2"
_MISPLACED = {
    "ELSE": "give the output a DEFAULT, or write a second rule",
    "FUZZ": "FUZZ stands before every other statement",
    "LOCKED": "LOCKED follows a term's shape, or RULE and its name",
    "INF": "for an open end use rising or falling",
}


def syntax_error(token: Token, expected: set[str], before: Sequence[Step]) -> Diagnostic:
    if token.type == INVALID:
        return Diagnostic("syntax", f"cannot read {_shown(token)}", token.span, _invalid_advice(token.text))
    message = f"expected {_choices_text(expected)}, found {_shown(token)}"
    last = before[-1][0] if before else token
    if "RPAR" in expected and last.type == "NAME" and last.text.isupper() and last.text.lower() in HEDGES:
        advice = f"put it first, as in x IS {last.text} (a OR b), or test each term by itself"
        return Diagnostic("syntax", f"{last.text} cannot stand here", last.span, advice)
    if token.type == "NAME" and (advice := _misspelled(token.text, expected)):
        return Diagnostic("syntax", message, token.span, advice)
    if earlier := _earlier_cause(token, expected, before):
        return earlier
    if advice := _foreign_advice(token, expected, [each for each, _ in before]):
        return Diagnostic("syntax", message, token.span, advice)
    if before and (token.type == END or (token.opens_line and token.keyword in STATEMENT_STARTS)):
        return Diagnostic("syntax", message, _just_after(last), "the statement is unfinished")
    return Diagnostic("syntax", message, token.span, _habit_advice(token, expected, before))


def _earlier_cause(token: Token, expected: set[str], before: Sequence[Step]) -> Diagnostic | None:
    """The parser often stops a word or two after the slip, which it took for something else."""
    if not before:
        return None
    last, choices = before[-1]
    for earlier, could_be in reversed(before[-2:]):
        if earlier.type == earlier.keyword and "NAME" in could_be and _meant_as_name(earlier, last):
            advice = f'as a name it needs quotes: "{earlier.text}"'
            return Diagnostic("keyword-as-name", f"{earlier.text} is a keyword here", earlier.span, advice)
    if last.type == "NAME" and last.keyword and last.text.isupper():
        span = _just_after(before[-2][0]) if last.opens_line and len(before) > 1 else last.span
        return Diagnostic("syntax", f"expected a name before {last.text}", span, "something is left out")
    if last.type == "NAME" and not token.opens_line and (advice := _misspelled(last.text, choices, 0.7)):
        return Diagnostic("syntax", f'"{last.text}" is not a keyword', last.span, advice)
    strays = last.type == "NAME" and not last.opens_line and len(before) > 1 and before[-2][0].type == "NAME"
    if strays and expected == {"EQUAL", "COMMA"} and token.type != "MINUS":
        advice = "put a comma before it, or double quotes around a name with spaces"
        return Diagnostic("syntax", f'"{last.text}" cannot stand here', last.span, advice)
    return None


def _just_after(token: Token) -> Span:
    return Span(token.span.line, token.span.column + token.span.length)


def _meant_as_name(word: Token, last: Token) -> bool:
    return not word.text.isupper() and (word is last or last.keyword is not None)


def _misspelled(word: str, terminals: Collection[str], cutoff: float = 0.6) -> str:
    word = word[:40]
    keywords = sorted(KEYWORDS & {terminal.lstrip("_") for terminal in terminals})
    if close := get_close_matches(word.upper(), keywords, n=1, cutoff=0.8):
        return f"did you mean {close[0]}?"
    if joined := next((each for each in keywords if word.startswith(each)), None):
        return f'did you mean "{joined} {word[len(joined) :]}"?'
    shuffled = [each for each in keywords if sorted(each) == sorted(word.upper())]
    close = shuffled or get_close_matches(word.upper(), keywords, n=1, cutoff=cutoff)
    return f"did you mean {close[0]}?" if close else ""


def _foreign_advice(token: Token, expected: set[str], before: Sequence[Token]) -> str:
    """For what other languages allow and this one does not."""
    types = [each.type for each in before]
    if advice := _MISPLACED.get(token.text.upper()):
        return advice
    if token.type == "COMMA" and types[-1:] == ["NAME"] and "THEN" in types:
        return "join conclusions with AND"
    if token.type == "COMMA" and types == ["OUTPUT", "NAME"]:
        return "give each output its own OUTPUT"
    if token.type == "COMMA" and types[-1:] == ["RPAR"] and END in expected:
        return "leave out the comma"
    if types[-3:] == ["NAME", "_OR", "NAME"] and token.keyword and "COMPARISON" in expected:
        return f"for either term write IS ({before[-3].text} OR {before[-1].text})"
    if token.type == "NUMBER" and "TRUE" in expected:
        return "the name comes first, as in x > 3 AND x < 5"
    in_formula = "SCORES" in types or ("THEN" in types and "EQUAL" in types[types.index("THEN") :])
    return (
        _FORMULAS
        if in_formula and not token.opens_line and token.type not in (END, "COMMA") and not token.keyword
        else ""
    )


def _habit_advice(token: Token, expected: set[str], before: Sequence[Step]) -> str:
    last = before[-1][0] if before else None
    if last and last.text == "=" and token.type == "NAME" and "NUMBER" in expected:
        return f'for a term or a category write "IS {token.text}"'
    if token.type == "NUMBER" and "COMMA" in expected:
        return "put commas between numbers"
    if token.type == "COMMA" and last and last.type == "NUMBER":
        return "write decimals with a point, as in 0.5"
    if token.type in ("NAME", "MINUS") and last and last.type == "NAME" and not token.opens_line:
        return "a word is left out, or a name with spaces or dashes lacks its double quotes"
    return "a bracket is not closed" if "RPAR" in expected else ""


def _invalid_advice(text: str) -> str:
    if text.startswith('"'):
        return "the closing quote is missing"
    if text.startswith(("//", "%", "/*")):
        return "comments start with #"
    if text[0] in "'“”‘’„":
        return 'use straight double quotes: "…"'
    if text.endswith((";", ":", ".")):
        return f'leave out the "{text[-1]}"'
    if text[0] in "&|!":
        return "write AND, OR and NOT as words"
    if ".." in text:
        return "write a range as RANGE 0 TO 10"
    if text.endswith("%"):
        return "write a share as a number, as in 0.5"
    if re.search(r"[/^][0-9]|^[/^]$", text):
        return _FORMULAS
    if text[0].isdigit():
        return "a number stands alone, as in 2 * x; a name that starts with a digit goes in double quotes"
    return "a name with such characters goes in double quotes"


def _shown(token: Token) -> str:
    return "the end of the file" if token.type == END else repr(token.text[:40])


def _choices_text(terminals: set[str]) -> str:
    words = {"NAME": "a name", "NUMBER": "a number", "COMPARISON": "a comparison"}
    words |= {terminal: f'"{symbol}"' for symbol, terminal in SYMBOLS.items()}
    can_end = END in terminals
    hidden = {END, *(STATEMENT_STARTS if can_end else ()), *(("PLUS", "MINUS") * ("NUMBER" in terminals))}
    names = [words[each] for each in words if each in terminals - hidden]
    names += sorted(each.lstrip("_") for each in terminals - hidden - words.keys())
    names += ["a new statement"] * can_end
    return listed(names, "or")
