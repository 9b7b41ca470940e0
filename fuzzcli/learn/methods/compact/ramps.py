"""Moving the ends of the ramps in use: first to fit the rows, then to round numbers."""

from collections.abc import Iterable, Iterator

import numpy as np

from fuzzcli.learn.methods.compact.pool import Pool
from fuzzcli.learn.methods.compact.problem import Problem
from fuzzcli.learn.methods.compact.weighing import Fit
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.arrays import Floats

# The share of its first width that a ramp keeps.
_NARROWEST = 0.3
_WORTHWHILE = 0.1


def tune_ramps(problem: Problem, fit: Fit, questions: Iterable[int], steps: int) -> Fit:
    """Gauss–Newton on ends and weights together, with each end pulled back toward its anchor."""
    pool = problem.pool
    movable = [index for index in questions if pool.is_ramp[index] and _is_graded(pool, index)]
    for _ in range(steps if movable else 0):
        if (better := _tuned(problem, fit, movable)) is None:
            break
        fit = better
    return fit


def _tuned(problem: Problem, fit: Fit, movable: list[int]) -> Fit | None:
    """One step, or None with the ramps as they were."""
    pool, cost = problem.pool, problem.cost(fit)
    before, reach = pool.ends[movable], pool.reach[movable]
    step, weights_step, promise = _newton_step(pool, fit, movable)
    if promise < _WORTHWHILE:
        return None
    for share in (1.0, 0.4):
        for index, ends in zip(movable, before + share * step * reach, strict=True):
            _shift(pool, index, ends, fit.questions)
        trial = problem.weigh(fit.votes, fit.weights + share * weights_step, fit.ridge)
        if trial.votes == fit.votes and problem.cost(trial) < cost:
            return trial
        for index, (low, high) in zip(movable, before.tolist(), strict=True):
            pool.move(index, low, high)
    return None


def _is_graded(pool: Pool, index: int) -> bool:
    """Whether any row lies on the slope, without which the data say nothing about the ends."""
    return bool((pool.squares[index] < pool.degrees[index]).any())


def _newton_step(pool: Pool, fit: Fit, movable: list[int]) -> tuple[Floats, Floats, float]:
    """The step for the ends, in units of their reach; that for the weights; and the promised gain."""
    reach, drift = pool.reach[movable], pool.drift[movable]
    uses = [
        (at, literal)
        for at, vote in enumerate(fit.votes)
        for literal in vote.premise
        if literal >> 1 in movable
    ]
    places = np.array([movable.index(literal >> 1) for _, literal in uses])
    entries = fit.first + np.array([at for at, _ in uses])
    others = pool.strengths(
        [tuple(each for each in fit.votes[at].premise if each != literal) for at, literal in uses]
    )
    signs = np.array([fit.votes[at].sign * (-1 if literal & 1 else 1) for at, literal in uses])
    degrees = pool.degrees[movable][places]
    rates = signs * fit.weights[entries] * (reach / np.diff(pool.ends[movable]))[places, 0]
    steepness = others * ((degrees > 0) & (degrees < 1)) * rates[:, None]
    # A row of slopes for each end of each use; `gather` sums the uses that share an end.
    slopes = np.concatenate([steepness * (degrees - 1), steepness * -degrees])
    channels = np.tile(fit.channels[entries], 2)
    gather = 1.0 * (np.arange(drift.size)[:, None] == np.concatenate([2 * places, 2 * places + 1]))
    descent = gather @ (slopes @ fit.local.residual.T)[np.arange(len(channels)), channels] - drift.ravel()
    cross = gather @ fit.local.cross(slopes, channels, fit.features, fit.channels)
    hessian = gather @ fit.local.cross(slopes, channels, slopes, channels) @ gather.T + np.eye(drift.size)
    absorbed = cross @ fit.covariance
    step = np.linalg.solve(hessian - absorbed @ cross.T, descent)
    return step.reshape(-1, 2), -step @ absorbed, float(descent @ step / 2)


def _shift(pool: Pool, index: int, ends: Floats, used: list[int]) -> None:
    """Move a ramp if it stays gradual, within the data and distinct from the others on its input."""
    values, (start, end) = pool.filled[pool.inputs[index]], pool.anchors[index]
    low, high = np.clip(ends, values.min(), values.max()).tolist()
    if high - low >= _NARROWEST * (end - start) and pool.can_move(index, low, high, used):
        pool.move(index, low, high)


def round_ramps(problem: Problem, fit: Fit) -> Fit:
    """The roundest ends that the rows can hardly tell from the fitted ones."""
    pool = problem.pool
    share = min(0.15, max(0.02, 2 / np.sqrt(pool.degrees.shape[1])))
    for index in fit.questions:
        if pool.is_ramp[index]:
            for low, high in _roundings(pool, index, share):
                if pool.can_move(index, low, high, fit.questions):
                    pool.move(index, low, high)
                    break
    return problem.weigh(fit.votes, fit.weights, fit.ridge)


def _roundings(pool: Pool, index: int, share: float) -> Iterator[list[float]]:
    """Ever closer to the ramp's ends; first of all whole numbers, for an input that holds no others."""
    ends, values = pool.ends[index].tolist(), pool.filled[pool.inputs[index]]
    slack = share * (ends[1] - ends[0])
    if (values == np.rint(values)).all():
        yield [round_within(end, max(slack, 0.5)) for end in ends]
    for halvings in range(12):
        yield [round_within(end, slack / 2**halvings) for end in ends]
