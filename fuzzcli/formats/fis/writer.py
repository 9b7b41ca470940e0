"""Model → `.fis`, in the words that MATLAB, Octave and fuzzylite all read wherever there are such words."""

from collections.abc import Iterator, Sequence

from fuzzcli.formats.export import Export, Objections
from fuzzcli.formats.exporting import wording
from fuzzcli.formats.exporting.plain import Plain, PlainRule, coefficients, simplify
from fuzzcli.formats.exporting.plain_conditions import PlainVariable
from fuzzcli.formats.fis.rules import AND, OR
from fuzzcli.formats.foreign_shapes import FAR, write_shape
from fuzzcli.formats.naming import Namer
from fuzzcli.formats.rewriting import connectives
from fuzzcli.formats.tools import MATLAB, OCTAVE
from fuzzcli.formats.vocabulary import FIS, FIS_HEDGES, FUZZYLITE_FIS_SHAPES
from fuzzcli.model.conditions import Always, And, Is, Or
from fuzzcli.model.hedges import NOT
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.options import WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.statements import Linear, Output

_HUNDREDTHS = {hedges: hundredths for hundredths, hedges in FIS_HEDGES.items()}
_METHODS = (
    ("AndMethod", "and_", FIS.ands, "min"),
    ("OrMethod", "or_", FIS.ors, "max"),
    ("ImpMethod", "implication", FIS.ands, "prod"),
    ("AggMethod", "combine", FIS.combines, "sum"),
)


def write_fis(model: Model, name: str = "model") -> Export:
    objections = Objections(".fis")
    plain = simplify(model, objections, name_characters=" -")
    wording.refuse_clamping(plain, objections)
    lines = ["[System]", f"Name='{Namer(()).new(name)}'", *_system(plain, objections)]
    for number, variable in enumerate(plain.inputs, 1):
        lines += ["", f"[Input{number}]", *_variable(variable, plain, objections)]
    for number, (variable, options) in enumerate(plain.outputs, 1):
        lines += ["", f"[Output{number}]", *_variable(variable, plain, objections)]
        lines += _output(variable, options, plain, objections)
    numbers = {
        name: {term: at for at, term in enumerate(each.terms, 1)} for name, each in plain.variables.items()
    }
    lines += ["", "[Rules]", *(_rule(rule, plain, numbers, objections) for rule in plain.rules)]
    return objections.finish(lines)


def _system(plain: Plain, objections: Objections) -> Iterator[str]:
    methods = [options.defuzzify for _, options in plain.outputs] or ["centroid"]
    weighted = methods[0] in WEIGHTED_DEFUZZIFIERS
    for variable, options in plain.outputs:
        if options.defuzzify != methods[0]:
            objections.refuse(f"a second defuzzifier, which {variable.source.name} has", variable.source.span)
    yield f"Type='{'sugeno' if weighted else 'mamdani'}'"
    yield "Version=2.0"
    yield from (
        f"NumInputs={len(plain.inputs)}",
        f"NumOutputs={len(plain.outputs)}",
        f"NumRules={len(plain.rules)}",
    )
    for key, field, words, otherwise in _METHODS:
        is_connective = field in ("and_", "or_")
        users = [
            rule
            for rule in plain.rules
            if (field in connectives(rule.condition) if is_connective else not weighted)
        ]
        for rule in users:
            if getattr(rule.options, field) != getattr(users[0].options, field):
                objections.refuse_rule(
                    rule.number, rule.source, f"a file has one {key}, and this needs another"
                )
        word = wording.operator_word(words, field, users, objections) if users else otherwise
        if word == "probor":
            objections.warn("MATLAB's probor is called algebraic_sum in Octave")
        elif "_" in word:
            objections.warn(f"MATLAB does not know {word}")
        yield f"{key}='{word}'"
    yield f"DefuzzMethod='{FIS.defuzzifiers.write(methods[0])}'"


def _range(variable: PlainVariable) -> tuple[float, float]:
    """The format needs one, so a variable that has none gets the reach of its terms."""
    if variable.source.range:
        return variable.source.range
    places = [
        place
        for value in variable.terms.values()
        for place in ([value.constant] if isinstance(value, Linear) else value.knots)
        if abs(place) < FAR
    ]
    low, high = min(places, default=0.0), max(places, default=0.0)
    return (low, high) if low < high else (low - 1, high + 1)


def _variable(variable: PlainVariable, plain: Plain, objections: Objections) -> Iterator[str]:
    yield f"Name='{variable.name}'"
    yield f"Range=[{wording.numbers_text(_range(variable))}]"
    yield f"NumMFs={len(variable.terms)}"
    # MATLAB wants an output's terms to be all constant or all linear.
    linear = any(isinstance(value, Linear) and value.parts for value in variable.terms.values())
    for number, (name, value) in enumerate(variable.terms.items(), 1):
        written: tuple[str, list[float]] | None = None
        if isinstance(value, Linear):
            numbers = coefficients(value, plain.inputs) if linear else [value.constant]
            written = ("linear" if linear else "constant", numbers) if numbers else None
        elif value.height == 1 and not (value.name == "singleton" and isinstance(variable.source, Output)):
            written = write_shape(value, FIS.shapes, avoid=FUZZYLITE_FIS_SHAPES)
        if written is None:
            wording.refuse_term(variable, name, objections)
            continue
        if written[0] in FUZZYLITE_FIS_SHAPES:
            objections.warn(f"only fuzzylite knows {written[0]}; MATLAB and Octave do not")
        elif not _suits_octave(*written):
            objections.warn("Octave takes no vertical edge, and only whole numbers as a bell's slope")
        yield f"MF{number}='{name}':'{written[0]}',[{wording.numbers_text(written[1])}]"


def _suits_octave(word: str, at: list[float]) -> bool:
    if word == "gbellmf":
        return at[1] % 1 == 0
    return word not in ("trimf", "trapmf", "smf", "zmf", "pimf") or (at[0] < at[1] and at[-2] < at[-1])


def _output(
    variable: PlainVariable, options: Resolved, plain: Plain, objections: Objections
) -> Iterator[str]:
    output = variable.source
    assert isinstance(output, Output)
    wording.check_cutoff(variable, options, objections)
    wording.warn_of_tails(plain, options, objections)
    wording.warn_of_sampling(
        variable, options, OCTAVE if options.grid == OCTAVE.habits.grid else MATLAB, objections
    )
    if options.defuzzify in WEIGHTED_DEFUZZIFIERS:
        wording.refuse_joined_terms(variable, options, plain.rules, objections)
        if not all(isinstance(value, Linear) for value in variable.terms.values()):
            objections.refuse(f"the Tsukamoto output {output.name}", output.span, "--to fll can")
    always = (rule for rule in plain.rules if rule.source.condition == Always())
    answered = any(each.output == output.name for rule in always for each in rule.conclusions)
    if not answered and output.default != (middle := sum(_range(variable)) / 2):
        objections.warn(f"where no rule fires, MATLAB gives {number_text(middle)} for {variable.name}")
        if output.default is not None:
            objections.warn(f"only fuzzylite knows the Default line of {variable.name}; delete it for Octave")
            yield f"Default={number_text(float(output.default))}"


def _rule(rule: PlainRule, plain: Plain, numbers: dict[str, dict[str, int]], objections: Objections) -> str:
    condition = rule.condition
    operands = condition.operands if isinstance(condition, And | Or) else (condition,)
    tests = [each for each in operands if isinstance(each, Is)]
    if reason := _obstacle(rule, tests, len(operands), objections):
        objections.refuse_rule(rule.number, rule.source, reason, "try --to fll")
        return ""
    said = [Is(each.output, (str(each.value),), each.hedges) for each in rule.conclusions]
    codes = {
        each.variable: _code(numbers[each.variable][each.terms[0]], each.hedges) for each in (*tests, *said)
    }

    def listed(variables: Sequence[PlainVariable]) -> str:
        return " ".join(codes.get(each.source.name, "0") for each in variables)

    outputs, weight = [variable for variable, _ in plain.outputs], number_text(rule.conclusions[0].weight)
    return (
        f"{listed(plain.inputs)}, {listed(outputs)} ({weight}) : {OR if isinstance(condition, Or) else AND}"
    )


def _code(number: int, hedges: tuple[str, ...]) -> str:
    hundredths = _HUNDREDTHS[_without_not(hedges)]
    return f"{'-' * (hedges[:1] == (NOT,))}{number}{f'.{hundredths:02}' * bool(hundredths)}"


def _without_not(hedges: tuple[str, ...]) -> tuple[str, ...]:
    return hedges[1:] if hedges[:1] == (NOT,) else hedges


def _obstacle(rule: PlainRule, tests: list[Is], operands: int, objections: Objections) -> str:
    hedges = {_without_not(each) for each in wording.hedges_of(rule)} - {()}
    weighted = rule.options.defuzzify in WEIGHTED_DEFUZZIFIERS
    if len(tests) < operands:
        return "it has more than one level of AND, OR and NOT"
    if len({each.variable for each in tests}) < len(tests):
        return "it tests one input twice"
    if wording.reads_an_output(rule):
        return "it reads an output"
    if rule.conclusions[0].weight > 1:
        return "its weight is above 1"
    if hedges - set(_HUNDREDTHS) or (("extremely",) in hedges and rule.options.extremely != "cube"):
        return "it has no number for these hedges"
    if rule.conclusions[0].hedges:
        if rule.options.hedge != (meaning := "roots" if weighted else "term"):
            return f"it hedges such a conclusion only as hedge = {meaning} does"
        objections.warn(
            "a hedge or NOT in a conclusion is written as MATLAB and Octave mean it; fuzzylite differs"
        )
    if hedges:
        objections.warn("MATLAB has no hedges; they are written as Octave reads them")
    if ("extremely",) in hedges:
        objections.warn("EXTREMELY is the cube here and in Octave; fuzzylite differs")
    return ""
