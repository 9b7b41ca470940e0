"""The rule lines of a `.fis` file, such as `1 -2 0, 3 (0.5) : 1`."""

import re
from collections.abc import Iterator, Sequence

from fuzzcli.formats.importing.tokens import Token, to_finite
from fuzzcli.formats.vocabulary import FIS_HEDGES
from fuzzcli.model.conditions import Always, Condition, Is, Not, Or, all_of
from fuzzcli.model.diagnostics import Span, error
from fuzzcli.model.statements import Conclusion, Rule

Variables = Sequence[tuple[str, Sequence[str]]]
"""Each variable's name, and its terms' names in order."""
AND, OR = 1, 2
_ANY = 99
_SEPARATORS = re.compile(r"[\s,():;]+")


def read_numbered_rule(line: Token, inputs: Variables, outputs: Variables) -> Rule | None:
    """The rule, or None if it concludes nothing."""
    span = Span(line.span.line)
    codes = _SEPARATORS.sub(" ", line.text.partition("%")[0].partition("#")[0]).split()
    if len(codes) != len(inputs) + len(outputs) + 2:
        message = f"a rule needs a number for each of {len(inputs)} inputs and {len(outputs)} outputs"
        raise error(
            "syntax", message, "then a weight and 1 for AND or 2 for OR, as in 1 2, 1 (1) : 1", span=span
        )
    *numbers, weight, connective = (to_finite(code, span) for code in codes)
    if connective not in (AND, OR):
        raise error("syntax", "a rule ends with 1 for AND or 2 for OR", span=span)
    tests = tuple(_statements(numbers, inputs, span))
    conclusions = tuple(
        Conclusion(said.variable, said.terms[0], weight, said.hedges, span)
        for said in _statements(numbers[len(inputs) :], outputs, span)
        if isinstance(said, Is)
    )
    return Rule(_joined(tests, connective), conclusions, span=span) if conclusions else None


def _joined(tests: tuple[Condition, ...], connective: float) -> Condition:
    if connective == AND or len(tests) == 1:
        return all_of(tests)
    return Or(tests) if tests else Not(Always())


def _statements(numbers: Sequence[float], variables: Variables, span: Span) -> Iterator[Condition]:
    for number, (name, terms) in zip(numbers, variables, strict=False):
        index, hundredths = _parts(number)
        if hundredths == _ANY:
            yield Not(Always()) if number < 0 else Always()
        elif hundredths not in FIS_HEDGES:
            advice = "hedges are .05 somewhat, .2 very, .3 extremely and .4 very very"
            raise error("unsupported", f"{number:g} has an unknown hedge", advice, span=span)
        elif number and not 1 <= index <= len(terms):
            raise error(
                "unknown-term", f"{name} has {len(terms)} terms, so none is number {index:g}", span=span
            )
        elif number:
            yield Is(
                name, (terms[int(index) - 1],), ("not",) * (number < 0) + FIS_HEDGES[hundredths], span=span
            )


def _parts(number: float) -> tuple[float, int]:
    index, fraction = divmod(abs(number), 1)
    return index, round(100 * fraction)
