"""One case's explanation, for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from fuzzcli.analysis.accounts import Account
from fuzzcli.analysis.explanation import Effect, Explanation, Reading
from fuzzcli.analysis.sentences import cell_text, counted, figure, listed
from fuzzcli.analysis.settling import Stretch
from fuzzcli.cli.console import grid
from fuzzcli.cli.explain_parts import line_of, more_rules, print_blocks, rule_cell
from fuzzcli.engine.inference import Status
from fuzzcli.language.phrases import condition_text, linear_text
from fuzzcli.model.model import Model
from fuzzcli.model.options import MAX, MIN

_RULES_SHOWN = 10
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
    most = len(model.rules) if everything else _RULES_SHOWN
    for account in accounts:
        if len(accounts) > 1:
            blocks.append(Text(_answer_words(account.explanation), style="bold underline"))
        blocks += _reasons(model, account, most)
    for account in accounts:
        blocks += (*_settlers(account), *_changes(account))
    print_blocks(blocks)


def _answer_text(prediction: str | float | None) -> str:
    return figure(prediction, 6) if isinstance(prediction, float) else prediction or "undecided"


def _answer_words(explanation: Explanation) -> str:
    return f"{explanation.output.name} is {_answer_text(explanation.prediction)}"


def _verdict(model: Model, explanation: Explanation) -> Text:
    colour = "yellow" if explanation.prediction is None else "green"
    text = Text.assemble((_answer_words(explanation), f"bold {colour}"), f" ({explanation.status_text})")
    if explanation.status in _MEANINGS:
        text.append(f"\n{_MEANINGS[explanation.status]}")
    if any(explanation.scores.values()):
        options = model.options(explanation.output)
        ranked = sorted(explanation.scores.items(), key=lambda item: -item[1])
        word = "Probabilities" if model.gives_probabilities(explanation.output) else "Scores"
        text.append(f"\n{word}: " + ", ".join(f"{name} {figure(score)}" for name, score in ranked))
        if options.threshold is not None:
            text.append(f"; {options.positive} wins from {cell_text(options.threshold)}")
    return text


def _inputs(readings: Sequence[Reading]) -> Iterator[RenderableType]:
    table = grid("input", "value", "degrees")
    empty = [each.input.name for each in readings if each.empty and each.value is None]
    for reading in (each for each in readings if each.input.name not in empty):
        held = [f"{term} {figure(degree, 2)}" for term, degree in reading.degrees.items() if degree > 0]
        degrees = ", ".join(held) or ("in no term" if reading.degrees else "")
        table.add_row(reading.input.name, _value_text(reading), degrees)
    if table.rows:
        yield table
    if empty:
        yield f"Empty: {listed(empty)}."


def _value_text(reading: Reading) -> str:
    source, cell, value = reading.input, reading.cell, reading.value
    if value is None:
        wanted = listed(source.categories or ("a number", *source.labels), "or")
        return f'"{cell}" is not {wanted}'
    if reading.empty:
        return f"empty, filled with {cell_text(value)}"
    text = (
        cell if isinstance(value, str) or cell == cell_text(value) else f"{cell}, read as {cell_text(value)}"
    )
    if source.range and isinstance(value, float) and not source.range[0] <= value <= source.range[1]:
        return f"{text}, outside {' to '.join(map(cell_text, source.range))}"
    return text


def _reasons(model: Model, account: Account, most: int) -> Iterator[RenderableType]:
    explanation, output = account.explanation, account.explanation.output
    if output.scores:
        pairs = zip(output.classes, output.scores, strict=True)
        yield "\n".join(f"The score of {name} is {linear_text(score)}." for name, score in pairs)
    if explanation.effects or explanation.baselines:
        yield _effects(model, explanation, most)
    if model.gives_probabilities(output) and explanation.scores and not explanation.open_links:
        yield "Points: " + ", ".join(f"{name} {figure(total)}" for name, total in explanation.points.items())
    if explanation.open_links and explanation.status != Status.BAD_VALUE:
        lines = list(dict.fromkeys(line_of(link.rule) for link in explanation.open_links))
        rest = [f"{len(lines) - 2 * most:,} more"] if len(lines) > 2 * most else []
        where = f"{'line' if len(lines) == 1 else 'lines'} {listed(lines[: 2 * most] + rest)}"
        yield f"Empty cells leave {counted(len(lines), 'rule')} open: {where}."
    if account.near_misses:
        table = grid("line", "nearest rules")
        table.columns[0].justify = "right"
        for miss in account.near_misses:
            failed = "; ".join(map(condition_text, miss.failed)) or "its degrees are too low together"
            table.add_row(
                line_of(miss.link.rule), rule_cell(miss.link.rule).append(f"\nfails: {failed}", "red")
            )
        yield table


def _effects(model: Model, explanation: Explanation, most: int) -> Table:
    output, effects = explanation.output, explanation.effects
    points = model.gives_probabilities(output)
    formulas = model.kind(output) == "sugeno"
    # Where only a class's strongest rule counts, a share of the total would mislead.
    strongest = bool(output.classes) and model.options(output).combine in (MAX, MIN)
    amounts = ("gives", "adds") if formulas else ("points",) if points else ("weighted",) if strongest else ()
    table = grid("line", "strength", *amounts, "share", "rule")
    for column in table.columns[:-1]:
        column.justify, column.no_wrap = "right", True
    for name, amount in explanation.baselines.items():
        said = name if formulas else f"{output.name} IS {name}"
        padding = [""] * (len(amounts) - 1)
        table.add_row("", *padding, *[""] * bool(amounts), figure(amount), "", f"BASELINE {said}")
    for effect in effects[:most]:
        numbers = ([effect.value] if formulas else []) + [effect.contribution] * bool(amounts)
        cells = ("" if number is None else figure(number, 4 if formulas else 3) for number in numbers)
        share = "" if effect.share is None else f"{abs(effect.share):.0%}"
        table.add_row(line_of(effect.link.rule), figure(effect.strength), *cells, share, _said(effect))
    if len(effects) > most:
        table.add_row(*[""] * (len(table.columns) - 1), more_rules(len(effects) - most))
    return table


def _said(effect: Effect) -> Text:
    """The rule with only the conclusion that the row is about."""
    rule = effect.link.rule
    text = rule_cell(replace(rule, conclusions=(effect.link.conclusion,)))
    return text.append(f"\nbecause {rule.because}", "italic dim") if rule.because else text


def _settlers(account: Account) -> Iterator[RenderableType]:
    explanation = account.explanation
    if not account.asked or explanation.status != Status.MISSING:
        return
    if not account.settlers:
        unknown = listed([each.input.name for each in explanation.readings if each.value is None])
        yield f"No single value would settle {explanation.output.name}. It needs several of {unknown}."
        return
    table = grid("", "")
    for settler in account.settlers:
        table.add_row(settler.name, "\n".join(map(_stretch_text, settler.stretches)))
    yield Group(Text(f"One more value could settle {explanation.output.name}:", style="bold"), table)


def _stretch_text(stretch: Stretch) -> str:
    values = " to ".join(dict.fromkeys(map(cell_text, (stretch.first, stretch.last))))
    if isinstance(stretch.answer, tuple):
        return f"{values} → {' to '.join(dict.fromkeys(figure(each, 4) for each in stretch.answer))}"
    return f"{values} → {stretch.answer or 'still undecided'}"


def _changes(account: Account) -> Iterator[RenderableType]:
    explanation, name = account.explanation, account.explanation.output.name
    if account.goal is None:
        return
    if not account.changes:
        yield f"No change was found that makes {name} {account.goal}."
        return
    if not account.changes[0].values:
        yield f"{name} is already {account.goal}."
        return
    before = {
        each.input.name: "empty" if each.value is None else cell_text(each.value)
        for each in explanation.readings
    }
    table = grid("", "")
    for change in account.changes:
        moves = (f"{each} from {before[each]} to {cell_text(value)}" for each, value in change.values.items())
        table.add_row(listed(list(moves)), f"→ {_answer_text(change.prediction)}")
    yield Group(Text(f"The smallest changes found that make {name} {account.goal}:", style="bold"), table)
