"""Which conditions are never stronger than a given one, found from an index and not pair by pair."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import accumulate
from operator import and_, or_

from fuzzcli.analysis.condition_keys import condition_key
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Or

Bound = tuple[float, bool]
"""How tight a comparison is: its number, negated for an upper limit, and whether it is strict."""


class Conjuncts:
    """Conditions indexed by the parts that their ANDs join. A set of conditions is the bits of an integer."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._all = (1 << len(conditions)) - 1
        by_part: dict[Condition, int] = {}
        for at, condition in enumerate(conditions):
            for part in _parts(condition):
                by_part[part] = by_part.get(part, 0) | 1 << at
        self._holders: dict[Hashable, int] = {}
        limits: dict[tuple[str, str], list[tuple[Bound, int]]] = {}
        for part, holders in by_part.items():
            for key in map(condition_key, _loosened(part)):
                self._holders[key] = self._holders.get(key, 0) | holders
            if isinstance(part, Compare):
                limits.setdefault((part.variable, part.comparison[0]), []).append((_bound(part), holders))
        self._limits = {side: _tighter_sets(sorted(entries)) for side, entries in limits.items()}
        self._implying_part = cache(self._find)

    def implying(self, condition: Condition) -> int:
        """The conditions whose degree is at most this one's in every case."""
        parts = list(_parts(condition))
        if len(set(parts)) < len(parts):
            # Under a product, `a AND a` is weaker than `a`.
            return 0
        return reduce(and_, map(self._implying_part, parts), self._all)

    def _find(self, part: Condition) -> int:
        found = self._holders.get(condition_key(part), 0)
        if isinstance(part, Or):
            return reduce(or_, map(self.implying, part.operands), found)
        if isinstance(part, Is) and len(part.terms) > 1 and not part.hedges:
            return reduce(or_, (self._find(replace(part, terms=(term,))) for term in part.terms), found)
        if isinstance(part, Compare) and part.comparison[0] in "<>":
            bounds, tighter = self._limits.get((part.variable, part.comparison[0]), ([], [0]))
            return tighter[bisect_left(bounds, _bound(part))]
        return found


def _parts(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, And):
        for operand in condition.operands:
            yield from _parts(operand)
    elif not isinstance(condition, Always):
        yield condition


def _loosened(part: Condition) -> Iterator[Condition]:
    """A test, and the rewordings of it that never have a lower degree."""
    yield part
    if isinstance(part, Is) and part.hedges in ((), ("very",)):
        plain = replace(part, hedges=())
        yield from (plain, replace(plain, hedges=("somewhat",)))
        if not part.reading:
            yield from (replace(plain, reading="at least"), replace(plain, reading="at most"))


def _bound(test: Compare) -> Bound:
    return -test.value if test.comparison[0] == "<" else test.value, len(test.comparison) == 1


def _tighter_sets(entries: list[tuple[Bound, int]]) -> tuple[list[Bound], list[int]]:
    """The bounds, and for each the conditions that hold it or a tighter one."""
    sets = accumulate((holders for _, holders in reversed(entries)), or_, initial=0)
    return [bound for bound, _ in entries], [*sets][::-1]
