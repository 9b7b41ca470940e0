from itertools import pairwise
from math import exp, sqrt

import numpy as np
import pytest

from fuzzcli.model.shapes import SHAPES, Shape, partition


def logistic(z):
    return 1 / (1 + exp(-z))


# Arguments, and degrees worked out by hand.
EXAMPLES = {
    "triangle": ((0, 2, 6), {-1: 0, 1: 0.5, 2: 1, 5: 0.25}),
    "trapezoid": ((0, 2, 4, 8), {1: 0.5, 3: 1, 7: 0.25, 9: 0}),
    "rising": ((2, 6), {0: 0, 3: 0.25, 9: 1}),
    "falling": ((2, 6), {0: 1, 3: 0.75, 9: 0}),
    "rectangle": ((2, 6), {1: 0, 2: 1, 6: 1, 7: 0}),
    "singleton": ((3,), {3: 1, 3.1: 0}),
    "points": ((0, 0.2, 2, 0.6, 2, 1, 4, 0.5), {-5: 0.2, 1: 0.4, 2: 1, 3: 0.75, 9: 0.5}),
    "gaussian": ((5, 2), {5: 1, 7: exp(-0.5)}),
    "bell": ((5, 2, 3), {5: 1, 7: 0.5, 1: 1 / 65}),
    "sigmoid": ((5, -2), {5: 0.5, 6: logistic(-2)}),
    "gaussian_pair": ((3, 1, 6, 2), {2: exp(-0.5), 4: 1, 10: exp(-2)}),
    "sigmoid_product": ((2, 3, 6, -1), {3: logistic(3) * logistic(3)}),
    "sigmoid_difference": ((2, 3, 6, 1), {3: logistic(3) - logistic(-3), -2: 0}),
    "sigmoid_distance": ((2, 3, 6, 1), {-2: logistic(-8) - logistic(-12)}),
    "s_curve": ((0, 4), {1: 0.125, 2: 0.5, 3: 0.875, 5: 1}),
    "z_curve": ((0, 4), {1: 0.875, 5: 0}),
    "pi_curve": ((0, 4, 5, 9), {1: 0.125, 4.5: 1, 8: 0.125}),
    "cosine": ((5, 4), {5: 1, 6: 0.5, 7: 0, 9: 0}),
    "spike": ((5, 10), {5: 1, 7: exp(-2)}),
    "concave": ((4, 5), {4: 0.5, 2: 0.25, 6: 1}),
    "arc": ((7, 2), {8: 0, 5: 0.8, 1: 1}),
    "semi_ellipse": ((2, 6), {4: 1, 3: sqrt(0.75), 7: 0}),
}


@pytest.mark.parametrize("name", SHAPES)
def test_degrees_knots_and_derivatives(name):
    arguments, degrees = EXAMPLES[name]
    shape, kind = Shape(name, tuple(map(float, arguments))), SHAPES[name]
    assert kind.valid(*arguments)
    assert shape.degree(np.array(list(degrees), dtype=float)) == pytest.approx(list(degrees.values()))
    for start, stop in pairwise([-20, *shape.knots, 30]):
        steps = np.diff(shape.degree(np.linspace(start, stop, 200)[1:-1]))
        assert (steps > -1e-5).all() or (steps < 1e-5).all()
    x = np.random.default_rng(0).uniform(-2, 12, 200)
    assert shape.degree(np.array([shape.peak]))[0] >= shape.degree(x).max() - 1e-3
    if kind.log_degree:
        assert np.exp(kind.log_degree(x, *arguments)) == pytest.approx(shape.degree(x))
    for index, slope in enumerate(kind.slopes(x, shape.degree(x), *shape.arguments) if kind.slopes else ()):
        nudge = 1e-6 * np.eye(len(arguments))[index]
        difference = (kind.degree(x, *(arguments + nudge)) - kind.degree(x, *(arguments - nudge))) / 2e-6
        assert slope == pytest.approx(difference, abs=1e-6)


def test_a_vertical_edge_belongs_to_the_term():
    x = np.array([-1e-9, 0, 1, 2, 2 + 1e-9])
    assert Shape("triangle", (0, 0, 2)).degree(x).tolist() == [0, 1, 0.5, 0, 0]
    assert Shape("trapezoid", (0, 0, 2, 2)).degree(x).tolist() == [0, 1, 1, 1, 0]


def test_a_partition_sums_to_one_everywhere():
    x = np.linspace(-5, 15, 101)
    assert sum(shape.degree(x) for shape in partition([0, 1, 4, 9])) == pytest.approx(np.ones(101))
