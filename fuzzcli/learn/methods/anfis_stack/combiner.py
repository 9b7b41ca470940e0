"""The network that weighs the evidence of the class networks."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Progress
from fuzzcli.learn.methods.anfis.fitting import Trained, Trainer
from fuzzcli.learn.methods.anfis.options import AnfisOptions
from fuzzcli.learn.methods.anfis.problem import Problem
from fuzzcli.learn.methods.anfis.targets import Targets, targets_of
from fuzzcli.learn.methods.anfis_stack.options import RULES_PER_NETWORK
from fuzzcli.learn.parts.least_squares import penalties_for
from fuzzcli.learn.parts.sampling import inner_splits, some_rows
from fuzzcli.learn.parts.scaling import Feature, Scale, Scaled
from fuzzcli.model.arrays import Floats
from fuzzcli.model.statements import Input

COMBINER_ROWS = 20_000
EVIDENCE_SCALE = Scale(0.5, 1.0)


def train_combiner(
    data: Dataset, evidence: Targets, experts: list[Trained], options: AnfisOptions, progress: Progress
) -> Trained:
    """It learns from evidence as that will look on new rows."""
    rows = some_rows(len(data), COMBINER_ROWS, options.seed)
    data, unseen = data.take(rows), np.empty((len(experts), len(rows)))
    for train, test in inner_splits(data, options.seed):
        for row, expert in zip(unseen, experts, strict=True):
            row[test] = expert.writer.network.predict_unseen(rows[train], rows[test])[0]
    combined = replace(data, inputs=tuple(Input(each.name) for each in evidence.outputs), values=unseen.T)
    # One scale for all: the evidence for a rare class hardly varies, and must not be blown up.
    features = tuple(Feature(at, None, EVIDENCE_SCALE) for at in range(len(experts)))
    trainer = Trainer(combined, Scaled(features, EVIDENCE_SCALE.apply(unseen)), targets_of(data))
    # These options describe the table's inputs, which the combiner does not read.
    most_rules = options.max_rules or RULES_PER_NETWORK
    own = replace(options, structure="auto", terms=None, radius=None, max_rules=most_rules)
    return trainer.train(_corrections(trainer, unseen, options.ridge), own, progress)


def _corrections(trainer: Trainer, evidence: Floats, ridge: float | None) -> Problem:
    """The problem whose ridge pulls towards passing each class's evidence on unchanged."""
    count, data, lacking = len(evidence), trainer.data, trainer.targets.values - evidence
    penalties = penalties_for(data, ridge)
    problem = Problem.of(trainer.scaled.values, np.arange(count), lacking, data.weights, penalties)
    unchanged = np.vstack([np.full(count, EVIDENCE_SCALE.centre), EVIDENCE_SCALE.spread * np.eye(count)])
    return replace(problem, common=problem.common + unchanged)
