"""The same operators on the logarithms of degrees, for rows whose strengths all underflow.

Near zero every t-norm, conorm and hedge is a power law. So each is evaluated at the nearest degrees that
floats can hold, and continued from there along its own slope. That serves installed norms too.
"""

import numpy as np

from fuzzcli.model.arrays import Floats
from fuzzcli.model.hedges import HEDGES, NOT, POWERS
from fuzzcli.model.norms import Binary, Unary

_FLOOR = -110.0
_PROBE = np.exp([_FLOOR, _FLOOR - 1])


def _slope(at_probe: Floats) -> float:
    return float(np.round(np.log(at_probe[0] / at_probe[1]), 6)) if at_probe.all() else 1.0


def _below(logs: Floats, floor: float | Floats) -> Floats:
    """How far each logarithm lies under the floor; an exact zero stays where it is."""
    return np.where(np.isneginf(logs), 0.0, np.minimum(logs - floor, 0.0))


def on_logarithms_hedge(name: str) -> Unary:
    # These two keep how far a degree lies under 1, which is all that its negation has.
    if name == NOT:
        return lambda logs: np.log(-np.expm1(np.minimum(logs, 0.0)))
    if name in POWERS:
        return lambda logs: POWERS[name] * logs
    hedge = HEDGES[name]
    slope = _slope(hedge(_PROBE * 1e20))

    def apply(logs: Floats) -> Floats:
        below = _below(logs, _FLOOR)
        return np.log(hedge(np.exp(logs - below))) + slope * below

    return apply


def on_logarithms(join: Binary) -> Binary:
    if join in (np.minimum, np.maximum):
        return join
    if join is np.multiply:
        return np.add
    both_slope = _slope(join(_PROBE, _PROBE))
    smaller_slope = _slope(join(_PROBE, np.ones(2)))

    def apply(a: Floats, b: Floats) -> Floats:
        low, high = np.minimum(a, b), np.maximum(a, b)
        raised_high = np.where(np.isneginf(high), high, np.maximum(high, _FLOOR))
        gap = np.where(np.isneginf(low), low, np.maximum(low - high, _FLOOR))
        joined = np.log(join(np.exp(raised_high + gap), np.exp(raised_high)))
        slope = np.where(np.isneginf(low), 1.0, both_slope)
        return joined + slope * _below(high, _FLOOR) + smaller_slope * _below(low, high + _FLOOR)

    return apply
