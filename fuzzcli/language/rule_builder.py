"""Builds conditions, conclusions and expressions as the parser reduces them.

Each public method answers to the grammar rule or alias of its name.
"""

import math
from dataclasses import replace
from typing import Any, cast

from fuzzcli.language.limits import MAX_NESTING, MAX_TERMS
from fuzzcli.language.tokens import Token
from fuzzcli.language.validation import too_deep, too_many
from fuzzcli.model.conditions import (
    Always,
    And,
    Compare,
    Comparison,
    Condition,
    Is,
    Missing,
    Not,
    Or,
    Reading,
)
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span
from fuzzcli.model.statements import Conclusion, Linear, Part

Children = list[Any]


class RuleBuilder:
    def reset(self) -> None:
        self.problems: list[Diagnostic] = []
        self.special_values: list[tuple[str, Token]] = []
        """Each MISSING or UNDECIDED with its variable, which may have a label of that name."""

    def report(self, code: str, message: str, span: Span, advice: str = "") -> None:
        self.problems.append(Diagnostic(code, message, span, advice))

    def value_of(self, token: Token) -> float:
        if token.type != "NUMBER":
            self.report("not-a-number", f'"{token.text}" is not a number', token.span)
        elif math.isfinite(value := float(token.text)):
            return value
        else:
            self.report("not-a-number", f"{token.text[:40]} is too large", token.span)
        return 1.0

    def signed_number(self, children: Children) -> Token:
        sign, digits = children
        line, column, length = digits.span
        span = Span(line, sign.span.column, column + length - sign.span.column)
        return Token("NUMBER", sign.text + digits.text, span if line == sign.span.line else digits.span)

    def any_of(self, children: Children) -> Condition:
        return Or(tuple(children))

    def all_of(self, children: Children) -> Condition:
        return And(tuple(children))

    def negation(self, children: Children) -> Condition:
        return Not(children[1])

    def always(self, _: Children) -> Condition:
        return Always()

    def plain_test(self, children: Children) -> Condition:
        name, term = children
        return Is(name.text, (term.text,), (), "", name.span, (term.span,))

    def hedged_test(self, children: Children) -> Condition:
        name, hedges, term = children
        return _test(name, hedges, [term])

    def set_test(self, children: Children) -> Condition:
        return _test(*children)

    def reading_test(self, children: Children) -> Condition:
        name, hedges, reading, term = children
        return _test(name, hedges, [term], reading)

    def missing_test(self, children: Children) -> Condition:
        name, hedges, word = children
        if hedges not in (None, ("not",)):
            self.report("syntax", "MISSING is true or false, so it takes no hedge", word.span)
        self.special_values.append((name.text, word))
        test = Missing(name.text, name.span)
        return Not(test) if hedges else test

    def comparison(self, children: Children) -> Condition:
        name, symbol, number = children
        return Compare(name.text, cast("Comparison", symbol.text), self.value_of(number), name.span)

    def hedges(self, children: Children) -> tuple[str, ...]:
        return tuple(word.text.lower() for word in children)

    def more_hedges(self, children: Children) -> tuple[str, ...]:
        hedges, word = children
        if len(hedges) == MAX_NESTING:
            raise FuzzError(too_deep(word.span))
        return (*hedges, word.text.lower())

    def names(self, children: Children) -> Children:
        return children

    def more_names(self, children: Children) -> Children:
        names: Children = children[0]
        if len(names) == MAX_TERMS:
            raise FuzzError(too_many("names in one list", MAX_TERMS, children[1].span))
        names.append(children[1])
        return names

    def reading(self, children: Children) -> str:
        return " ".join(self.hedges(children))

    def named_conclusion(self, children: Children) -> Conclusion:
        name, hedges, term, weight = children
        return Conclusion(name.text, term.text, self._weight(weight), hedges or (), name.span, term.span)

    def linear_conclusion(self, children: Children) -> Conclusion:
        name, linear, weight = children
        return Conclusion(name.text, linear, self._weight(weight), span=name.span, value_span=name.span)

    def _weight(self, token: Token | None) -> float:
        return 1.0 if token is None else self.value_of(token)

    def linear(self, children: Children) -> Linear:
        signs = [1.0, *(-1.0 if sign.text == "-" else 1.0 for sign in children[1::2])]
        constant, parts = 0.0, []
        for sign, part in zip(signs, children[::2], strict=True):
            if isinstance(part, Part):
                parts.append(Part(sign * part.coefficient, part.variable, part.term, part.span))
            else:
                constant += sign * part
        return Linear(constant, tuple(parts))

    def constant(self, children: Children) -> float:
        return self.value_of(children[0])

    def scaled(self, children: Children) -> Part:
        number, factor = children
        return Part(self.value_of(number), factor.variable, factor.term, factor.span)

    def signed(self, children: Children) -> Part:
        sign, factor, number = children
        size = self._weight(number)
        return cast("Part", replace(factor, coefficient=-size if sign and sign.text == "-" else size))

    def factor(self, children: Children) -> Part:
        name, *term = children
        return Part(1.0, name.text, term[0].text if term else None, name.span)

    def as_tuple(self, children: Children) -> tuple[Any, ...]:
        return tuple(children)

    labels = terms = names
    choices = conclusions = given = cell = argument = heading = as_tuple


def _test(name: Token, hedges: tuple[str, ...] | None, terms: list[Token], reading: Reading = "") -> Is:
    texts, spans = zip(*((term.text, term.span) for term in terms), strict=True)
    return Is(name.text, texts, hedges or (), reading, name.span, spans)
