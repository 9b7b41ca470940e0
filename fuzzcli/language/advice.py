"""Turns a token that the grammar cannot take into a message that says what to write."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from fuzzcli.language.tokens import END, INVALID, KEYWORDS, STATEMENT_STARTS, SYMBOLS, Token
from fuzzcli.model.diagnostics import Diagnostic, Span

Step = tuple[Token, Collection[str]]
"""A token that was taken, with the terminals that could have stood there."""


def syntax_error(token: Token, expected: set[str], before: Sequence[Step]) -> Diagnostic:
    if token.type == INVALID:
        return Diagnostic("syntax", f"cannot read {_shown(token)}", token.span, _invalid_advice(token.text))
    message = f"expected {_listed(expected)}, found {_shown(token)}"
    if token.type == "NAME" and (advice := _misspelled(token.text, expected)):
        return Diagnostic("syntax", message, token.span, advice)
    if earlier := _earlier_cause(token, expected, before):
        return earlier
    if before and (token.type == END or (token.opens_line and token.keyword in STATEMENT_STARTS)):
        return Diagnostic("syntax", message, _just_after(before[-1][0]), "the statement is unfinished")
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
    return None


def _just_after(token: Token) -> Span:
    return Span(token.span.line, token.span.column + token.span.length)


def _meant_as_name(word: Token, last: Token) -> bool:
    return not word.text.isupper() and (word is last or last.keyword is not None)


def _misspelled(word: str, terminals: Collection[str], cutoff: float = 0.6) -> str:
    keywords = sorted(KEYWORDS & {terminal.lstrip("_") for terminal in terminals})
    if close := get_close_matches(word.upper(), keywords, n=1, cutoff=0.8):
        return f"did you mean {close[0]}?"
    if joined := next((each for each in keywords if word.startswith(each)), None):
        return f'did you mean "{joined} {word[len(joined) :]}"?'
    close = get_close_matches(word.upper(), keywords, n=1, cutoff=cutoff)
    return f"did you mean {close[0]}?" if close else ""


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
    if text[0].isdigit():
        return "a number stands alone, as in 2 * x; a name that starts with a digit goes in double quotes"
    return "a name with such characters goes in double quotes"


def _shown(token: Token) -> str:
    return "the end of the file" if token.type == END else repr(token.text[:40])


def _listed(terminals: set[str]) -> str:
    words = {"NAME": "a name", "NUMBER": "a number", "COMPARISON": "a comparison"}
    words |= {terminal: f'"{symbol}"' for symbol, terminal in SYMBOLS.items()}
    can_end = END in terminals
    hidden = {END, *(STATEMENT_STARTS if can_end else ()), *(("PLUS", "MINUS") * ("NUMBER" in terminals))}
    names = [words[each] for each in words if each in terminals - hidden]
    names += sorted(each.lstrip("_") for each in terminals - hidden - words.keys())
    names += ["a new statement"] * can_end
    return f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else names[0]
