"""Text → Model, reporting every error in one run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, pairwise, takewhile
from pathlib import Path
from threading import Lock
from typing import Any, cast

from lark import Lark, UnexpectedToken

from fuzzcli.language.advice import Step, syntax_error
from fuzzcli.language.builder import ModelBuilder
from fuzzcli.language.limits import MAX_ERRORS, MAX_NESTING, MAX_STATEMENT_TOKENS
from fuzzcli.language.tokens import END, STATEMENT_STARTS, Token, tokenize
from fuzzcli.language.validation import refuse_oversized, too_deep, too_many, validate
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span
from fuzzcli.model.model import Model
from fuzzcli.model.resources import bundled_folder

# A level of nesting holds at most five symbols on the parser's stack.
_DEEPEST_STACK = 5 * MAX_NESTING + 20
_ONE_AT_A_TIME = Lock()


def parse(text: str, path: str = "") -> Model:
    """The model that a rule file's text describes. Raises a FuzzError with all that is wrong with it."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        refuse_oversized(text)
        with _ONE_AT_A_TIME, _collector_paused():
            model, problems = _Reading(text).run()
    except FuzzError as refusal:
        raise FuzzError(*refusal.diagnostics, path=path, text=text) from None
    if problems:
        problems.sort(key=lambda problem: problem.span or Span(0))
        raise FuzzError(*problems[:MAX_ERRORS], path=path, text=text)
    return model


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsing keeps nearly all that it makes, and searching that for garbage grows faster than the file."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@cache
def _grammar() -> tuple[Lark, ModelBuilder]:
    """Lark binds its callbacks once, so one builder serves every file."""
    # Building the tables takes longer than scoring a small file. They are kept with this package's
    # bytecode, where whoever can write could change the program anyway, and never in a shared folder.
    tables = Path(__file__).with_name("__pycache__") / "grammar.lark-cache"
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    source = (bundled_folder("grammars") / "fuzz.lark").read_text(encoding="utf-8")
    builder = ModelBuilder()
    return Lark(source, parser="lalr", lexer="basic", transformer=builder, cache=str(tables)), builder


class _Reading:
    """One pass over a file, which goes on at the next statement or term after a syntax error."""

    def __init__(self, text: str) -> None:
        self._lark, self._builder = _grammar()
        self._builder.reset()
        self._tokens = tokenize(text, self._builder.comments)
        self._parser = self._lark.parse_interactive("")
        self._statement: list[Step] = []
        """What has been taken of the current statement."""
        self._broken: set[str] = set()
        """Variables whose declarations had syntax errors, about which more errors would be noise."""
        self._perhaps_declared: set[str] = set()
        """Names that follow a word that may be a misspelled INPUT or OUTPUT."""

    def run(self) -> tuple[Model, list[Diagnostic]]:
        problems = self._builder.problems
        ahead = [next(self._tokens)]
        self._builder.take_header(ahead[0])
        while ahead and len(problems) < MAX_ERRORS and (stuck := self._feed(ahead)):
            problems.append(syntax_error(stuck[0], self._expected(), self._statement))
            ahead = self._recover(stuck)
        model = self._builder.model()
        if len(problems) < MAX_ERRORS:
            lost = self._broken | (self._perhaps_declared - model.variables.keys())
            problems += validate(model, ignore=lost, whole=not problems)
        return model, list(dict.fromkeys([*problems, *self._ambiguous_values(model)]))

    def _pairs(self, ahead: list[Token]) -> Iterator[tuple[Token, Token]]:
        return pairwise(chain(ahead, self._tokens, [Token(END, "", Span(0))]))

    def _feed(self, ahead: list[Token]) -> list[Token]:
        """Feeds tokens to the end of the file, or gives the one that does not fit and the next."""
        builder, state = self._builder, self._parser.parser_state
        table, stack = state.parse_conf.states, state.state_stack
        for token, following in self._pairs(ahead):
            choices = table[stack[-1]]
            if token.keyword and token.keyword in choices and not _used_as_name(token, following, choices):
                token.type = token.keyword
            builder.last, builder.next = builder.next, token
            try:
                state.feed_token(cast("Any", token), token.type == END)
            except UnexpectedToken:
                return [token, following]
            if len(stack) > _DEEPEST_STACK:
                raise FuzzError(too_deep(token.span))
            if token.type in STATEMENT_STARTS:
                self._statement.clear()
            elif len(self._statement) > MAX_STATEMENT_TOKENS:
                raise FuzzError(
                    too_many("words and symbols in one statement", MAX_STATEMENT_TOKENS, token.span)
                )
            self._statement.append((token, choices))
        return []

    def _recover(self, stuck: list[Token]) -> list[Token]:
        """Starts a fresh parser, and gives the tokens at which it should begin."""
        taken = [token for token, _ in self._statement]
        declaring = bool(taken) and taken[0].type in ("INPUT", "OUTPUT")
        if declaring:
            self._broken.update(token.text for token in takewhile(_is_in_name_list, taken[1:]))
        for first, second in pairwise([*taken[-1:], *stuck]):
            if _may_be_misspelled_declaration(first, second):
                self._perhaps_declared.add(second.text)
        if END in self._expected():
            self._push(END)
        self._parser = self._lark.parse_interactive("")
        self._statement.clear()
        swallowed = [token for token in taken[1:][-1:] if token.keyword in STATEMENT_STARTS]
        for token, following in self._pairs([*swallowed, *stuck]):
            if not token.opens_line:
                continue
            if token.keyword in STATEMENT_STARTS:
                return [token, *(stuck if token in swallowed else [following])]
            if (
                declaring
                and token is not stuck[0]
                and (following.type == "EQUAL" or _may_be_misspelled_declaration(token, following))
            ):
                # A nameless input takes the rest of the terms, so that they are checked too.
                self._broken.add("")
                self._statement = [(self._push(terminal), ()) for terminal in ("INPUT", "NAME")]
                return [token, following]
        return []

    def _expected(self) -> set[str]:
        return set(self._parser.accepts())  # type: ignore[no-untyped-call]

    def _push(self, terminal: str) -> Token:
        self._parser.feed_token(cast("Any", token := Token(terminal, "", self._builder.next.span)))
        return token

    def _ambiguous_values(self, model: Model) -> Iterator[Diagnostic]:
        for name, word in self._builder.special_values:
            if (
                not word.text.isupper()
                and name in model.variables
                and word.text in model.variables[name].places
            ):
                advice = f'write "{word.text}" in quotes for the name, or {word.type} for the keyword'
                yield Diagnostic("keyword-as-name", f"{word.text} is a keyword here", word.span, advice)


def _used_as_name(word: Token, following: Token, choices: dict[str, Any]) -> bool:
    """What follows can settle it, so `default = rising(1, 2)` and `IF true IS high` need no quotes."""
    is_tested = following.keyword == "_IS" and word.keyword in ("NOT", "TRUE")
    return (following.type in ("EQUAL", "COMPARISON") or is_tested) and "NAME" in choices


def _is_in_name_list(token: Token) -> bool:
    return token.type in ("NAME", "COMMA") and not token.opens_line


def _may_be_misspelled_declaration(first: Token, second: Token) -> bool:
    names = all(token.type == "NAME" and token.keyword is None for token in (first, second))
    return names and first.opens_line and not second.opens_line
