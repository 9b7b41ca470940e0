"""Text → Model, reporting every error in one run."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from threading import Lock
from typing import Any, cast

from lark import Lark, UnexpectedToken

from fuzzcli.language.advice import Step, syntax_error
from fuzzcli.language.builder import ModelBuilder
from fuzzcli.language.limits import MAX_BYTES, MAX_ERRORS, MAX_NESTING, MAX_RULES
from fuzzcli.language.tokens import END, STATEMENT_STARTS, Token, tokenize
from fuzzcli.language.validation import too_deep, too_many, validate
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span
from fuzzcli.model.model import Model
from fuzzcli.model.resources import bundled_folder

# A level of nesting holds at most five symbols on the parser's stack.
_DEEPEST_STACK = 5 * MAX_NESTING + 20
_THEN = re.compile(r'#.*|"(?:[^"\\\n]++|\\.)*+"?|\b(then)\b', re.IGNORECASE)
_ONE_AT_A_TIME = Lock()


def parse(text: str, path: str = "") -> Model:
    """The model that a rule file's text describes. Raises a FuzzError with all that is wrong with it."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        _refuse_oversized(text)
        with _ONE_AT_A_TIME:
            model, problems = _Reading(text).run()
    except FuzzError as refusal:
        raise FuzzError(*refusal.diagnostics, path=path, text=text) from None
    if problems:
        problems.sort(key=lambda problem: problem.span or Span(0))
        raise FuzzError(*problems[:MAX_ERRORS], path=path, text=text)
    return model


def _refuse_oversized(text: str) -> None:
    if len(text) > MAX_BYTES:
        raise FuzzError(too_many("characters", MAX_BYTES))
    if text.lower().count("then") > MAX_RULES and sum(map(bool, _THEN.findall(text))) > MAX_RULES:
        raise FuzzError(too_many("rules", MAX_RULES))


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
        ModelBuilder.__init__(self._builder)
        tokens = tokenize(text, self._builder.comments)
        self._pairs: Iterator[tuple[Token, Token]] = pairwise(chain(tokens, [Token(END, "", Span(0))]))
        self._before: deque[Step] = deque(maxlen=3)
        self._parser = self._lark.parse_interactive("")
        self._statement: list[Token] = []
        """The keyword and the names that open the current statement."""
        self._broken: set[str] = set()
        """Variables whose declarations had syntax errors, about which more errors would be noise."""

    def run(self) -> tuple[Model, list[Diagnostic]]:
        problems = self._builder.problems
        pair: tuple[Token, Token] | None = next(self._pairs)
        self._builder.take_header(next(iter(pair or ())))
        while pair and len(problems) < MAX_ERRORS and (stuck := self._feed(pair)):
            problems.append(syntax_error(stuck[0], self._parser.accepts(), list(self._before)))
            pair = self._recover(stuck)
        model = self._builder.model()
        if len(problems) >= MAX_ERRORS:
            return model, problems
        found = validate(model, ignore=self._broken, whole=not problems)
        return model, [*problems, *self._ambiguous_missing(model), *found]

    def _feed(self, first: tuple[Token, Token]) -> tuple[Token, Token] | None:
        """Feeds tokens to the end of the file, or to the pair that starts with a token that does not fit."""
        builder, state, before = self._builder, self._parser.parser_state, self._before
        table, stack = state.parse_conf.states, state.state_stack
        for token, following in chain([first], self._pairs):
            choices = table[stack[-1]]
            if token.keyword in choices and not _used_as_name(following, choices):
                token.type = cast("str", token.keyword)
            builder.last, builder.next = builder.next, token
            if token.type not in choices:
                return token, following
            try:
                state.feed_token(cast("Any", token), token.type == END)
            except UnexpectedToken:
                return token, following
            if len(stack) > _DEEPEST_STACK:
                raise FuzzError(too_deep(token.span))
            if token.type in STATEMENT_STARTS:
                self._statement = [token]
            elif (
                self._statement
                and self._statement[-1] is builder.last
                and _continues_names(self._statement, token)
            ):
                self._statement.append(token)
            before.append(Step(token, choices))
        return None

    def _recover(self, stuck: tuple[Token, Token]) -> tuple[Token, Token] | None:
        opening = self._statement[0].type if self._statement else ""
        declaring = opening in ("INPUT", "OUTPUT")
        if declaring:
            self._broken.update(token.text for token in self._statement[1:])
        elif stuck[0].opens_line or not opening:
            # It may be a declaration whose keyword is misspelled.
            self._broken.add(stuck[1].text)
        if declaring and self._before and self._before[-1].token.opens_line:
            self._broken.add(stuck[0].text)
        if END in self._parser.accepts():
            self._parser.feed_token(cast("Any", Token(END, "", stuck[0].span)))
        self._parser = self._lark.parse_interactive("")
        self._before.clear()
        for token, following in chain([stuck], self._pairs):
            if token.opens_line and token.keyword in STATEMENT_STARTS:
                return token, following
            if declaring and token is not stuck[0] and token.opens_line and following.type == "EQUAL":
                self._resume_terms(token.span)
                return token, following
        return None

    def _resume_terms(self, span: Span) -> None:
        """Opens a nameless input, so that the rest of a broken declaration's terms are checked."""
        self._broken.add("")
        for terminal in ("INPUT", "NAME"):
            self._parser.feed_token(cast("Any", Token(terminal, "", span)))

    def _ambiguous_missing(self, model: Model) -> Iterator[Diagnostic]:
        for name, word in self._builder.unquoted_missing:
            if name in model.variables and word.text in model.variables[name].labels:
                advice = f'write "{word.text}" in quotes for the name, or MISSING for an empty cell'
                yield Diagnostic("keyword-as-name", f"{word.text} is a keyword here", word.span, advice)


def _used_as_name(following: Token, choices: dict[str, Any]) -> bool:
    """No keyword is followed by `=` or IS, so `default = rising(1, 2)` needs no quotes."""
    return (following.type == "EQUAL" or following.keyword == "_IS") and "NAME" in choices


def _continues_names(opening: list[Token], token: Token) -> bool:
    return token.type == ("COMMA" if opening[-1].type == "NAME" else "NAME")
