"""A product of Gaussian terms is a radial basis function, so the written rules are the network itself."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.methods.mfrbf.layer import Layer, Node
from fuzzcli.learn.methods.mfrbf.words import Vocabulary, Word
from fuzzcli.learn.parts.building import assemble, category_test
from fuzzcli.learn.parts.rounding import round_within
from fuzzcli.model.conditions import Is, all_of
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, PRODUCT, Options
from fuzzcli.model.statements import Conclusion, Rule, Term

_TOLERANCE = 0.02


def write(vocabulary: Vocabulary, layer: Layer) -> Model:
    """The rules stand by class, the weightiest first."""
    data, classes = vocabulary.data, vocabulary.data.output.classes
    biases, weights = np.split(layer.sharpness * layer.solution, [len(classes)])

    def conclusion(label: int, weight: float) -> Conclusion:
        rounded = round_within(weight, min(_TOLERANCE, weight / 10))
        return Conclusion(data.output.name, classes[label], rounded)

    def rule(node: Node, weight: float) -> Rule:
        tests = (_test(vocabulary, vocabulary.words[at]) for at in node.words)
        return Rule(all_of(tests), (conclusion(node.label, weight),))

    order = np.lexsort((-weights, np.array([node.label for node in layer.nodes])))
    rules = (rule(layer.nodes[at], weights.item(at)) for at in order)
    # Only differences between scores decide, so the lowest bias can be made nothing.
    lifted = (biases - biases.min()).tolist()
    baselines = (conclusion(label, bias) for label, bias in enumerate(lifted) if bias > 0)
    output = replace(data.output, options=Options(combine=POINTS))
    return assemble(data, _terms(vocabulary, layer), [output], rules, PRODUCT, baselines)


def _terms(vocabulary: Vocabulary, layer: Layer) -> dict[str, list[Term]]:
    """By input name: the words that the rules use."""
    terms: dict[str, list[Term]] = {}
    for word in (vocabulary.words[at] for at in layer.words):
        if (axis := vocabulary.axes[word.axis]).category is None:
            terms.setdefault(vocabulary.data.inputs[axis.input].name, []).append(vocabulary.term(word))
    return terms


def _test(vocabulary: Vocabulary, word: Word) -> Is:
    axis = vocabulary.axes[word.axis]
    declared = vocabulary.data.inputs[axis.input]
    if axis.category is None:
        return Is(declared.name, (vocabulary.term(word).name,))
    return category_test(declared, axis.category, holds=bool(word.first))
