"""A trained network as terms and rules, in the data's units and in round numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.learn.anfis.network import Network
from fuzzcli.learn.anfis.premises import OTHERWISE_WEIGHT
from fuzzcli.learn.anfis.targets import Targets
from fuzzcli.learn.anfis.terms import OPEN, Terms
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.naming import term_names
from fuzzcli.learn.rounding import round_within
from fuzzcli.learn.scaling import Feature, Scale, category_test
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Always, Is, all_of
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Linear, Output, Part, Rule, Setting, Term

TERM_TOLERANCE = 0.004
"""In scaled units, which makes it a sixtieth of a standard deviation."""
ROUNDING_SHARE = 0.12
"""Rounding an equation shifts it by at most about this share of the model's own error."""
LEAST_ERROR = 1e-7
"""In scaled units. An exact fit is still rounded."""
_SLOPE_TOLERANCE = 0.05
_FEATURE_SPREAD = 0.25
"""A scaled feature's standard deviation."""


def written_shapes(terms: Terms, features: Sequence[Feature]) -> tuple[list[Shape], Floats]:
    """Each term's shape in the data's units, and the scaled arguments that those round numbers stand for."""
    write = _triangle if terms.shape == "triangle" else _hump
    pairs = zip(terms.features, terms.arguments.T.tolist(), strict=True)
    # Terms that stand close together need finer numbers to keep their order and their overlap.
    tolerance = min(TERM_TOLERANCE, terms.least_gap / 12)
    written = [
        write(terms.shape, arguments, features[feature].scale, tolerance) for feature, arguments in pairs
    ]
    scaled = np.array([arguments for _, arguments in written]).reshape(terms.arguments.T.shape).T
    return [shape for shape, _ in written], scaled


def _hump(name: str, arguments: list[float], scale: Scale, tolerance: float) -> tuple[Shape, list[float]]:
    centre, width = scale.place(arguments[0], tolerance), scale.length(arguments[1], tolerance)
    slope = [round_within(each, _SLOPE_TOLERANCE) for each in arguments[2:]]
    return Shape(name, (centre, width, *slope)), [
        (centre - scale.centre) / scale.spread,
        width / scale.spread,
        *slope,
    ]


def _triangle(name: str, arguments: list[float], scale: Scale, tolerance: float) -> tuple[Shape, list[float]]:
    closed = np.abs(arguments) < OPEN / 2
    scaled = np.array(arguments)
    corners = [scale.place(corner, tolerance) for corner in scaled[closed]]
    scaled[closed] = scale.apply(np.array(corners))
    return Shape(
        name if closed.all() else "rising" if closed[0] else "falling", tuple(corners)
    ), scaled.tolist()


@dataclass(frozen=True)
class Writer:
    data: Dataset
    features: Sequence[Feature]
    targets: Targets
    network: Network
    shapes: Sequence[Shape]
    suffix: str = ""
    """Ends each term's name, where several networks share the inputs."""

    def terms(self) -> dict[str, list[Term]]:
        """By input name."""
        terms: dict[str, list[Term]] = {}
        for test, shape in zip(self._term_tests(), self.shapes, strict=True):
            terms.setdefault(test.variable, []).append(Term(test.terms[0], shape))
        return terms

    def rules(self) -> list[Rule]:
        premises, tests = self.network.premises, self._term_tests()
        conditions = [
            all_of([*(tests[term] for term in cell), *map(self._category_test, premises.switches, settings)])
            for cell, settings in zip(premises.cells, premises.settings, strict=True)
        ]
        # Rounding errors of several coefficients add up as a random walk does.
        tolerance = (
            ROUNDING_SHARE
            * max(self.network.error, LEAST_ERROR)
            / len(self.network.problem.regressors) ** 0.5
        )
        conclusions = [
            tuple(
                Conclusion(output.name, self._equation(equation, tolerance))
                for output, equation in zip(self.targets.outputs, equations.T, strict=True)
            )
            for equations in self.network.equations
        ]
        rules = [Rule(*each) for each in zip(conditions, conclusions, strict=False)]
        if premises.otherwise:
            faint = tuple(replace(each, weight=OTHERWISE_WEIGHT) for each in conclusions[-1])
            rules.append(Rule(Always(), faint, comments=(" Answers where no other rule fires.",)))
        return rules

    def input_name(self, feature: int) -> str:
        return self.data.inputs[self.features[feature].input].name

    def _term_tests(self) -> list[Is]:
        features = self.network.premises.terms.features.tolist()
        return [
            Is(self.input_name(feature), (name + self.suffix,))
            for feature in dict.fromkeys(features)
            for name in term_names(features.count(feature))
        ]

    def _category_test(self, feature: int, holds: bool) -> Is:
        index, category, _ = self.features[feature]
        assert category is not None
        return category_test(self.data.inputs[index], category, holds=holds)

    def _equation(self, scaled: Floats, tolerance: float) -> Linear:
        """The constant is rounded last, so that it makes up for the rounding of the slopes."""
        target = self.targets.scale
        constant, parts = target.centre + target.spread * float(scaled[0]), []
        for index, slope in zip(self.network.problem.used, scaled[1:].tolist(), strict=True):
            _, category, scale = self.features[index]
            unit = target.spread / scale.spread
            if coefficient := round_within(slope * unit, tolerance / _FEATURE_SPREAD * unit):
                parts.append(Part(coefficient, self.input_name(index), category))
                constant -= coefficient * scale.centre
        # On inputs that are whole numbers, a coarse constant would make classes tie.
        finer = 20 if self.data.task == "classification" else 1
        return Linear(round_within(constant, tolerance * target.spread / finer), tuple(parts))


def assemble(
    data: Dataset,
    terms: Mapping[str, Sequence[Term]],
    outputs: Iterable[Output],
    rules: Iterable[Rule],
    operator: Operator,
) -> Model:
    """The model of these rules, declaring only the inputs that they read."""
    model = Model((), tuple(outputs), tuple(rules), settings=(Setting(Options(and_=operator)),))
    read = replace(model, inputs=data.inputs).read_inputs
    inputs = (data.declare(data.inputs.index(each), terms.get(each.name, ())) for each in read)
    return replace(model, inputs=tuple(inputs))
