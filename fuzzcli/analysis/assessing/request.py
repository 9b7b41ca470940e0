"""What is to be judged on which columns, as `fuzz eval` and `fuzz report` are asked for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from fuzzcli.analysis.assessing.subgroups import split_cuts
from fuzzcli.analysis.evaluating.outcomes import Target
from fuzzcli.analysis.variables import output_for, pick_output
from fuzzcli.engine.program import Program
from fuzzcli.learn.intake.columns import without
from fuzzcli.learn.intake.missing import missing_values, with_missing
from fuzzcli.learn.recipe import EVERY_COLUMN, Recipe, read_recipe
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.tables.table import Table


@dataclass(frozen=True)
class Request:
    program: Program
    output: Output
    labels: str
    """The column that holds the truth."""
    positive: str | None = None
    group: str | None = None
    by: tuple[str, ...] = ()
    rules: bool = False
    """Whether to count what each rule covers."""
    gaps: Recipe = field(default_factory=Recipe)
    """Its `missing` says what stands for an empty cell."""

    @classmethod
    def of(
        cls,
        model: Model,
        target: str | None = None,
        output: str | None = None,
        positive: str | None = None,
        group: str | None = None,
        by: Sequence[str] = (),
        missing: Sequence[str] = (),
    ) -> "Request":
        """From the values of the flags, checked before any table is read."""
        gaps = read_recipe({"missing": ",".join(missing)})
        model = with_missing(model, gaps)
        judged = pick_output(model, output) if output else output_for(model, target)
        labels = target or judged.header
        _require_read(gaps, [labels, *model.read_headers])
        return cls(Program(model), judged, labels, positive, group, tuple(by), gaps=gaps)

    @cached_property
    def target(self) -> Target:
        return Target.of(self.program.model, self.output, self.positive)

    @property
    def headers(self) -> list[str]:
        """The columns to read."""
        asked = (self.labels, self.group, *(split_cuts(by)[0] for by in self.by))
        return list(dict.fromkeys((*self.program.model.read_headers, *filter(None, asked))))

    def with_gaps(self, table: Table) -> Table:
        """The table with an empty cell for each label that stands for none."""
        labels = without(table.column(self.labels), missing_values(self.gaps, self.labels))
        return replace(table, columns={**table.columns, str(table.find(self.labels)): labels})


def _require_read(gaps: Recipe, headers: Sequence[str]) -> None:
    for name, _ in gaps.missing:
        if label_key(name) not in map(label_key, (*headers, EVERY_COLUMN)):
            raise error(
                "bad-option", f'--missing: the model reads no column "{name}"', suggest(name, headers)
            )
