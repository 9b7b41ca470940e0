"""The text of the small parts of a rule file: names, shapes, conditions, conclusions."""

from unicodedata import is_normalized

from fuzzcli.language.tokens import ESCAPES, KEYWORDS
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.labels import NUMBER, number_text
from fuzzcli.model.options import Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Linear, Rule

_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in ESCAPES.items()})


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPED)}"'


def name_text(name: str) -> str:
    is_word = name.isidentifier() and is_normalized("NFC", name)
    return name if is_word and name.upper() not in KEYWORDS else quoted(name)


def label_text(label: str) -> str:
    """A term, category or class, which unlike a variable's name may be a bare number."""
    return label if NUMBER.fullmatch(label) else name_text(label)


def value_text(value: str | float) -> str:
    return label_text(value) if isinstance(value, str) else number_text(value)


def shape_text(shape: Shape) -> str:
    height = "" if shape.height == 1 else f", height = {number_text(shape.height)}"
    return f"{shape.name}({', '.join(map(number_text, shape.arguments))}{height})"


def options_text(options: Options) -> str:
    def text(value: object) -> str:
        return value_text(value) if isinstance(value, str | float) else str(value)

    return ", ".join(f"{name.rstrip('_')} = {text(value)}" for name, value in options.given().items())


def condition_text(condition: Condition) -> str:
    return " ".join(_condition_words(condition))


def _condition_words(condition: Condition) -> list[str]:
    """The condition in pieces between which a line may break."""
    if not isinstance(condition, And | Or):
        return [_single_text(condition)]
    keyword = "AND" if isinstance(condition, And) else "OR"
    first, *rest = map(_operand_text, condition.operands)
    return [first, *(f"{keyword} {text}" for text in rest)]


def _operand_text(operand: Condition) -> str:
    # An AND inside an OR needs no brackets, but readers should not have to know that.
    return f"({condition_text(operand)})" if isinstance(operand, And | Or) else _single_text(operand)


def _single_text(condition: Is | Compare | Missing | Always | Not) -> str:
    match condition:
        case Is(variable, terms, hedges, reading):
            listed = label_text(terms[0]) if len(terms) == 1 else f"({' OR '.join(map(label_text, terms))})"
            return _statement(variable, (*hedges, *reading.split()), listed)
        case Compare(variable, comparison, value):
            return f"{name_text(variable)} {comparison} {number_text(value)}"
        case Missing(variable):
            return f"{name_text(variable)} IS MISSING"
        case Not(Missing(variable)):
            return f"{name_text(variable)} IS NOT MISSING"
        case Not(operand):
            return f"NOT {_operand_text(operand)}"
    return "TRUE"


def _statement(variable: str, keywords: tuple[str, ...], value: str) -> str:
    return " ".join([name_text(variable), "IS", *map(str.upper, keywords), value])


def linear_text(linear: Linear) -> str:
    return " ".join(_linear_words(linear))


def _linear_words(linear: Linear) -> list[str]:
    pieces = []
    for part in linear.parts:
        factor = (
            name_text(part.variable)
            if part.term is None
            else f"({_statement(part.variable, (), label_text(part.term))})"
        )
        size = abs(part.coefficient)
        pieces.append((part.coefficient, factor if size == 1 else f"{number_text(size)} * {factor}"))
    if linear.constant or not pieces:
        pieces.append((linear.constant, number_text(abs(linear.constant))))
    (sign, first), *rest = pieces
    return [
        f"-{first}" if sign < 0 else first,
        *(f"{'-' if sign < 0 else '+'} {text}" for sign, text in rest),
    ]


def conclusion_text(conclusion: Conclusion) -> str:
    return " ".join(_conclusion_words(conclusion))


def _conclusion_words(conclusion: Conclusion) -> list[str]:
    if isinstance(conclusion.value, Linear):
        words = _led_by(f"{name_text(conclusion.output)} =", _linear_words(conclusion.value))
    else:
        words = [_statement(conclusion.output, conclusion.hedges, label_text(conclusion.value))]
    if conclusion.weight != 1 or conclusion.one_point:
        words[-1] += f" WITH {number_text(conclusion.weight)}"
    return words


def _led_by(keyword: str, words: list[str]) -> list[str]:
    return [f"{keyword} {words[0]}", *words[1:]]


def rule_words(rule: Rule) -> tuple[list[str], list[str]]:
    """The IF side and the THEN side, in pieces between which a line may break."""
    then: list[str] = []
    for conclusion in rule.conclusions:
        then += _led_by("AND" if then else "THEN", _conclusion_words(conclusion))
    return _led_by("IF", _condition_words(rule.condition)), then


def rule_text(rule: Rule) -> str:
    """`IF … THEN …` on one line, without the rule's name, reason or comments."""
    when, then = rule_words(rule)
    return " ".join([*when, *then])
