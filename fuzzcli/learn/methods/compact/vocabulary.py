"""Names for the ramps in use, and each literal as a condition."""

from collections import Counter
from collections.abc import Iterable, Sequence

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.compact.pool import Pool
from fuzzcli.learn.methods.compact.questions import Among, Empty
from fuzzcli.model.conditions import Compare, Condition, Is, Missing, Not
from fuzzcli.model.hedges import NOT
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Input, Term

# From the middle outward, by how many terms lie on that side.
_GRADES = (
    (),
    ("",),
    ("", "very_"),
    ("fairly_", "", "very_"),
    ("fairly_", "", "very_", "extremely_"),
)
# A term that covers more of the rows, and more of the range, than this is neither low nor high.
_WIDEST = 0.7


class Vocabulary:
    """An input's ramps form a chain. The lower ones become falling terms, the upper ones rising."""

    def __init__(self, data: Dataset, pool: Pool, questions: Sequence[int], fixed: Iterable[int]) -> None:
        """`fixed` lists each use of a literal that cannot be traded for its negation."""
        self._data, self._pool, self._uses = data, pool, Counter(fixed)
        chains: dict[int, list[int]] = {int(pool.inputs[each]): [] for each in questions}
        for each in sorted(questions, key=lambda each: pool.ends[each].sum()):
            if pool.is_ramp[each]:
                chains[int(pool.inputs[each])].append(each)
        self._terms = {index: self._named(chain) for index, chain in chains.items()}

    def terms(self) -> dict[str, Iterable[Term]]:
        """By input name."""
        return {self._data.inputs[index].name: terms.values() for index, terms in self._terms.items()}

    def condition(self, literal: int) -> Condition:
        question, negated = self._pool.questions[literal >> 1], bool(literal & 1)
        declared, terms = self._data.inputs[question.input], self._terms[question.input]
        if isinstance(question, Empty):
            return Not(Missing(declared.name)) if negated else Missing(declared.name)
        if isinstance(question, Among):
            return _membership(declared, question, negated)
        if literal in terms:
            return Is(declared.name, (terms[literal].name,))
        return Is(declared.name, (terms[literal ^ 1].name,), (NOT,))

    def reads_better_negated(self, literal: int, sign: int) -> bool:
        """Best is a named term or the shorter list; between equals, what raises the score."""
        question = self._pool.questions[literal >> 1]
        terms = self._terms[question.input]
        if isinstance(question, Among):
            even = 2 * len(question.members) == question.choices
        else:
            even = literal in terms and literal ^ 1 in terms
        if even:
            return sign < 0
        return literal not in terms if self._pool.is_ramp[literal >> 1] else bool(literal & 1)

    def _named(self, chain: list[int]) -> dict[int, Term]:
        """By literal, in rising order. The ramp in the middle has two names if rules need it both ways."""
        splits = [(chain[:at], chain[at:]) for at in range(len(chain) + 1)]
        both = (at for at, each in enumerate(chain) if self._uses[2 * each] and self._uses[2 * each + 1])
        splits += [(chain[: at + 1], chain[at:]) for at in both]
        lows, highs = min(splits, key=lambda split: self._awkwardness(*split))
        below = zip(lows, reversed(_GRADES[len(lows)]), strict=True)
        above = zip(highs, _GRADES[len(highs)], strict=True)
        return {
            **{2 * each + 1: self._term(f"{grade}low", "falling", each) for each, grade in below},
            **{2 * each: self._term(f"{grade}high", "rising", each) for each, grade in above},
        }

    def _term(self, name: str, shape: str, question: int) -> Term:
        return Term(name, Shape(shape, tuple(self._pool.ends[question].tolist())))

    def _awkwardness(self, lows: list[int], highs: list[int]) -> tuple[int, int, float]:
        """First the names that would mislead, then the NOTs, then how far the terms reach past the middle."""
        named = {*(2 * each + 1 for each in lows), *(2 * each for each in highs)}
        covers = [self._cover(literal) for literal in sorted(named)]
        misleading = sum(rows > _WIDEST and span > 1 - _WIDEST for rows, span in covers)
        negations = sum(self._uses[literal ^ 1] for literal in named if literal ^ 1 not in named)
        return misleading, negations, sum(rows + span for rows, span in covers) + 0.3 * len(lows)

    def _cover(self, literal: int) -> tuple[float, float]:
        """The share of the rows, and of the range, on which a literal holds."""
        pool, question = self._pool, literal >> 1
        values = pool.filled[pool.inputs[question]]
        rows = float(pool.degrees[question].mean())
        span = float((values.max() - pool.ends[question].mean()) / (values.max() - values.min()))
        return (1 - rows, 1 - span) if literal & 1 else (rows, span)


def _membership(declared: Input, question: Among, negated: bool) -> Condition:
    if not declared.categories:
        return Compare(declared.name, "=", 0.0 if negated else 1.0)
    inside = tuple(each for at, each in enumerate(declared.categories) if (at in question.members) != negated)
    outside = tuple(each for each in declared.categories if each not in inside)
    return (
        Is(declared.name, inside) if len(inside) <= len(outside) + 1 else Is(declared.name, outside, (NOT,))
    )
