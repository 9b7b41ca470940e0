"""One case's explanation, for the terminal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from fuzzcli.analysis.explaining.accounts import Account
from fuzzcli.analysis.explaining.explanation import Effect, Explanation, InputReading, scores_text
from fuzzcli.analysis.sentences import answer_text, cell_text, score_sentences
from fuzzcli.cli.views.explain_changes import change_blocks, settling_blocks
from fuzzcli.cli.views.explain_parts import print_blocks, rule_cell
from fuzzcli.cli.views.grid import grid, more_text
from fuzzcli.engine.inference import Status
from fuzzcli.language.phrases import condition_text
from fuzzcli.model.model import Model
from fuzzcli.model.wording import counted, line_text, listed, listed_in_part, rounded_text

_RULES_SHOWN, _RULES_SHOWN_BEHIND = 10, 3
_MEANINGS = {
    Status.BAD_VALUE: "A cell holds something that the model cannot read.",
    Status.MISSING: "The answer depends on an empty cell.",
    Status.NO_RULE: "No rule fires.",
    Status.TIE: "The best classes score the same.",
    Status.DEFAULT: "No rule fires, so the answer rests on a DEFAULT.",
    Status.OUT_OF_RANGE: "A value lies outside its input's RANGE.",
    Status.PARTIAL: "A cell is empty, but no value there could change the answer.",
    Status.FILLED: "An empty cell took its input's FILL.",
}


def show_case(model: Model, accounts: Sequence[Account], everything: bool) -> None:
    readings = {reading.input.name: reading for each in accounts for reading in each.explanation.readings}
    blocks: list[RenderableType] = [_verdict(model, each.explanation) for each in accounts if each.asked]
    blocks += _inputs([readings[each.name] for each in model.inputs if each.name in readings])
    for account in accounts:
        most = len(model.rules) if everything else _RULES_SHOWN if account.asked else _RULES_SHOWN_BEHIND
        if len(accounts) > 1:
            blocks.append(Text(_answer_words(account.explanation), style="bold underline"))
        blocks += _reasons(model, account, most)
    for account in accounts:
        blocks += (*settling_blocks(account), *change_blocks(account))
    print_blocks(blocks)


def _answer_words(explanation: Explanation) -> str:
    return f"{explanation.output.name} is {answer_text(explanation.prediction)}"


def _verdict(model: Model, explanation: Explanation) -> Text:
    colour = "yellow" if explanation.prediction is None else "green"
    text = Text.assemble((_answer_words(explanation), f"bold {colour}"), f" ({explanation.status_text})")
    if explanation.status == Status.MISSING and explanation.blank:
        text.append("\nEvery cell that the rules read is empty.")
    elif explanation.status in _MEANINGS:
        text.append(f"\n{_MEANINGS[explanation.status]}")
    if any(explanation.scores.values()):
        options = model.options(explanation.output)
        text.append(f"\n{scores_text(model, explanation)}")
        if options.threshold is not None:
            text.append(f"; {options.positive} wins from {cell_text(options.threshold)}")
    return text


def _inputs(readings: Sequence[InputReading]) -> Iterator[RenderableType]:
    table = grid("input", "value", "degrees")
    empty = [each.input.name for each in readings if each.empty and each.value is None]
    for reading in (each for each in readings if each.input.name not in empty):
        few = len(reading.degrees) <= 2
        held = [
            f"{term} {rounded_text(degree, 2)}" for term, degree in reading.degrees.items() if degree or few
        ]
        degrees = ", ".join(held) or ("in no term" if reading.degrees else "")
        table.add_row(reading.input.name, _value_text(reading), degrees)
    if table.rows:
        yield table
    if empty:
        yield f"Empty: {listed(empty)}."


def _value_text(reading: InputReading) -> str:
    source, cell, value = reading.input, reading.cell, reading.value
    if value is None:
        wanted = listed(source.categories or ("a number", *source.labels), "or")
        return f"{cell!r} is not {wanted}"
    if reading.empty:
        return f"empty, filled with {cell_text(value)}"
    text = cell if cell == cell_text(value) else f"{cell}, read as {cell_text(value)}"
    if source.range and isinstance(value, float) and not source.range[0] <= value <= source.range[1]:
        return f"{text}, outside {' to '.join(map(cell_text, source.range))}"
    return text


def _reasons(model: Model, account: Account, most: int) -> Iterator[RenderableType]:
    explanation, output = account.explanation, account.explanation.output
    if output.scores:
        yield "\n".join(score_sentences(output))
    if explanation.effects or explanation.baselines:
        yield _effects(model, explanation, most)
    if model.gives_probabilities(output) and explanation.scores and not explanation.open_links:
        yield "Points: " + ", ".join(
            f"{name} {rounded_text(total)}" for name, total in explanation.points.items()
        )
    if explanation.open_links and explanation.status != Status.BAD_VALUE:
        lines = list(dict.fromkeys(line_text(link.rule) for link in explanation.open_links))
        where = f"{'line' if len(lines) == 1 else 'lines'} {listed_in_part(lines[: 2 * most], len(lines))}"
        yield f"Empty cells leave {counted(len(lines), 'rule')} open: {where}."
    if account.near_misses:
        table = grid("line", "nearest rules")
        table.columns[0].justify = "right"
        for miss in account.near_misses:
            failed = "; ".join(map(condition_text, miss.failed)) or "its degrees are too low together"
            table.add_row(
                line_text(miss.link.rule), rule_cell(miss.link.rule).append(f"\nfails: {failed}", "red")
            )
        yield table


def _amounts(model: Model, explanation: Explanation) -> dict[str, Callable[[Effect], str]]:
    """The columns between a rule's strength and its text. A baseline stands in the first."""
    output = explanation.output

    def shown(number: float | None, digits: int = 3) -> str:
        return "" if number is None else rounded_text(number, digits)

    columns: dict[str, Callable[[Effect], str]] = {}
    if model.kind(output) == "sugeno":
        columns = {
            "adds": lambda each: shown(each.contribution, 4),
            "formula": lambda each: shown(each.value, 4),
        }
    elif explanation.baselines or any(each.link.conclusion.weight != 1 for each in explanation.effects):
        name = "points" if model.gives_probabilities(output) else "weighted"
        columns = {name: lambda each: shown(each.contribution)}
    if not explanation.open_links:
        columns["share"] = lambda each: "" if each.share is None else f"{abs(each.share):.0%}"
    return columns


def _effects(model: Model, explanation: Explanation, most: int) -> Table:
    output, effects, amounts = explanation.output, explanation.effects, _amounts(model, explanation)
    table = grid("line", "strength", *amounts, "rule")
    for column in table.columns[:-1]:
        column.justify, column.no_wrap = "right", True
    for name, amount in explanation.baselines.items():
        said = f"{output.name} IS {name}" if name in output.labels else name
        table.add_row("", "", rounded_text(amount, 4), *[""] * (len(amounts) - 1), f"BASELINE {said}")
    for effect in effects[:most]:
        cells = (amount(effect) for amount in amounts.values())
        table.add_row(line_text(effect.link.rule), rounded_text(effect.strength), *cells, _said(effect))
    if len(effects) > most:
        table.add_row("", "", *[""] * len(amounts), more_text(len(effects) - most))
    return table


def _said(effect: Effect) -> Text:
    """The rule with only the conclusion that the row is about."""
    rule = effect.link.rule
    text = rule_cell(replace(rule, conclusions=(effect.link.conclusion,)))
    return text.append(f"\nbecause {rule.because}", "italic dim") if rule.because else text
