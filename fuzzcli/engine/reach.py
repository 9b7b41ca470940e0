"""What each output depends on, itself and through other outputs."""

from collections.abc import Iterable
from dataclasses import dataclass

from fuzzcli.model.conditions import Atom, Is, Missing, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output


@dataclass(frozen=True)
class Reach:
    output: Output
    tests: list[Atom]
    """Every distinct test in its own rules and expressions."""
    values_read: set[str]
    """The inputs and outputs that it reads itself, beyond whether they are empty."""
    upstream: list[str]
    """The outputs that it reads."""
    follows: list[str]
    """Those whose answers it reads, and whose undecided rows it therefore shares."""
    inputs: list[str]
    valued: list[str]
    """The inputs whose values it reads, beyond whether they are empty."""
    needs_a_cell: bool
    """Whether a row with all those inputs empty is `missing`: it is, unless the rules ask each IS MISSING."""


def reaches(model: Model) -> dict[str, Reach]:
    """By output name, each after those that it reads."""
    outputs = model.evaluation_order()
    ranks = {each.name: rank for rank, each in enumerate((*model.inputs, *outputs))}
    found: dict[str, Reach] = {}
    for output in outputs:
        found[output.name] = _reach(model, output, found, ranks)
    return found


def _reach(model: Model, output: Output, earlier: dict[str, Reach], ranks: dict[str, int]) -> Reach:
    def in_order(names: Iterable[str]) -> list[str]:
        return sorted(names, key=ranks.__getitem__)

    parts = [part for linear in model.expressions(output) for part in linear.parts]
    in_rules = (atom for link in model.links(output) for atom in atoms(link.rule.condition))
    in_parts = (Is(part.variable, (part.term,)) for part in parts if part.term is not None)
    tests = list(dict.fromkeys((*in_rules, *in_parts)))
    summed = {part.variable for part in parts}
    asked_if_empty = {test.variable for test in tests if isinstance(test, Missing)}
    values_read = summed | {test.variable for test in tests if not isinstance(test, Missing)}
    answers_read = summed | {each.variable for each in tests if not _concluded(each)}
    upstream = in_order(name for name in values_read if name in earlier)
    own = values_read.difference(upstream)
    inputs = own.union(asked_if_empty, *(earlier[name].inputs for name in upstream))
    valued = own.union(*(earlier[name].valued for name in upstream))
    follows = [name for name in upstream if name in answers_read]
    needs_a_cell = bool(own - asked_if_empty) or any(earlier[name].needs_a_cell for name in upstream)
    return Reach(
        output, tests, values_read, upstream, follows, in_order(inputs), in_order(valued), needs_a_cell
    )


def _concluded(test: Atom) -> bool:
    return isinstance(test, Is) and test.reading == "concluded"
