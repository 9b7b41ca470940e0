"""Which rules a network starts with."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzcli.learn.methods.anfis.layouts import Layouts
from fuzzcli.learn.methods.anfis.options import DEFAULT_RULES, AnfisOptions
from fuzzcli.learn.methods.anfis.premises import Premises
from fuzzcli.learn.methods.anfis.problem import Problem
from fuzzcli.learn.parts.clustering import fuzzy_c_means, spread_seeds, subtractive
from fuzzcli.learn.parts.least_squares import select_columns
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import error

MOST_COEFFICIENTS = 2500
"""Per output. An epoch's time grows with the square of this, and beyond it takes over a second."""
RULE_COST = 0.002
"""The share by which one more rule has to lower the estimated error."""
_ASKED_RULES = 128
"""The budget where the user chose the terms or the radius, but no number of rules."""
_MOST_EVEN_TERMS = 7
_CLUSTER_TERMS = 3
_CLUSTER_ROWS = 1500
_LONGLIST, _SHORTLIST = 64, 6


def most_rules(regressors: int) -> int:
    return max(1, MOST_COEFFICIENTS // regressors)


@dataclass(frozen=True)
class Chooser:
    layouts: Layouts
    problem: Problem
    """A sample of the rows."""
    options: AnfisOptions
    inputs: int
    """How many inputs the table has, constant ones included."""

    def choose(self) -> Premises:
        options = self.options
        self._check_options()
        if options.structure == "grid":
            return self._asked_grid()
        if options.structure == "subtractive" or options.radius is not None:
            centres = subtractive(self._points, options.radius or 0.5, self._cluster_budget)
            return self.layouts.clusters(self._cluster_terms, centres)
        if options.structure == "fcm":
            if options.max_rules:
                return self._c_means(self._cluster_budget)
            return self._best(self._clusterings())
        if self._fits(self._full_grid(2)):
            counts = (2,) if options.terms else range(2, _MOST_EVEN_TERMS + 1)
            return self._best(map(self.layouts.grid, filter(self._fits, map(self._full_grid, counts))))
        return self._best([*self._growing_grids(), *self._clusterings()])

    def _check_options(self) -> None:
        terms, structure = self.options.terms, self.options.structure
        if terms and len(terms) not in (1, self.inputs):
            message = f"--terms lists {len(terms)} counts for {self.inputs} inputs"
            raise error("bad-option", message, "give one count for all inputs, or one for each")
        if self.options.radius is not None and structure in ("grid", "fcm"):
            message = f"--radius belongs to subtractive clustering, not to --structure {structure}"
            raise error("bad-option", message, "leave one of them out")

    @cached_property
    def _limit(self) -> int:
        return most_rules(len(self.problem.regressors))

    @cached_property
    def _budget(self) -> int:
        asked = self.options.terms or self.options.radius
        return min(self.options.max_rules or (_ASKED_RULES if asked else DEFAULT_RULES), self._limit)

    @cached_property
    def _cluster_budget(self) -> int:
        return max(1, self._budget - self.layouts.leaves_gaps(grid=False))

    def _term_count(self, feature: int, default: int) -> int:
        terms = self.options.terms or (default,)
        asked = terms[self.layouts.scaled.features[feature].input if len(terms) > 1 else 0]
        return min(asked, self.layouts.distinct[feature])

    def _one_per_input(self, features: Iterable[int]) -> list[int]:
        """Rules test one category of an input at most, as two could contradict each other."""
        first: dict[int, int] = {}
        for feature in features:
            first.setdefault(self.layouts.scaled.features[feature].input, feature)
        return list(first.values())

    def _full_grid(self, default: int) -> dict[int, int]:
        features = self._one_per_input(range(len(self.problem.values)))
        return {feature: count for feature in features if (count := self._term_count(feature, default)) > 1}

    def _size(self, counts: dict[int, int]) -> int:
        return math.prod(counts.values()) + (bool(counts) and self.layouts.leaves_gaps(grid=True))

    def _fits(self, counts: dict[int, int]) -> bool:
        return self._size(counts) <= self._budget

    def _asked_grid(self) -> Premises:
        counts = self._full_grid(2)
        size, allowed = self._size(counts), min(self.options.max_rules or self._limit, self._limit)
        if size <= allowed:
            return self.layouts.grid(counts)
        needed = f"{size:,}" if size < 10**12 else f"about 10^{math.log10(size):.0f}"
        advice = (
            "leave --structure out so that the rules are chosen to fit, or use fewer --features or --terms"
        )
        raise error(
            "grid-too-large",
            f"a grid on {len(counts)} inputs needs {needed} rules, and at most {allowed:,} are allowed",
            f"raise --max-rules to {size}, {advice}" if size <= self._limit else advice,
        )

    def _cost(self, premises: Premises) -> float:
        return self.problem.best_ridge(premises).error * (1 + RULE_COST * len(premises))

    def _best(self, candidates: Iterable[Premises]) -> Premises:
        """The candidate whose least squares promises most, before any term has moved."""
        several = [premises for premises in candidates if len(premises) > 1]
        if len(several) == 1:
            return several[0]
        return min(several, key=self._cost, default=self.layouts.grid({}))

    @cached_property
    def _ranking(self) -> list[int]:
        """The features, by how much it helps to give their low and high values different equations."""
        promising = select_columns(self.problem.values, self.problem.targets, _LONGLIST)
        allowed = (each for each in promising if self._term_count(each, 2) > 1)
        return self._one_per_input(sorted(allowed, key=lambda each: self._cost(self.layouts.grid({each: 2}))))

    def _growing_grids(self) -> Iterator[Premises]:
        """Grids on a few features, each with the one term more that helps most."""
        counts: dict[int, int] = {}
        while True:
            wider = (
                {**counts, feature: counts.get(feature, 1) + 1}
                for feature in self._ranking[:_SHORTLIST]
                if counts.get(feature, 1) < self._term_count(feature, _MOST_EVEN_TERMS)
            )
            fitting = [each for each in filter(self._fits, wider) if len(each) <= self.options.max_conditions]
            if not fitting:
                return
            counts = min(fitting, key=lambda each: self._cost(self.layouts.grid(each)))
            yield self.layouts.grid(counts)

    @cached_property
    def _cluster_terms(self) -> dict[int, int]:
        numeric = [feature for feature in self._ranking if not self.layouts.is_category(feature)]
        kept = sorted(numeric[: self.options.max_conditions])
        return {feature: self._term_count(feature, _CLUSTER_TERMS) for feature in kept}

    @cached_property
    def _points(self) -> Floats:
        """The clustered features and then the targets, so that a cluster's rows also have like answers."""
        problem = self.problem.take(some_rows(len(self.problem), _CLUSTER_ROWS, self.options.seed))
        return np.vstack([problem.values[list(self._cluster_terms)], problem.targets / 2]).T

    def _c_means(self, count: int) -> Premises:
        centres = fuzzy_c_means(self._points, spread_seeds(self._points, count, self.options.seed))
        return self.layouts.clusters(self._cluster_terms, centres)

    def _clusterings(self) -> Iterator[Premises]:
        counts = np.geomspace(min(2, self._cluster_budget), self._cluster_budget, 6).round().astype(int)
        return map(self._c_means, np.unique(counts).tolist())
