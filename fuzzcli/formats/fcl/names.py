"""What the names in FCL's rules refer to. Letter case does not count, and a term may stand alone."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from fuzzcli.formats.importing.draft import Draft, DraftRule, DraftVariable
from fuzzcli.formats.rewriting import map_statements
from fuzzcli.model.conditions import Is
from fuzzcli.model.diagnostics import Span, error
from fuzzcli.model.statements import Conclusion


def as_declared(name: str, declared: Collection[str]) -> str:
    """The name as it stands if that is declared, and else the declared one in another letter case."""
    if name in declared:
        return name
    return next((each for each in declared if each.lower() == name.lower()), name)


def resolve_names(draft: Draft) -> None:
    variables = {each.name: each for each in (*draft.inputs, *draft.outputs)}

    def names(
        name: str, term: str, candidates: Sequence[DraftVariable], span: Span | None
    ) -> tuple[str, str]:
        name = as_declared(name, variables) if name else _owner(term, candidates, span)
        return name, as_declared(term, variables[name].terms if name in variables else ())

    def test(said: Is) -> Is:
        name, term = names(said.variable, said.terms[0], draft.inputs, said.span)
        return replace(said, variable=name, terms=(term,))

    def conclusion(said: Conclusion) -> Conclusion:
        name, term = names(said.output, str(said.value), draft.outputs, said.span)
        return replace(said, output=name, value=term)

    for position, (rule, operators) in enumerate(draft.rules):
        condition, conclusions = (
            map_statements(rule.condition, test),
            tuple(map(conclusion, rule.conclusions)),
        )
        draft.rules[position] = DraftRule(
            replace(rule, condition=condition, conclusions=conclusions), operators
        )


def _owner(term: str, candidates: Sequence[DraftVariable], span: Span | None) -> str:
    owners = [each.name for each in candidates if as_declared(term, each.terms) in each.terms]
    if len(owners) != 1:
        message = f'"{term}" stands alone, and is a term of {" and ".join(owners) or "no variable"}'
        raise error("unknown-term", message, "write VARIABLE IS TERM", span=span)
    return owners[0]
