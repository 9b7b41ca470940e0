"""What an FCL function block means where it is silent, and how several blocks become one model."""

from collections import Counter
from dataclasses import replace

from fuzzcli.formats.fcl.names import resolve_names
from fuzzcli.formats.fcl.terms import extent, simplified, upward_steps
from fuzzcli.formats.importing import fuzzylite
from fuzzcli.formats.importing.draft import Draft, DraftRule, DraftVariable
from fuzzcli.formats.importing.terms import join_twins
from fuzzcli.formats.naming import unused_name
from fuzzcli.formats.rewriting import map_statements
from fuzzcli.formats.tools import FUZZYLITE
from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import number_text
from fuzzcli.model.options import SUM, WEIGHTED_DEFUZZIFIERS
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear, Rule


def interpret(draft: Draft) -> Draft:
    if draft.tool is FUZZYLITE:
        for output in draft.outputs:
            if output.options.get("defuzzify") in WEIGHTED_DEFUZZIFIERS:
                output.options.pop("combine", None)
        return fuzzylite.interpret(draft)
    resolve_names(draft)
    for output in draft.outputs:
        _complete(output)
    for variable in (*draft.inputs, *draft.outputs):
        _tidy_terms(variable)
    _refuse_chains(draft)
    join_twins(draft)
    return draft


def _complete(output: DraftVariable) -> None:
    values = [value for value, _ in output.terms.values()]
    method = output.options.setdefault("defuzzify", "centroid")
    if values and all(isinstance(value, Linear) or value.name == "singleton" for value in values):
        output.options["defuzzify"] = "average" if method == "centroid" else method
    elif values and method in WEIGHTED_DEFUZZIFIERS:
        raise error(
            "unsupported", f"the METHOD of {output.name} is for singletons and formulas", span=output.span
        )
    elif values and output.finite_range is None:
        lows, highs = zip(*map(extent, values), strict=True)
        # Terms that all stand on one point leave no width, and jFuzzyLogic no answer.
        output.range = (min(lows), max(highs)) if min(lows) < max(highs) else (min(lows) - 1, max(highs) + 1)
    output.options.setdefault("combine", SUM)


def _tidy_terms(variable: DraftVariable) -> None:
    for name, term in variable.terms.items():
        if isinstance(term.value, Shape):
            variable.terms[name] = term._replace(value=simplified(term.value))
            variable.comments += (
                f"At exactly {number_text(x)}, jFuzzyLogic takes the foot of {name}'s edge, and this its top."
                for x in upward_steps(term.value)
            )
        elif term.value.parts and variable.options.get("defuzzify") not in WEIGHTED_DEFUZZIFIERS:
            raise fuzzylite.misplaced_formula(term.span)


def _refuse_chains(draft: Draft) -> None:
    outputs = {output.name for output in draft.outputs}
    for rule, _ in draft.rules:
        for atom in atoms(rule.condition):
            if atom.variable in outputs:
                message = f"{atom.variable} is an output, which jFuzzyLogic reads before it has been computed"
                raise error("unsupported", message, span=atom.span)


def merge(blocks: list[tuple[str, Draft]]) -> Draft:
    """Blocks stand side by side. A name that several use gets its block's in front, and keeps its column."""
    (_, merged), uses = (
        blocks[0],
        Counter(each.name for _, draft in blocks for each in (*draft.inputs, *draft.outputs)),
    )
    taken = set(uses)
    for title, draft in blocks:
        names = {}
        for variable in (*draft.inputs, *draft.outputs):
            if uses[variable.name] > 1:
                names[variable.name] = unused_name(f"{title}_{variable.name}", taken)
                taken.add(names[variable.name])
        if names:
            _rename(draft, names)
        if draft is not merged:
            merged.inputs += draft.inputs
            merged.outputs += draft.outputs
            merged.rules += draft.rules
    return merged


def _rename(draft: Draft, names: dict[str, str]) -> None:
    def renamed_test(said: Is) -> Is:
        return replace(said, variable=names.get(said.variable, said.variable))

    def renamed(rule: Rule) -> Rule:
        conclusions = tuple(
            replace(each, output=names.get(each.output, each.output)) for each in rule.conclusions
        )
        return replace(rule, condition=map_statements(rule.condition, renamed_test), conclusions=conclusions)

    for variable in draft.inputs:
        variable.column = variable.name if variable.name in names else None
    for variable in (*draft.inputs, *draft.outputs):
        variable.name = names.get(variable.name, variable.name)
        for name, term in variable.terms.items():
            if isinstance(term.value, Linear):
                parts = (
                    replace(part, variable=names.get(part.variable, part.variable))
                    for part in term.value.parts
                )
                variable.terms[name] = term._replace(value=Linear(term.value.constant, tuple(parts)))
    draft.rules = [DraftRule(renamed(rule), operators) for rule, operators in draft.rules]
