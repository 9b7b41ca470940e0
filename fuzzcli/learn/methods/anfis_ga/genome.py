"""A network's design as genes from 0 to 1, so that a genetic algorithm and a swarm can both search it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.methods.anfis.layouts import Layouts
from fuzzcli.learn.methods.anfis.premises import Premises
from fuzzcli.model.arrays import Floats, Ints

WEIGHT, PRIORITY, COUNT, SHIFT, WIDTH = range(GENES := 5)
"""A feature's claims to be in the equations and in the conditions, and its terms' number, place and width."""
_IN_EQUATIONS, _IN_CONDITIONS = 0.3, 0.6
_MOST_TERMS = 4


class Design(NamedTuple):
    used: Ints
    premises: Premises


@dataclass(frozen=True)
class Genome:
    layouts: Layouts
    candidates: Ints
    """The features that the search may use."""
    budget: int
    """The most rules."""

    def first_population(self, size: int, seed: int) -> Floats:
        """Random designs, half of which have as many inputs in their equations as they may."""
        genes = np.random.default_rng(seed).random((size, GENES, len(self.candidates)))
        genes[::2, WEIGHT] = _IN_EQUATIONS + (1 - _IN_EQUATIONS) * genes[::2, WEIGHT]
        # Simple designs are seldom drawn by chance, so some start with one or two inputs in their conditions.
        for at in range(0, size, 4):
            genes[at, PRIORITY, np.argsort(-genes[at, PRIORITY])[1 + at % 8 // 4 :]] *= _IN_CONDITIONS
        return genes.reshape(size, -1)

    def design(self, flat: Floats) -> Design:
        genes, options = flat.reshape(GENES, -1), self.layouts.options
        heaviest = np.argsort(-genes[WEIGHT], kind="stable")[: options.max_inputs * options.order]
        used = np.sort(self.candidates[heaviest[genes[WEIGHT, heaviest] >= _IN_EQUATIONS]])
        peaks, stretch = {}, {}
        for at, count in self._term_counts(genes).items():
            feature = int(self.candidates[at])
            even = self.layouts.even_peaks(feature, count)
            # The peaks draw towards one end, by up to 60%, and so stay inside the range.
            pull = 1.2 * (genes[SHIFT, at] - 0.5)
            peaks[feature] = even + abs(pull) * (even[-1 if pull > 0 else 0] - even)
            stretch[feature] = 2 ** (1.6 * genes[WIDTH, at] - 0.6)
        return Design(used, self.layouts.grid_at(peaks, stretch))

    def _term_counts(self, genes: Floats) -> dict[int, int]:
        """By candidate, in order of priority while the grid fits. The first always gets terms."""
        counts: dict[int, int] = {}
        inputs = set()
        cells = self.budget - self.layouts.leaves_gaps(grid=True)
        for at in np.argsort(-genes[PRIORITY], kind="stable").tolist():
            feature, room = self.candidates[at], cells // math.prod(counts.values())
            if room < 2 or (counts and genes[PRIORITY, at] < _IN_CONDITIONS):
                break
            if (source := self.layouts.scaled.features[feature].input) not in inputs:
                wanted = 2 + int(genes[COUNT, at] ** 2 * (_MOST_TERMS - 1))
                counts[at] = min(wanted, _MOST_TERMS, room, self.layouts.distinct[feature])
                inputs.add(source)
        return counts
