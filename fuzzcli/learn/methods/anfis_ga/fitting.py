"""Search for a design by inner cross-validation, then finish it with hybrid learning."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress, stage
from fuzzcli.learn.methods.anfis.fitting import Trainer
from fuzzcli.learn.methods.anfis.hybrid import in_units
from fuzzcli.learn.methods.anfis.layouts import Layouts
from fuzzcli.learn.methods.anfis.options import DEFAULT_RULES
from fuzzcli.learn.methods.anfis.problem import SEARCH_ROWS, Problem
from fuzzcli.learn.methods.anfis.structure import RULE_COST, most_rules
from fuzzcli.learn.methods.anfis.targets import targets_of
from fuzzcli.learn.methods.anfis_ga.genome import Design, Genome
from fuzzcli.learn.methods.anfis_ga.options import GeneticOptions
from fuzzcli.learn.methods.anfis_ga.search import search
from fuzzcli.learn.parts.least_squares import Moments, penalties_for
from fuzzcli.learn.parts.sampling import inner_splits, some_rows
from fuzzcli.learn.parts.scaling import scale_inputs
from fuzzcli.model.arrays import Floats, Ints

_SEARCH_SHARE = 0.8
"""Of the work, for the progress bar."""


@dataclass(frozen=True)
class Judge:
    """The inner cross-validation, on a sample of the training rows."""

    values: Floats
    targets: Floats
    weights: Floats
    folds: list[Ints]
    penalties: Floats

    def cost(self, design: Design) -> float:
        """The root mean squared error on held-out rows, with a small charge for each rule."""
        problem = Problem.of(self.values, design.used, self.targets, self.weights, self.penalties)
        parts = [problem.take(rows).moments(design.premises) for rows in self.folds]
        whole = reduce(Moments.__add__, parts)
        penalty = whole.best_ridge(self.penalties, problem.ridge.freedom).penalty
        squares = sum(part.squared_error((whole - part).solve(penalty)) for part in parts)
        # The common equation has seen every row, so its own optimism is charged by its parameters.
        optimism = 1 + 2 * problem.ridge.freedom / len(problem)
        return float(np.sqrt(squares / self.targets.size * optimism * (1 + RULE_COST * len(design.premises))))


def fit(data: Dataset, options: GeneticOptions, progress: Progress) -> Fitted:
    scaled, targets = scale_inputs(data), targets_of(data)
    rows = some_rows(len(data), SEARCH_ROWS, options.seed)
    folds = [split.test for split in inner_splits(data.take(rows), options.seed)]
    penalties = penalties_for(data, options.ridge)
    judge = Judge(scaled.values[:, rows], targets.values[:, rows], data.weights[rows], folds, penalties)
    trainer = Trainer(data, scaled, targets)
    candidates = trainer.useful_features(2 * options.max_inputs, options.seed)
    regressors = 1 + options.order * min(options.max_inputs, len(candidates))
    budget = min(options.max_rules or DEFAULT_RULES, most_rules(regressors))
    genome = Genome(Layouts(scaled, options), candidates, budget)
    design, searched = search(genome, judge.cost, options, stage(progress, 0, _SEARCH_SHARE))
    problem = trainer.problem(options, design.used)
    finishing = stage(progress, _SEARCH_SHARE, 1)
    fitted = trainer.train_from(design.premises, problem, options, finishing).fitted()
    finished = (epoch._replace(stage="hybrid") for epoch in fitted.history)
    return replace(fitted, history=(*in_units(searched, targets.scale.spread), *finished))
