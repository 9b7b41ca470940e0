"""A learned model on one screen: its rules with their record, and the terms that they use."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby

from rich.cells import cell_len
from rich.text import Text

from fuzzcli.analysis.evaluating.coverage import RuleCoverage
from fuzzcli.analysis.evaluating.metrics import AMOUNT, UNDEFINED
from fuzzcli.cli.console import out, screen_width
from fuzzcli.cli.views.grid import grid
from fuzzcli.language.phrases import conclusion_text, name_text, rule_words, shape_text
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Rule
from fuzzcli.model.wording import counted
from fuzzcli.stats.intervals import Figure

RULE_LINES, TERM_LINES, SIDE_LINES = 100, 30, 3
"""The most lines for all rules, for all terms, and for one side of a rule. The rest is left to the file."""
_KEYWORDS = r"\b(?:IF|THEN|AND|OR|IS|NOT|WITH|BASELINE|AT LEAST|AT MOST)\b"


def show_rules(model: Model, coverage: Sequence[RuleCoverage]) -> None:
    rules = [_joined(list(own)) for _, own in groupby(coverage, lambda each: each.link.position)]
    judged = any(rule.precision.value is not None for rule in rules)
    averaged = any(rule.mean is not None for rule in rules)
    header = ("rows", "right" if judged else "mean" if averaged else "")
    records = [(f"{each.rows:,}", _record(each)) for each in rules]
    rows_width, record_width = (max(map(len, column)) for column in zip(header, *records, strict=True))

    def margin(rows: str, record: str) -> str:
        return f"{rows:>{rows_width}}  " + (f"{record:>{record_width}}  " if record_width else "")

    if rules:
        out.print((margin(*header) + _legend(model)).rstrip(), style="dim", soft_wrap=True)
    blank, used = margin("", ""), 0
    for shown, (record, each) in enumerate(zip(records, rules, strict=True)):
        if used >= RULE_LINES:
            out.print(f"{blank}… and {len(rules) - shown:,} more in the file", style="dim")
            return
        lines = _rule_lines(each.link.rule, screen_width() - len(blank))
        for number, line in enumerate(lines):
            _show_line(blank if number else margin(*record), line)
        used += len(lines)
    for baseline in model.baselines:
        _show_line(blank, f"BASELINE {conclusion_text(baseline.conclusion)}")


def _joined(conclusions: list[RuleCoverage]) -> RuleCoverage:
    """A rule that speaks for several classes is right on a row that has any of them."""
    backed = {
        each.link.conclusion.value: each.precision.value
        for each in conclusions
        if each.link.conclusion.weight > 0
    }
    shares = [share for share in backed.values() if share is not None]
    return replace(conclusions[0], precision=Figure(sum(shares))) if shares else conclusions[0]


def _legend(model: Model) -> str:
    output = model.visible_outputs[-1] if model.visible_outputs else model.outputs[-1]
    if model.gives_probabilities(output):
        return "each rule adds its points to a class, as far as it holds"
    return "each rule adds its amount, as far as it holds" if model.baselines_of(output) else ""


def _record(rule: RuleCoverage) -> str:
    if rule.precision.value is not None:
        return f"{rule.precision.value:.0%}"
    return AMOUNT.value_text(rule.mean) if rule.mean is not None else UNDEFINED * (not rule.rows)


def _show_line(margin: str, line: str) -> None:
    text = Text(line)
    text.highlight_regex(_KEYWORDS, "cyan")
    out.print(Text(margin) + text, soft_wrap=True)


def _rule_lines(rule: Rule, width: int) -> list[str]:
    when, then = rule_words(rule)
    whole = " ".join([*when, *then])
    return [whole] if cell_len(whole) <= width else [*_wrapped(when, "", width), *_wrapped(then, "  ", width)]


def _wrapped(pieces: Sequence[str], indent: str, width: int) -> list[str]:
    parts = ([piece] if len(piece) < width - 4 else re.split(" (?=OR |AND )", piece) for piece in pieces)
    first, *rest = chain.from_iterable(parts)
    lines = [indent + first]
    for part in rest:
        if len(lines[-1]) + len(part) + 2 * (len(lines) == SIDE_LINES) < width:
            lines[-1] += f" {part}"
        elif len(lines) < SIDE_LINES:
            lines.append(f"   {part}")
        else:
            return [*lines[:-1], f"{lines[-1]} …"]
    return lines


def show_terms(model: Model) -> None:
    terms = {name_text(each.name): each.terms for each in model.inputs if each.terms}
    pad, lines = min(max(map(cell_len, terms), default=0), screen_width() // 2), []
    for name, own in terms.items():
        *others, last = (f"{name_text(term.name)} = {shape_text(term.shape)}" for term in own)
        wrapped = _wrapped([*(f"{text}," for text in others), last], "", screen_width() - pad - 2)
        lines += [("" if number else name, line.strip()) for number, line in enumerate(wrapped)]
    if 0 < len(lines) <= TERM_LINES:
        out.print()
        for name, line in lines:
            out.print(
                Text.assemble(name, " " * (max(0, pad - cell_len(name)) + 2), (line, "dim")), soft_wrap=True
            )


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
