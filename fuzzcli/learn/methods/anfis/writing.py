"""A trained network as terms and rules, in the data's units and in round numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.methods.anfis.network import Network
from fuzzcli.learn.methods.anfis.premises import OTHERWISE_WEIGHT
from fuzzcli.learn.methods.anfis.targets import Targets
from fuzzcli.learn.parts.building import category_test
from fuzzcli.learn.parts.naming import term_names
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.learn.parts.scaling import Feature
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Always, Is, all_of
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Linear, Part, Rule, Term

ROUNDING_SHARE = 0.12
"""Rounding an equation shifts it by at most about this share of the model's own error."""
LEAST_ERROR = 1e-7
"""In scaled units. An exact fit is still rounded."""
_FEATURE_SPREAD = 0.25
"""A scaled feature's standard deviation."""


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
        coefficients = len(self.network.problem.regressors)
        tolerance = ROUNDING_SHARE * max(self.network.error, LEAST_ERROR) / coefficients**0.5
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
