"""A model in plain sentences."""

from collections.abc import Mapping

from fuzzcli.analysis.axes import Cell
from fuzzcli.language.phrases import linear_text, name_text, value_text
from fuzzcli.model.conditions import Always, And, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.options import MAX, MIN, POINTS, SUM
from fuzzcli.model.statements import Conclusion, Linear, Output, Rule
from fuzzcli.model.wording import counted, listed, rounded_text

_COMPARISONS = {
    "<": "below",
    "<=": "at most",
    ">": "above",
    ">=": "at least",
    "=": "exactly",
    "!=": "other than",
}
_DEFUZZIFIERS = {
    "centroid": "the centre of gravity of the terms that the rules conclude",
    "bisector": "the point that halves the area of the terms that the rules conclude",
    "mom": "the middle of the values that the rules support most",
    "som": "the smallest of the values that the rules support most",
    "lom": "the largest of the values that the rules support most",
    "average": "the average of what the rules conclude, weighted by how well each fits",
    "sum": "the sum of what the rules conclude, each times how well it fits",
}


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else number_text(cell)


def case_text(cells: Mapping[str, Cell]) -> str:
    """`service = 3, food = 8`, as `GIVEN` and `--set` take it."""
    return ", ".join(f"{name_text(name)} = {value_text(cell)}" for name, cell in cells.items())


def size_of(model: Model) -> dict[str, int]:
    """How many of each thing a model has."""
    return {
        "inputs": len(model.inputs),
        "outputs": len(model.outputs),
        "terms": sum(len(variable.terms) for variable in model.variables.values()),
        "rules": len(model.rules),
        "conditions": model.condition_count,
    }


def size_text(model: Model) -> str:
    return ", ".join(counted(count, noun.removesuffix("s")) for noun, count in size_of(model).items())


def rule_sentence(model: Model, rule: Rule) -> str:
    """`When service is poor or food is rancid, tip is cheap.`"""
    always = isinstance(rule.condition, Always)
    opening = "In every case" if always else f"When {_condition_words(rule.condition)}"
    effects = listed([_conclusion_words(model, each) for each in rule.conclusions])
    reason = f", because {rule.because.rstrip('.')}" if rule.because else ""
    return f"{opening}, {effects}{reason}."


def _condition_words(condition: Condition) -> str:
    match condition:
        case Is(variable, terms, hedges, reading):
            return " ".join(word for word in (variable, "is", *hedges, reading, listed(terms, "or")) if word)
        case Compare(variable, comparison, value):
            return f"{variable} is {_COMPARISONS[comparison]} {number_text(value)}"
        case Missing(variable):
            return f"{variable} is missing"
        case Not(Missing(variable)):
            return f"{variable} is not missing"
        case Not(operand):
            return f"it is not so that {_grouped(operand)}"
        case And(operands):
            return " and ".join(map(_grouped, operands))
        case Or(operands):
            return " or ".join(map(_grouped, operands))
        case _:
            return "anything holds"


def _grouped(condition: Condition) -> str:
    words = _condition_words(condition)
    return f"({words})" if isinstance(condition, And | Or) else words


def _conclusion_words(model: Model, conclusion: Conclusion) -> str:
    output = next(each for each in model.outputs if each.name == conclusion.output)
    value, weight = conclusion.value, conclusion.weight
    if model.gives_probabilities(output):
        whose = f"{value}" if len(model.outputs) == 1 else f"{value} ({output.name})"
        amount = f"{number_text(abs(weight))} point{'' if abs(weight) == 1 else 's'}"
        return f"{whose} {'loses' if weight < 0 else 'gains'} up to {amount}"
    weighted = "" if weight == 1 else f" (weight {number_text(weight)})"
    if isinstance(value, Linear):
        verb = "changes by" if model.options(output).defuzzify == "sum" else "is"
        return f"{output.name} {verb} {linear_text(value)}{weighted}"
    return " ".join((output.name, "is", *conclusion.hedges, value)) + weighted


def output_sentences(model: Model, output: Output) -> list[str]:
    """How an output turns its rules into an answer."""
    options, baselines = model.options(output), model.baselines_of(output)
    if output.classes:
        sentences = [f"{output.name} is {listed(output.classes, 'or')}.", *_scoring(model, output)]
        if options.threshold is None:
            sentences.append("The highest score wins.")
        else:
            sentences.append(f"{options.positive} wins from a score of {number_text(options.threshold)}.")
    else:
        sentences = [f"{output.name} is {_DEFUZZIFIERS[options.defuzzify]}."]
    if baselines:
        sentences.append(f"Before any rule, {listed([_starting_words(each) for each in baselines])}.")
    if output.default is not None:
        sentences.append(f"Where no rule fires, it is {cell_text(output.default)}.")
    if options.and_ != MIN and model.condition_count > len(model.rules):
        sentences.append(f"Conditions are joined by the {options.and_} t-norm.")
    return sentences


def _starting_words(baseline: Conclusion) -> str:
    if isinstance(baseline.value, Linear):
        return f"it starts from {linear_text(baseline.value)}"
    return f"{baseline.value} starts with {number_text(baseline.weight)}"


def score_sentences(output: Output) -> list[str]:
    pairs = zip(output.classes, output.scores, strict=True)
    return [f"The score of {name} is {linear_text(score)}." for name, score in pairs]


def _scoring(model: Model, output: Output) -> list[str]:
    if output.scores:
        return score_sentences(output)
    combine = model.options(output).combine
    if combine == POINTS:
        return ["Each rule gives points in proportion to how well it fits, and points become probabilities."]
    if combine in (MAX, MIN):
        return ["A class scores as much as its strongest rule."]
    return [f"A class scores the {'sum' if combine == SUM else f'{combine} sum'} of its rules' strengths."]


def answer_text(prediction: str | float | None, digits: int = 6) -> str:
    return rounded_text(prediction, digits) if isinstance(prediction, float) else prediction or "undecided"
