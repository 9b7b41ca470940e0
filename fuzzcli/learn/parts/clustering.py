"""Cluster centres. Points and centres are laid out point by coordinate."""

import numpy as np

from fuzzcli.model.arrays import Floats

_SQUASH, _ACCEPT, _REJECT = 1.25, 0.5, 0.15
"""Subtractive clustering's customary constants."""


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """Centre by point."""
    distances: Floats = (centres**2).sum(axis=1)[:, None] - 2 * centres @ points.T + (points**2).sum(axis=1)
    return np.maximum(distances, 0.0)


def fuzzy_c_means(points: Floats, seeds: Floats, fuzziness: float = 1.5, rounds: int = 30) -> Floats:
    """Bezdek's fuzzy c-means, from these first centres until the objective stops falling.

    The textbook fuzziness of 2 draws every centre to the overall mean once there are many coordinates.
    """
    centres, before = seeds, np.inf
    for _ in range(rounds):
        distances = squared_distances(points, centres) + 1e-12
        closeness = (distances.min(axis=0) / distances) ** (1 / (fuzziness - 1))
        pull = (closeness / closeness.sum(axis=0)) ** fuzziness + 1e-300
        centres = pull @ points / pull.sum(axis=1, keepdims=True)
        objective = float(np.vdot(pull, distances))
        if objective > before * (1 - 1e-3):
            break
        before = objective
    return centres


def spread_seeds(points: Floats, count: int, seed: int) -> Floats:
    """Up to `count` distinct points, each drawn by its squared distance from those before it (k-means++)."""
    random = np.random.default_rng(seed)
    chosen = [int(random.integers(len(points)))]
    nearest = np.full(len(points), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
        if not nearest.any():
            break
        chosen.append(int(random.choice(len(points), p=nearest / nearest.sum())))
    return points[chosen]


def subtractive(points: Floats, radius: float, most: int) -> Floats:
    """Chiu's subtractive clustering. The radius is a share of each coordinate's range."""
    extent = np.ptp(points, axis=0)
    unit = points / np.where(extent > 0, extent, 1.0) / radius
    distances = squared_distances(unit, unit)
    potential = np.exp(-4 * distances).sum(axis=1)
    first = potential.max()
    chosen: list[int] = []
    while len(chosen) < most and (share := potential.max() / first) >= _REJECT:
        best = int(potential.argmax())
        if share > _ACCEPT or share + np.sqrt(distances[best, chosen].min()) >= 1:
            chosen.append(best)
            potential -= potential[best] * np.exp(-4 * distances[best] / _SQUASH**2)
        potential[best] = 0
    return points[chosen]
