"""From a table to a trained network, and from that to a model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Epoch, Fitted, Progress
from fuzzcli.learn.methods.anfis.hybrid import in_units, train_terms
from fuzzcli.learn.methods.anfis.layouts import Layouts
from fuzzcli.learn.methods.anfis.network import Network
from fuzzcli.learn.methods.anfis.options import AnfisOptions, HybridOptions
from fuzzcli.learn.methods.anfis.premises import Premises
from fuzzcli.learn.methods.anfis.problem import SEARCH_ROWS, Problem
from fuzzcli.learn.methods.anfis.shapes import written_shapes
from fuzzcli.learn.methods.anfis.structure import Chooser
from fuzzcli.learn.methods.anfis.targets import Targets, outputs_of, targets_of
from fuzzcli.learn.methods.anfis.writing import Writer
from fuzzcli.learn.parts.building import assemble
from fuzzcli.learn.parts.least_squares import penalties_for, select_columns
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.learn.parts.scaling import Scaled, scale_inputs
from fuzzcli.model.arrays import Ints
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.notices import note

_LEAST_WORTH = 0.01
"""The share of the training error that having several rules should remove."""


@dataclass(frozen=True)
class Trained:
    writer: Writer
    first: Premises
    """As they were before training."""
    history: tuple[Epoch, ...]

    @cached_property
    def movement(self) -> dict[str, float]:
        """By input name: the mean absolute change in its terms' degrees, over the training rows."""
        network, writer = self.writer.network, self.writer
        before, after, values = self.first.terms, network.premises.terms, network.problem.sample(0).values
        with np.errstate(all="ignore"):
            change = np.abs(after.degrees(values) - before.degrees(values)).mean(axis=1)
        return {
            writer.input_name(feature): float(change[after.features == feature].mean())
            for feature in np.unique(after.features)
        }

    def fitted(self) -> Fitted:
        writer = self.writer
        outputs = outputs_of(writer.data, writer.targets)
        model = assemble(writer.data, writer.terms(), outputs, writer.rules(), self.first.operator)
        return Fitted(model, self.history, self._notices())

    def _notices(self) -> tuple[Diagnostic, ...]:
        network = self.writer.network
        alone = network.problem.mean_square(network.problem.residuals) ** 0.5
        if len(self.first) == 1 or network.error < (1 - _LEAST_WORTH) * alone:
            return ()
        message = "the rules hardly differ: one equation for all rows does about as well"
        return (note("one-equation", message, "--max-rules 1 writes it"),)


@dataclass(frozen=True)
class Trainer:
    data: Dataset
    scaled: Scaled
    targets: Targets

    def useful_features(self, most: int, seed: int) -> Ints:
        rows = some_rows(len(self.data), 4 * SEARCH_ROWS, seed)
        chosen = select_columns(self.scaled.values[:, rows], self.targets.values[:, rows], most)
        return np.array(chosen, dtype=np.intp)

    def problem(self, options: HybridOptions, used: Ints | None = None) -> Problem:
        """With these features in the equations, or else the most useful ones."""
        if used is None:
            used = self.useful_features(options.max_inputs * options.order, options.seed)
        penalties = penalties_for(self.data, options.ridge)
        return Problem.of(self.scaled.values, used, self.targets.values, self.data.weights, penalties)

    def train(self, problem: Problem, options: AnfisOptions, progress: Progress) -> Trained:
        layouts, inputs = Layouts(self.scaled, options), len(self.data.inputs)
        first = Chooser(layouts, problem.sample(options.seed), options, inputs).choose()
        return self.train_from(first, problem, options, progress)

    def train_from(
        self, first: Premises, problem: Problem, options: HybridOptions, progress: Progress
    ) -> Trained:
        """Hybrid learning, then the equations once more: on every row, for the terms as they are written."""
        premises, history = train_terms(first, problem, self.data, options, progress)
        shapes, arguments = written_shapes(premises.terms, self.scaled.features)
        network = Network.solve(premises.with_arguments(arguments), problem)
        writer = Writer(self.data, self.scaled.features, self.targets, network, shapes)
        return Trained(writer, first, in_units(history, self.targets.scale.spread))


def fit(data: Dataset, options: AnfisOptions, progress: Progress) -> Fitted:
    trainer = Trainer(data, scale_inputs(data), targets_of(data))
    return trainer.train(trainer.problem(options), options, progress).fitted()
