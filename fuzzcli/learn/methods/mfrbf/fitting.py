"""The three phases in order, and the network as a rule file."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Epoch, Fitted, Progress
from fuzzcli.learn.methods.mfrbf.cells import correlated_axes, occupied_cells
from fuzzcli.learn.methods.mfrbf.growth import Grower, rank_cells
from fuzzcli.learn.methods.mfrbf.layer import Layer, Node
from fuzzcli.learn.methods.mfrbf.options import MfrbfOptions
from fuzzcli.learn.methods.mfrbf.words import Vocabulary
from fuzzcli.learn.methods.mfrbf.writing import write
from fuzzcli.learn.parts.sampling import some_rows
from fuzzcli.model.arrays import Ints

WIDTHS = (1.0, 1.5, 2.2)
FULL_WIDTHS = (1.5, 2.5, 4.0)
"""A product of many conditions fires only if its words are wide."""
DEFAULT_RULES = 12
_SEARCH_ROWS = 3000
_PATIENCE = 3


def fit(data: Dataset, options: MfrbfOptions, progress: Progress) -> Fitted:
    rows = some_rows(len(data), _SEARCH_ROWS, options.seed)
    vocabulary, ranked = _ranked_cells(data, rows, options)
    widths = (options.width,) if options.width else FULL_WIDTHS if options.full_rules else WIDTHS
    attempts = []
    for done, width in enumerate(widths, 1):
        widened = vocabulary.widened(width)
        grower = Grower(widened, ranked, None if options.full_rules else options.max_conditions)
        attempts.append((*_grow(grower, _empty_layer(widened, rows), options), widened))
        progress(done / len(widths))
    layer, errors, vocabulary = min(attempts, key=lambda attempt: attempt[0].estimate)
    # The final weights come from every row, for which only the words in use are worked out.
    used = layer.words
    vocabulary = replace(vocabulary, words=[vocabulary.words[word] for word in used])
    nodes = [Node(label, tuple(map(used.index, words))) for label, words in layer.nodes]
    final = _empty_layer(vocabulary, np.arange(len(data))).with_nodes(nodes).without_contrary()
    history = tuple(Epoch(number, error, 0.0) for number, error in enumerate(errors, 1))
    return Fitted(write(vocabulary, final), history)


def _ranked_cells(data: Dataset, rows: Ints, options: MfrbfOptions) -> tuple[Vocabulary, dict[int, Ints]]:
    axes, values = correlated_axes(data, options.min_correlation, options.max_inputs)
    labels = np.flatnonzero(data.class_counts).tolist()
    cells = {label: occupied_cells(values.T[data.class_indices == label], options.seed) for label in labels}
    vocabulary = Vocabulary.of(data, axes, np.vstack(list(cells.values())))
    degrees, classes = vocabulary.degrees(rows), data.class_indices[rows]
    return vocabulary, {
        label: rank_cells(vocabulary, cells[label], degrees, classes == label) for label in labels
    }


def _empty_layer(vocabulary: Vocabulary, rows: Ints) -> Layer:
    data = vocabulary.data
    return Layer(vocabulary.degrees(rows), data.class_indicators[:, rows], data.weights[rows])


def _grow(grower: Grower, empty: Layer, options: MfrbfOptions) -> tuple[Layer, list[float]]:
    """The layer with the best estimate, and the root mean squared error after each rule."""
    best, errors, idle = empty, [], 0
    for layer in grower.grow(empty, options.max_rules or max(DEFAULT_RULES, 2 * len(grower.ranked))):
        errors.append((layer.squares / layer.indicators.size) ** 0.5)
        best, idle = (layer, 0) if layer.estimate < best.estimate or not best.nodes else (best, idle + 1)
        if idle == _PATIENCE:
            break
    return best, errors
