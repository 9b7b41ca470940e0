"""Phases 2 and 3: rank each class's cells, then grow the network a rule at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from fuzzcli.learn.mfrbf.words import Vocabulary
from fuzzcli.model.arrays import Bools, Floats, Ints

_COVERED = 0.5
_CLASSES_TRIED, _CELLS_TRIED = 3, 40
_FACTORS = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0)
_CAUTION = 1.5
"""A condition that was picked from many fits more noise than one parameter would."""
_CONDITION_COST = 0.002
"""The share of the remaining error that each condition has to remove."""


class Node(NamedTuple):
    """A rule, which is one radial basis function in its class's hidden layer."""

    label: int
    words: tuple[int, ...]


def rank_cells(vocabulary: Vocabulary, cells: Ints, degrees: Floats, own: Bools) -> Ints:
    """A class's cells, by its rows less other classes' rows that meet every condition to ½ or more."""
    signs = np.where(own, 1.0, -1.0)

    def merit(cell: Ints) -> tuple[float, float]:
        tested = degrees[list(vocabulary.narrowest(cell))]
        # With many inputs most cells cover a row or two, so ties go to the summed strengths.
        return float(signs @ (tested >= _COVERED).all(axis=0)), float(signs @ tested.prod(axis=0))

    return np.array(sorted(cells, key=merit, reverse=True))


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


@dataclass(frozen=True)
class Grower:
    vocabulary: Vocabulary
    ranked: dict[int, Ints]
    """By class: its cells, best first."""
    max_conditions: int | None
    """None keeps every condition of a cell."""

    def grow(self, layer: Layer, max_rules: int) -> Iterator[Layer]:
        """Each larger layer in turn. Every class gets a rule before any gets a second."""
        for step in range(2 * max_rules):
            bare = (
                set(self.ranked) - {node.label for node in layer.nodes} if step < len(self.ranked) else set()
            )
            neediest = sorted(self.ranked, key=lambda label: (label not in bare, -layer.class_squares[label]))
            by_class = filter(None, (list(self._offers(layer, label, step)) for label in neediest))
            offers = chain.from_iterable(islice(by_class, min(len(bare) or _CLASSES_TRIED, _CLASSES_TRIED)))
            gain, node = max(offers, default=(0.0, None))
            if node is None or gain <= 0:
                return
            yield (layer := layer.with_nodes([*layer.nodes, node]).without_contrary())
            if len(layer.nodes) == max_rules:
                return

    def _offers(self, layer: Layer, label: int, step: int) -> Iterator[tuple[float, Node]]:
        """What the class's best cells would gain as rules. Lower ranks come in as the network grows."""

        @cache
        def gains_after(words: tuple[int, ...]) -> Floats:
            return layer.gains(label, layer.strength(words), layer.degrees)

        for cell in self.ranked[label][: min(4 + 2 * step, _CELLS_TRIED)]:
            if self.max_conditions is None:
                words = self.vocabulary.narrowest(cell)
                gain = float(layer.gains(label, layer.strength(words), np.ones((1, len(layer.weights))))[0])
            else:
                words, gain, open_words = (), 0.0, self.vocabulary.describing(cell)
                while open_words.any() and len(words) < self.max_conditions:
                    gains = np.where(open_words, gains_after(words), 0.0)
                    if gains[best := int(gains.argmax())] <= gain + _CONDITION_COST * layer.squares:
                        break
                    words, gain = tuple(sorted((*words, best))), float(gains[best])
                    open_words &= self._axes != self._axes[best]
            if words and Node(label, words) not in layer.nodes:
                yield gain, Node(label, words)

    @cached_property
    def _axes(self) -> Ints:
        return np.array([word.axis for word in self.vocabulary.words])
