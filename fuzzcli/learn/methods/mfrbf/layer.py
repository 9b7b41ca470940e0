"""The network's one hidden layer, and its weights by least squares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from fuzzcli.model.arrays import Floats

_FACTORS = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0)
_CAUTION = 1.5
"""A condition that was picked from many fits more noise than one parameter would."""
Words: TypeAlias = tuple[int, ...]
"""Places in a vocabulary, in rising order."""


class Node(NamedTuple):
    """A rule, which is one radial basis function in its class's hidden layer."""

    label: int
    words: Words


@dataclass(frozen=True)
class Layer:
    """Nodes with their least-squares weights. A node feeds its own class, and each class has a bias.

    Only differences between scores decide, so the error leaves out their mean over the classes.
    """

    degrees: Floats
    """Word by row."""
    indicators: Floats
    """Class by row."""
    weights: Floats
    nodes: tuple[Node, ...] = ()

    @property
    def words(self) -> list[int]:
        """Those that the nodes use, in order."""
        return sorted({word for node in self.nodes for word in node.words})

    def strength(self, words: Sequence[int]) -> Floats:
        strength: Floats = self.degrees[list(words)].prod(axis=0)
        return strength

    def with_nodes(self, nodes: Sequence[Node]) -> "Layer":
        return Layer(self.degrees, self.indicators, self.weights, tuple(nodes))

    @cached_property
    def _basis(self) -> Floats:
        """The biases and then the nodes, by row."""
        return np.vstack([np.ones_like(self.indicators), *(self.strength(node.words) for node in self.nodes)])

    @cached_property
    def _feeds(self) -> Floats:
        """Basis function by class."""
        classes = len(self.indicators)
        return (np.eye(classes) - 1 / classes)[[*range(classes), *(node.label for node in self.nodes)]]

    @cached_property
    def _inverse(self) -> Floats:
        gram = (self._basis * self.weights) @ self._basis.T * (self._feeds @ self._feeds.T)
        return np.asarray(np.linalg.pinv(gram, rcond=1e-10, hermitian=True), dtype=np.float64)

    @cached_property
    def solution(self) -> Floats:
        """Each class's bias, then each node's weight."""
        pull: Floats = np.einsum("bn,bn->b", self._basis, self._feeds @ (self.indicators * self.weights))
        return self._inverse @ pull

    @cached_property
    def _scores(self) -> Floats:
        return (self._feeds.T * self.solution) @ self._basis

    @property
    def sharpness(self) -> float:
        """The factor that turns the scores into the likeliest log odds. It changes no answer."""
        # As in Platt's scaling, a row is not taken as certain, or a clean split would have no best factor.
        doubt = 1 / (len(self.weights) + 2)
        wanted = (self.indicators * (1 - doubt) + doubt / len(self.indicators)) * self.weights

        def misfit(factor: float) -> float:
            logits = factor * self._scores
            return float(np.vdot(wanted, np.logaddexp.reduce(logits) - logits))

        return min(_FACTORS, key=misfit)

    @cached_property
    def _residuals(self) -> Floats:
        return self.indicators - 1 / len(self.indicators) - self._scores

    @cached_property
    def class_squares(self) -> Floats:
        return self._residuals**2 @ self.weights

    @cached_property
    def squares(self) -> float:
        return float(self.class_squares.sum())

    @property
    def estimate(self) -> float:
        """Generalised cross-validation, with each weight and each condition as a parameter."""
        parameters = sum(1 + len(node.words) for node in self.nodes) / max(1, len(self.indicators) - 1)
        spare = 1 - _CAUTION * parameters / len(self.weights)
        return self.squares / spare**2 if spare > 0 else np.inf

    def gains(self, label: int, strength: Floats, factors: Floats) -> Floats:
        """For each factor, the fall in squared error if strength × factor joins with a positive weight."""
        weighted = strength * self.weights
        pull = factors @ (weighted * self._residuals[label])
        overlap = factors @ (self._basis * weighted).T * self._feeds[:, label]
        size = factors**2 @ (weighted * strength) * (1 - 1 / len(self.indicators))
        novel = size - np.einsum("fb,fb->f", overlap @ self._inverse, overlap)
        # A rule that hardly fires anywhere would need a huge weight to matter.
        gains = pull.clip(0) ** 2 / (novel.clip(0) + 0.01 * size + 0.1)
        # A rule has to be true when read alone, and not only as a correction to the others.
        return np.where(factors @ (weighted * self._own_less_others[label]) > 0, gains, 0.0)

    @cached_property
    def _own_less_others(self) -> Floats:
        """Class by row: sums to nothing over rows in which the class is as common as it is overall."""
        excess: Floats = self.indicators - np.average(self.indicators, axis=1, weights=self.weights)[:, None]
        return excess

    def without_contrary(self) -> "Layer":
        """The layer without the rules that later ones turned against their own class."""
        layer = self
        while (own := layer.solution[len(layer.indicators) :]).min(initial=1) <= 0:
            layer = layer.with_nodes([node for at, node in enumerate(layer.nodes) if at != own.argmin()])
        return layer
