"""FLL → Model. Versions 4 to 8 are read, with the meanings of fuzzylite 6 unless 8 wrote the file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from fuzzcli.formats.foreign_shapes import FAR
from fuzzcli.formats.importing import fuzzylite
from fuzzcli.formats.importing.assembly import import_model
from fuzzcli.formats.importing.draft import Draft, DraftVariable, numbered_lines
from fuzzcli.formats.importing.sentences import read_rule
from fuzzcli.formats.importing.tokens import SENTENCE, Tokens
from fuzzcli.formats.rewriting import connectives
from fuzzcli.formats.tools import FUZZYLITE, FUZZYLITE_8, Tool
from fuzzcli.formats.vocabulary import FLL, Words
from fuzzcli.model.diagnostics import FuzzError, Span, error, suggest
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import WEIGHTED_DEFUZZIFIERS, Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Rule

MAGNIFIED = "weights_times_1e100_"
"""Begins the name of a block whose weights we multiplied by FAR, to keep fuzzylite from dropping rules."""
# An output as a program writes it, but without a resolution, which only version 8 leaves out.
_WRITTEN_BY_8 = re.compile(
    r"\.[0-9]{3}\n  lock-range: \w+\n  aggregation: \w+\n  defuzzifier: (?!Weighted)\w+\n"
)
_VARIABLE_KEYS = ("name", "description", "enabled", "range", "lock-range", "term")
_OUTPUT_KEYS = ("aggregation", "accumulation", "defuzzifier", "default", "lock-previous", "lock-valid")
_BLOCK_KEYS = ("conjunction", "disjunction", "implication", "activation", "rule")
_KEYS = {
    "engine": ("name", "description"),
    "inputvariable": _VARIABLE_KEYS,
    "outputvariable": _VARIABLE_KEYS + _OUTPUT_KEYS,
    "ruleblock": ("name", "description", "enabled", *_BLOCK_KEYS),
}


class _Line(NamedTuple):
    key: str
    value: str
    span: Span
    """Of the value."""

    def words(self) -> Tokens:
        return Tokens(self.value, self.span, SENTENCE)

    def flag(self) -> bool:
        return self.words().expect("true", "false").text.lower() == "true"

    def operator(self, words: Words[Operator]) -> Operator | None:
        return None if self.value.lower() in ("", "none") else words.read(self.value, self.span)


def read_fll(text: str, path: str = "") -> Model:
    return import_model(_read, text, path)


def _read(text: str) -> Draft:
    draft, sections = Draft(FUZZYLITE_8 if _WRITTEN_BY_8.search(text) else FUZZYLITE), list(_sections(text))
    inputs = [head.value for head, *_ in sections if head.key == "inputvariable"]
    for head, *lines in sections:
        if head.key == "engine":
            draft.comments += (line.value for line in lines if line.key == "description" and line.value)
        elif head.key == "ruleblock":
            _rule_block(draft, head, lines)
        else:
            output = head.key == "outputvariable"
            variable = draft.add_variable(head.words().name().text, head.span, output=output)
            for line in lines:
                _property(variable, line, inputs)
            if output:
                _check_output(variable, lines, draft.tool)
    return fuzzylite.interpret(draft)


def _sections(text: str) -> Iterator[list[_Line]]:
    section: list[_Line] = []
    for content, (number, column, length) in numbered_lines(text, "#"):
        written, colon, rest = content.partition("#")[0].partition(":")
        key, value, whole = written.strip().lower(), rest.strip(), Span(number, column, length)
        line = _Line(key, value, Span(number, column + len(written) + 1 + rest.find(value), len(value)))
        if not colon:
            raise error("syntax", "expected a line of the form key: value", span=whole)
        if key in _KEYS:
            yield from [section] if section else []
            section = [line]
        elif section and key in _KEYS[section[0].key]:
            section.append(line)
        else:
            known = (*_KEYS[section[0].key], *_KEYS) if section else _KEYS
            raise error("syntax", f'"{written.strip()}" has no meaning here', suggest(key, known), span=whole)
    if not section:
        raise error("syntax", "the file is empty", "an FLL file starts with Engine: NAME")
    yield section


def _property(variable: DraftVariable, line: _Line, inputs: list[str]) -> None:
    words = line.words()
    match line.key:
        case "description" if line.value:
            variable.comments.append(line.value)
        case "enabled" if not line.flag():
            raise fuzzylite.disabled(variable.name, line.span)
        case "range":
            variable.range = words.number(finite=False), words.number(finite=False)
            words.expect("")
        case "lock-range":
            variable.clamped = line.flag()
        case "lock-previous" | "lock-valid" if line.flag():
            raise fuzzylite.holds_previous_value(line.span)
        case "default":
            variable.set_default(words.number(finite=False))
        case "aggregation" | "accumulation" if combine := line.operator(FLL.combines):
            variable.options["combine"] = combine
        case "defuzzifier" if line.value.lower() not in ("", "none"):
            variable.options["defuzzify"] = FLL.defuzzifiers.read(*words.take())
            if words.at_number():
                variable.options["samples"] = int(words.number())
        case "term":
            _term(variable, line, inputs)


def _term(variable: DraftVariable, line: _Line, inputs: list[str]) -> None:
    words = line.words()
    name, kind = words.name("the term's name"), words.name("a shape")
    end = kind.span.column + kind.span.length
    rest = Tokens(line.value[end - line.span.column :], Span(line.span.line, end))
    variable.add_term(name.text, fuzzylite.read_term(kind, rest, inputs, FLL), line.span)
    rest.expect("")


def _check_output(output: DraftVariable, lines: list[_Line], tool: Tool) -> None:
    options = output.options
    if tool is FUZZYLITE_8 and options.get("defuzzify") in ("mom", "bisector"):
        output.comments.append(f"This is fuzzylite 6's {options['defuzzify']}; that of version 8 differs.")
    if options.get("defuzzify") in WEIGHTED_DEFUZZIFIERS:
        if tool is FUZZYLITE:
            # Version 6 weighs each rule, whatever the aggregation.
            options.pop("combine", None)
        insists = any(line.key == "defuzzifier" and line.value.endswith("TakagiSugeno") for line in lines)
        for value, span in output.terms.values():
            if insists and isinstance(value, Shape):
                raise error("unsupported", "a Takagi-Sugeno output takes constants and formulas", span=span)
    elif output.terms and "defuzzify" not in options:
        raise _absent(output.name, "defuzzifier", output.span)
    elif output.terms and "combine" not in options:
        raise _absent(output.name, "aggregation", output.span)


def _absent(owner: str, key: str, span: Span | None) -> FuzzError:
    return error("bad-option", f"{owner} has no {key}, so fuzzylite cannot run it either", span=span)


def _rule_block(draft: Draft, head: _Line, lines: list[_Line]) -> None:
    if any(line.key == "enabled" and not line.flag() for line in lines):
        draft.comments.append(f"The disabled rule block on line {head.span.line} is left out.")
        return
    operators = Options(**dict(pair for line in lines for pair in _block_options(line, draft.tool)))
    magnified = head.value.startswith(MAGNIFIED)
    for line in lines:
        if line.key == "rule" and line.value:
            words = line.words()
            rule = read_rule(words, FUZZYLITE)
            words.expect("")
            for field, key in (("and_", "conjunction"), ("or_", "disjunction")):
                if getattr(operators, field) is None and field in connectives(rule.condition):
                    raise _absent("this rule's block", key, rule.span)
            if magnified:
                rule, operators = _without_factor(rule), replace(operators, cutoff=0.0)
            draft.add_rule(rule, operators)


def _without_factor(rule: Rule) -> Rule:
    weights = (replace(each, weight=float(f"{each.weight / FAR:.15g}")) for each in rule.conclusions)
    return replace(rule, conclusions=tuple(weights))


def _block_options(line: _Line, tool: Tool) -> Iterator[tuple[str, Any]]:
    # Up to version 5, the implication was called activation.
    if line.key == "implication" or (line.key == "activation" and line.value in FLL.ands):
        yield "implication", line.operator(FLL.ands)
    elif line.key == "conjunction":
        yield "and_", line.operator(FLL.ands)
    elif line.key == "disjunction":
        yield "or_", line.operator(FLL.ors)
    elif line.key == "activation":
        yield "cutoff", max(_threshold(line), tool.habits.cutoff or 0)


def _threshold(line: _Line) -> float:
    """The least strength that fires a rule. fuzzylite counts numbers within its cutoff as equal."""
    words, slack = line.words(), FUZZYLITE.habits.cutoff or 0
    if words.accept("general", "none", ""):
        return 0.0
    if words.accept("threshold") and words.at(">", ">="):
        return (slack if words.take().text == ">" else -slack) + words.number()
    message = f'the activation "{line.value}" has no counterpart: here every rule counts by its own strength'
    raise error("unsupported", message, "General and Threshold > are read", span=line.span)
