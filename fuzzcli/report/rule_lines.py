"""The rules on the page: a line for each, and how they become an answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fuzzcli.analysis.evaluating.coverage import RuleCoverage
from fuzzcli.analysis.evaluating.metrics import AMOUNT, RATE, UNDEFINED
from fuzzcli.analysis.sentences import output_sentences, rule_sentence
from fuzzcli.analysis.variables import outputs_behind
from fuzzcli.model.model import Link
from fuzzcli.model.wording import line_text, listed
from fuzzcli.report.charts.palette import BLUE, MUTED, class_colours
from fuzzcli.report.grids import Stated, stated
from fuzzcli.report.subject import Subject
from fuzzcli.stats.intervals import Figure


class RuleLine(NamedTuple):
    line: str
    name: str
    sentence: str
    colour: str
    bar: float
    """From 0 to 1."""
    amount: str
    quality: Stated = Stated("")


def rule_lines(subject: Subject, coverage: Sequence[RuleCoverage]) -> list[tuple[int, RuleLine]]:
    """Each rule with the rows that it covers; a line for each conclusion, where their figures differ."""
    alike: dict[object, list[RuleCoverage]] = {}
    for each in coverage:
        alike.setdefault((each.link.position, each.rows, each.precision), []).append(each)
    return [(group[0].rows, _covering(subject, group)) for group in alike.values()]


def _covering(subject: Subject, group: Sequence[RuleCoverage]) -> RuleLine:
    first, links = group[0], [each.link for each in group]
    if 0 < first.rows < subject.least:
        return rule_line(subject, links, 0.0, f"<{subject.least}")._replace(quality=Stated(UNDEFINED))
    quality = stated(RATE, first.precision) if subject.output.classes else stated(AMOUNT, Figure(first.mean))
    return rule_line(subject, links, first.coverage.value or 0.0, f"{first.rows:,}")._replace(quality=quality)


def rule_line(subject: Subject, links: Sequence[Link], bar: float, amount: str) -> RuleLine:
    rule, conclusion = links[0].rule, links[0].conclusion
    sentence = rule_sentence(
        subject.model, replace(rule, conclusions=tuple(each.conclusion for each in links))
    )
    own = conclusion.output == subject.output.name and conclusion.weight > 0
    colour = class_colours(subject.target).get(str(conclusion.value), BLUE) if own else MUTED
    return RuleLine(line_text(rule), rule.name or "", sentence, colour, bar, amount)


def mechanics(subject: Subject) -> list[str]:
    """How the output turns rules into an answer, then the outputs behind it, those that are alike as one."""
    model, alike = subject.model, dict[str, list[str]]()
    behind = outputs_behind(model, subject.output.name)
    for output in (subject.output, *(each for each in model.outputs if each.name in behind[1:])):
        words = " ".join(output_sentences(model, output))
        alike.setdefault(words.removeprefix(output.name), []).append(output.name)
    return [f"{'Each of ' * (len(names) > 1)}{listed(names)}{words}" for words, names in alike.items()]
