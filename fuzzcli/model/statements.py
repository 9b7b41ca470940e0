"""The statements of a rule file. Equality covers meaning and comments, but not places or layout."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from fuzzcli.model.conditions import Condition
from fuzzcli.model.diagnostics import Span
from fuzzcli.model.labels import label_key
from fuzzcli.model.options import Options
from fuzzcli.model.shapes import Shape


@dataclass(frozen=True, kw_only=True)
class Written:
    """Something with a line of its own. A comment is the text after its `#`, leading space included."""

    comments: tuple[str, ...] = ()
    """The comment lines above it."""
    remark: str | None = None
    """The comment at the end of its last line."""
    span: Span | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Term(Written):
    name: str
    shape: Shape
    locked: bool = False
    joined: bool = field(default=False, compare=False, repr=False)
    """Written in one `partition` with the term before it."""


@dataclass(frozen=True)
class Variable(Written):
    name: str
    terms: tuple[Term, ...] = ()
    range: tuple[float, float] | None = None
    column: str | None = None
    """`FROM`: the table's header, where that is not the name."""
    clamped: bool = False
    """Values are moved into the range, as some other tools do."""

    @property
    def header(self) -> str:
        return self.name if self.column is None else self.column

    @property
    def listed(self) -> tuple[str, ...]:
        """The categories or classes."""
        return ()

    @property
    def is_numeric(self) -> bool:
        return not self.listed

    @property
    def labels(self) -> tuple[str, ...]:
        """Whatever may follow `IS`."""
        return self.listed or tuple(term.name for term in self.terms)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each label's index."""
        return {label: index for index, label in enumerate(self.labels)}

    def typical_values(self) -> dict[str, float]:
        """What each term's name stands for in a cell: its peak, kept inside the range."""
        low, high = self.range or (-math.inf, math.inf)
        return {term.name: min(max(term.shape.peak, low), high) for term in self.terms}

    def cell_words(self) -> dict[str, float]:
        """The typical values without those of names that a cell could not tell apart."""
        uses = Counter(label_key(term.name) for term in self.terms)
        typical = self.typical_values().items()
        return {name: value for name, value in typical if uses[label_key(name)] == 1}

    def term(self, name: str) -> Term:
        return self.terms[self.places[name]]


@dataclass(frozen=True)
class Input(Variable):
    categories: tuple[str, ...] = ()
    missing_when: tuple[str, ...] = ()
    """Numbers or words that stand for an empty cell."""
    fill: float | str | None = None
    """A number, or for an input with categories one of those."""
    joined: bool = field(default=False, compare=False, repr=False)
    """Written in one `INPUT` statement with the input before it."""

    @property
    def listed(self) -> tuple[str, ...]:
        return self.categories


@dataclass(frozen=True)
class Part:
    """`2 * x` in a linear expression or, with a term, `2 * (x IS t)`."""

    coefficient: float
    variable: str
    term: str | None = None
    span: Span | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Linear:
    constant: float = 0.0
    parts: tuple[Part, ...] = ()


@dataclass(frozen=True)
class Output(Variable):
    classes: tuple[str, ...] = ()
    scores: tuple[Linear, ...] = ()
    """`SCORES`: one expression per class, in place of rules."""
    default: float | str | None = None
    hidden: bool = False
    options: Options = field(default_factory=Options)

    @property
    def listed(self) -> tuple[str, ...]:
        return self.classes


@dataclass(frozen=True)
class Conclusion:
    """`y IS t`, for a class or a term, or `y = 2 * x + 1`."""

    output: str
    value: str | Linear
    weight: float = 1.0
    hedges: tuple[str, ...] = ()
    span: Span | None = field(default=None, compare=False, repr=False)
    value_span: Span | None = field(default=None, compare=False, repr=False)
    one_point: bool = field(default=False, compare=False, repr=False)
    """Its weight of 1 is a number of points, and so worth printing. The Model keeps this up to date."""


@dataclass(frozen=True)
class Rule(Written):
    condition: Condition
    conclusions: tuple[Conclusion, ...]
    name: str | None = None
    locked: bool = False
    because: str | None = None


@dataclass(frozen=True)
class Baseline(Written):
    """A conclusion that always holds: `BASELINE y IS a WITH 1.9`, or `BASELINE y = 20` in a weighted sum."""

    conclusion: Conclusion


@dataclass(frozen=True)
class Expectation(Written):
    """`EXPECT y IS a`, `EXPECT y = 12.5 WITHIN 0.1` or `EXPECT y IS UNDECIDED`, then `GIVEN x = 1, …`."""

    output: str
    value: str | float | None
    """A class or a term, a number, or None for undecided."""
    given: tuple[tuple[str, str | None], ...]
    """Each input's cell as text; None, like an input that is not listed, is an empty cell."""
    within: float | None = None


@dataclass(frozen=True)
class Setting(Written):
    """`SET`: options for the whole file."""

    options: Options
