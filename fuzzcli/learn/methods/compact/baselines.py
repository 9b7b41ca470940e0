"""Round baselines that leave no two classes level."""

import numpy as np

from fuzzcli.model.arrays import Floats

_LEVEL = 1e-7


def untied(levels: Floats, points: Floats) -> Floats:
    """Each class's baseline, the lowest being 0, given the points from the rules as class by row.

    Weights are in tenths, so their sums often come out level where the rules hold fully. Baselines
    therefore differ from each other in the hundredths, or further down if a training row still ties.
    """
    for digits in range(1 + len(str(len(levels))), 6):
        rounded = _with_distinct_endings(levels - levels.min(), digits)
        best = np.sort(points + rounded[:, None], axis=0)[-2:]
        if len(best) < 2 or (best[1] - best[0]).min() > _LEVEL:
            break
    return rounded


def _with_distinct_endings(levels: Floats, digits: int) -> Floats:
    units, tenth = np.rint(levels * 10**digits).astype(int), 10 ** (digits - 1)
    endings: set[int] = set()
    for at in np.argsort(levels, kind="stable"):
        while units[at] % tenth in endings:
            units[at] += 1
        endings.add(units[at] % tenth)
    rounded: Floats = units / 10**digits
    return rounded
