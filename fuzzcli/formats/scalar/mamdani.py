"""The number of an output that is concluded through terms, wherever it has a closed form."""

from collections.abc import Sequence

import numpy as np

from fuzzcli.engine.folding import combiner
from fuzzcli.engine.mamdani.head import joins_rules_first
from fuzzcli.engine.mamdani.sampled import grid_points
from fuzzcli.engine.mamdani.sets import FuzzySet
from fuzzcli.formats.scalar.areas import Levels, NoClosedForm, Quotient, exact
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.degrees import fold
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.grids import sampled
from fuzzcli.model.hedges import on_term
from fuzzcli.model.options import WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.statements import Conclusion, Output


def defuzzify(
    tape: Arithmetic,
    output: Output,
    options: Resolved,
    conclusions: Sequence[Conclusion],
    strengths: Sequence[Expression],
) -> Quotient:
    levels = _levels(tape, output, options, conclusions, strengths)
    if options.defuzzify in WEIGHTED_DEFUZZIFIERS or not levels:
        weights = [1.0] if options.defuzzify == "sum" else [level for _, level in levels]
        return tape.total(level * _position(each, level) for each, level in levels), tape.total(weights)
    if output.range is None or all(each.shape.name == "singleton" for each, _ in levels):
        return sampled(tape, levels, options, np.unique([each.shape.arguments for each, _ in levels]), "")
    if options.samples:
        return sampled(
            tape, levels, options, grid_points(*output.range, options.samples, options.grid), options.grid
        )
    return exact(tape, levels, options, output.range)


def _levels(
    tape: Arithmetic,
    output: Output,
    options: Resolved,
    conclusions: Sequence[Conclusion],
    strengths: Sequence[Expression],
) -> Levels:
    """Concluded sets with strengths: one per set where its rules can be joined first, else one per rule."""
    by_set: dict[tuple[str, tuple[str, ...]], list[Expression]] = {}
    for conclusion, strength in zip(conclusions, strengths, strict=True):
        hedges = on_term(conclusion.hedges, options.hedge)
        by_set.setdefault((str(conclusion.value), hedges), []).append(strength)
    sets = [FuzzySet(output.term(name).shape, hedges, options.extremely) for name, hedges in by_set]
    if not joins_rules_first(sets, options):
        return [(each, strength) for each, own in zip(sets, by_set.values(), strict=True) for strength in own]
    join = combiner(options.combine)
    joined = (fold(tape, join, own).named(f"{output.name} {name}") for (name, _), own in by_set.items())
    return list(zip(sets, joined, strict=True))


def _position(concluded: FuzzySet, level: Expression) -> Expression | float:
    """A singleton's place, or where a straight edge reaches the level."""
    shape = concluded.shape
    if shape.name == "singleton":
        return shape.arguments[0]
    if shape.name not in ("rising", "falling"):
        raise NoClosedForm(f"the inverse of {shape.name}", "singleton, rising and falling are exported")
    foot, top = shape.arguments[:: 1 if shape.name == "rising" else -1]
    return foot + (top - foot) * level.tape.minimum([level / shape.height, 1.0])
