"""What a network is trained to give, and the outputs that carry it in the file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.rounding import round_outward
from fuzzcli.learn.parts.scaling import Scale
from fuzzcli.model.arrays import Floats
from fuzzcli.model.labels import label_key
from fuzzcli.model.statements import Linear, Output, Part


@dataclass(frozen=True)
class Targets:
    outputs: tuple[Output, ...]
    """The Sugeno outputs that the rules conclude."""
    values: Floats
    """Output by row, scaled."""
    scale: Scale

    def only(self, index: int) -> "Targets":
        return replace(self, outputs=self.outputs[index : index + 1], values=self.values[index : index + 1])


def targets_of(data: Dataset, suffix: str = "score") -> Targets:
    """The number itself, or a hidden output for each class that is 1 on its rows and 0 on the others.

    Of two classes only the second gets one, as the first's would be its mirror image.
    """
    if data.task == "regression":
        scale = Scale.of(data.target)
        output = replace(data.output, range=round_outward(data.target.min(), data.target.max()))
        return Targets((output,), scale.apply(data.target)[np.newaxis], scale)
    first = int(len(data.output.classes) == 2)
    stems = [_stem(data.output, label) for label in data.output.classes[first:]]
    names = _unused_names((f"{stem}_{suffix}" for stem in stems), data)
    outputs = tuple(Output(name, hidden=True) for name in names)
    return Targets(outputs, data.class_indicators[first:], Scale())


def outputs_of(data: Dataset, targets: Targets) -> tuple[Output, ...]:
    """The targets' outputs and, for classes, the output that picks the highest."""
    if data.task == "regression":
        return targets.outputs
    scores = [Linear(0.0, (Part(1.0, output.name),)) for output in targets.outputs]
    if len(scores) < len(data.output.classes):
        scores.insert(0, Linear(1.0, (Part(-1.0, targets.outputs[0].name),)))
    return (*targets.outputs, replace(data.output, scores=tuple(scores)))


def _stem(output: Output, label: str) -> str:
    """A class as the start of a name: `lichen_planus`, or `grade_2` for one that is not a word."""
    words = "_".join(re.findall(r"\w+", label))
    return words if words.isidentifier() else f"{output.name}_{words}"


def _unused_names(wanted: Iterable[str], data: Dataset) -> list[str]:
    """The names, lengthened where the table or an earlier one already has them."""
    taken = {label_key(name) for name in (*data.table.columns, data.output.name)}
    taken.update(label_key(each.name) for each in data.inputs)
    names = []
    for name in wanted:
        while label_key(name) in taken:
            name += "_"
        taken.add(label_key(name))
        names.append(name)
    return names
