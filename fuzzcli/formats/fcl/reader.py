"""FCL → Model, with jFuzzyLogic's meanings unless fuzzylite wrote the file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fuzzcli.formats.fcl.meanings import interpret, merge
from fuzzcli.formats.fcl.names import as_declared
from fuzzcli.formats.fcl.terms import read_term
from fuzzcli.formats.importing import fuzzylite
from fuzzcli.formats.importing.assembly import import_model
from fuzzcli.formats.importing.draft import Draft, DraftVariable
from fuzzcli.formats.importing.sentences import read_rule
from fuzzcli.formats.importing.tokens import Token, Tokens
from fuzzcli.formats.tools import FUZZYLITE, JFUZZYLOGIC, Tool
from fuzzcli.formats.vocabulary import FCL, FLL
from fuzzcli.model.diagnostics import Span, error
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import MAX, MIN, Options
from fuzzcli.model.statements import Rule

_ONLY_FUZZYLITE = "|".join(word for word, *_ in FLL.shapes.spellings.values() if word not in FCL.shapes)
_FUZZYLITE_SIGNS = re.compile(
    rf"generated with fuzzylite|:=[ \t]*(?:{_ONLY_FUZZYLITE}|Linear)[ \t(]+[-+.0-9i]", re.IGNORECASE
)
# The standard's examples, and programs that follow them, declare a range in a comment.
_RANGE_COMMENT = re.compile(
    r"(REAL[ \t]{0,9};[ \t]{0,99})\(\* ?RANGE ?(\([-+0-9 .e]{0,99}\.\.[-+0-9 .e]{1,99}\))"
)
_SECTIONS = ("var_input", "var_output", "var", "fuzzify", "defuzzify", "ruleblock", "option", "options")
_OPERATORS = {
    "and": ("and_", FCL.ands),
    "or": ("or_", FCL.ors),
    "act": ("implication", FCL.ands),
    "accu": ("combine", FCL.combines),
    "accum": ("combine", FCL.combines),
}
_TYPE = re.compile(r"l?real|float|double|bool|integer|u?[sdl]?int", re.IGNORECASE)
_HAMACHER, _EINSTEIN = Operator("hamacher"), Operator("einstein")


def read_fcl(text: str, path: str = "") -> Model:
    return import_model(_read, text, path)


def _read(text: str) -> Draft:
    tokens = Tokens(_RANGE_COMMENT.sub(r"\1RANGE:=\2(*", text), Span(1))
    tool = FUZZYLITE if _FUZZYLITE_SIGNS.search(text) else JFUZZYLOGIC
    blocks = [_FunctionBlock(tokens, tool).read()]
    ignored = []
    while not tokens.at(""):
        if tokens.at("function_block"):
            blocks.append(_FunctionBlock(tokens, tool).read())
        else:
            ignored.append(tokens.take().span.line)
    draft = merge(blocks)
    if ignored:
        draft.comments.append(f"Text outside any function block, from line {ignored[0]} on, is left out.")
    return draft


class _FunctionBlock:
    def __init__(self, tokens: Tokens, tool: Tool) -> None:
        self.tokens = tokens
        self.draft = Draft(tool)
        self.variables: dict[str, DraftVariable] = {}
        self.inputs: list[str] = []
        self.keyword = tokens.next
        """The word that opened the item being read."""

    def read(self) -> tuple[str, Draft]:
        tokens = self.tokens
        name = self._title(tokens.expect("function_block"), *_SECTIONS, "end_function_block")
        for word in self._items("end_function_block", *_SECTIONS):
            if word == "ruleblock":
                self._rule_block()
            elif word in ("fuzzify", "defuzzify"):
                self._terms(word)
            elif word.startswith("option"):
                tokens.expect("end_option", "end_options")
            else:
                self._declarations(word)
        return name, interpret(self.draft)

    def _title(self, keyword: Token, *starts: str) -> str:
        """A block's name is optional, and people put spaces and hyphens in it."""
        words: list[str] = []
        while not self.tokens.at("", *starts) and (
            not words or self.tokens.next.span.line == keyword.span.line
        ):
            words.append(self.tokens.take().text)
        return "".join(words)

    def _items(self, end: str, *starts: str) -> Iterator[str]:
        """The keyword of each item up to the end of a block. Semicolons are optional."""
        while True:
            while self.tokens.accept(";"):
                pass
            self.keyword = self.tokens.expect(*starts, end)
            if (word := self.keyword.text.lower()) == end:
                self.tokens.accept(";")
                return
            yield word

    def _variable(self, name: Token, *, output: bool) -> DraftVariable:
        if name.text not in self.variables:
            self.variables[name.text] = self.draft.add_variable(*name, output=output)
            self.inputs += [name.text] * (not output)
        return self.variables[name.text]

    def _subject(self, *, output: bool) -> Token:
        """The variable that a FUZZIFY or DEFUZZIFY block is about."""
        text, span = self.tokens.name("a variable")
        text, outputs = as_declared(text, self.variables), self.draft.outputs
        # The Free Fuzzy Logic Library's files give their one output its METHOD under any name.
        if output and text not in self.variables and len(outputs) == 1 and self.tokens.at("method"):
            text = outputs[0].name if outputs[0].terms and not outputs[0].options else text
        return Token(text, span)

    def _declarations(self, kind: str) -> None:
        tokens = self.tokens
        declared: list[DraftVariable] = []
        while not tokens.accept("end_var"):
            names = [tokens.name('a variable or "END_VAR"')]
            if names[0].text.lower() == "range" and tokens.accept(":=") and declared:
                limits = self._range()
                for variable in declared:
                    variable.range = limits
            else:
                while tokens.accept(","):
                    names.append(tokens.name())
                tokens.accept(":")
                if not _TYPE.fullmatch(tokens.next.text):
                    raise tokens.unexpected("a type of number, such as REAL")
                tokens.take()
                if tokens.accept(":="):
                    tokens.number()
                # A local variable counts only once it is given terms.
                declared = [
                    self._variable(name, output=kind == "var_output") for name in names if kind != "var"
                ]
            tokens.accept(";")

    def _range(self) -> tuple[float, float]:
        tokens = self.tokens
        tokens.expect("(")
        low = tokens.number(finite=False)
        tokens.expect("..", ",")
        high = tokens.number(finite=False)
        tokens.expect(")")
        return low, high

    def _terms(self, kind: str) -> None:
        tokens, output = self.tokens, kind == "defuzzify"
        name = self._subject(output=output)
        variable = self._variable(name, output=output)
        if output and name.text in self.inputs:
            raise error("unsupported", f"{name.text} is an input, so it takes no DEFUZZIFY", span=name.span)
        own = ("method", "default", "accu", "accum") if output else ()
        for word in self._items(f"end_{kind}", "term", "range", "lock", "enabled", *own):
            term = tokens.name("the term's name") if word == "term" else None
            tokens.expect(":=", ":", "=")
            if term:
                value = read_term(tokens, self.inputs, self.draft.tool)
                if self.draft.tool is JFUZZYLOGIC:
                    variable.terms.pop(term.text, None)
                variable.add_term(term.text, value, term.span)
            else:
                self._property(variable, word)

    def _property(self, variable: DraftVariable, word: str) -> None:
        tokens, span = self.tokens, self.keyword.span
        if word == "range":
            variable.range = self._range()
        elif word == "method":
            variable.options["defuzzify"] = FCL.defuzzifiers.read(*tokens.name("a method"))
        elif word in _OPERATORS:
            variable.options["combine"] = FCL.combines.read(*tokens.name("an operator"))
        elif word == "enabled":
            if tokens.expect("true", "false").text.lower() == "false":
                raise fuzzylite.disabled(variable.name, span)
        elif word == "default" and not tokens.at("nc"):
            variable.set_default(tokens.number(finite=False))
        elif word == "lock" and tokens.accept("range"):
            variable.clamped = True
        else:
            tokens.expect("nc", "previous", "valid")
            raise fuzzylite.holds_previous_value(span)
        if tokens.accept("|"):
            raise fuzzylite.holds_previous_value(span)

    def _rule_block(self) -> None:
        tokens, rules = self.tokens, []
        operators: dict[str, Any] = {}
        self._title(self.keyword, *_OPERATORS, "rule", "end_ruleblock")
        for word in self._items("end_ruleblock", *_OPERATORS, "rule"):
            if word == "rule":
                rules.append(self._rule())
            else:
                tokens.expect(":", ":=")
                field, words = _OPERATORS[word]
                operators[field] = words.read(*tokens.name("an operator"))
        options = Options(**_paired(operators))
        for rule in rules:
            self.draft.add_rule(rule, options)

    def _rule(self) -> Rule:
        start = self.keyword.span
        self._title(self.keyword, ":", "if")
        self.tokens.accept(":")
        rule = read_rule(self.tokens, self.draft.tool)
        return replace(rule, span=Span(start.line))


def _paired(operators: dict[str, Any]) -> dict[str, Any]:
    """AND or OR alone brings its partner, which is its dual but for one pair of jFuzzyLogic's."""
    and_ = operators.get("and_") or {MAX: MIN, _EINSTEIN: _HAMACHER}.get(
        or_ := operators.get("or_", MAX), or_
    )
    return {
        "and_": and_,
        "or_": {MIN: MAX, _HAMACHER: _EINSTEIN}.get(and_, and_),
        "implication": MIN,
    } | operators
