"""Pieces that the explanations of a case and of a model share."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text

from fuzzcli.analysis.sentences import figure
from fuzzcli.cli.console import out
from fuzzcli.language.phrases import rule_words
from fuzzcli.model.statements import Rule

_PIPED_WIDTH, _WIDEST = 80, 110
_SHORT_RULE = 48


def print_blocks(blocks: Iterable[RenderableType]) -> None:
    """With a blank line between them, and no spaces at the ends of lines."""
    width = min(out.width, _WIDEST) if out.is_terminal else _PIPED_WIDTH
    for at, block in enumerate(blocks):
        if at:
            out.print()
        for segments in out.render_lines(block, out.options.update_width(width), pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            out.print(line, soft_wrap=True)


def answer_text(prediction: str | float | None) -> str:
    return figure(prediction, 6) if isinstance(prediction, float) else prediction or "undecided"


def line_of(rule: Rule) -> str:
    return str(rule.span.line) if rule.span else ""


def rule_cell(rule: Rule) -> Text:
    """On one line if it is short; else with its name and its two sides on lines of their own."""
    sides = [" ".join(words) for words in rule_words(rule)]
    name = f"{rule.name}\n" if rule.name else ""
    return Text.assemble((name, "bold"), (" " if sum(map(len, sides)) < _SHORT_RULE else "\n").join(sides))


def more_rules(count: int) -> Text:
    return Text(f"… and {count:,} more; --all shows them", style="dim")
