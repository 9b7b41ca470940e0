"""What counts as a different answer, for each kind of output."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fuzzcli.analysis.explaining.explanation import Explanation
from fuzzcli.analysis.trials import Trials
from fuzzcli.engine.inference import Answer, Status
from fuzzcli.model.arrays import Bools, Floats, Ints
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import NUMBER, label_key
from fuzzcli.model.statements import Output

NO_TERM = -1


@dataclass(frozen=True)
class Goal:
    words: str
    """Ends the phrase "The smallest change that makes y …"."""
    met: Callable[[Answer], Bools]
    closeness: Callable[[Answer], Floats]
    """Higher for answers that are nearer to meeting it."""


def best_terms(output: Output, values: Floats) -> Ints:
    """For each value of a numeric output, the index of the term that fits it best, or NO_TERM."""
    degrees = np.array([term.shape.degree(np.nan_to_num(values)) for term in output.terms])
    return np.where(~np.isnan(values) & (degrees.max(axis=0) > 0), degrees.argmax(axis=0), NO_TERM)


def choose_goal(trials: Trials, explanation: Explanation, wanted: str | None = None) -> Goal:
    """The wanted class, term or number; or else any answer that differs plainly from this one."""
    output, prediction = explanation.output, explanation.prediction
    if wanted is not None:
        return _wanted_goal(output, prediction, wanted)
    if prediction is None:
        return Goal("decided", lambda answer: answer.decided, lambda answer: answer.status.astype(float))
    if isinstance(prediction, str):
        others = [at for at, name in enumerate(output.classes) if name != prediction]
        return _class_goal(output.classes[others[0]] if len(others) == 1 else "another class", others)
    step = float(f"{_spread(trials, output) / 10:.1g}") or 1.0
    return Goal(
        f"differ by {step:g} or more",
        lambda answer: np.abs(answer.values - prediction) >= step,
        lambda answer: np.abs(answer.values - prediction),
    )


def _spread(trials: Trials, output: Output) -> float:
    if output.range:
        return output.range[1] - output.range[0]
    answer = trials.run(trials.sample(trials.affordable(1000), np.random.default_rng(0))).answers[output.name]
    values = answer.values[answer.status > Status.DEFAULT]
    return float(np.ptp(values)) if len(values) else 0.0


def _wanted_goal(output: Output, prediction: str | float | None, wanted: str) -> Goal:
    names = output.classes or tuple(term.name for term in output.terms)
    keys = [label_key(name) for name in names]
    if label_key(wanted) in keys:
        index = keys.index(label_key(wanted))
        return _class_goal(names[index], [index]) if output.classes else _term_goal(output, index)
    if output.classes or not NUMBER.fullmatch(wanted.strip()):
        advice = suggest(wanted, names) or "give a number"
        raise error("unknown-goal", f'{output.name} cannot be "{wanted}"', advice)
    target = float(wanted)
    side = -1.0 if isinstance(prediction, float) and prediction > target else 1.0
    return Goal(
        f"{wanted.strip()} or {'more' if side > 0 else 'less'}",
        lambda answer: side * (answer.values - target) >= 0,
        lambda answer: side * answer.values,
    )


def _class_goal(words: str, accepted: list[int]) -> Goal:
    def lead(answer: Answer) -> Floats:
        assert answer.scores is not None
        ours = answer.scores[:, accepted].max(axis=1)
        theirs = np.delete(answer.scores, accepted, axis=1).max(axis=1, initial=-np.inf)
        # The inverse sine is a logarithm that takes either sign: it tells 1e-30 from 1e-20 beside a 1.
        return np.asarray(np.arcsinh(ours * 1e100) - np.arcsinh(theirs * 1e100))

    return Goal(words, lambda answer: np.isin(answer.class_indices, accepted), lead)


def _term_goal(output: Output, index: int) -> Goal:
    term = output.terms[index]
    return Goal(
        term.name,
        lambda answer: best_terms(output, answer.values) == index,
        lambda answer: -np.abs(answer.values - term.shape.peak),
    )
