"""`.fis` → Model, with the meanings of the program that the file shows signs of."""

import math
import re
from collections.abc import Container
from dataclasses import dataclass, field

from fuzzcli.formats.fis.rules import read_numbered_rule
from fuzzcli.formats.importing import fuzzylite
from fuzzcli.formats.importing.assembly import import_model
from fuzzcli.formats.importing.draft import Draft, DraftVariable, numbered_lines
from fuzzcli.formats.importing.terms import join_twins
from fuzzcli.formats.importing.tokens import LONGEST_WORD, Token, Tokens
from fuzzcli.formats.naming import unused_name
from fuzzcli.formats.tools import FUZZYLITE, MATLAB, OCTAVE, Tool
from fuzzcli.formats.vocabulary import FIS, FUZZYLITE_FIS_SHAPES
from fuzzcli.language.limits import MAX_RULES
from fuzzcli.language.validation import too_many
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.model import Model
from fuzzcli.model.options import WEIGHTED_DEFUZZIFIERS, Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Linear

_HEADING = re.compile(r"\[\s*([A-Za-z]+)\s*([0-9]{0,9})\s*\]")
_TERM = re.compile(
    r"""['"](?P<name>.{0,1000}?)['"]\s*:\s*['"](?P<kind>[^'"]*)['"]"""
    r"""[\s,]*\[(?P<numbers>[^\]]*)\](?P<rest>.*)"""
)
_FUZZYLITE_SIGNS = re.compile(
    "|".join(
        ["generated with fuzzylite", "qtfuzzylite", "LockPrevious", "Version=[4-9]", *FUZZYLITE_FIS_SHAPES]
    )
)
_OCTAVE_SIGNS = re.compile(
    r"Octave|fuzzy-logic-toolkit|Method[ \t]*=[ \t]*'[a-z]+_(?:product|sum|difference)'"
)
_PI = re.compile(
    r"(?<![\w.])(?:(?P<times>[0-9]{1,9}(?:\.[0-9]{1,17})?)\*)?pi(?:/(?P<over>[1-9][0-9]{0,9}))?(?![\w.])"
)
_QUOTED = re.compile(r"""(['"])(.*?)\1[\s;]*(?:[%#].*)?""")
_HEDGED = re.compile(r"[0-9]\.0?[1-9]")


@dataclass
class _Section:
    kind: str
    number: int
    span: Span
    lines: list[Token] = field(default_factory=list)

    def entries(self) -> list[tuple[str, Token]]:
        """Each line's key in lower case, and its value."""
        found = []
        for text, span in self.lines:
            key, equals, value = text.partition("=")
            if not equals:
                raise error("syntax", "expected a line of the form Key=value", span=span)
            value = value.lstrip()
            found.append(
                (
                    key.strip().lower(),
                    Token(value, Span(span.line, span.column + len(text) - len(value), len(value))),
                )
            )
        return found


def read_fis(text: str, path: str = "") -> Model:
    return import_model(_read, text, path)


def _read(text: str) -> Draft:
    sections = _sections(text)
    system = {key: _unquoted(value) for each in sections["system"] for key, value in each.entries()}
    rule_lines = [line for section in sections["rules"] for line in section.lines]
    draft = Draft(_tool(text, rule_lines))
    if "typereductionmethod" in system:
        raise error(
            "unsupported", "type-2 systems are not supported", span=system["typereductionmethod"].span
        )
    if len(rule_lines) > MAX_RULES:
        raise FuzzError(too_many("rules", MAX_RULES, rule_lines[MAX_RULES].span))
    _check_counts(
        system, inputs=len(sections["input"]), outputs=len(sections["output"]), rules=len(rule_lines)
    )
    names: dict[str, None] = {}
    for kind in ("input", "output"):
        inputs = list(names)
        for section in sorted(sections[kind], key=lambda each: each.number):
            names[_variable(draft, section, system, names, inputs)] = None
    operators = _operators(system)
    terms = [(each.name, list(each.terms)) for each in (*draft.inputs, *draft.outputs)]
    for line in rule_lines:
        if rule := read_numbered_rule(line, terms[: len(draft.inputs)], terms[len(draft.inputs) :]):
            draft.add_rule(rule, operators)
    if draft.tool is OCTAVE:
        join_twins(draft)
    return fuzzylite.interpret(draft) if draft.tool is FUZZYLITE else draft


def _sections(text: str) -> dict[str, list[_Section]]:
    sections: dict[str, list[_Section]] = {kind: [] for kind in ("system", "input", "output", "rules")}
    current = None
    for line, span in numbered_lines(text, ("%", "#", "//")):
        if heading := _HEADING.match(line):
            current = _Section(heading[1].lower(), int(heading[2] or 0), span)
            if current.kind not in sections:
                raise error("syntax", f"a .fis file has no section {heading[0]}", span=span)
            sections[current.kind].append(current)
        elif current is None:
            raise error("syntax", "a .fis file starts with [System]", span=span)
        else:
            current.lines.append(Token(line, span))
    if not sections["system"]:
        raise error("syntax", "the file has no [System] section")
    return sections


def _tool(text: str, rule_lines: list[Token]) -> Tool:
    if _FUZZYLITE_SIGNS.search(text):
        return FUZZYLITE
    hedged = any(_HEDGED.search(line.text.partition("(")[0]) for line in rule_lines)
    return OCTAVE if hedged or _OCTAVE_SIGNS.search(text) else MATLAB


def _unquoted(value: Token) -> Token:
    quoted = _QUOTED.fullmatch(value.text[:LONGEST_WORD])
    text = quoted[2].replace("''", "'") if quoted else value.text.rstrip(";")
    return Token(text.strip(), value.span)


def _numbers(value: Token) -> Tokens:
    """MATLAB evaluates what stands in brackets, and people use that for `pi`, `2*pi` and `pi/4`."""

    def evaluated(found: re.Match[str]) -> str:
        return repr(float(found["times"] or 1) * math.pi / float(found["over"] or 1))

    return Tokens(_PI.sub(evaluated, value.text), value.span)


def _check_counts(entries: dict[str, Token], **found: int) -> None:
    """People add lines by hand and leave the count as it was, so only a shortfall is an error."""
    for things, count in found.items():
        if (stated := entries.get(f"num{things}")) and Tokens(*stated).number() > count:
            message = f"the file announces {stated.text} {things} and holds {count}"
            raise error("syntax", message, "is it cut short?", span=stated.span)


def _operators(system: dict[str, Token]) -> Options:
    keys = (("andmethod", FIS.ands), ("ormethod", FIS.ors), ("impmethod", FIS.ands))
    and_, or_, implication = (
        words.read(*system[key]) if _stated(system, key) else None for key, words in keys
    )
    return Options(and_=and_, or_=or_, implication=implication)


def _stated(system: dict[str, Token], key: str) -> bool:
    return key in system and system[key].text.lower() not in ("", "none")


def _variable(
    draft: Draft, section: _Section, system: dict[str, Token], taken: Container[str], inputs: list[str]
) -> str:
    entries = section.entries()
    values = {key: _unquoted(value) for key, value in entries}
    written = values["name"].text if "name" in values else ""
    name = unused_name(written or f"{section.kind}{section.number}", taken)
    variable = draft.add_variable(name, section.span, output=section.kind == "output")
    for key, value in entries:
        if key.rstrip("0123456789 ") == "mf":
            _term(variable, value, inputs, draft.tool)
    _check_counts(values, mfs=len(variable.terms))
    _properties(variable, values)
    if section.kind == "output":
        _output_options(variable, system, draft.tool)
        if draft.tool is MATLAB and "default" not in values and variable.range:
            variable.set_default(sum(variable.range) / 2)
    fuzzylite.constants_as_degrees(variable)
    return name


def _properties(variable: DraftVariable, values: dict[str, Token]) -> None:
    flags = {
        key: Tokens(*values[key]).number()
        for key in ("enabled", "lockrange", "lockprevious", "lockvalid")
        if key in values
    }
    for key, flag in flags.items():
        if key == "enabled" and not flag:
            raise fuzzylite.disabled(variable.name, values[key].span)
        if key in ("lockprevious", "lockvalid") and flag:
            raise fuzzylite.holds_previous_value(values[key].span)
    variable.clamped = bool(flags.get("lockrange"))
    if "default" in values:
        variable.set_default(Tokens(*values["default"]).number(finite=False))
    if "range" in values:
        tokens = _numbers(values["range"])
        tokens.expect("[")
        low = tokens.number(finite=False)
        tokens.accept(",", ";")
        variable.range = low, tokens.number(finite=False)
        tokens.expect("]")


def _term(variable: DraftVariable, value: Token, inputs: list[str], tool: Tool) -> None:
    found = _TERM.match(value.text)
    if found is None:
        raise error("syntax", "expected a term such as 'low':'trimf',[0 1 2]", span=value.span)
    if "[" in found["rest"].partition("%")[0]:
        raise error("unsupported", "type-2 terms are not supported", span=value.span)

    def part(group: str) -> Token:
        return Token(
            found[group], Span(value.span.line, value.span.column + found.start(group), len(found[group]))
        )

    kind, tokens = part("kind"), _numbers(part("numbers"))
    meaning = fuzzylite.read_term(kind, tokens, inputs, FIS, with_height=tool is FUZZYLITE)
    tokens.expect("")
    if tool is OCTAVE and isinstance(meaning, Shape) and meaning.name == "sigmoid_distance":
        meaning = Shape("sigmoid_difference", meaning.arguments)
    name = found["name"].replace("''", "'").strip()
    variable.add_term(name or f"mf{len(variable.terms) + 1}", meaning, value.span)


def _output_options(output: DraftVariable, system: dict[str, Token], tool: Tool) -> None:
    stated = FIS.defuzzifiers.read(*system["defuzzmethod"]) if _stated(system, "defuzzmethod") else "centroid"
    # A file names one defuzzifier, even where fuzzylite has written outputs of both kinds into it.
    by_formula = output.terms and all(isinstance(value, Linear) for value, _ in output.terms.values())
    output.options["defuzzify"] = "average" if by_formula and stated not in WEIGHTED_DEFUZZIFIERS else stated
    # Only Octave joins the rules that give one value before it weighs them.
    if (tool is OCTAVE or output.options["defuzzify"] not in WEIGHTED_DEFUZZIFIERS) and _stated(
        system, "aggmethod"
    ):
        output.options["combine"] = FIS.combines.read(*system["aggmethod"])
