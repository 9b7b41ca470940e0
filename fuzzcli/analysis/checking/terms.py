"""Terms that are out of order, nearly identical, or outside their variable's range."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzzcli.analysis.axes import extent
from fuzzcli.analysis.checking.findings import Finding, as_note, finding
from fuzzcli.model.labels import number_text
from fuzzcli.model.statements import Term, Variable

_SCALES = (
    ("low", "medium mid middle moderate normal", "high"),
    ("small", "medium", "large big"),
    ("short", "medium", "long tall"),
    ("slow", "medium", "fast"),
    ("cold", "cool", "mild", "warm", "hot"),
    ("young", "middle_aged", "old"),
    ("never", "rarely", "sometimes", "often", "always"),
)
_DEGREES = {"slightly": 0.3, "fairly": 0.6, "very": 2.0, "extremely": 3.0}
_SAME_WITHIN = 0.05
_FAINT = 0.1


class _Placed(NamedTuple):
    """A term with the first and the last value at which it is at half its height or more."""

    start: float
    end: float
    term: Term

    def is_below(self, other: "_Placed") -> bool:
        """False for a term that lies within the other, or around it."""
        starts_first = self.start < other.start or self.start == other.start == -np.inf
        ends_first = self.end < other.end or self.end == other.end == np.inf
        return bool(starts_first and ends_first and self[:2] != other[:2])


def check_terms(variable: Variable) -> Iterator[Finding]:
    placed = [_place(term) for term in variable.terms]
    yield from _out_of_order(variable, placed)
    yield from _nearly_identical(variable, placed)
    if variable.range:
        yield from _outside(variable, *variable.range)


def _place(term: Term) -> _Placed:
    knots = np.array(term.shape.knots)
    reach = 4 * (np.ptp(knots) or abs(knots[0]) or 1.0)
    corners = np.concatenate([[knots[0] - reach], knots, [knots[-1] + reach]])
    x = np.linspace(corners[:-1], corners[1:], 33, axis=1).ravel()
    degree = term.shape.degree(x)
    inside = x[degree >= degree.max() / 2]
    return _Placed(
        -np.inf if inside[0] == x[0] else inside[0], np.inf if inside[-1] == x[-1] else inside[-1], term
    )


def _rank(name: str, scale: tuple[str, ...]) -> float | None:
    """Where a name such as `very_low` stands on a scale whose middle is 0."""
    adverb, _, rest = name.lower().partition("_")
    degree, word = (_DEGREES[adverb], rest) if adverb in _DEGREES else (1.0, name.lower())
    steps = (at - len(scale) // 2 for at, words in enumerate(scale) if word in words.split())
    step = next(steps, None)
    return None if step is None else step + (degree - 1) * float(np.sign(step)) / 4


def _out_of_order(variable: Variable, placed: list[_Placed]) -> Iterator[Finding]:
    """By what the names mean, as far as they are known words; else by their order in the file."""
    ranked = (((_rank(each.term.name, scale), each) for each in placed) for scale in _SCALES)
    known = max(([(rank, each) for rank, each in pairs if rank is not None] for pairs in ranked), key=len)
    by_name = [each for _, each in sorted(known, key=lambda pair: pair[0])]
    found = list(_inversions(variable, by_name, "their names say otherwise"))
    yield from found
    if not found and len(known) < len(placed):
        rises = sum(a.is_below(b) - b.is_below(a) for a, b in pairwise(placed))
        in_file = placed if rises >= 0 else placed[::-1]
        yield from map(as_note, _inversions(variable, in_file, "the terms are not listed in order of value"))


def _inversions(variable: Variable, rising: list[_Placed], advice: str) -> Iterator[Finding]:
    for lower, higher in pairwise(rising):
        if higher.is_below(lower):
            message = f"{higher.term.name} lies below {lower.term.name} on {variable.name}"
            yield finding("term-order", higher.term, message, advice)
            return


def _nearly_identical(variable: Variable, placed: list[_Placed]) -> Iterator[Finding]:
    # Terms that are nearly the same are neighbours in order of their middles.
    low, high = extent(variable) if placed else (0.0, 0.0)
    by_place = sorted(placed, key=lambda each: max(each.start, low) + min(each.end, high))
    for one, other in ((a.term, b.term) for a, b in pairwise(by_place)):
        knots = np.unique([low, high, *one.shape.knots, *other.shape.knots])
        x = np.linspace(knots[:-1], knots[1:], 17)
        if np.abs(one.shape.degree(x) - other.shape.degree(x)).max() <= _SAME_WITHIN:
            first, second = sorted((one, other), key=variable.terms.index)
            message = f"{second.name} is nearly the same as {first.name} on {variable.name}"
            yield finding("similar-terms", second, message, "merge them, or move one")


def _outside(variable: Variable, low: float, high: float) -> Iterator[Finding]:
    for term in variable.terms:
        knots = np.array(term.shape.knots)
        within = term.shape.degree(np.clip([low, high, *knots], low, high)).max()
        if within <= _FAINT * term.shape.degree(knots).max():
            message = (
                f"{term.name} lies {'almost wholly ' if within else ''}outside the RANGE of {variable.name}"
            )
            advice = f"that is {number_text(low)} to {number_text(high)}"
            yield finding("term-outside-range", term, message, advice)
