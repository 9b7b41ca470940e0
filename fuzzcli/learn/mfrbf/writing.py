"""A product of Gaussian terms is a radial basis function, so the written rules are the network itself."""

from dataclasses import replace

import numpy as np

from fuzzcli.learn.mfrbf.growth import Layer
from fuzzcli.learn.mfrbf.words import Vocabulary, Word
from fuzzcli.learn.rounding import round_within
from fuzzcli.learn.scaling import category_test
from fuzzcli.model.conditions import Is, all_of
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, PRODUCT, Options
from fuzzcli.model.statements import Baseline, Conclusion, Rule, Setting

_TOLERANCE = 0.02


def write(vocabulary: Vocabulary, layer: Layer) -> Model:
    data, classes = vocabulary.data, vocabulary.data.output.classes
    biases, weights = np.split(layer.sharpness * layer.solution, [len(classes)])

    def conclusion(label: int, weight: float) -> Conclusion:
        return Conclusion(
            data.output.name, classes[label], round_within(weight, min(_TOLERANCE, weight / 10))
        )

    rules = tuple(
        Rule(
            all_of(_test(vocabulary, vocabulary.words[at]) for at in node.words),
            (conclusion(node.label, weight),),
        )
        for node, weight in sorted(
            zip(layer.nodes, weights.tolist(), strict=True), key=lambda pair: (pair[0].label, -pair[1])
        )
    )
    # Only differences between scores decide, so the lowest bias can be made nothing.
    lifted = (biases - biases.min()).tolist()
    baselines = tuple(Baseline(conclusion(label, bias)) for label, bias in enumerate(lifted) if bias > 0)
    words = [vocabulary.words[at] for at in sorted({at for node in layer.nodes for at in node.words})]
    inputs = []
    for index in dict.fromkeys(vocabulary.axes[word.axis].input for word in words):
        own = (word for word in words if vocabulary.axes[word.axis].input == index)
        inputs.append(data.declare(index, () if data.inputs[index].categories else map(vocabulary.term, own)))
    output = replace(data.output, options=Options(combine=POINTS))
    return Model(tuple(inputs), (output,), rules, baselines, (Setting(Options(and_=PRODUCT)),))


def _test(vocabulary: Vocabulary, word: Word) -> Is:
    axis = vocabulary.axes[word.axis]
    declared = vocabulary.data.inputs[axis.input]
    if axis.category is None:
        return Is(declared.name, (vocabulary.term(word).name,))
    return category_test(declared, axis.category, holds=bool(word.first))
