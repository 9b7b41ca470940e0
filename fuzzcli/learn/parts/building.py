"""The parts of a new rule file that several learners write alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.parts.naming import term_names
from fuzzcli.model.conditions import Always, Is
from fuzzcli.model.hedges import NOT
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import Options
from fuzzcli.model.shapes import partition
from fuzzcli.model.statements import Baseline, Conclusion, Input, Output, Rule, Setting, Term


def category_test(declared: Input, category: str, *, holds: bool) -> Is:
    """`x IS a` or `x IS NOT a`, which of two categories is put as `x IS b`."""
    others = tuple(each for each in declared.categories if each != category)
    if not holds and len(others) == 1:
        return Is(declared.name, others)
    return Is(declared.name, (category,), () if holds else (NOT,))


def partition_terms(peaks: Sequence[float]) -> tuple[Term, ...]:
    """Named terms that peak at these points and are written as one `partition`."""
    named = zip(term_names(len(peaks)), partition(peaks), strict=True)
    return tuple(Term(name, shape, joined=at > 0) for at, (name, shape) in enumerate(named))


def majority_rule(data: Dataset) -> Rule:
    """The rule that always answers the weightiest class, for a table in which nothing was found."""
    commonest = data.output.classes[np.bincount(data.class_indices, data.weights).argmax()]
    return Rule(Always(), (Conclusion(data.output.name, commonest),))


def assemble(
    data: Dataset,
    terms: Mapping[str, Iterable[Term]],
    outputs: Iterable[Output],
    rules: Iterable[Rule],
    operator: Operator,
    baselines: Iterable[Conclusion] = (),
) -> Model:
    """The model of these rules, declaring only the inputs that they read. `terms` is by input name."""
    settings = (Setting(Options(and_=operator)),)
    model = Model(data.inputs, tuple(outputs), tuple(rules), tuple(map(Baseline, baselines)), settings)
    inputs = (data.declare(data.inputs.index(each), terms.get(each.name, ())) for each in model.read_inputs)
    return replace(model, inputs=tuple(inputs))
