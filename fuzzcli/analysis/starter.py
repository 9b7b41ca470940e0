"""A rule file with a table's inputs and output declared, ready for rules."""

from dataclasses import replace

import numpy as np

from fuzzcli.language.phrases import rule_text
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.building import partition_terms
from fuzzcli.learn.parts.rounding import round_outward, round_within
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Is
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Input, Output, Rule

_HEADER = (
    " A starter file: the inputs and the output of a table, ready for rules.",
    " The terms peak at round numbers near the table's percentiles. Rename and move them freely.",
)


def starter_model(data: Dataset, terms: int = 3) -> Model:
    """Each number gets up to `terms` terms. Rules and FILL are left to the author."""
    inputs = tuple(_input(data, index, terms) for index in range(len(data.inputs)))
    output = _output(data, terms)
    example = Rule(Is(inputs[0].name, inputs[0].labels[-1:]), (Conclusion(output.name, output.labels[-1]),))
    footer = (
        " Write rules here, then run `fuzz check` on this file. This one only shows the form:",
        f" {rule_text(example)}",
    )
    return Model(inputs, (output,), (), header=_HEADER, footer=footer)


def _input(data: Dataset, index: int, count: int) -> Input:
    declared, known = replace(data.declare(index), fill=None), data.known(index)
    empty = len(data) - len(known)
    notes = [f"{empty:,} of {len(data):,} cells are empty; FILL would give them a value."] if empty else []
    if declared.is_numeric:
        values = known if len(known) else np.zeros(1)
        declared = replace(declared, terms=partition_terms(_peaks(values, count)))
        notes[:0] = [_spread(known)] if len(known) else []
    return replace(declared, comments=tuple(f" {note}" for note in notes))


def _output(data: Dataset, count: int) -> Output:
    output = data.output
    if output.classes:
        return replace(output, comments=(f" Rows of each class: {', '.join(map(str, data.class_counts))}.",))
    span = round_outward(data.target.min(), data.target.max())
    return replace(
        output,
        range=span,
        terms=partition_terms(_peaks(data.target, count)),
        comments=(f" {_spread(data.target)}",),
    )


def _spread(values: Floats) -> str:
    quantiles = np.quantile(values, [0, 0.5, 1], method="nearest")
    low, median, high = (number_text(round_within(each, np.ptp(values) / 1e4)) for each in quantiles)
    return f"From {low} to {high}, median {median}."


def _peaks(values: Floats, count: int) -> list[float]:
    """Rising round numbers from the 10th to the 90th percentile."""
    distinct = np.unique(values)
    if len(distinct) == 1:
        return list(round_outward(distinct[0], distinct[0]))
    if len(distinct) <= count:
        return [*map(float, distinct)]
    peaks = np.quantile(values, np.linspace(0.1, 0.9, count), method="nearest")
    if not (np.diff(peaks) > 0).all():
        # One value fills most rows, so it is counted once, and keeps a term if it is an end.
        spread = distinct[np.linspace(0, 0.9 * (len(distinct) - 1) + 0.5, count).round().astype(np.intp)]
        peaks = np.unique(spread)
    room = np.minimum(np.diff(peaks, prepend=-np.inf), np.diff(peaks, append=np.inf))
    low, high = distinct[0], distinct[-1]
    return [
        float(np.clip(round_within(peak, gap / 10), low, high)) for peak, gap in zip(peaks, room, strict=True)
    ]
