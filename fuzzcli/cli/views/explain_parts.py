"""Pieces that the explanations of a case and of a model share."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text

from fuzzcli.cli.console import out, screen_width
from fuzzcli.language.phrases import rule_words
from fuzzcli.model.statements import Rule

_SHORT_RULE = 48


def print_blocks(blocks: Iterable[RenderableType]) -> None:
    """With a blank line between them, and no spaces at the ends of lines."""
    width = screen_width()
    for at, block in enumerate(blocks):
        if at:
            out.print()
        for segments in out.render_lines(block, out.options.update_width(width), pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            out.print(line, soft_wrap=True)


def rule_cell(rule: Rule) -> Text:
    """On one line if it is short; else with its name and its two sides on lines of their own."""
    sides = [" ".join(words) for words in rule_words(rule)]
    name = f"{rule.name}\n" if rule.name else ""
    return Text.assemble((name, "bold"), (" " if sum(map(len, sides)) < _SHORT_RULE else "\n").join(sides))
