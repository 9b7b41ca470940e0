"""A learned model on one screen: its rules with their record, and the terms that they use."""

from collections.abc import Sequence

from rich.text import Text

from fuzzcli.analysis.coverage import RuleCoverage
from fuzzcli.analysis.metric_names import UNDEFINED, value_text
from fuzzcli.analysis.sentences import counted
from fuzzcli.cli.console import grid, out
from fuzzcli.language.phrases import conclusion_text, name_text, rule_words, shape_text
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Rule

MOST_RULES, MOST_INPUTS, MOST_LINES = 24, 16, 3
"""What goes beyond these is left to the file. The lines are those of one side of a rule."""
_KEYWORDS = r"\b(?:IF|THEN|AND|OR|IS|NOT|WITH|BASELINE|AT LEAST|AT MOST)\b"


def screen_width() -> int:
    return min(out.width, 120) if out.is_terminal else 80


def show_rules(model: Model, rules: Sequence[RuleCoverage]) -> None:
    judged = any(rule.precision.value is not None for rule in rules)
    averaged = any(rule.mean is not None for rule in rules)
    lines = [(f"{each.rows:,}", _record(each)) for each in rules[:MOST_RULES]]
    header = ("rows", "right" if judged else "mean" if averaged else "")
    rows_width, record_width = (max(map(len, column)) for column in zip(header, *lines, strict=True))

    def margin(rows: str, record: str) -> str:
        return f"{rows:>{rows_width}}  " + (f"{record:>{record_width}}  " if record_width else "")

    out.print(margin(*header).rstrip(), style="dim")
    blank = margin("", "")
    for figures, each in zip(lines, rules, strict=False):
        first, *rest = _rule_lines(each.link.rule, screen_width() - len(blank))
        _show_line(margin(*figures), first)
        for line in rest:
            _show_line(blank, line)
    if len(rules) > MOST_RULES:
        out.print(f"{blank}… and {len(rules) - MOST_RULES:,} more in the file", style="dim")
    for baseline in model.baselines[:MOST_RULES]:
        _show_line(blank, f"BASELINE {conclusion_text(baseline.conclusion)}")


def _record(rule: RuleCoverage) -> str:
    if rule.precision.value is not None:
        return f"{rule.precision.value:.0%}"
    return value_text("bias", rule.mean) if rule.mean is not None else UNDEFINED * (not rule.rows)


def _show_line(margin: str, line: str) -> None:
    text = Text(line)
    text.highlight_regex(_KEYWORDS, "cyan")
    out.print(Text(margin) + text, soft_wrap=True)


def _rule_lines(rule: Rule, width: int) -> list[str]:
    when, then = rule_words(rule)
    whole = " ".join([*when, *then])
    return [whole] if len(whole) <= width else [*_wrapped(when, "", width), *_wrapped(then, "  ", width)]


def _wrapped(words: Sequence[str], indent: str, width: int) -> list[str]:
    lines = [indent + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) + 2 * (len(lines) == MOST_LINES) < width:
            lines[-1] += f" {word}"
        elif len(lines) < MOST_LINES:
            lines.append(f"   {word}")
        else:
            return [*lines[:-1], f"{lines[-1]} …"]
    return lines


def show_terms(model: Model) -> None:
    inputs = [each for each in model.inputs if each.terms]
    if not 0 < len(inputs) <= MOST_INPUTS:
        return
    names = [name_text(each.name) for each in inputs]
    pad = min(max(map(len, names)), screen_width() // 2)
    out.print()
    for name, each in zip(names, inputs, strict=True):
        *others, last = (f"{name_text(term.name)} = {shape_text(term.shape)}" for term in each.terms)
        first, *rest = _wrapped([*(f"{text}," for text in others), last], "", screen_width() - pad - 2)
        for label, line in ((name, first), *(("", line.strip()) for line in rest)):
            out.print(Text(f"{label:<{pad}}  ") + Text(line, "dim"), soft_wrap=True)


def show_impact(impact: Sequence[tuple[str, float]], most: int = 10) -> None:
    ranked = sorted(impact, key=lambda item: -item[1])
    if not ranked or not ranked[0][1]:
        return
    table = grid("", "", "")
    for name, moved in ranked[:most]:
        table.add_row(name, f"{moved:.3g}", "█" * round(20 * moved / ranked[0][1]))
    out.print()
    rest = f" (the top {most} of {counted(len(ranked), 'input')})" if len(ranked) > most else ""
    out.print(f"Impact: how far each input's terms moved{rest}", style="bold")
    out.print(table)
