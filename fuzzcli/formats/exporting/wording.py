"""What the writers of `.fis`, FCL and FLL say and check alike."""

from collections.abc import Callable, Iterable
from itertools import groupby

from fuzzcli.formats.export import Objections
from fuzzcli.formats.exporting.plain import Plain, PlainRule
from fuzzcli.formats.exporting.plain_conditions import PlainVariable
from fuzzcli.formats.rewriting import connectives
from fuzzcli.formats.tools import FUZZYLITE, Tool
from fuzzcli.formats.vocabulary import HEDGE_WORDS, Words
from fuzzcli.model.conditions import And, Condition, Is, Not, Or, atoms
from fuzzcli.model.labels import number_text
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import MAX, MIN, SUM, WEIGHTED_DEFUZZIFIERS, Resolved
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear

_SAME_OPERATOR = {
    MIN: MAX,
    Operator("hamacher", 0.0): Operator("hamacher"),
    Operator("hamacher", 1.0): Operator("product"),
    Operator("hamacher", 2.0): Operator("einstein"),
    Operator("frank", 1.0): Operator("product"),
    Operator("yager", 1.0): Operator("lukasiewicz"),
    Operator("dombi", 1.0): Operator("hamacher"),
}


def numbers_text(numbers: Iterable[float]) -> str:
    return " ".join(map(number_text, numbers))


def formula_text(formula: Linear, plain: Plain) -> str:
    """With brackets and no unary minus, on which the other programs' parsers disagree."""
    products = (
        (part.coefficient, f"({number_text(abs(part.coefficient))} * {plain.variables[part.variable].name})")
        for part in formula.parts
    )
    pieces = [*products, *[(formula.constant, number_text(abs(formula.constant)))] * bool(formula.constant)]
    text = " ".join(f"{'-' if sign < 0 else '+'} {piece}" for sign, piece in pieces)
    return text[2:] if text.startswith("+") else f"0 {text}"


def sentence(rule: PlainRule, plain: Plain, case: Callable[[str], str], between_conclusions: str) -> str:
    """`IF … THEN …`, with brackets wherever AND meets OR."""

    def statement(variable: str, hedges: tuple[str, ...], term: object) -> str:
        keywords = (case(HEDGE_WORDS.spellings[hedge][0]) for hedge in hedges)
        return " ".join([plain.variables[variable].name, case("is"), *keywords, str(term)])

    def text(condition: Condition, inner: bool) -> str:
        if isinstance(condition, And | Or):
            word = case(" and " if isinstance(condition, And) else " or ")
            joined = word.join(text(each, True) for each in condition.operands)
            return f"({joined})" if inner else joined
        if isinstance(condition, Not):
            return f"{case('not')} {text(condition.operand, True)}"
        assert isinstance(condition, Is)
        return statement(condition.variable, condition.hedges, condition.terms[0])

    then = between_conclusions.join(
        statement(each.output, each.hedges, each.value) for each in rule.conclusions
    )
    weight = rule.conclusions[0].weight
    ending = "" if weight == 1 else f" {case('with')} {number_text(weight)}"
    return f"{case('if')} {text(rule.condition, False)} {case('then')} {then}{ending}"


def blocks(plain: Plain) -> list[list[PlainRule]]:
    """The rules by the operators that they need. A chain keeps its order."""
    chained = any(map(reads_an_output, plain.rules))
    ranks: dict[Resolved, int] = {}
    rules = (
        plain.rules
        if chained
        else sorted(plain.rules, key=lambda rule: ranks.setdefault(rule.options, len(ranks)))
    )
    return [list(block) for _, block in groupby(rules, key=lambda rule: rule.options)]


def reads_an_output(rule: PlainRule) -> bool:
    return any(isinstance(atom, Is) and atom.reading for atom in atoms(rule.condition))


def hedges_of(rule: PlainRule) -> list[tuple[str, ...]]:
    tested = (atom.hedges for atom in atoms(rule.condition) if isinstance(atom, Is))
    return [*tested, *(each.hedges for each in rule.conclusions)]


def has_outer_not(condition: Condition) -> bool:
    return isinstance(condition, Not) or (
        isinstance(condition, And | Or) and any(map(has_outer_not, condition.operands))
    )


def operator_word(words: Words[Operator], field: str, rules: list[PlainRule], objections: Objections) -> str:
    """The word for an operator that these rules share. One that the format lacks matters only if used."""
    operator = getattr(rules[0].options, field)
    if word := words.write(operator) or words.write(_SAME_OPERATOR.get(operator, operator)):
        return word
    for rule in rules:
        if field not in ("and_", "or_") or field in connectives(rule.condition):
            objections.refuse_rule(rule.number, rule.source, f"it has no {operator} for {field.rstrip('_')}")
            break
    return next(iter(words.spellings.values()))[0]


def refuse_term(variable: PlainVariable, name: str, objections: Objections) -> None:
    value = variable.terms[name]
    what = "a formula that reads an output" if isinstance(value, Linear) else f"the shape {value.name}"
    height = " with a height" if isinstance(value, Shape) and value.height != 1 else ""
    objections.refuse(f"{what}{height}, in {variable.source.name}", variable.spans[name])


def warn_of_sampling(output: PlainVariable, options: Resolved, tool: Tool, objections: Objections) -> None:
    """For a format that has no place for the grid."""
    habits = tool.habits
    if options.defuzzify not in WEIGHTED_DEFUZZIFIERS and (options.samples, options.grid) != (
        habits.samples,
        habits.grid,
    ):
        objections.warn(
            f"{tool.name} defuzzifies {output.name} on a grid of its own, so its answers differ a little; "
            f"USING samples = {habits.samples}, grid = {habits.grid} gives them here"
        )


def check_cutoff(output: PlainVariable, options: Resolved, objections: Objections) -> None:
    """For a format that has no cutoff."""
    if options.cutoff > (FUZZYLITE.habits.cutoff or 0):
        objections.refuse(f"the cutoff of {output.source.name}", output.source.span)
    elif options.cutoff:
        objections.warn(f"the cutoff of {number_text(options.cutoff)} is left out")


def refuse_clamping(plain: Plain, objections: Objections) -> None:
    for variable in plain.variables.values():
        if variable.source.clamped:
            objections.refuse(
                f"CLAMPED, which {variable.source.name} is", variable.source.span, "--to fll can"
            )


def refuse_joined_terms(
    output: PlainVariable, options: Resolved, rules: list[PlainRule], objections: Objections
) -> None:
    """For a format that weighs every rule on its own."""
    seen = set()
    for rule in rules if options.combine != SUM else ():
        for term in (each.value for each in rule.conclusions if each.output == output.source.name):
            if term in seen:
                reason = f"it shares {term} with an earlier rule, and the two are joined by {options.combine}"
                objections.refuse_rule(rule.number, rule.source, reason, "--to fcl can")
            seen.add(term)


def needs_weak_rules(plain: Plain, options: Resolved) -> bool:
    """Whether rules too weak for fuzzylite can decide the answer, as they do far out in a Gaussian's tail."""
    shapes = (value for each in plain.inputs for value in each.terms.values() if isinstance(value, Shape))
    return (
        not options.cutoff and options.defuzzify != "sum" and any(shape.kind.log_degree for shape in shapes)
    )


def warn_of_tails(plain: Plain, options: Resolved, objections: Objections) -> None:
    if needs_weak_rules(plain, options):
        objections.warn("fuzzylite 6 drops strengths under 1e-6, as SET cutoff = 1e-6 does here")
