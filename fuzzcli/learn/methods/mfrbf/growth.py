"""Phases 2 and 3: rank each class's cells, then grow the network a rule at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice

import numpy as np

from fuzzcli.learn.methods.mfrbf.layer import Layer, Node, Words
from fuzzcli.learn.methods.mfrbf.words import Vocabulary
from fuzzcli.model.arrays import Bools, Floats, Ints

_COVERED = 0.5
_CLASSES_TRIED, _CELLS_TRIED = 3, 40
_CONDITION_COST = 0.002
"""The share of the remaining error that each condition has to remove."""


def rank_cells(vocabulary: Vocabulary, cells: Ints, degrees: Floats, own: Bools) -> Ints:
    """A class's cells, by its rows less other classes' rows that meet every condition to ½ or more."""
    signs = np.where(own, 1.0, -1.0)

    def merit(cell: Ints) -> tuple[float, float]:
        tested = degrees[list(vocabulary.narrowest(cell))]
        # With many inputs most cells cover a row or two, so ties go to the summed strengths.
        return float(signs @ (tested >= _COVERED).all(axis=0)), float(signs @ tested.prod(axis=0))

    return np.array(sorted(cells, key=merit, reverse=True))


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
            served = {node.label for node in layer.nodes} if step < len(self.ranked) else set(self.ranked)
            bare = self.ranked.keys() - served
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
        def gains_after(words: Words) -> Floats:
            return layer.gains(label, layer.strength(words), layer.degrees)

        for cell in self.ranked[label][: min(4 + 2 * step, _CELLS_TRIED)]:
            if self.max_conditions is None:
                words = self.vocabulary.narrowest(cell)
                gain = float(layer.gains(label, layer.strength(words), np.ones((1, len(layer.weights))))[0])
            else:
                words, gain = self._shortened(cell, gains_after, _CONDITION_COST * layer.squares)
            if words and Node(label, words) not in layer.nodes:
                yield gain, Node(label, words)

    def _shortened(
        self, cell: Ints, gains_after: Callable[[Words], Floats], cost: float
    ) -> tuple[Words, float]:
        """Of the words that are true of a cell, each in turn that adds most gain, while over `cost`."""
        words: Words = ()
        gain, open_words = 0.0, self.vocabulary.describing(cell)
        while open_words.any() and len(words) != self.max_conditions:
            gains = np.where(open_words, gains_after(words), 0.0)
            if gains[best := int(gains.argmax())] <= gain + cost:
                break
            words, gain = tuple(sorted((*words, best))), float(gains[best])
            open_words &= self._axes != self._axes[best]
        return words, gain

    @cached_property
    def _axes(self) -> Ints:
        return np.array([word.axis for word in self.vocabulary.words])
