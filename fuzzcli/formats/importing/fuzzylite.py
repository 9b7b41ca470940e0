"""What fuzzylite means by a term or a rule, in whichever of the three formats it is written."""

from collections.abc import Sequence
from dataclasses import replace

from fuzzcli.formats.foreign_shapes import level, read_shape
from fuzzcli.formats.importing.draft import Draft, DraftRule, DraftVariable
from fuzzcli.formats.importing.sentences import read_formula
from fuzzcli.formats.importing.tokens import Token, Tokens
from fuzzcli.formats.rewriting import map_statements
from fuzzcli.formats.vocabulary import Vocabulary
from fuzzcli.model.conditions import Always, Condition, Is, Not
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.options import WEIGHTED_DEFUZZIFIERS
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Linear, Part, Rule

ANY = "any"


def holds_previous_value(span: Span) -> FuzzError:
    message = "this output keeps its previous value when no rule fires, but each row is scored on its own"
    return error("unsupported", message, "give it a default value", span=span)


def disabled(name: str, span: Span) -> FuzzError:
    return error("unsupported", f"{name} is disabled", "enable it, or delete it with its rules", span=span)


def misplaced_formula(span: Span) -> FuzzError:
    message = "a formula can only be a term of an output that takes a weighted average or sum"
    return error("unsupported", message, span=span)


def read_term(
    kind: Token, tokens: Tokens, inputs: Sequence[str], words: Vocabulary, *, with_height: bool = True
) -> Shape | Linear:
    """A term from its kind, such as `Triangle`, and the tokens after that."""
    if kind.text.lower() == "function":
        return read_formula(tokens)
    # Up to version 4, fuzzylite put the numbers in brackets.
    numbers, bracketed = [], tokens.accept("(")
    while tokens.at_number():
        numbers.append(tokens.number(finite=kind.text.lower() in ("constant", "linear")))
        tokens.accept(",")
    if bracketed:
        tokens.expect(")")
    if kind.text.lower() == "constant":
        if not numbers or (with_height and len(numbers) > 1):
            raise error("bad-shape", f"a constant takes one number, not {len(numbers)}", span=kind.span)
        return Linear(numbers[0])
    if kind.text.lower() != "linear":
        form = words.shapes.read(*kind)
        # MATLAB ignores further numbers, and its old files pad every shape to four.
        used = numbers if with_height else numbers[: len(form.order) or None]
        return read_shape(form, used, kind.span, with_height=with_height)
    if len(numbers) not in (len(inputs), len(inputs) + 1):
        message = f"a linear term takes a number for each of the {len(inputs)} inputs, and a constant"
        raise error("bad-shape", message, f"this one has {len(numbers)} numbers", span=kind.span)
    parts = (Part(factor, name) for factor, name in zip(numbers, inputs, strict=False) if factor)
    return Linear(sum(numbers[len(inputs) :], 0.0), tuple(parts))


def constants_as_degrees(variable: DraftVariable) -> None:
    """Anywhere but in a weighted output, a constant term is that degree for every value."""
    if variable.options.get("defuzzify") in WEIGHTED_DEFUZZIFIERS:
        return
    for name, term in variable.terms.items():
        if isinstance(term.value, Linear):
            if term.value.parts:
                raise misplaced_formula(term.span)
            variable.terms[name] = term._replace(value=level(term.value.constant))


def interpret(draft: Draft) -> Draft:
    """Gives the rules fuzzylite's meanings, which depend on their order."""
    variables = {each.name: each for each in (*draft.inputs, *draft.outputs)}
    for variable in variables.values():
        constants_as_degrees(variable)
    outputs = {output.name for output in draft.outputs}
    last_concluded = {
        (each.output, each.value): position
        for position, (rule, _) in enumerate(draft.rules)
        for each in rule.conclusions
    }

    def meaning(said: Is, position: int) -> Condition:
        if said.terms == (ANY,) and said.variable in variables:
            # Every hedge but NOT keeps 0 and 1.
            return Not(Always()) if said.hedges.count("not") % 2 else Always()
        if said.variable not in outputs:
            return said
        if last_concluded.get((said.variable, said.terms[0]), -1) >= position:
            message = (
                f"this reads {said.variable} before its last rule, so the answer depends on the rules' order"
            )
            raise error("unsupported", message, "move this rule below those", span=said.span)
        return replace(said, reading="concluded")

    def interpreted(position: int, rule: Rule) -> Rule:
        condition = map_statements(rule.condition, lambda said: meaning(said, position))
        return replace(rule, condition=condition, conclusions=_carry_hedges(rule.conclusions))

    draft.rules = [DraftRule(interpreted(at, rule), rest) for at, (rule, rest) in enumerate(draft.rules)]
    return draft


def _carry_hedges(conclusions: Sequence[Conclusion]) -> tuple[Conclusion, ...]:
    """A hedge changes the rule's strength for its own conclusion and for all that follow."""
    hedges: tuple[str, ...] = ()
    return tuple(replace(each, hedges=(hedges := each.hedges + hedges)) for each in conclusions)
