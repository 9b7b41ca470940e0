"""Running a model on made-up cases, to learn what it would answer."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from fuzzcli.analysis.axes import Cell, axes_of
from fuzzcli.engine.inference import Inference
from fuzzcli.engine.program import Program
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import And, Atom, Compare, Condition, Is, Missing, Not, Or
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.tables.table import Column, Table

Cells = Mapping[str, str]
"""One row's cells as text, by input name. An input that is not listed is empty."""

# Conditions times rows that one search may ask of the engine: about a tenth of a second.
_WORK = 100_000_000


def table_of(model: Model, cases: Sequence[Cells]) -> Table:
    """A table with a column for each of the model's inputs."""
    cells: dict[str, list[str]] = {each.header: [""] * len(cases) for each in model.inputs}
    for row, case in enumerate(cases):
        for name, cell in case.items():
            cells[model.variables[name].header][row] = cell
    return Table({header: Column.of(column) for header, column in cells.items()}, len(cases))


def literals(condition: Condition, negated: bool = False) -> Iterator[tuple[Atom, bool]]:
    """Each single test in a condition, and whether it stands under an odd number of NOTs."""
    if isinstance(condition, Is | Compare | Missing):
        yield condition, negated
    elif isinstance(condition, Not):
        yield from literals(condition.operand, not negated)
    elif isinstance(condition, And | Or):
        for operand in condition.operands:
            yield from literals(operand, negated)


class Trials:
    """A compiled model with its axes. Cases are arrays, case by axis, in which NaN means "as it was"."""

    def __init__(self, model: Model, near: Mapping[str, float] | None = None) -> None:
        self.model = model
        self.program = Program(model)
        self.axes = axes_of(model, near)
        self.positions = {name: position for position, name in enumerate(self.axes)}

    def blank(self, count: int) -> Floats:
        return np.full((count, len(self.axes)), np.nan)

    def table(self, cases: Floats, start: Cells | None = None) -> Table:
        """The cases as a table, with the cells that they leave open taken from `start`."""
        columns = {
            axis.input.header: axis.column(cases[:, position], (start or {}).get(name, ""))
            for position, (name, axis) in enumerate(self.axes.items())
        }
        return Table(columns, len(cases))

    def run(self, cases: Floats, start: Cells | None = None, *, detail: bool = False) -> Inference:
        return self.program.run(self.table(cases, start), detail=detail)

    def sweep(self, name: str) -> Floats:
        """Cases that take one input through its steps and leave the others alone."""
        steps = self.axes[name].steps
        cases = self.blank(len(steps))
        cases[:, self.positions[name]] = steps
        return cases

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """Cases drawn evenly from every input's steps."""
        cases = self.blank(count)
        for position, axis in enumerate(self.axes.values()):
            cases[:, position] = random.choice(axis.steps, count)
        return cases

    def affordable(self, wanted: int) -> int:
        """As many of the wanted cases as can be scored at once without a wait."""
        return min(wanted, max(200, _WORK // self._work_per_case))

    @cached_property
    def _work_per_case(self) -> int:
        return 1 + self.model.condition_count + 20 * len(self.axes)

    def cells(self, case: Floats) -> dict[str, Cell]:
        """The values that a case sets, by input name."""
        pairs = zip(self.axes.items(), case, strict=True)
        return {name: axis.cell(value) for (name, axis), value in pairs if not np.isnan(value)}

    @cached_property
    def _probed(self) -> Inference:
        cases = self.blank(max((len(axis.probes) for axis in self.axes.values()), default=1))
        for position, axis in enumerate(self.axes.values()):
            cases[:, position] = np.resize(axis.probes, len(cases))
        return self.run(cases, detail=True)

    def profile(self, output: Output, atom: Atom) -> Floats:
        """The degree of a test on an input at each of that input's probes."""
        return self._probed.degrees[output.name][atom][: len(self.axes[atom.variable].probes)]

    def ideal_case(self, output: Output, condition: Condition) -> Floats:
        """A case that suits a condition well. It sets only the inputs that the condition tests."""
        fits: dict[str, Floats] = {}
        for atom, negated in literals(condition):
            if atom.variable in self.axes:
                degree = self.profile(output, atom)
                fit = np.sqrt(1 - degree if negated else degree)
                fits[atom.variable] = fits.get(atom.variable, 0.0) + fit
        case: Floats = self.blank(1)[0]
        for name, fit in fits.items():
            case[self.positions[name]] = self.axes[name].probes[fit.argmax()]
        return case
