"""Builds shapes, options and the clauses of INPUT and OUTPUT as the parser reduces them."""

from itertools import pairwise
from typing import Any, NamedTuple

from fuzzcli.language.rule_builder import Children, RuleBuilder
from fuzzcli.language.tokens import Token
from fuzzcli.model.diagnostics import suggest
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import CHOICES, OPTION_FIELDS, Options
from fuzzcli.model.shapes import SHAPES, Shape, partition

# Stands for a shape that was reported, so that the rules that use its term are still checked.
_STAND_IN = Shape("singleton", (0.0,))


class Call(NamedTuple):
    name: Token
    arguments: tuple[tuple[Token | None, Token], ...]


class Clause(NamedTuple):
    keyword: Token
    fields: dict[str, Any]


class DeclarationBuilder(RuleBuilder):
    def call(self, children: Children) -> Call:
        return Call(children[0], tuple(children[1:]))

    def shapes_of(self, names: list[Token], call: Call) -> tuple[Shape, ...]:
        kind, span = call.name.text.lower(), call.name.span
        if kind == "partition":
            peaks = [self.value_of(number) for _, number in call.arguments]
            if len(peaks) == len(names) > 1 and all(left < right for left, right in pairwise(peaks)):
                return partition(peaks)
            advice = "as in low, medium, high = partition(10, 20, 30)"
            self.report("bad-shape", "partition needs two or more rising points, one per name", span, advice)
        elif kind not in SHAPES:
            advice = suggest(kind, [*SHAPES, "partition"])
            self.report("unknown-shape", f'there is no shape "{call.name.text}"', span, advice)
        elif len(names) > 1:
            self.report("bad-shape", f"{kind} makes one term", span, "only partition makes several")
        else:
            return (self._shape(kind, call),)
        return (_STAND_IN,) * len(names)

    def _shape(self, kind: str, call: Call) -> Shape:
        parameters = SHAPES[kind].parameters
        values = [self.value_of(number) for name, number in call.arguments if name is None]
        open_names = [*parameters[len(values) :], "height"]
        named: dict[str, float] = {}
        for name, number in call.arguments:
            if name is None:
                continue
            key = name.text.lower().replace("center", "centre")
            if key not in open_names or key in named:
                known = key in (*parameters, "height")
                message = f"{key} is given twice" if known else f'{kind} has no argument "{name.text}"'
                self.report("bad-shape", message, name.span, "" if known else suggest(key, open_names))
                return _STAND_IN
            named[key] = self.value_of(number)
        values += (named[name] for name in open_names[:-1] if name in named)
        return Shape(kind, tuple(values), named.get("height", 1.0))

    def option(self, children: Children) -> Clause:
        name, value = children
        key = name.text.lower()
        if key not in OPTION_FIELDS:
            self.report(
                "unknown-option", f'there is no option "{name.text}"', name.span, suggest(key, OPTION_FIELDS)
            )
            return Clause(name, {})
        return Clause(name, {OPTION_FIELDS[key]: self._option_value(key, value)})

    def _option_value(self, key: str, value: Token | Call) -> Operator | str | float | None:
        word, arguments = value if isinstance(value, Call) else (value, ())
        is_operator = key in ("and", "or", "combine", "implication")
        if len(arguments) > is_operator:
            self.report("bad-option", f"too many parameters for {word.text}", word.span)
            return None
        if is_operator:
            return Operator(word.text.lower(), self.value_of(arguments[0][1]) if arguments else None)
        if key == "positive":
            return word.text
        if key in CHOICES:
            return word.text.lower()
        number = self.value_of(word)
        return int(number) if key == "samples" and number.is_integer() else number

    def options(self, children: Children) -> Options:
        spans = tuple((name, clause.keyword.span) for clause in children for name in clause.fields)
        return Options(**self.merged(children), spans=spans)

    def merged(self, clauses: list[Clause]) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for keyword, fields in clauses:
            if merged.keys() & fields.keys():
                self.report("duplicate", f"{keyword.text} is given twice", keyword.span)
            merged |= fields
        return merged

    def column(self, children: Children) -> Clause:
        return Clause(children[0], {"column": children[1].text})

    def range(self, children: Children) -> Clause:
        keyword, low, _, high, clamped = children
        return Clause(keyword, {"range": (self.value_of(low), self.value_of(high)), "clamped": bool(clamped)})

    def missing_when(self, children: Children) -> Clause:
        return Clause(children[0], {"missing_when": tuple(label.text for label in children[2])})

    def _listing(self, children: Children) -> Clause:
        keyword, labels = children
        return Clause(keyword, {keyword.type.lower(): tuple(label.text for label in labels)})

    def _single(self, children: Children) -> Clause:
        """The value stays a token until it is known whether the variable holds numbers or labels."""
        keyword, label = children
        return Clause(keyword, {keyword.type.lower(): label})

    categories = classes = _listing
    fill = default = _single

    def scores(self, children: Children) -> Clause:
        return Clause(children[0], {"scores": tuple(children[1:])})

    def hidden(self, children: Children) -> Clause:
        return Clause(children[0], {"hidden": True})

    def using(self, children: Children) -> Clause:
        return Clause(children[0], {"options": children[1]})
