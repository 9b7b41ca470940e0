"""A network's terms, in scaled units: where they start, and what keeps them readable while they move."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzcli.learn.parts.scaling import HALF_HEIGHT
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.shapes import SHAPES

OPEN = 1e12
"""A triangle with a foot this far away is a shoulder."""
LEAST_GAP = 0.05
"""Between the peaks of neighbouring terms."""
_LEAST_WIDTH = 0.02
_MARGIN = 0.25
"""How far a curve's peak may lie outside its input's range, if the curve is wide enough to reach in."""
_SLOPES = (1.0, 10.0)
_LEAST_REACH = 0.6
"""How far a triangle's foot reaches towards the next peak; over half, so that no value falls between."""


@dataclass(frozen=True)
class Terms:
    shape: str
    features: Ints
    """Each term's feature. A feature's terms stand together, in rising order."""
    arguments: Floats
    """Argument by term."""

    @classmethod
    def at(
        cls, shape: str, peaks: Mapping[int, Floats], stretch: Mapping[int, float] | None = None
    ) -> "Terms":
        """Terms at each feature's peaks. Neighbours cross at about ½, unless stretched."""
        features = np.array([feature for feature, each in peaks.items() for _ in each], dtype=np.intp)
        blocks = [
            _arguments(shape, each, (stretch or {}).get(feature, 1.0)) for feature, each in peaks.items()
        ]
        return cls(shape, features, np.hstack([np.empty((len(SHAPES[shape].parameters), 0)), *blocks]))

    @property
    def peak_row(self) -> int:
        return 1 if self.shape == "triangle" else 0

    @cached_property
    def _followed(self) -> Ints:
        """The terms that have a neighbour above them."""
        return np.flatnonzero(self.features[:-1] == self.features[1:])

    @property
    def least_gap(self) -> float:
        return float(np.diff(self.arguments[self.peak_row])[self._followed].min(initial=np.inf))

    def degrees(self, values: Floats) -> Floats:
        """Term by row, from feature by row."""
        degrees: Floats = SHAPES[self.shape].degree(values[self.features], *self.arguments[..., None])
        return degrees

    def log_degrees(self, values: Floats) -> Floats:
        """log μ, which is very negative but finite where μ is 0."""
        if self.shape != "gaussian":  # Only a Gaussian's tails underflow.
            return np.maximum(np.log(self.degrees(values)), -OPEN)
        log_degree = SHAPES[self.shape].log_degree
        assert log_degree is not None
        logs: Floats = log_degree(values[self.features], *self.arguments[..., None])
        return logs

    def gradient(self, values: Floats, degrees: Floats, by_degree: Floats) -> Floats:
        """∂E/∂argument, from ∂E/∂μ."""
        slopes = SHAPES[self.shape].slopes
        assert slopes is not None
        by_argument = slopes(values[self.features], degrees, *self.arguments[..., None])
        return np.array([np.einsum("tn,tn->t", each, by_degree) for each in by_argument])

    def moved(self, start: Floats, change: Floats, lows: Floats, highs: Floats) -> Floats:
        """Arguments after a step: still valid, in order, and over each feature's range."""
        arguments = start + change
        peaks, below = arguments[self.peak_row], self._followed
        lows, highs = lows[self.features], highs[self.features]
        margin = 0.0 if self.shape == "triangle" else _MARGIN
        np.clip(peaks, lows - margin, highs + margin, out=peaks)
        before = start[self.peak_row]
        gaps = peaks[below + 1] - peaks[below]
        if (crowded := (gaps < LEAST_GAP) & (gaps < before[below + 1] - before[below])).any():
            held = np.isin(self.features, self.features[below[crowded]])
            peaks[held] = before[held]
        if self.shape == "triangle":
            reach = _LEAST_REACH * (peaks[below + 1] - peaks[below])
            arguments[2, below] = np.maximum(arguments[2, below], peaks[below] + reach)
            arguments[0, below + 1] = np.minimum(arguments[0, below + 1], peaks[below + 1] - reach)
        else:
            outside = np.maximum(lows - peaks, peaks - highs)
            np.maximum(arguments[1], np.maximum(outside, _LEAST_WIDTH), out=arguments[1])
            np.clip(arguments[2:], *_SLOPES, out=arguments[2:])
        return arguments


def _arguments(shape: str, peaks: Floats, stretch: float) -> Floats:
    if shape == "triangle":
        reaches = np.diff(peaks) * max(stretch, _LEAST_REACH)
        return np.array([[-OPEN, *(peaks[1:] - reaches)], peaks, [*(peaks[:-1] + reaches), OPEN]])
    widths = stretch * np.gradient(peaks) / 2
    if shape == "bell":
        return np.array([peaks, widths, np.full(len(peaks), 2.0)])
    return np.array([peaks, widths / HALF_HEIGHT])
