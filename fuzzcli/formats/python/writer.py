"""Model → a Python module that needs only the standard library."""

import builtins
import keyword
import re
from collections.abc import Iterator
from importlib.resources import files
from string import Template

from fuzzcli.formats.export import Export, Objections
from fuzzcli.formats.scalar.cells import Reading
from fuzzcli.formats.scalar.expression import INFINITY, Expression
from fuzzcli.formats.scalar.printing import ATOM, CHOICE, OR, SIGN, WIDTH, Piece, Printer, one_line
from fuzzcli.formats.scalar.program import record
from fuzzcli.model.labels import NUMBER, label_key
from fuzzcli.model.model import Model
from fuzzcli.tables.cells import EMPTY_WORDS

_RESERVED = (*keyword.kwlist, *dir(builtins), "row", "exp", "log", "ratio", "sqrt", "cos", "read")


class _Python(Printer):
    words = {  # noqa: RUF012
        "=": "==",
        "is_null": "is None",
        **{
            word: word
            for word in ("and", "or", "not", "min", "max", "abs", "exp", "log", "sqrt", "cos", "ratio")
        },
    }

    def special(self, step: Expression) -> Piece:
        if step.is_constant:
            return repr(step.value), SIGN if step.high < 0 else ATOM
        if step.operation == "cell":
            return _reading_text(step.value), ATOM
        return " ".join(self.branches(step)), CHOICE

    def branches(self, step: Expression) -> list[str]:
        *pairs, otherwise = step.operands
        tests, values = pairs[::2], pairs[1::2]
        lines = [
            f"{self.text(value, OR)} if {self.text(test, OR)} else"
            for test, value in zip(tests, values, strict=True)
        ]
        return [*lines, self.text(otherwise)]

    def lines(self, start: str, step: Expression, end: str = "") -> list[str]:
        """`start`, the step's formula and `end`, over several lines if it is a long choice or sum."""
        text = self.formula(step)[0] if not end or not self.has_name(step) else self.name(step)
        if len(start + text) <= WIDTH or step.operation not in ("cases", "+", "and", "or"):
            return [start + text + end]
        indent = " " * (len(start) - len(start.lstrip()))
        pieces = self.branches(step) if step.operation == "cases" else _wrapped(text)
        return [f"{start}(", *(f"{indent}    {piece}" for piece in pieces), f"{indent}){end}"]


def _wrapped(arithmetic: str) -> list[str]:
    """Breaks lines only before an operator of a sum or a test."""
    lines = [""]
    for piece in re.split(r" (?=(?:[-+]|and|or) )", arithmetic):
        if lines[-1] and len(lines[-1]) + len(piece) > WIDTH - 12:
            lines.append("")
        lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines


def _reading_text(reading: Reading) -> str:
    meanings: dict[object, float | None] = {}
    for key, meaning in (*((label_key(word), meaning) for word, meaning in reading.words), *reading.numbers):
        meanings.setdefault(key, meaning)
    return f"read(row, {reading.header!r}, {meanings!r}{'' if reading.numeric else ', numeric=False'})"


def _body(results: dict[str, Expression]) -> Iterator[str]:
    printer = _Python(results.values(), _RESERVED)
    for step in printer.kept:
        if step.operation == "cell" or step.comments:
            yield ""
        yield from (f"    # {one_line(comment)}" for comment in step.comments)
        yield from printer.lines(f"    {printer.name(step)} = ", step)
    yield from ("", "    return {")
    for name, step in results.items():
        yield from printer.lines(f"        {name!r}: ", step, ",")
    yield "    }"


def write_python(model: Model, name: str = "model") -> Export:
    objections = Objections("Python")
    results = record(model, objections, underflow_fails=False)
    template = Template(files(__package__).joinpath("module.py.template").read_text(encoding="utf-8"))
    text = template.substitute(
        name=repr(name),
        body="\n".join(_body(results)),
        results=repr(list(results)),
        empty=repr(sorted(EMPTY_WORDS)),
        number=repr(NUMBER.pattern),
        infinity=repr(INFINITY),
    )
    return Export(text)
