"""Rules and linear formulas as FCL and FLL write them."""

import math
from collections.abc import Callable
from dataclasses import replace

from fuzzcli.formats.importing.tokens import Tokens
from fuzzcli.formats.tools import FUZZYLITE, Tool
from fuzzcli.formats.vocabulary import HEDGE_WORDS
from fuzzcli.model.conditions import And, Condition, Is, Not, Or
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.statements import Conclusion, Linear, Part, Rule

_AFTER_A_TERM = ("and", "or", "then", "with", "rule", "end_ruleblock", ")", ",", ";", "")


def read_rule(tokens: Tokens, tool: Tool) -> Rule:
    """`IF … THEN … WITH w`. Only in fuzzylite does AND bind first; elsewhere it is left to right."""
    start = tokens.expect("if").span
    condition = _Conditions(tokens, tool).read()
    tokens.expect("then")
    conclusions = _conclusions(tokens, tool)
    *earlier, last = conclusions
    if all(each.weight == 1 for each in earlier):
        conclusions = [replace(each, weight=last.weight) for each in conclusions]
    return Rule(condition, tuple(conclusions), span=Span(start.line))


class _Conditions:
    def __init__(self, tokens: Tokens, tool: Tool) -> None:
        self.tokens = tokens
        self.tool = tool

    def read(self) -> Condition:
        if self.tool is FUZZYLITE:
            return self._chain(lambda: self._chain(self._single, "and"), "or")
        return self._chain(self._single, "and", "or")

    def _chain(self, operand: Callable[[], Condition], *words: str) -> Condition:
        condition, depth = operand(), 0
        while self.tokens.at(*words):
            word, operands = self.tokens.next.text.lower(), [condition]
            while self.tokens.accept(word):
                operands.append(operand())
            condition = (And if word == "and" else Or)(tuple(operands))
            self.tokens.check_depth(depth := depth + 1)
        return condition

    def _single(self) -> Condition:
        tokens = self.tokens
        with tokens.nested():
            if tokens.accept("not"):
                return Not(self._single())
            if tokens.accept("("):
                inner = self.read()
                tokens.expect(")")
                return inner
        return _statement(tokens, self.tool)


def _statement(tokens: Tokens, tool: Tool) -> Is:
    """`x IS NOT VERY t`. A hedge's word with nothing after it is a term's name.

    In FCL a term may stand alone, and then the variable's name is left empty.
    """
    variable = tokens.name("a variable")
    if tool is not FUZZYLITE and tokens.at(*_AFTER_A_TERM):
        return Is("", (variable.text,), span=variable.span, term_spans=(variable.span,))
    tokens.expect("is")
    hedges = []
    term = tokens.name("a term")
    while term.text in HEDGE_WORDS and not tokens.at(*_AFTER_A_TERM):
        hedges.append(HEDGE_WORDS.read(*term))
        tokens.check_depth(len(hedges))
        term = tokens.name("a term")
    return Is(variable.text, (term.text,), tuple(hedges), span=variable.span, term_spans=(term.span,))


def _conclusions(tokens: Tokens, tool: Tool) -> list[Conclusion]:
    conclusions: list[Conclusion] = []
    while not conclusions or tokens.accept(",", "and"):
        if tokens.accept("("):
            with tokens.nested():
                conclusions += _conclusions(tokens, tool)
            tokens.expect(")")
        else:
            said = _statement(tokens, tool)
            conclusions.append(
                Conclusion(said.variable, said.terms[0], 1.0, said.hedges, said.span, said.term_spans[0])
            )
        if tokens.accept("with"):
            conclusions[-1] = replace(conclusions[-1], weight=conclusions[-1].weight * tokens.number())
    return conclusions


_Sum = dict[str, float]
"""Coefficients by variable, with the constant under the empty name."""


def read_formula(tokens: Tokens) -> Linear:
    """Arithmetic that comes to a constant plus multiples of variables. Anything else is refused."""
    span = tokens.next.span
    total = _sum(tokens)
    if not all(map(math.isfinite, total.values())):
        raise error("syntax", "this formula's numbers are not finite", span=span)
    constant = total.pop("", 0.0)
    return Linear(constant, tuple(Part(factor, name, span=span) for name, factor in total.items() if factor))


def _sum(tokens: Tokens) -> _Sum:
    total = _product(tokens)
    while tokens.at("+", "-"):
        for name, factor in _product(tokens).items():
            total[name] = total.get(name, 0.0) + factor
    return total


def _product(tokens: Tokens) -> _Sum:
    left = _factor(tokens)
    while tokens.at("*", "/", "^", "%"):
        sign, span = tokens.take()
        right = _factor(tokens)
        if sign == "*" and set(left) == {""}:
            left, right = right, left
        if sign in "^%" or set(right) != {""} or (sign == "/" and not right[""]):
            raise _not_linear(span)
        left = {name: each * right[""] if sign == "*" else each / right[""] for name, each in left.items()}
    return left


def _factor(tokens: Tokens) -> _Sum:
    with tokens.nested():
        if tokens.at("+", "-"):
            sign = -1 if tokens.take().text == "-" else 1
            return {name: sign * factor for name, factor in _factor(tokens).items()}
        if tokens.accept("("):
            inner = _sum(tokens)
            tokens.expect(")")
            return inner
    if tokens.at_number():
        return {"": tokens.number()}
    name, span = tokens.name("a number or a variable")
    if tokens.at("("):
        raise _not_linear(span)
    return {name: 1.0}


def _not_linear(span: Span) -> FuzzError:
    message = "this formula is not linear, and a model file never runs code"
    return error("unsupported", message, "compute it as a column of the table", span=span)
