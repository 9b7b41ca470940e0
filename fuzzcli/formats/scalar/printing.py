"""What printing recorded steps takes in any language: which to keep in variables, names, and brackets."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from fuzzcli.formats.naming import Namer
from fuzzcli.formats.scalar.expression import Expression

CHOICE, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(9)
"""How tightly each kind of expression binds. SQL and Python agree."""
Piece = tuple[str, int]
_DEEPEST = 7
_LONGEST_COMMENT = 400
WIDTH = 110


def needed(results: Iterable[Expression]) -> list[Expression]:
    """The steps that the results rest on, in an order in which they can run."""
    found: dict[int, Expression] = {}
    waiting = list(results)
    while waiting:
        if (step := waiting.pop()).index not in found:
            found[step.index] = step
            waiting += step.operands
    return [found[index] for index in sorted(found)]


def one_line(text: str) -> str:
    """Text that cannot end the comment that it is put in."""
    line = "".join(each if each.isprintable() else " " for each in text)
    return line if len(line) <= _LONGEST_COMMENT else f"{line[:_LONGEST_COMMENT]} ..."


class Printer(ABC):
    words: dict[str, str]
    """The language's spelling of each operator and function that needs no more than a spelling."""

    def __init__(self, results: Collection[Expression], reserved: Collection[str]) -> None:
        steps = needed(results)
        self._names: dict[int, str] = {}
        self.kept = list(self._worth_keeping(steps, results))
        """The steps that get a variable."""
        namer = Namer(reserved)
        numbers = count(1)
        for step in self.kept:
            self._names[step.index] = self.variable(namer.new(step.name or f"step {next(numbers)}").lower())

    def _worth_keeping(
        self, steps: Sequence[Expression], results: Collection[Expression]
    ) -> Iterable[Expression]:
        """Those that have a name, would be written out more than once, or would nest too deep."""
        uses = Counter(each.index for each in results)
        for step in reversed(steps):
            # A minus sign is written wherever it is needed, so its operand is too.
            copies = uses.pop(step.index) if step.operation == "-" else 1
            for operand, times in zip(step.operands, self.repeats(step), strict=True):
                uses[operand.index] += times * copies
        depths: dict[int, int] = {}
        sizes: dict[int, int] = {}
        for step in steps:
            depth = 1 + max((depths[each.index] for each in step.operands), default=-1)
            size = (
                sum(
                    sizes[each.index] * times
                    for each, times in zip(step.operands, self.repeats(step), strict=True)
                )
                or 1
            )
            repeated = uses[step.index] > 1 and size > self.longest_repeated(step)
            if keep := bool(step.name) or repeated or depth >= _DEEPEST or size > 150:
                yield step
            depths[step.index], sizes[step.index] = (0, 1) if keep else (depth, size)

    def repeats(self, step: Expression) -> list[int]:
        """How often each operand is written out."""
        return [1] * len(step.operands)

    def longest_repeated(self, step: Expression) -> int:
        """How many names and numbers a step may hold and still be written out wherever it is used."""
        return 2 if step.operation in ("=", "!=") else 1

    def variable(self, name: str) -> str:
        return name

    def has_name(self, step: Expression) -> bool:
        return step.index in self._names

    def name(self, step: Expression) -> str:
        return self._names[step.index]

    def text(self, step: Expression, binding: int = CHOICE) -> str:
        """The step's variable, or else its formula, in brackets if it binds less tightly than asked."""
        if step.index in self._names:
            return self._names[step.index]
        text, own = self.formula(step)
        return text if own >= binding else f"({text})"

    def formula(self, step: Expression) -> Piece:
        operation, operands = step.operation, step.operands
        match operation:
            case "+":
                return self._sum(operands), SUM
            case "-":
                return f"-{self.text(operands[0], ATOM)}", SIGN
            case "*" | "/":
                return (
                    f"{self.text(operands[0], PRODUCT)} {operation} {self.text(operands[1], SIGN)}",
                    PRODUCT,
                )
            case "<" | "<=" | ">" | ">=" | "=" | "!=":
                sign = self.words.get(operation, operation)
                return f"{self.text(operands[0], SUM)} {sign} {self.text(operands[1], SUM)}", COMPARISON
            case "and" | "or":
                return f" {self.words[operation]} ".join(
                    self.text(each, NOT) for each in operands
                ), AND if operation == "and" else OR
            case "not":
                return f"{self.words[operation]} {self.text(operands[0], ATOM)}", NOT
            case "is_null":
                return f"{self.text(operands[0], ATOM)} {self.words[operation]}", COMPARISON
            case _ if operation in self.words:
                return f"{self.words[operation]}({', '.join(map(self.text, operands))})", ATOM
        return self.special(step)

    def _sum(self, operands: Sequence[Expression]) -> str:
        pieces = [self.text(operands[0], SUM)]
        for each in operands[1:]:
            if each.operation == "-" and each.index not in self._names:
                pieces.append(f"- {self.text(each.operands[0], PRODUCT)}")
            elif each.is_constant and each.value < 0:
                pieces.append(f"- {self.text(each)[1:]}")
            else:
                pieces.append(f"+ {self.text(each, PRODUCT)}")
        return " ".join(pieces)

    @abstractmethod
    def special(self, step: Expression) -> Piece:
        """A step that the languages write in ways of their own."""
