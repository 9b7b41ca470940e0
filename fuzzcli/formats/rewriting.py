"""Changing the single tests of a condition while keeping its structure."""

from collections.abc import Callable, Iterator

from fuzzcli.model.conditions import And, Condition, Is, Not, Or


def map_statements(condition: Condition, change: Callable[[Is], Condition]) -> Condition:
    if isinstance(condition, And | Or):
        return type(condition)(tuple(map_statements(each, change) for each in condition.operands))
    if isinstance(condition, Not):
        return Not(map_statements(condition.operand, change))
    return change(condition) if isinstance(condition, Is) else condition


def connectives(condition: Condition) -> Iterator[str]:
    """The fields of Options that a condition calls on: `and_`, `or_` and `extremely`."""
    if isinstance(condition, And | Or):
        yield "and_" if isinstance(condition, And) else "or_"
        for operand in condition.operands:
            yield from connectives(operand)
    elif isinstance(condition, Not):
        yield from connectives(condition.operand)
    elif isinstance(condition, Is):
        yield from ["or_"] * (len(condition.terms) > 1) + ["extremely"] * ("extremely" in condition.hedges)
