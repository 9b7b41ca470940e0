"""Model → FLL, for fuzzylite 6 and later."""

from collections.abc import Iterator
from dataclasses import replace

from fuzzcli.formats.export import Export, Objections
from fuzzcli.formats.exporting import wording
from fuzzcli.formats.exporting.plain import Plain, PlainRule, coefficients, simplify
from fuzzcli.formats.exporting.plain_conditions import PlainVariable
from fuzzcli.formats.fll.reader import MAGNIFIED
from fuzzcli.formats.foreign_shapes import FAR, write_shape
from fuzzcli.formats.naming import Namer
from fuzzcli.formats.tools import FUZZYLITE
from fuzzcli.formats.vocabulary import FLL
from fuzzcli.language.limits import MAX_SAMPLES
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.options import SUM, WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear, Output

# A centroid's error falls with the square of the number of samples, and the others' only with the number.
_CENTROID_SAMPLES = 10_000
_INVERTIBLE = ("Ramp", "Sigmoid", "SShape", "ZShape", "Concave")
_SINCE_VERSION_7 = ("Arc", "SemiEllipse")


def write_fll(model: Model, name: str = "model") -> Export:
    objections = Objections("FLL")
    plain = simplify(model, objections)
    lines = [f"Engine: {Namer(()).new(name)}"]
    for variable in plain.inputs:
        lines += [*_opening("InputVariable", variable), *_terms(variable, plain, objections)]
    for variable, options in plain.outputs:
        lines += _opening("OutputVariable", variable)
        lines += _output(variable, options, plain, objections)
        lines += _terms(variable, plain, objections, weighted=options.defuzzify in WEIGHTED_DEFUZZIFIERS)
    for number, block in enumerate(wording.blocks(plain), 1):
        lines += _block(number, block, plain, objections)
    return objections.finish(lines)


def _opening(kind: str, variable: PlainVariable) -> list[str]:
    limits = variable.source.range
    return [
        f"{kind}: {variable.name}",
        "  enabled: true",
        f"  range: {wording.numbers_text(limits) if limits else '-inf inf'}",
        f"  lock-range: {str(variable.source.clamped).lower()}",
    ]


def _output(variable: PlainVariable, options: Resolved, plain: Plain, objections: Objections) -> list[str]:
    output, method = variable.source, FLL.defuzzifiers.write(options.defuzzify)
    assert isinstance(output, Output)
    rules = [rule for rule in plain.rules if any(each.output == output.name for each in rule.conclusions)]
    combine = wording.operator_word(FLL.combines, "combine", rules, objections) if rules else "Maximum"
    if options.defuzzify in WEIGHTED_DEFUZZIFIERS:
        wording.refuse_joined_terms(variable, options, rules, objections)
        combine, detail = "none" if options.combine == SUM else combine, "Automatic"
        if len({type(value) for value in variable.terms.values()}) > 1:
            objections.refuse(f"singletons beside other terms, in {output.name}", output.span)
    else:
        detail = str(
            options.samples or (_CENTROID_SAMPLES if options.defuzzify == "centroid" else MAX_SAMPLES)
        )
        if not options.samples or options.grid != FUZZYLITE.habits.grid:
            objections.warn(
                f"fuzzylite defuzzifies {variable.name} on {detail} midpoints, "
                "so its answers differ a little; "
                f"USING samples = {detail}, grid = midpoints gives them here"
            )
    if not _is_magnified(plain, options):
        wording.warn_of_tails(plain, options, objections)
    return [
        f"  aggregation: {combine}",
        f"  defuzzifier: {method} {detail}",
        f"  default: {'nan' if output.default is None else number_text(float(output.default))}",
        "  lock-previous: false",
    ]


def _terms(
    variable: PlainVariable, plain: Plain, objections: Objections, *, weighted: bool = False
) -> Iterator[str]:
    for name, value in variable.terms.items():
        text = _formula(value, plain) if isinstance(value, Linear) else _shape(value, objections)
        has_no_area = (
            isinstance(value, Shape) and value.name == "singleton" and isinstance(variable.source, Output)
        )
        if (
            text is None
            or has_no_area
            or (weighted and isinstance(value, Shape) and not _has_inverse(value, text))
        ):
            wording.refuse_term(variable, name, objections)
        elif weighted and isinstance(value, Shape) and not value.kind.straight:
            objections.warn(
                f"the exact inverse of {value.name} is used here; in version 6, fuzzylite differs"
            )
        yield f"  term: {name} {text}"


def _has_inverse(shape: Shape, text: str) -> bool:
    return (
        shape.height == 1 and text.startswith(_INVERTIBLE) and not text.startswith(("SigmoidP", "SigmoidD"))
    )


def _shape(shape: Shape, objections: Objections) -> str | None:
    if (written := write_shape(shape, FLL.shapes)) is None:
        return None
    word, numbers = written
    if word in _SINCE_VERSION_7:
        objections.warn(f"{word} needs fuzzylite 7 or later")
    return f"{word} {wording.numbers_text(numbers + [shape.height] * (shape.height != 1))}"


def _formula(formula: Linear, plain: Plain) -> str:
    if not formula.parts:
        return f"Constant {number_text(formula.constant)}"
    numbers = coefficients(formula, plain.inputs)
    return (
        f"Linear {wording.numbers_text(numbers)}"
        if numbers
        else f"Function {wording.formula_text(formula, plain)}"
    )


def _is_magnified(plain: Plain, options: Resolved) -> bool:
    """A common factor of the weights cancels in an average, unless a strength is hedged or read."""
    own = (variable for variable, theirs in plain.outputs if theirs == options)
    return (
        options.defuzzify == "average"
        and wording.needs_weak_rules(plain, options)
        and all(isinstance(value, Linear) for variable in own for value in variable.terms.values())
        and not any(wording.reads_an_output(rule) or rule.conclusions[0].hedges for rule in plain.rules)
    )


def _block(number: int, rules: list[PlainRule], plain: Plain, objections: Objections) -> Iterator[str]:
    options = rules[0].options
    weighted = options.defuzzify in WEIGHTED_DEFUZZIFIERS
    own_cutoff = options.cutoff > (FUZZYLITE.habits.cutoff or 0)
    magnified = _is_magnified(plain, options)
    yield f"RuleBlock: {MAGNIFIED if magnified else 'rules'}{number}"
    yield "  enabled: true"
    yield f"  conjunction: {wording.operator_word(FLL.ands, 'and_', rules, objections)}"
    yield f"  disjunction: {wording.operator_word(FLL.ors, 'or_', rules, objections)}"
    implication = "none" if weighted else wording.operator_word(FLL.ands, "implication", rules, objections)
    yield f"  implication: {implication}"
    yield f"  activation: {f'Threshold >= {number_text(options.cutoff)}' if own_cutoff else 'General'}"
    if magnified:
        yield f"  # fuzzylite drops strengths under 1e-6, so each weight is times {FAR:g}, which cancels out."
    for rule in rules:
        if reason := _obstacle(rule):
            objections.refuse_rule(rule.number, rule.source, reason)
        weighed = [replace(each, weight=each.weight * (FAR if magnified else 1)) for each in rule.conclusions]
        yield f"  rule: {wording.sentence(rule._replace(conclusions=weighed), plain, str.lower, ' and ')}"


def _obstacle(rule: PlainRule) -> str:
    said = rule.conclusions[0].hedges
    if wording.has_outer_not(rule.condition):
        return "it negates a group of conditions"
    if rule.options.extremely != "contrast" and any("extremely" in each for each in wording.hedges_of(rule)):
        return "fuzzylite's EXTREMELY is not the cube"
    if said and rule.options.hedge != "strength":
        return "fuzzylite hedges a conclusion only as hedge = strength does"
    return (
        "fuzzylite drops a rule of no strength before NOT"
        if "not" in said and not rule.options.cutoff
        else ""
    )
