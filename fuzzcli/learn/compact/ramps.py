"""Moving the ends of the ramps in use."""

from fuzzcli.learn.compact.problem import Problem
from fuzzcli.learn.compact.questions import Ramp
from fuzzcli.learn.compact.weighing import Fit
from fuzzcli.learn.rounding import round_within

ROUNDING = 0.06


def round_ramps(problem: Problem, fit: Fit) -> Fit:
    pool = problem.pool
    for index in fit.questions:
        if isinstance(ramp := pool.questions[index], Ramp):
            slack = ROUNDING * (ramp.high - ramp.low)
            pool.move(
                {index: Ramp(ramp.input, round_within(ramp.low, slack), round_within(ramp.high, slack))}
            )
    return problem.weigh(fit.votes, fit.weights, fit.ridge)
