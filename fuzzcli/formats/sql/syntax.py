"""Steps in the SQL that SQLite, DuckDB and PostgreSQL all read, and all compute in double precision."""

from fuzzcli.formats.scalar.arithmetic import FLUSH, LEAST_EXPONENT
from fuzzcli.formats.scalar.expression import INFINITY, Expression
from fuzzcli.formats.scalar.printing import ATOM, PRODUCT, SIGN, SUM, WIDTH, Piece, Printer
from fuzzcli.model.diagnostics import error

DOUBLE = "DOUBLE PRECISION"
_EXACT_DIGITS = 15


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise error("cannot-export", f"SQL cannot express the NUL character in {text!r}")
    return text


def identifier(name: str) -> str:
    return '"' + _without_nul(name).replace('"', '""') + '"'


def literal(value: float | str | bool | None) -> str:
    if isinstance(value, str):
        return "'" + _without_nul(value).replace("'", "''") + "'"
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    # DuckDB reads a number without an exponent as a decimal, and rounds a long one twice.
    text = repr(float(value))
    return text if len(text) <= _EXACT_DIGITS or "e" in text else f"{text}e0"


class Sql(Printer):
    words = {  # noqa: RUF012
        "!=": "<>",
        "is_null": "IS NULL",
        **{word: word.upper() for word in ("and", "or", "not", "abs", "sqrt", "cos")},
    }

    def repeats(self, step: Expression) -> list[int]:
        count = len(step.operands)
        if step.operation in ("min", "max"):
            return [count] * count
        return {"ratio": [1, 2], "log": [2], "exp": [2]}.get(step.operation, [1] * count)

    def longest_repeated(self, step: Expression) -> int:
        # A column costs about as much as a little arithmetic, and each round of columns another subquery.
        return 1 if step.operation in ("exp", "log", "sqrt", "cos") else 4

    def variable(self, name: str) -> str:
        # The underscore keeps a name clear of every database's keywords.
        return f"_{name}"

    def special(self, step: Expression) -> Piece:
        operands = [self.text(each, SUM) for each in step.operands]
        match step.operation:
            case "constant":
                return literal(step.value), SIGN if step.high < 0 else ATOM
            case "flush":
                return _flushed(operands[0]), SUM
            case "exp" if step.operands[0].low > LEAST_EXPONENT:
                return f"EXP({operands[0]})", ATOM
            case "exp":
                return _case(
                    [(f"{operands[0]} > {literal(LEAST_EXPONENT)}", f"EXP({operands[0]})")], "0.0"
                ), ATOM
            case "log":
                return _case([(f"{operands[0]} > 0.0", f"LN({operands[0]})")], literal(-INFINITY)), ATOM
            case "ratio":
                quotient = f"{self.text(step.operands[0], PRODUCT)} / {self.text(step.operands[1], ATOM)}"
                return _case([(f"{operands[1]} <> 0.0", quotient)], literal(INFINITY)), ATOM
            case "min" | "max":
                return _extreme(operands, "<=" if step.operation == "min" else ">="), ATOM
        return " ".join(self._cases(step)), ATOM

    def lines(self, step: Expression) -> list[str]:
        """The step's formula, with a line for each branch if it is a long choice."""
        text = self.formula(step)[0]
        if len(text) <= WIDTH or step.operation != "cases":
            return [text]
        first, *middle, last = self._cases(step)
        return [first, *(f"  {each}" for each in middle), last]

    def _cases(self, step: Expression) -> list[str]:
        *pairs, otherwise = map(self.text, step.operands)
        branches = (f"WHEN {test} THEN {value}" for test, value in zip(pairs[::2], pairs[1::2], strict=True))
        values = [*step.operands[1::2], step.operands[-1]]
        # With nothing but literals to go by, PostgreSQL and DuckDB would choose decimal arithmetic.
        all_literal = all(each.is_constant for each in values) and any(
            isinstance(each.value, float) for each in values
        )
        opening, ending = ("CAST(CASE", f"END AS {DOUBLE})") if all_literal else ("CASE", "END")
        return [opening, *branches, f"ELSE {otherwise}", ending]


def _flushed(text: str) -> str:
    return f"{text} + {literal(FLUSH)} - {literal(FLUSH)}"


def _case(branches: list[tuple[str, str]], otherwise: str) -> str:
    return f"CASE {' '.join(f'WHEN {test} THEN {value}' for test, value in branches)} ELSE {otherwise} END"


def _extreme(operands: list[str], sign: str) -> str:
    """SQLite has no LEAST, and the others' MIN takes one argument."""
    tests = (
        " AND ".join(f"{each} {sign} {later}" for later in operands[at + 1 :])
        for at, each in enumerate(operands)
    )
    return _case(list(zip(tests, operands[:-1], strict=False)), operands[-1])
