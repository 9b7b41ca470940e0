"""Model → text, in the one canonical layout. Parsing the text gives the same Model."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from fuzzcli.language.phrases import (
    conclusion_text,
    label_text,
    linear_text,
    name_text,
    options_text,
    quoted,
    rule_words,
    shape_text,
    value_text,
)
from fuzzcli.language.tokens import VERSION
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.shapes import partition
from fuzzcli.model.statements import (
    Baseline,
    Expectation,
    Input,
    Output,
    Rule,
    Setting,
    Term,
    Variable,
    Written,
)

WIDTH = 120
_FIELDS = ("settings", "inputs", "outputs", "baselines", "rules", "expectations")


def print_model(model: Model) -> str:
    lines = [*_comment_lines(model.header), f"FUZZ {VERSION}"]
    previous = "settings"
    for field, group in _groups(model):
        block = _block(group)
        stands_alone = field in ("inputs", "outputs") or (isinstance(group[0], Rule) and _is_headed(group[0]))
        section = "" if stands_alone else "rules" if field == "baselines" else field
        if not section or section != previous or group[0].comments:
            lines.append("")
        lines += block
        previous = section
    if model.footer:
        lines += ["", *_comment_lines(model.footer)]
    return "\n".join(lines) + "\n"


def _groups(model: Model) -> Iterator[tuple[str, list[Any]]]:
    """The statements in the file's order; inputs that were declared together come as one group."""
    group: list[Any] = []
    field_of_group = ""
    for field, statement in _in_order(model):
        if field == field_of_group == "inputs" and _declared_alike(group[0], statement):
            group.append(statement)
            continue
        if group:
            yield field_of_group, group
        field_of_group, group = field, [statement]
    if group:
        yield field_of_group, group


def _in_order(model: Model) -> Iterator[tuple[str, Any]]:
    """Added statements follow the last of their kind, and new kinds take their usual place."""
    waiting = {field: deque(getattr(model, field)) for field in _FIELDS}
    order = list(model.order)
    for rank, field in enumerate(_FIELDS):
        if field not in order:
            later = (position for position, other in enumerate(order) if other in _FIELDS[rank:])
            order.insert(next(later, len(order)), field)
    last = {field: position for position, field in enumerate(order)}
    for position, field in enumerate(order):
        queue = waiting[field]
        for _ in range(len(queue) if position == last[field] else min(1, len(queue))):
            yield field, queue.popleft()


def _is_bare_follower(item: Input | Term) -> bool:
    return item.joined and not item.comments and item.remark is None


def _declared_alike(first: Input, other: Input) -> bool:
    same = replace(first, name=other.name, comments=(), remark=None) == other
    return same and _is_bare_follower(other) and other.column is None


def _block(group: Sequence[Any]) -> list[str]:
    statement = group[0]
    if isinstance(statement, Rule):
        return _commented(statement, _rule_lines(statement))
    if isinstance(statement, Variable):
        words = _input_words(group) if isinstance(statement, Input) else _output_words(group[0])
        return [*_commented(statement, _wrapped(words)), *_term_lines(statement.terms)]
    if isinstance(statement, Setting):
        return _commented(statement, [f"SET {options_text(statement.options)}"])
    if isinstance(statement, Baseline):
        return _commented(statement, [f"BASELINE {conclusion_text(statement.conclusion)}"])
    return _commented(statement, _wrapped(_expectation_words(statement)))


def _comment_lines(comments: Iterable[str], indent: str = "") -> list[str]:
    # A line break in a comment, such as one from a column's name, must not end the comment.
    lines = (line for text in comments for line in text.replace("\r", "\n").split("\n"))
    return [f"{indent}#{line}".rstrip() for line in lines]


def _commented(item: Written, lines: list[str], indent: str = "") -> list[str]:
    if item.remark is not None:
        lines[-1] += "  " + " ".join(_comment_lines([item.remark]))
    return [*_comment_lines(item.comments, indent), *lines]


def _wrapped(words: Sequence[str], indent: str = "", hanging: str = "    ") -> list[str]:
    lines = [indent + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) < WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(hanging + word)
    return lines


def _listed(keyword: str, items: Iterable[str]) -> list[str]:
    words = [f"{item}," for item in items]
    if words:
        words[-1] = words[-1][:-1]
        words[0] = f"{keyword} {words[0]}"
    return words


def _source_words(variable: Variable) -> Iterator[str]:
    if variable.column is not None:
        yield f"FROM {quoted(variable.column)}"
    if variable.range:
        low, high = map(number_text, variable.range)
        yield f"RANGE {low} TO {high}{' CLAMPED' * variable.clamped}"


def _input_words(group: Sequence[Input]) -> list[str]:
    first = group[0]
    return [
        *_listed("INPUT", (name_text(each.name) for each in group)),
        *_source_words(first),
        *_listed("CATEGORIES", map(label_text, first.categories)),
        *_listed("MISSING WHEN", map(label_text, first.missing_when)),
        *([] if first.fill is None else [f"FILL {value_text(first.fill)}"]),
    ]


def _output_words(output: Output) -> list[str]:
    return [
        f"OUTPUT {name_text(output.name)}",
        *_source_words(output),
        *_listed("CLASSES", map(label_text, output.classes)),
        *_listed("SCORES", map(linear_text, output.scores)),
        *([] if output.default is None else [f"DEFAULT {value_text(output.default)}"]),
        *(["HIDDEN"] if output.hidden else []),
        *([f"USING {options_text(output.options)}"] if output.options.given() else []),
    ]


def _expectation_words(expectation: Expectation) -> list[str]:
    value = expectation.value
    claim = (
        "IS UNDECIDED" if value is None else f"{'IS' if isinstance(value, str) else '='} {value_text(value)}"
    )
    within = "" if expectation.within is None else f" WITHIN {number_text(expectation.within)}"
    cells = (
        f"{name_text(name)} = {'MISSING' if cell is None else label_text(cell)}"
        for name, cell in expectation.given
    )
    return [f"EXPECT {name_text(expectation.output)} {claim}{within}", *_listed("GIVEN", cells)]


def expectation_text(expectation: Expectation) -> str:
    return " ".join(_expectation_words(expectation))


def _is_headed(rule: Rule) -> bool:
    return rule.name is not None or rule.locked


def _rule_lines(rule: Rule) -> list[str]:
    when, then = rule_words(rule)
    because = [] if rule.because is None else [f"  BECAUSE {quoted(rule.because)}"]
    if _is_headed(rule):
        name = "" if rule.name is None else f" {label_text(rule.name)}"
        return [
            f"RULE{name}{' LOCKED' * rule.locked}",
            *_wrapped(when, "  "),
            *_wrapped(then, "  "),
            *because,
        ]
    if len(line := " ".join([*when, *then])) <= WIDTH:
        return [line, *because]
    return [*_wrapped(when), *_wrapped(then, "  "), *because]


def _term_lines(terms: Sequence[Term]) -> list[str]:
    rows = [row for run in _runs(terms) for row in _definitions(run)]
    width = max((len(names) for _, names, _ in rows), default=0)
    lines = []
    for term, names, definition in rows:
        lines += _commented(term, [f"  {names:<{width}} = {definition}{' LOCKED' * term.locked}"], "  ")
    return lines


def _runs(terms: Sequence[Term]) -> list[list[Term]]:
    runs: list[list[Term]] = []
    for term in terms:
        if runs and _is_bare_follower(term) and term.locked == runs[-1][0].locked:
            runs[-1].append(term)
        else:
            runs.append([term])
    return runs


def _definitions(run: list[Term]) -> list[tuple[Term, str, str]]:
    """One `partition` if the terms still form one, and otherwise a line each."""
    peaks = [*run[0].shape.arguments[:1], *(each for term in run[1:] for each in term.shape.arguments[1:2])]
    if 1 < len(run) == len(set(peaks)) and partition(peaks) == tuple(term.shape for term in run):
        names = ", ".join(name_text(term.name) for term in run)
        return [(run[0], names, f"partition({', '.join(map(number_text, peaks))})")]
    return [(term, name_text(term.name), shape_text(term.shape)) for term in run]
