"""What `SET` and `USING` can say."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from fuzzcli.model.diagnostics import Span
from fuzzcli.model.norms import Operator

MIN, MAX, PRODUCT = Operator("min"), Operator("max"), Operator("product")
SUM, POINTS = Operator("sum"), Operator("points")

AREA_DEFUZZIFIERS = ("centroid", "bisector", "mom", "som", "lom")
WEIGHTED_DEFUZZIFIERS = ("average", "sum")
CHOICES = {
    "defuzzify": (*AREA_DEFUZZIFIERS, *WEIGHTED_DEFUZZIFIERS),
    "grid": ("midpoints", "ends", "left", "trapezoids"),
    "extremely": ("cube", "contrast"),
    "hedge": ("term", "strength", "roots"),
}
"""The options that take one of a few words."""


@dataclass(frozen=True)
class Options:
    """Options as written: None is not set. A file spells `and_` and `or_` without the underscore."""

    and_: Operator | None = None
    or_: Operator | None = None
    combine: Operator | None = None
    implication: Operator | None = None
    defuzzify: str | None = None
    positive: str | None = None
    threshold: float | None = None
    samples: int | None = None
    """Defuzzify on this many points in place of the exact area."""
    grid: str | None = None
    """Where those points lie in the range."""
    extremely: str | None = None
    hedge: str | None = None
    """What a hedge or NOT in a conclusion acts on: the term, or the weighted strength (`roots` too)."""
    cutoff: float | None = None
    """A weighted strength below this counts as zero."""
    spans: tuple[tuple[str, Span], ...] = field(default=(), compare=False, repr=False)

    def given(self) -> dict[str, Any]:
        """The options that are set, by field name."""
        values = ((name, getattr(self, name)) for name in OPTION_FIELDS.values())
        return {name: value for name, value in values if value is not None}

    def over(self, wider: "Options") -> "Options":
        """These options, with the wider ones where these are silent."""
        return replace(wider, **self.given(), spans=wider.spans + self.spans)


OPTION_FIELDS = {each.name.rstrip("_"): each.name for each in fields(Options) if each.compare}
"""Each option's field, by its name in a file."""


@dataclass(frozen=True)
class Resolved:
    """The options in force for one output, with every default filled in."""

    and_: Operator
    or_: Operator
    combine: Operator
    implication: Operator = MIN
    defuzzify: str = "centroid"
    positive: str | None = None
    threshold: float | None = None
    samples: int | None = None
    grid: str = "midpoints"
    extremely: str = "cube"
    hedge: str = "term"
    cutoff: float = 0.0
