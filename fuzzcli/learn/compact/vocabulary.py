"""Names for the ramps in use, and each literal as a condition."""

from collections.abc import Sequence

from fuzzcli.learn.compact.pool import Pool, Premise
from fuzzcli.learn.compact.questions import Among, Empty, Ramp
from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.conditions import Condition, Is, Missing, Not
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
    ("slightly_", "fairly_", "", "very_", "extremely_"),
)


class Vocabulary:
    def __init__(self, dataset: Dataset, pool: Pool, premises: Sequence[Premise]) -> None:
        self.dataset, self.pool = dataset, pool
        self.literals = {literal for premise in premises for literal in premise}
        self.read = sorted({int(pool.inputs[literal >> 1]) for literal in self.literals})
        self.terms: dict[int, Term] = {}
        for index in self.read:
            self._name_ramps(index)

    def _name_ramps(self, index: int) -> None:
        pool = self.pool
        asked = {each >> 1 for each in self.literals if pool.inputs[each >> 1] == index}
        chain = sorted(
            (each for each in asked if pool.is_ramp[each]), key=lambda each: tuple(pool.ends[each])
        )
        split = sum(pool.degrees[each].mean() > 0.5 for each in chain)
        lows, highs = chain[:split], chain[split:]
        for question, grade in zip(lows, reversed(_GRADES[len(lows)]), strict=True):
            self.terms[2 * question + 1] = Term(
                f"{grade}low", Shape("falling", tuple(pool.ends[question].tolist()))
            )
        for question, grade in zip(highs, _GRADES[len(highs)], strict=True):
            self.terms[2 * question] = Term(
                f"{grade}high", Shape("rising", tuple(pool.ends[question].tolist()))
            )

    def inputs(self) -> tuple[Input, ...]:
        def terms(index: int) -> list[Term]:
            return [term for literal, term in self.terms.items() if self.pool.inputs[literal >> 1] == index]

        return tuple(self.dataset.declare(index, terms(index)) for index in self.read)

    def condition(self, literal: int) -> Condition:
        question, negated = self.pool.questions[literal >> 1], bool(literal & 1)
        declared = self.dataset.inputs[question.input]
        if isinstance(question, Empty):
            return Not(Missing(declared.name)) if negated else Missing(declared.name)
        if isinstance(question, Among):
            inside = tuple(
                each for at, each in enumerate(declared.categories) if (at in question.members) != negated
            )
            outside = tuple(each for each in declared.categories if each not in inside)
            return (
                Is(declared.name, inside)
                if len(inside) <= len(outside) + 1
                else Is(declared.name, outside, (NOT,))
            )
        if literal in self.terms:
            return Is(declared.name, (self.terms[literal].name,))
        return Is(declared.name, (self.terms[literal ^ 1].name,), (NOT,))
