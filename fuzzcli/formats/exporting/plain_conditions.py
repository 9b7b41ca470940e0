"""Conditions rewritten exactly in terms of `x IS t`, hedges, AND and OR, with new terms where needed."""

from dataclasses import replace

from fuzzcli.formats.foreign_shapes import FAR, level
from fuzzcli.formats.naming import Namer
from fuzzcli.language.phrases import condition_text
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.diagnostics import Span
from fuzzcli.model.hedges import NOT
from fuzzcli.model.labels import number_text
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import Resolved
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Input, Linear, Output

# Each comparison as a shape with vertical edges, a name for that, and whether to negate it.
_COMPARISONS = {
    ">=": ("rising", "from", False),
    "<": ("rising", "from", True),
    "<=": ("falling", "up_to", False),
    ">": ("falling", "up_to", True),
    "=": ("rectangle", "exactly", False),
    "!=": ("rectangle", "exactly", True),
}


class NotPlain(Exception):
    """Why a rule has no plain form."""


class PlainVariable:
    def __init__(self, source: Input | Output, name: str, namer: Namer) -> None:
        self.source, self.name, self._namer = source, name, namer
        self.term_names = {term.name: namer.new(term.name, "t") for term in source.terms}
        self.terms: dict[str, Shape | Linear] = {
            self.term_names[term.name]: term.shape for term in source.terms
        }
        self.spans = {self.term_names[term.name]: term.span for term in source.terms}
        self._added: dict[Shape | Linear, str] = {}

    def term_for(self, value: Shape | Linear, wanted: str, span: Span | None) -> str:
        if value not in self._added:
            name = self._added[value] = self._namer.new(wanted, "t")
            self.terms[name], self.spans[name] = value, span
        return self._added[value]


class PlainConditions:
    def __init__(self, variables: dict[str, PlainVariable], options: Resolved) -> None:
        self._variables = variables
        self._dual = find_norm(options.and_) is find_norm(options.or_)

    def lower(self, condition: Condition, negated: bool = False) -> Condition:
        match condition:
            case Not(operand):
                return self.lower(operand, not negated)
            case And(operands) | Or(operands):
                if negated and not self._dual:
                    return Not(self.lower(condition))
                join = And if isinstance(condition, And) != negated else Or
                lowered = (self.lower(each, negated) for each in operands)
                return join(
                    tuple(
                        part
                        for each in lowered
                        for part in (each.operands if isinstance(each, join) else [each])
                    )
                )
            case Missing():
                raise NotPlain("it tests for an empty cell")
            case Is(terms=terms, hedges=hedges) if len(terms) > 1:
                if set(hedges) - {NOT}:
                    raise NotPlain("it puts a hedge on several terms at once")
                singles = tuple(replace(condition, terms=(term,), hedges=()) for term in terms)
                return self.lower(Or(singles), negated != bool(len(hedges) % 2))
        test = self._single(condition)
        if not negated:
            return test
        return replace(test, hedges=test.hedges[1:] if test.hedges[:1] == (NOT,) else (NOT, *test.hedges))

    def _single(self, test: Is | Compare | Always) -> Is:
        if isinstance(test, Always):
            first = next(iter(self._variables.values()))
            if not isinstance(first.source, Input):
                raise NotPlain("it reads no input")
            return Is(first.source.name, (first.term_for(level(1.0), "anything", None),))
        variable = self._variables[test.variable]
        if isinstance(variable.source, Output) and not (isinstance(test, Is) and test.reading == "concluded"):
            raise NotPlain(f"it reads the value of the output {test.variable}")
        if isinstance(test, Compare):
            shape, word, negated = _COMPARISONS[test.comparison]
            wanted = f"{word}_{number_text(test.value).replace('-', 'minus_')}"
            term = variable.term_for(Shape(shape, (test.value,) * 2), wanted, test.span)
            return Is(test.variable, (term,), (NOT,) * negated)
        if test.reading in ("", "concluded"):
            return replace(test, terms=(variable.term_names[test.terms[0]],))
        opened = _opened(variable.source.term(test.terms[0]).shape, upward=test.reading == "at least")
        if opened is None:
            raise NotPlain(f"it has no shape for {condition_text(replace(test, hedges=()))}")
        term = variable.term_for(opened, f"{test.reading} {test.terms[0]}".replace(" ", "_"), test.span)
        return replace(test, terms=(term,), reading="")


def _opened(shape: Shape, *, upward: bool) -> Shape | None:
    """The shape held at its top from there on, upward or downward."""
    at, height = shape.arguments, shape.height
    if shape.name == ("falling" if upward else "rising"):
        return level(height)
    if shape.name == "gaussian":
        return Shape("gaussian_pair", (*at, FAR, 1.0) if upward else (-FAR, 1.0, *at), height)
    if shape.name not in ("triangle", "trapezoid", "rising", "falling"):
        return None
    return Shape("rising", at[:2], height) if upward else Shape("falling", at[-2:], height)
