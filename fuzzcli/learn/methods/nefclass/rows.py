"""The rows that NEFCLASS learns from, and their degrees."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.engine.program import Program
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.sampling import rows_of_every_class
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Condition
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Conclusion, Rule

MOST_ROWS = 5000


def sample(data: Dataset, seed: int) -> Dataset:
    """About MOST_ROWS rows in the table's order, with a small class whole and weighed down to its share."""
    if len(data) <= MOST_ROWS:
        return data
    rows, chances = rows_of_every_class(data, MOST_ROWS, 0.1, np.random.default_rng(seed))
    weights = data.weights[rows] / chances
    return replace(data.take(rows), weights=weights / weights.mean())


def degrees_of(tests: Sequence[Condition], model: Model, data: Dataset) -> Floats:
    """Test by row, under the model's terms and operators; 0 where a cell leaves the degree open."""
    output = data.output_in(model)
    asked = (Rule(test, (Conclusion(output.name, output.classes[0]),)) for test in tests)
    others = (
        replace(rule, conclusions=kept)
        for rule in model.rules
        if (kept := tuple(each for each in rule.conclusions if each.output != output.name))
    )
    probe = Program(replace(model, rules=(*asked, *others)))
    strengths = probe.run(data.table, strengths=True).answers[output.name].strengths
    assert strengths is not None
    return np.ascontiguousarray(np.nan_to_num(strengths.T))
