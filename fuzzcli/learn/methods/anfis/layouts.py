"""Rules as cells: every cell of a grid, or the cells in which cluster centres lie."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from fuzzcli.learn.methods.anfis.options import HybridOptions
from fuzzcli.learn.methods.anfis.premises import Premises, can_vanish
from fuzzcli.learn.methods.anfis.terms import LEAST_GAP, Terms
from fuzzcli.learn.parts.scaling import Scaled
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.norms import Operator, parse_operator
from fuzzcli.model.options import PRODUCT


@dataclass(frozen=True)
class Layouts:
    scaled: Scaled
    options: HybridOptions

    @cached_property
    def operator(self) -> Operator:
        return PRODUCT if self.options.tnorm is None else parse_operator(self.options.tnorm)

    def leaves_gaps(self, *, grid: bool) -> bool:
        """Whether a row can fire none of the cells, so that one more rule has to catch it."""
        return can_vanish(self.operator) or (not grid and self.options.shape == "triangle")

    def is_category(self, feature: int) -> bool:
        return self.scaled.features[feature].category is not None

    @cached_property
    def distinct(self) -> list[int]:
        """How many values each feature takes, which is the most terms that it can use."""
        return [len(np.unique(values)) for values in self.scaled.values]

    def even_peaks(self, feature: int, count: int) -> Floats:
        """Evenly over the range, or over two standard deviations to either side where the range is wider."""
        values = self.scaled.values[feature]
        return np.linspace(max(values.min(), -0.5), min(values.max(), 0.5), count)

    def grid(self, counts: Mapping[int, int]) -> Premises:
        """Every combination of so many even terms on each feature."""
        return self.grid_at({feature: self.even_peaks(feature, count) for feature, count in counts.items()})

    def grid_at(self, peaks: Mapping[int, Floats], stretch: Mapping[int, float] | None = None) -> Premises:
        """Every combination of terms at these peaks. A category has two: it holds or it does not."""
        numeric = {feature: peaks[feature] for feature in sorted(peaks) if not self.is_category(feature)}
        switches = [feature for feature in sorted(peaks) if feature not in numeric]
        sizes = [*map(len, numeric.values()), *(2 for _ in switches)]
        cells = np.array(list(product(*map(range, sizes))), dtype=np.intp)
        otherwise = bool(numeric) and self.leaves_gaps(grid=True)
        return self._premises(numeric, stretch, cells, switches, otherwise)

    def clusters(self, counts: Mapping[int, int], centres: Floats) -> Premises:
        """A rule for each cell that holds a centre. Centres that lie close along a feature share a term."""
        peaks = {
            feature: _merge(column, most)
            for (feature, most), column in zip(counts.items(), centres.T, strict=False)
        }
        nearest = {
            feature: np.abs(column[:, None] - each).argmin(axis=1)
            for (feature, each), column in zip(peaks.items(), centres.T, strict=False)
            if len(each) > 1
        }
        if not nearest:
            return self.grid({})
        cells = np.unique(np.column_stack(list(nearest.values())), axis=0)
        used = {feature: peaks[feature][np.unique(each)] for feature, each in nearest.items()}
        ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in cells.T])
        return self._premises(used, None, ranks, [], self.leaves_gaps(grid=False))

    def _premises(
        self,
        peaks: Mapping[int, Floats],
        stretch: Mapping[int, float] | None,
        cells: Ints,
        switches: Sequence[int],
        otherwise: bool,
    ) -> Premises:
        """From each rule's place among the peaks of each feature, and then its setting of each switch."""
        firsts = np.cumsum([0, *map(len, peaks.values())])[:-1]
        return Premises(
            Terms.at(self.options.shape, peaks, stretch),
            cells[:, : len(peaks)] + firsts,
            np.array(switches, dtype=np.intp),
            cells[:, len(peaks) :] == 0,
            self.operator,
            otherwise,
        )


def _merge(positions: Floats, most: int) -> Floats:
    """The means of neighbouring positions, joined closest first until they are few and well apart."""
    groups = [[position] for position in sorted(positions)]
    while True:
        means = np.array([sum(group) / len(group) for group in groups])
        gaps = np.diff(means)
        if len(groups) == 1 or (len(groups) <= most and gaps.min() >= 2 * LEAST_GAP):
            return means
        closest = int(gaps.argmin())
        groups[closest : closest + 2] = [groups[closest] + groups[closest + 1]]
