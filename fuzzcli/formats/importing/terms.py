"""Terms that another program has and the rule language says in another way."""

from dataclasses import replace

from fuzzcli.formats.importing.draft import Draft, DraftRule, DraftVariable
from fuzzcli.formats.rewriting import map_statements
from fuzzcli.model.conditions import Is
from fuzzcli.model.hedges import NOT
from fuzzcli.model.options import SUM
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Linear


def join_twins(draft: Draft) -> None:
    """jFuzzyLogic and Octave join the rules that give one value, even under two names."""
    outputs = {output.name: output for output in draft.outputs}
    twins = {name: _first_twins(output) for name, output in outputs.items()}

    def joined(said: Conclusion, drafted: DraftRule) -> Conclusion:
        twin = twins.get(said.output, {}).get(str(said.value))
        if (
            twin is None
            or (drafted.operators.combine or outputs[said.output].options.get("combine", SUM)) == SUM
        ):
            return said
        remark = f"{said.value} has the same value as {twin}, which stands for both."
        if remark not in outputs[said.output].comments:
            outputs[said.output].comments.append(remark)
        return replace(said, value=twin)

    draft.rules = [
        each._replace(
            rule=replace(each.rule, conclusions=tuple(joined(said, each) for said in each.rule.conclusions))
        )
        for each in draft.rules
    ]


def _first_twins(output: DraftVariable) -> dict[str, str]:
    first: dict[Linear, str] = {}
    values = ((name, value) for name, (value, _) in output.terms.items() if isinstance(value, Linear))
    return {name: twin for name, value in values if (twin := first.setdefault(value, name)) != name}


def turn_bells_upright(draft: Draft) -> None:
    """Training can leave a bell's slope negative, which makes it NOT the bell with the positive slope."""
    turned = set()
    for variable in draft.inputs:
        for name, term in variable.terms.items():
            match term.value:
                case Shape("bell", (centre, width, slope), 1) if slope < 0:
                    variable.terms[name] = term._replace(value=Shape("bell", (centre, width, -slope)))
                    variable.comments.append(f"{name} was an upside-down bell, so its rules now say NOT.")
                    turned.add((variable.name, name))

    def negated(said: Is) -> Is:
        return replace(said, hedges=(*said.hedges, NOT)) if (said.variable, said.terms[0]) in turned else said

    for position, (rule, operators) in enumerate(draft.rules if turned else ()):
        draft.rules[position] = DraftRule(
            replace(rule, condition=map_statements(rule.condition, negated)), operators
        )
