"""The model's answer over a grid of two inputs, with the others held still."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzcli.analysis.axes import Axis, Cell
from fuzzcli.analysis.variables import find_variable
from fuzzcli.engine.inference import Answer
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.report.blending import Blender
from fuzzcli.report.pooling import view
from fuzzcli.report.subject import Subject

_FINE, _COARSE = 101, 9
_CLASSES_TRIED = 8
# An end is often the very number that stands for an empty cell.
_INSET = 1e-9


@dataclass(frozen=True)
class Surface:
    axes: tuple[Axis, ...]
    """Across, then up. A model with one input has only the first."""
    steps: tuple[Floats, ...]
    answer: Answer
    """For the cells of the grid, line by line from the bottom."""
    held: dict[str, Cell]

    @property
    def ends(self) -> list[Floats]:
        return [steps[[0, -1]] + np.ptp(steps) * _INSET * np.array([-2, 2]) for steps in self.steps]


def response_surface(subject: Subject, asked: Sequence[str] = ()) -> Surface | None:
    """Of the inputs asked for, or else the two that matter most."""
    names = [_find(subject, name) for name in asked] or list(subject.importance)[:2]
    if len(set(names)) != len(names) or len(names) > 2:
        raise error("bad-option", "--surface takes two different inputs, or one", "as in --surface age,bmi")
    if not names:
        return None
    side = min(_FINE, math.isqrt(subject.trials.affordable(_FINE**2)))
    case = max(_settings(subject), key=lambda each: _variety(_sweep(subject, names, each, _COARSE)[1]))
    steps, answer = _sweep(subject, names, case, side)
    axes, pairs = subject.trials.axes, zip(subject.values, case, strict=True)
    held = {name: axes[name].cell(cell) for name, cell in pairs if name not in names and not np.isnan(cell)}
    return Surface(tuple(axes[name] for name in names), steps, answer, held)


def _find(subject: Subject, asked: str) -> str:
    if source := find_variable((subject.model.variables[name] for name in subject.values), asked):
        return source.name
    message = f'{subject.output.name} rests on no input "{asked}"'
    raise error("unknown-input", message, suggest(asked, subject.values))


def _settings(subject: Subject) -> list[Floats]:
    """Where the other inputs might be held: at the mean of all rows, of a class, or halfway between."""
    blender = Blender(subject)
    centre = blender.blend(np.arange(subject.table.rows))
    classes = range(min(len(subject.output.classes), _CLASSES_TRIED))
    means = [blender.blend(np.flatnonzero(subject.truth == index)) for index in classes]
    middles = [np.mean(subject.trials.axes[name].ends).round() for name in subject.values]
    cases = (centre, *(blender.between(centre, mean, share) for mean in means for share in (0.4, 1.0)))
    filled = [np.where(np.isnan(case), middles, case) for case in cases]
    return [case for case in filled if not blender.singles_out(case)] or [np.array(middles)]


def _variety(answer: Answer) -> float:
    """How evenly the classes share a grid: a slice that is all one class shows nothing."""
    if not answer.output.classes:
        return 0.0
    shares = np.unique(answer.values[answer.decided], return_counts=True)[1] / len(answer.values)
    return round(float(shares @ (1.1 - shares)), 9)


def _sweep(subject: Subject, names: list[str], case: Floats, side: int) -> tuple[tuple[Floats, ...], Answer]:
    steps = tuple(_steps(subject, name, side) for name in names)
    cases = np.tile(case, (side ** len(names), 1))
    for name, grid in zip(names, np.meshgrid(*steps), strict=True):
        listed = subject.model.variables[name].listed
        cases[:, list(subject.values).index(name)] = np.round(grid.ravel()) if listed else grid.ravel()
    return steps, subject.answer(cases)


def _steps(subject: Subject, name: str, side: int) -> Floats:
    variable = subject.model.variables[name]
    if variable.listed:
        return np.linspace(-0.499, len(variable.listed) - 0.501, side)
    low, high = view(variable, subject.values[name], subject.least)
    inset = (high - low) * _INSET
    return np.linspace(low + inset, high - inset, side)
