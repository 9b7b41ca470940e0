"""Looking for a gap by trial, where reasoning about which terms are 0 cannot rule one out."""

import numpy as np

from fuzzcli.analysis.trials import Trials
from fuzzcli.engine.inference import Inference, Status
from fuzzcli.model.arrays import Bools, Floats
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output

_ROUNDS = 12
_WEAKEST = 50


def uncovered(model: Model, output: Output, inference: Inference) -> Bools:
    """The rows at which the output's own rules are silent, although all that they read is known."""
    rows = inference.answers[output.name].status == Status.NO_RULE
    for name in model.reads(output):
        if name in inference.answers:
            rows &= inference.answers[name].decided
    return np.asarray(rows)


def sample_for_gap(trials: Trials, output: Output) -> Floats | None:
    """A case with no rule, found by drawing cases and closing in on the most weakly covered."""
    random, count = np.random.default_rng(0), trials.affordable(200_000) // 10
    cases = trials.sample(count, random)
    for position, axis in enumerate(trials.axes.values()):
        # A gap may be a single point, and then it is likely to lie on a knot.
        cases[:, position] = np.where(
            random.random(count) < 0.4, random.choice(axis.probes, count), cases[:, position]
        )
    for turn in range(_ROUNDS):
        inference = trials.program.run(trials.table(cases), strengths=True)
        if (found := uncovered(trials.model, output, inference)).any():
            return np.array(min(cases[found][:500].tolist(), key=lambda case: len(str(case))))
        answer = inference.answers[output.name]
        assert answer.strengths is not None
        strongest = np.nan_to_num(answer.strengths, nan=1.0).max(axis=1)
        weakest = cases[np.argsort(strongest)[:_WEAKEST]]
        cases = _around(trials, np.repeat(weakest, count // 500 + 4, axis=0), 0.1 * 0.6**turn, random)
    return None


def _around(trials: Trials, cases: Floats, reach: float, random: np.random.Generator) -> Floats:
    """The cases with about half of their numbers nudged by that share of their axis."""
    for position, axis in enumerate(trials.axes.values()):
        low, high = axis.ends
        if not axis.input.categories and high > low:
            nudges = random.normal(0, reach * (high - low), len(cases)) * random.integers(0, 2, len(cases))
            digits = 2 - int(np.floor(np.log10(reach * (high - low))))
            cases[:, position] = np.clip((cases[:, position] + nudges).round(digits), low, high)
    return cases
