"""A whole model's explanation, for the terminal."""

from collections.abc import Iterator, Sequence

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from fuzzcli.analysis.axes import extent
from fuzzcli.analysis.sentences import cell_text, output_sentences, rule_sentence, size_text
from fuzzcli.analysis.variables import outputs_behind
from fuzzcli.cli.views.explain_parts import print_blocks
from fuzzcli.cli.views.grid import grid, more_text
from fuzzcli.model.model import Model
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Rule, Variable
from fuzzcli.model.wording import line_text, listed, rounded_text
from fuzzcli.tables.table import Table

_RULES_SHOWN = 40
_BLOCKS = " ▁▂▃▄▅▆▇█"
_PLOT_WIDTH, _BAR_WIDTH = 49, 30


def show_model(
    model: Model, importance: dict[str, dict[str, float]], data: Table | None, everything: bool
) -> None:
    """`importance` holds each input's share for each output that is to be explained."""
    names = dict.fromkeys(each for name in importance for each in outputs_behind(model, name))
    outputs = [each for each in model.outputs if each.name in names]
    rules = [rule for rule in model.rules if any(each.output in names for each in rule.conclusions)]
    opening = [line.strip() for line in model.header[:1]]
    blocks: list[RenderableType] = ["\n".join([*opening, size_text(model)])]
    blocks += (" ".join(output_sentences(model, each)) for each in outputs)
    if rules:
        blocks.append(_sentences(model, rules, len(rules) if everything else _RULES_SHOWN))
    blocks += (_ranking(name, shares, data) for name, shares in importance.items() if any(shares.values()))
    print_blocks([*blocks, *_drawings([*model.inputs, *outputs])])


def _sentences(model: Model, rules: Sequence[Rule], most: int) -> RenderableType:
    table = grid("line", "rule")
    table.columns[0].justify = "right"
    for rule in rules[:most]:
        table.add_row(line_text(rule), rule_sentence(model, rule))
    if len(rules) > most:
        table.add_row("", more_text(len(rules) - most))
    return table


def _ranking(name: str, shares: dict[str, float], data: Table | None) -> RenderableType:
    table, largest = grid("", "", ""), max(shares.values())
    table.columns[1].justify = "right"
    for source, share in shares.items():
        table.add_row(source, f"{share:.0%}", Text("█" * round(_BAR_WIDTH * share / largest), style="cyan"))
    cases = "cases spread over their ranges" if data is None else "the table's rows"
    return Group(Text(f"Inputs by how much they move {name}, on {cases}:", style="bold"), table)


def _drawings(variables: Sequence[Variable]) -> Iterator[RenderableType]:
    """One drawing for all the variables that have the same terms over the same range."""
    alike: dict[object, list[Variable]] = {}
    for each in variables:
        if each.terms:
            key = extent(each), tuple((term.name, term.shape) for term in each.terms)
            alike.setdefault(key, []).append(each)
    margin = max((len(term.name) for each in variables for term in each.terms), default=0)
    for group in alike.values():
        low, high = extent(group[0])
        table = grid("", "")
        table.columns[0].min_width, table.columns[1].no_wrap = min(margin, 28), True
        for term in group[0].terms:
            table.add_row(term.name, Text(_skyline(term.shape, low, high), style="cyan"))
        table.add_row("", _scale(low, high), style="dim")
        yield Group(Text(listed([each.name for each in group]), style="bold"), table)


def _skyline(shape: Shape, low: float, high: float) -> str:
    x = np.linspace(low, high, _PLOT_WIDTH)
    degrees = shape.degree(x)
    # A peak between two columns is drawn in the nearer one, so that no term is too thin to see.
    knots = np.clip(shape.knots, low, high)
    np.maximum.at(degrees, np.abs(x[:, None] - knots).argmin(axis=0), shape.degree(knots))
    return "".join(_BLOCKS[level] for level in np.ceil(degrees * 8 - 0.25).astype(np.intp))


def _scale(low: float, high: float) -> str:
    left, middle, right = cell_text(low), rounded_text(low / 2 + high / 2, 6), cell_text(high)
    line = middle.center(_PLOT_WIDTH)
    if max(len(left), len(right)) >= line.index(middle):
        line = " " * _PLOT_WIDTH
    return left + line[len(left) : -len(right)] + right
