"""When two conditions or formulas say the same, however their parts are ordered or bracketed."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator

from fuzzcli.model.conditions import Always, And, Condition, Is, Not, Or
from fuzzcli.model.hedges import NOT
from fuzzcli.model.labels import label_key
from fuzzcli.model.statements import Linear


def condition_key(condition: Condition, labelled: Container[str] = ()) -> Hashable:
    """Equal for conditions that have the same degree under every t-norm.

    A repeated operand counts, since only `min` ignores it. `labelled` names the variables whose
    categories or classes match whatever their spelling.
    """
    return _key(_plain(condition), labelled)


def _plain(condition: Condition) -> Condition:
    """The same condition, with `x IS NOT t` as `NOT x IS t`, `x IS (s OR t)` as an OR, and no NOT NOT."""
    if isinstance(condition, Is) and condition.hedges[:1] == (NOT,):
        return _plain(Not(Is(condition.variable, condition.terms, condition.hedges[1:], condition.reading)))
    if isinstance(condition, Is) and len(condition.terms) > 1 and not condition.hedges:
        return Or(tuple(Is(condition.variable, (term,), (), condition.reading) for term in condition.terms))
    if isinstance(condition, Not):
        operand = _plain(condition.operand)
        return operand.operand if isinstance(operand, Not) else Not(operand)
    if isinstance(condition, And | Or):
        operands = tuple(_flattened(condition)) or (Always(),)
        return type(condition)(operands) if len(operands) > 1 else operands[0]
    return condition


def _flattened(condition: And | Or) -> Iterator[Condition]:
    for operand in map(_plain, condition.operands):
        if isinstance(operand, And | Or) and type(operand) is type(condition):
            yield from operand.operands
        elif not (isinstance(operand, Always) and isinstance(condition, And)):
            yield operand


def _key(condition: Condition, labelled: Container[str]) -> Hashable:
    if isinstance(condition, And | Or):
        counts = Counter(_key(operand, labelled) for operand in condition.operands)
        return isinstance(condition, And), frozenset(counts.items())
    if isinstance(condition, Not):
        return Not, _key(condition.operand, labelled)
    if isinstance(condition, Is):
        terms = map(label_key, condition.terms) if condition.variable in labelled else condition.terms
        return Is(condition.variable, tuple(sorted(terms)), condition.hedges, condition.reading)
    return condition


def linear_key(linear: Linear) -> Hashable:
    """Equal for formulas that differ only in the order or grouping of their parts."""
    sums: defaultdict[Hashable, float] = defaultdict(float)
    for part in linear.parts:
        sums[part.variable, part.term] += part.coefficient
    return linear.constant, frozenset(item for item in sums.items() if item[1])
