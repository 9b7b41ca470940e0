"""Builds whole statements as the parser reduces them, and hands each the comments that belong to it."""

from collections import Counter, deque
from dataclasses import replace
from typing import Any

from fuzzcli.language.declaration_builder import DeclarationBuilder
from fuzzcli.language.declaration_checks import check_term
from fuzzcli.language.limits import MAX_RULES, MAX_TERMS, MAX_VARIABLES
from fuzzcli.language.rule_builder import Children
from fuzzcli.language.tokens import END, VERSION, Token
from fuzzcli.language.validation import too_many
from fuzzcli.model.diagnostics import FuzzError, Span, error
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Baseline, Expectation, Input, Output, Rule, Setting, Term


class ModelBuilder(DeclarationBuilder):
    def reset(self) -> None:
        super().reset()
        self.comments: deque[Token] = deque()
        self.last = self.next = Token(END, "", Span(0))
        """The last token of what is being reduced, and the token after it."""
        self._header: tuple[str, ...] = ()
        self._statements: list[tuple[str, Any]] = []
        self._counts: Counter[str] = Counter()

    def _add(self, field: str, statement: Any) -> None:
        self._statements.append((field, statement))
        self._counts[field] += 1
        if self._counts[field] > (limit := MAX_VARIABLES if field in ("inputs", "outputs") else MAX_RULES):
            raise FuzzError(too_many(field, limit, statement.span))

    def model(self) -> Model:
        fields: dict[str, Any] = {"inputs": [], "outputs": [], "rules": []}
        for field, statement in self._statements:
            fields.setdefault(field, []).append(statement)
        return Model(
            **{field: tuple(statements) for field, statements in fields.items()},
            header=self._header,
            footer=tuple(comment.text for comment in self.comments),
            order=tuple(field for field, _ in self._statements),
        )

    def take_header(self, first: Token) -> None:
        """The opening comments, less any that stand right above a first statement other than FUZZ."""
        opening = [comment for comment in self.comments if comment.span < first.span]
        line = first.span.line
        while first.keyword != "FUZZ" and opening and opening[-1].span.line == line - 1:
            line = opening.pop().span.line
        self._header = tuple(self.comments.popleft().text for _ in opening)

    def _written(self, place: Token) -> dict[str, Any]:
        above, remark, line = [], None, self.last.span.line
        shares_line = self.next.span.line == line and self.next.type != END
        while self.comments and self.comments[0].span.line < line:
            above.append(self.comments.popleft().text)
        if self.comments and self.comments[0].span.line == line and not shares_line:
            remark = self.comments.popleft().text
        return {"comments": tuple(above), "remark": remark, "span": place.span}

    def start(self, _: Children) -> None:
        return None

    def version(self, children: Children) -> None:
        keyword, number = children
        if self.value_of(number) != VERSION:
            message = f"this file is FUZZ {number.text}, and this fuzz reads FUZZ {VERSION}"
            raise error("version", message, "upgrade fuzz", span=number.span)
        written = self._written(keyword)
        self._header += (*written["comments"], *filter(None, [written["remark"]]))

    def setting(self, children: Children) -> None:
        self._add("settings", Setting(children[1], **self._written(children[0])))

    def term(self, children: Children) -> list[Term]:
        names, call, locked = children
        first, *rest = self.shapes_of(names, call)
        terms = [Term(names[0].text, first, bool(locked), **self._written(names[0]))]
        self.problems += check_term(terms[0])
        others = zip(names[1:], rest, strict=True)
        return terms + [Term(name.text, shape, bool(locked), True, span=name.span) for name, shape in others]

    def more_terms(self, children: list[list[Term]]) -> list[Term]:
        terms, more = children
        terms += more
        if len(terms) > MAX_TERMS:
            raise FuzzError(too_many("terms of one variable", MAX_TERMS, more[-1].span))
        return terms

    def _fields(self, clauses: Children, single: str, listing: str) -> dict[str, Any]:
        fields = self.merged(clauses)
        if token := fields.get(single):
            fields[single] = token.text if listing in fields else self.value_of(token)
        return fields

    def input_head(self, children: Children) -> list[Input]:
        _, (first, *rest), *clauses = children
        fields = self._fields(clauses, "fill", "categories")
        if rest and "column" in fields:
            self.report("syntax", "FROM names one column", rest[0].span, "give each input its own INPUT")
        inputs = [Input(first.text, **fields, **self._written(first))]
        return inputs + [Input(name.text, **fields, joined=True, span=name.span) for name in rest]

    def input(self, children: Children) -> None:
        inputs, terms = children[0], tuple(children[1])
        for each in inputs:
            self._add("inputs", replace(each, terms=terms))

    def output_head(self, children: Children) -> Output:
        _, name, *clauses = children
        return Output(name.text, **self._fields(clauses, "default", "classes"), **self._written(name))

    def output(self, children: Children) -> None:
        self._add("outputs", replace(children[0], terms=tuple(children[1])))

    def baseline(self, children: Children) -> None:
        self._add("baselines", Baseline(children[1], **self._written(children[0])))

    def rule(self, children: Children) -> None:
        heading, keyword, condition, _, conclusions, _, because = children
        first, name, locked = heading or (keyword, None, None)
        name, because = name and name.text, because and because.text
        rule = Rule(condition, conclusions, name, bool(locked), because, **self._written(first))
        self._add("rules", rule)

    def expect_label(self, children: Children) -> None:
        keyword, name, label, given = children
        if label.type == "UNDECIDED":
            self.special_values.append((name.text, label))
        self._expect(keyword, name, None if label.type == "UNDECIDED" else label.text, given, None)

    def expect_number(self, children: Children) -> None:
        keyword, name, number, _, within, given = children
        self._expect(keyword, name, self.value_of(number), given, within and self.value_of(within))

    def _expect(
        self, keyword: Token, name: Token, value: str | float | None, given: Any, within: float | None
    ) -> None:
        pairs = given[1:] if given else ()
        self.special_values += ((name.text, cell) for name, cell in pairs if cell.type == "MISSING")
        cells = tuple((name.text, None if cell.type == "MISSING" else cell.text) for name, cell in pairs)
        expectation = Expectation(name.text, value, cells, within, **self._written(keyword))
        self._add("expectations", expectation)
