"""The IF side of a rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from fuzzcli.model.diagnostics import Span

Reading = Literal["", "at least", "at most", "concluded"]
Comparison = Literal["<", "<=", ">", ">=", "=", "!="]


@dataclass(frozen=True)
class Is:
    """`x IS t`, where t is a term, a category or a class; several are joined by the `or`."""

    variable: str
    terms: tuple[str, ...]
    hedges: tuple[str, ...] = ()
    """As written, `not` included: `x IS NOT VERY t` has ("not", "very")."""
    reading: Reading = ""
    """`concluded` reads how strongly the rules concluded an output's term, not the output's value."""
    span: Span | None = field(default=None, compare=False, repr=False)
    term_spans: tuple[Span, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Compare:
    variable: str
    comparison: Comparison
    value: float
    span: Span | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Missing:
    """`x IS MISSING`, which tests the cell before it is filled."""

    variable: str
    span: Span | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Always:
    """`TRUE`."""


@dataclass(frozen=True)
class Not:
    operand: "Condition"


@dataclass(frozen=True)
class And:
    operands: tuple["Condition", ...]


@dataclass(frozen=True)
class Or:
    operands: tuple["Condition", ...]


Atom: TypeAlias = Is | Compare | Missing
Condition: TypeAlias = Atom | Always | Not | And | Or


def all_of(conditions: Iterable[Condition]) -> Condition:
    """The AND of any number of conditions, in the form that parsing gives."""
    operands = tuple(conditions)
    return And(operands) if len(operands) > 1 else operands[0] if operands else Always()


def atoms(condition: Condition) -> Iterator[Atom]:
    """The single tests in a condition, left to right."""
    if isinstance(condition, And | Or):
        for operand in condition.operands:
            yield from atoms(operand)
    elif isinstance(condition, Not):
        yield from atoms(condition.operand)
    elif not isinstance(condition, Always):
        yield condition
