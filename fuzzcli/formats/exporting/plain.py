"""A Model reduced to what `.fis`, FCL and FLL have in common: named terms, AND, OR and one weight a rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fuzzcli.formats.export import Objections
from fuzzcli.formats.exporting.plain_conditions import NotPlain, PlainConditions, PlainVariable
from fuzzcli.formats.naming import Namer
from fuzzcli.model.conditions import Always, Condition, atoms
from fuzzcli.model.diagnostics import Span
from fuzzcli.model.labels import NUMBER
from fuzzcli.model.model import Model
from fuzzcli.model.options import SUM, WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.statements import Conclusion, Input, Linear, Output, Rule

# The keywords and functions of FCL, jFuzzyLogic and fuzzylite.
_KEYWORDS = """
if is then and or not with any very somewhat seldom extremely rule term range method default act accu nc
real function min max sum prod asum bsum nsum bdif probor cog cogs cogf coa lm rm mm trian trape gauss
gauss2 gbell sigm dsigm cosine singletons dmin dmax nipmin nipmax hamacher einstein var fuzzify defuzzify
ruleblock option abs fabs exp ln log log10 log1p sqrt pow round floor ceil fmod sin cos tan asin acos atan
atan2 sinh cosh tanh asinh acosh atanh gt ge eq neq le lt inf nan infinity
"""
_RESERVED = _KEYWORDS.split()
_ELSEWHERE = "--to python and --to sql can"


class PlainRule(NamedTuple):
    number: int
    source: Rule
    condition: Condition
    conclusions: list[Conclusion]
    """They name terms, and share one weight and one set of operators."""
    options: Resolved


@dataclass
class Plain:
    """Variables go by their names in the Model. Rules use those, and the terms' new names."""

    variables: dict[str, PlainVariable] = field(default_factory=dict)
    inputs: list[PlainVariable] = field(default_factory=list)
    outputs: list[tuple[PlainVariable, Resolved]] = field(default_factory=list)
    rules: list[PlainRule] = field(default_factory=list)
    """An output's rules all come before those that read it."""


def simplify(model: Model, objections: Objections, name_characters: str = "") -> Plain:
    _check_variables(model, objections)
    plain, namer, depths = Plain(), Namer(_RESERVED, name_characters), _depths(model)
    variables: list[Input | Output] = [
        *model.inputs,
        *sorted(model.outputs, key=lambda each: depths[each.name]),
    ]
    for variable in variables:
        wanted = variable.header if isinstance(variable, Input) else variable.name
        made = PlainVariable(variable, namer.new(wanted), Namer(_RESERVED))
        plain.variables[variable.name] = made
        if made.name != wanted:
            objections.warn(f'"{wanted}" is called {made.name}, a name that {objections.format_name} allows')
        if isinstance(variable, Input):
            plain.inputs.append(made)
        else:
            plain.outputs.append((made, _settle(made, variable, model)))
    rules = _rules(model, plain, depths, objections)
    plain.rules = sorted(rules, key=lambda rule: depths[rule.conclusions[0].output])
    return plain


def _check_variables(model: Model, objections: Objections) -> None:
    for output in model.outputs:
        if output.classes:
            objections.refuse(
                f"the classes of {output.name}: its outputs are numbers", output.span, _ELSEWHERE
            )
            for link in model.links(output)[:1]:
                objections.refuse_rule(link.position + 1, link.rule, "it concludes a class")
        elif output.hidden:
            objections.warn(f"{output.name} is HIDDEN here, and becomes an output like any other")
    for each in model.inputs:
        if each.categories:
            objections.refuse(f"the categories of {each.name}: its inputs are numbers", each.span, _ELSEWHERE)
            for number, rule in enumerate(model.rules, 1):
                if any(atom.variable == each.name for atom in atoms(rule.condition)):
                    objections.refuse_rule(number, rule, "it tests a category")
                    break
        elif any(map(NUMBER.fullmatch, each.missing_when)):
            objections.refuse(f"MISSING WHEN, which {each.name} has", each.span, _ELSEWHERE)
        elif each.fill is not None:
            objections.warn(f"{objections.format_name} has no FILL, so every input needs a value")
    objections.check()


def _depths(model: Model) -> dict[str, int]:
    """How many outputs stand between each output and the inputs."""
    depths: dict[str, int] = {}
    for output in model.evaluation_order():
        depths[output.name] = 1 + max((depths.get(name, -1) for name in model.reads(output)), default=-1)
    return depths


def _settle(made: PlainVariable, output: Output, model: Model) -> Resolved:
    """Turns singletons into constants, and their centroid into the average that it is."""
    options = model.options(output)
    concluded = [link.conclusion for link in model.links(output)]
    if model.kind(output) == "sugeno":
        made.terms.clear()
        return replace(options, combine=SUM)
    used = {each.value for each in concluded}
    singletons = [term for term in output.terms if term.shape.name == "singleton" and term.shape.height == 1]
    unhedged = options.hedge != "term" or not any(each.hedges for each in concluded)
    if (
        options.defuzzify == "centroid"
        and singletons
        and unhedged
        and used <= {term.name for term in singletons}
    ):
        options = replace(options, defuzzify="average")
    if options.defuzzify not in WEIGHTED_DEFUZZIFIERS:
        return options
    for term in output.terms:
        if term in singletons:
            made.terms[made.term_names[term.name]] = Linear(term.shape.arguments[0])
        elif term.name not in used:
            del made.terms[made.term_names[term.name]]
    return (
        replace(options, combine=SUM)
        if len(used) == len(concluded) and not _is_read(output, model)
        else options
    )


def _is_read(output: Output, model: Model) -> bool:
    return any(output.name in model.reads(other) for other in model.outputs)


def _rules(model: Model, plain: Plain, depths: dict[str, int], objections: Objections) -> Iterator[PlainRule]:
    options = {made.source.name: resolved for made, resolved in plain.outputs}
    baselines = (Rule(Always(), (each.conclusion,), "BASELINE", span=each.span) for each in model.baselines)
    for number, rule in enumerate((*model.rules, *baselines), 1):
        groups: dict[object, PlainRule] = {}
        try:
            for position, said in enumerate(rule.conclusions):
                own = options[said.output]
                conclusion = _conclusion(said, plain.variables[said.output], own, rule.span)
                repeats = any(each.output == said.output for each in rule.conclusions[:position])
                key = position if said.hedges or repeats else (conclusion.weight, own, depths[said.output])
                if key not in groups:
                    condition = PlainConditions(plain.variables, own).lower(rule.condition)
                    groups[key] = PlainRule(number, rule, condition, [], own)
                groups[key].conclusions.append(conclusion)
        except NotPlain as reason:
            objections.refuse_rule(number, rule, str(reason), _ELSEWHERE)
        yield from groups.values()


def _conclusion(said: Conclusion, output: PlainVariable, options: Resolved, span: Span | None) -> Conclusion:
    if isinstance(formula := said.value, str):
        return replace(said, value=output.term_names[formula])
    if any(part.term is not None for part in formula.parts):
        raise NotPlain("its formula holds a degree")
    weight = said.weight
    if options.defuzzify == "sum" and not 0 <= weight <= 1:
        parts = tuple(replace(part, coefficient=weight * part.coefficient) for part in formula.parts)
        formula, weight = Linear(weight * formula.constant, parts), 1.0
    return replace(said, value=output.term_for(formula, f"f{len(output.terms) + 1}", span), weight=weight)


def coefficients(formula: Linear, inputs: list[PlainVariable]) -> list[float] | None:
    """A number for each input and then the constant; None if the formula reads an output."""
    factors = dict.fromkeys((each.source.name for each in inputs), 0.0)
    for part in formula.parts:
        if part.variable not in factors:
            return None
        factors[part.variable] += part.coefficient
    return [*factors.values(), formula.constant]
