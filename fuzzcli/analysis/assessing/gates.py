"""Requirements that a script puts on an evaluation, such as `sensitivity>=0.95`."""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass

from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.metrics import METRICS
from fuzzcli.learn.intake.target import find_class
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import NUMBER
from fuzzcli.model.statements import Output

_COUNTS = ("rows", "undecided", "unlabelled")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
# A comma inside brackets belongs to a class's name, and one before a digit is a decimal comma.
_BETWEEN_GATES = re.compile(r",(?!\d|[^\[]*\])")
_GATE = re.compile(
    r"\s*(?P<name>[\w-]+)\s*(?:\[(?P<of>.+)\])?(?:\.(?P<part>low|high))?"
    rf"\s*(?P<comparison>[<>]=?|=)=?\s*(?P<bound>{NUMBER.pattern})\s*(?P<percent>%?)\s*"
)


@dataclass(frozen=True)
class Gate:
    text: str
    name: str
    of: str | None
    """The class that the figure is about, if not the positive one."""
    part: str
    """`value`, or the `low` or `high` end of the interval."""
    comparison: str
    bound: float

    @classmethod
    def parse_all(cls, texts: Iterable[str]) -> list["Gate"]:
        """Each text may hold several, with commas between them."""
        return [cls.parse(part) for text in texts for part in _BETWEEN_GATES.split(text)]

    @classmethod
    def parse(cls, text: str) -> "Gate":
        if (match := _GATE.fullmatch(text)) is None:
            advice = "write it like 'sensitivity>=0.95', in quotes so that the shell leaves the > alone"
            raise error("bad-requirement", f'cannot read the requirement "{text}"', advice)
        name = match["name"].lower().replace("-", "_")
        if name not in (*METRICS, *_COUNTS):
            advice = suggest(name, (*METRICS, *_COUNTS), most=30)
            raise error("bad-requirement", f'there is no figure "{match["name"]}"', advice)
        bound = float(match["bound"]) / (100 if match["percent"] else 1)
        if name in _COUNTS and (match["percent"] or match["of"] or match["part"]):
            raise error("bad-requirement", f"{name} is a plain count of rows", f"write it like '{name}<=3'")
        if name in METRICS and (METRICS[name].rate or name in ("auc", "f1")) and bound > 1:
            advice = f"write {bound / 100:g} or {bound:g}%"
            raise error(
                "bad-requirement", f"{name} lies between 0 and 1, so {bound:g} is out of reach", advice
            )
        return cls(text.strip(), name, match["of"], match["part"] or "value", match["comparison"], bound)

    def measure(self, evaluation: Evaluation) -> float | None:
        if self.name in _COUNTS:
            return int(getattr(evaluation, self.name))
        target = evaluation.target
        figures = evaluation.metrics
        if self.of is not None:
            index = find_class(Output(target.name, classes=target.classes), self.of, "--require")
            figures = evaluation.per_class[target.classes[index]]
        if self.name not in figures:
            advice = f"choose from {', '.join(figures)}"
            if any(self.name in own for own in evaluation.per_class.values()):
                advice = f"name a class, as in '{self.name}[{target.classes[-1]}]', or give --positive"
            raise error("bad-requirement", f"{self.of or target.name} has no {self.name}", advice)
        measured: float | None = getattr(figures[self.name], self.part)
        return measured

    def outcome(self, evaluation: Evaluation) -> str:
        measured = self.measure(evaluation)
        return f"{self.text}: it is {'undefined' if measured is None else f'{measured:.6g}'}"

    def passes(self, evaluation: Evaluation) -> bool:
        """A figure that is undefined meets no requirement."""
        measured = self.measure(evaluation)
        # 1 − 0.95 is a hair over 0.05, which must not fail `error_rate<=0.05`.
        if measured is not None and abs(measured - self.bound) <= 1e-12 * abs(self.bound):
            measured = self.bound
        return measured is not None and bool(_COMPARISONS[self.comparison](measured, self.bound))
