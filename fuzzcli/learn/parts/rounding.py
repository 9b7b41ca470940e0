"""Numbers that a person would have written."""

import math


def round_within(value: float, tolerance: float) -> float:
    """The number with the fewest digits that lies within `tolerance` of the value."""
    value = float(value)
    if abs(value) <= tolerance:
        return 0.0
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(candidate for candidate in candidates if abs(candidate - value) <= tolerance)


def round_outward(low: float, high: float) -> tuple[float, float]:
    """A range of round numbers that holds this one and is not a single point."""
    low, high = float(low), float(high)
    digits = 1 - math.floor(math.log10(high - low or abs(high) or 1.0))
    step = 10.0**-digits
    below, above = round(low, digits), round(high, digits)
    below = below if below <= low else round(below - step, digits)
    above = above if above >= high and above > below else round(above + step, digits)
    return min(below, low), max(above, high)
