"""Model → FCL: the standard's points where they do, and otherwise jFuzzyLogic's additions."""

from collections.abc import Iterator
from itertools import pairwise

from fuzzcli.formats.export import Export, Objections
from fuzzcli.formats.exporting import wording
from fuzzcli.formats.exporting.plain import Plain, PlainRule, coefficients, simplify
from fuzzcli.formats.exporting.plain_conditions import PlainVariable
from fuzzcli.formats.fcl.terms import OUTLINES
from fuzzcli.formats.foreign_shapes import write_shape
from fuzzcli.formats.naming import Namer
from fuzzcli.formats.rewriting import connectives
from fuzzcli.formats.tools import JFUZZYLOGIC
from fuzzcli.formats.vocabulary import FCL
from fuzzcli.model.hedges import NOT
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.options import SUM, WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear, Output

_DEGREES = {name: degrees for degrees, name in OUTLINES.items()}
_JFUZZYLOGIC_WORDS = {
    "AND": ("MIN", "PROD", "BDIF", "DMIN", "NIPMIN", "HAMACHER"),
    "OR": ("MAX", "ASUM", "BSUM", "DMAX", "NIPMAX", "EINSTEIN"),
    "ACT": ("MIN", "PROD"),
    "ACCU": ("MAX", "BSUM", "PROBOR", "SUM"),
}


def write_fcl(model: Model, name: str = "model") -> Export:
    objections = Objections("FCL")
    plain = simplify(model, objections)
    wording.refuse_clamping(plain, objections)
    lines = [f"FUNCTION_BLOCK {Namer(()).new(name)}"]
    for kind, variables in (("INPUT", plain.inputs), ("OUTPUT", [variable for variable, _ in plain.outputs])):
        lines += ["", f"VAR_{kind}", *(f"    {each.name} : REAL;" for each in variables), "END_VAR"]
    for variable in plain.inputs:
        lines += _section("FUZZIFY", variable.name, [*_terms(variable, plain, objections), *_range(variable)])
    for variable, options in plain.outputs:
        items = [
            *_terms(variable, plain, objections),
            *_output(variable, options, objections),
            *_range(variable),
        ]
        lines += _section("DEFUZZIFY", variable.name, items)
    for number, block in enumerate(wording.blocks(plain), 1):
        lines += _section(
            "RULEBLOCK", f"rules{number}", [*_operators(block, objections), *_rules(block, plain, objections)]
        )
    return objections.finish([*lines, "", "END_FUNCTION_BLOCK"])


def _section(kind: str, name: str, items: list[str]) -> list[str]:
    return ["", f"{kind} {name}", *(f"    {item};" for item in items), f"END_{kind}"] if items else []


def _range(variable: PlainVariable) -> list[str]:
    limits = variable.source.range
    return [f"RANGE := ({' .. '.join(map(number_text, limits))})"] if limits else []


def _terms(variable: PlainVariable, plain: Plain, objections: Objections) -> Iterator[str]:
    for name, value in variable.terms.items():
        if isinstance(value, Shape):
            text = _shape(value)
        elif not value.parts:
            text = number_text(value.constant)
        else:
            text = (
                f"FUNCTION {wording.formula_text(value, plain)}"
                if coefficients(value, plain.inputs)
                else None
            )
        if text is None:
            wording.refuse_term(variable, name, objections)
        yield f"TERM {name} := {text}"


def _shape(shape: Shape) -> str | None:
    at = shape.arguments
    xs, ys = (at[::2], at[1::2]) if shape.name == "points" else (at, _DEGREES.get(shape.name, ()))
    # Programs disagree on a vertical edge between points, and agree on one in a named shape.
    if ys and (shape.name == "points" or all(left < right for left, right in pairwise(xs))):
        return " ".join(
            f"({number_text(x)}, {number_text(y * shape.height)})" for x, y in zip(xs, ys, strict=True)
        )
    if shape.height != 1:
        return None
    if shape.name == "singleton":
        return number_text(at[0])
    written = write_shape(shape, FCL.shapes)
    return written and f"{written[0]} {wording.numbers_text(written[1])}"


def _output(variable: PlainVariable, options: Resolved, objections: Objections) -> Iterator[str]:
    output, values = variable.source, list(variable.terms.values())
    assert isinstance(output, Output)
    wording.check_cutoff(variable, options, objections)
    wording.warn_of_sampling(variable, options, JFUZZYLOGIC, objections)
    if options.defuzzify == "sum":
        objections.refuse(f"the weighted sum of {output.name}", output.span, "--to fll and --to fis can")
    elif options.defuzzify == "average" and not all(isinstance(value, Linear) for value in values):
        objections.refuse(f"the Tsukamoto output {output.name}", output.span, "--to fll can")
    elif options.defuzzify == "average" and options.combine != SUM and len(set(values)) < len(values):
        objections.refuse(f"two terms of {output.name} on one spot, whose rules are not joined", output.span)
    yield f"METHOD : {FCL.defuzzifiers.write(options.defuzzify)}"
    if output.default is not None:
        yield f"DEFAULT := {number_text(float(output.default))}"


def _operators(rules: list[PlainRule], objections: Objections) -> Iterator[str]:
    weighted = rules[0].options.defuzzify in WEIGHTED_DEFUZZIFIERS
    words = {
        "AND": wording.operator_word(FCL.ands, "and_", rules, objections),
        "OR": wording.operator_word(FCL.ors, "or_", rules, objections),
        "ACT": "MIN" if weighted else wording.operator_word(FCL.ands, "implication", rules, objections),
        "ACCU": wording.operator_word(FCL.combines, "combine", rules, objections).replace("ASUM", "PROBOR"),
    }
    unknown = [f"{key} : {word}" for key, word in words.items() if word not in _JFUZZYLOGIC_WORDS[key]]
    if unknown:
        objections.warn(f"jFuzzyLogic does not know {' or '.join(unknown)}")
    elif (words["AND"], words["OR"]) not in zip(
        _JFUZZYLOGIC_WORDS["AND"], _JFUZZYLOGIC_WORDS["OR"], strict=True
    ):
        used = {field for rule in rules for field in connectives(rule.condition)}
        if {"and_", "or_"} <= used:
            objections.refuse_rule(
                rules[0].number, rules[0].source, "its AND and its OR are not a pair", "--to fll can"
            )
        # Whichever comes last sets both.
        del words["OR" if "and_" in used else "AND"]
    return (f"{key} : {word}" for key, word in words.items())


def _rules(rules: list[PlainRule], plain: Plain, objections: Objections) -> Iterator[str]:
    for number, rule in enumerate(rules, 1):
        if reason := _obstacle(rule):
            objections.refuse_rule(rule.number, rule.source, reason, "try --to fll")
        yield f"RULE {number} : {wording.sentence(rule, plain, str.upper, ', ')}"


def _obstacle(rule: PlainRule) -> str:
    if rule.conclusions[0].hedges or set(wording.hedges_of(rule)) - {(), (NOT,)}:
        return "it has a hedge, or NOT in its conclusion"
    if wording.reads_an_output(rule):
        return "it reads an output"
    return "its weight is above 1" if rule.conclusions[0].weight > 1 else ""
