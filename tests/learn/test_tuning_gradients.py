"""The network agrees with the engine, and its gradients with finite differences."""

import numpy as np
import pytest

from fuzzcli.language.parser import parse
from fuzzcli.learn.adjusting.free_terms import free_terms
from fuzzcli.learn.tuning.backprop.network import Network
from fuzzcli.learn.tuning.backprop.tape import Node
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.state import Freedom, State
from tests.support.random_models import OPERATORS, random_model, random_rows, rows_table

SHAPES = [
    "triangle(1, 4, 8)",
    "trapezoid(1, 3, 5, 9)",
    "rising(2, 7)",
    "falling(2, 7)",
    "gaussian(4, 2)",
    "bell(4, 2, 1.5)",
    "sigmoid(4, -0.8)",
    "points(1, 0.2, 4, 1, 9, 0.1)",
    "pi_curve(1, 3, 5, 9)",
    "gaussian_pair(3, 1, 6, 2)",
    "sigmoid_product(3, 1, 7, -2)",
    "cosine(5, 8, height = 0.9)",
]
MAMDANI = """
INPUT a, b RANGE 0 TO 10
  low, mid, high = partition(1, 5, 9)
OUTPUT y RANGE 0 TO 20 USING {using}
  small = {small}
  large = {large}
IF a IS low OR b IS low THEN y IS small WITH 0.9
IF a IS mid THEN y IS small WITH 0.5
IF a IS NOT low AND b IS NOT low THEN y IS large WITH 0.8
"""


def state_of(model, name, rows=60):
    output, random = model.variables[name], np.random.default_rng(0)
    truth = (
        1.0 * random.integers(len(output.classes), size=rows) if output.classes else random.normal(5, 3, rows)
    )
    cases = Cases(model, output, rows_table(random_rows(1, rows)), truth, random.uniform(0.5, 1.5, rows))
    return State.of(model, cases, Freedom(free_terms(model, output), True, 1.0))


def assert_slopes(state):
    objective, numbers, random = state.objective, state.objective.numbers, np.random.default_rng(2)
    vector = numbers.moved(state.vector, random.normal(0, 0.01, len(state.vector)) * numbers.region.free)
    slope = objective.slope(vector).by_steps
    for _ in range(3):
        steps = random.normal(size=len(vector)) * numbers.region.free
        change = 1e-7 * steps * numbers.scale
        change -= numbers.shift_at_means(change)
        measured = (objective(vector + change) - objective(vector - change)) / 2e-7
        assert slope @ steps == pytest.approx(measured, rel=2e-3, abs=1e-3)


def assert_agrees(state, tolerance):
    cases = state.objective.cases
    answer, name = cases.answer(state.model), cases.output.name
    with np.errstate(all="ignore"):
        run = Network(state.objective.numbers, cases).run(Node(state.vector))
    ours = run.scores[name].value.T if cases.output.classes else run.values[name].value[0]
    theirs = answer.scores if cases.output.classes else answer.values
    np.testing.assert_allclose(ours[answer.decided], theirs[answer.decided], atol=tolerance)


@pytest.mark.parametrize("name", ["vote", "tally", "odds", "mean", "total", "scored", "chained"])
@pytest.mark.parametrize("seed", range(4))
def test_the_network_computes_what_the_engine_does(name, seed):
    assert_agrees(state_of(random_model(seed, str(OPERATORS[seed])), name), 1e-9)


@pytest.mark.parametrize("operator", OPERATORS, ids=str)
@pytest.mark.parametrize("shape", SHAPES[::3])
def test_slopes_for_every_tnorm(operator, shape):
    assert_slopes(state_of(class_model(shape, operator), "y"))


@pytest.mark.parametrize("shape", SHAPES)
def test_slopes_for_shapes(shape):
    assert_slopes(state_of(class_model(shape, "einstein"), "y"))


def class_model(shape, operator):
    return parse(f"""
        SET and = {operator}
        INPUT a FILL 5 t = {shape}
        INPUT b, c FILL 5 low, mid, high = partition(1, 4.5, 9)
        OUTPUT y CLASSES p, q
        IF a IS t AND b IS NOT low AND c IS VERY high THEN y IS p WITH 0.8
        IF b IS low OR NOT (a IS t AND c IS mid) THEN y IS q WITH 0.6
        IF c IS (low OR mid) AND b IS SOMEWHAT high THEN y IS p WITH 0.7
    """)


@pytest.mark.parametrize("name", ["tally", "odds", "mean", "total", "scored", "chained"])
def test_slopes_for_every_kind_of_output(name):
    assert_slopes(state_of(random_model(3, "product"), name))


@pytest.mark.parametrize(
    ("using", "small", "large"),
    [
        ("defuzzify = centroid", "triangle(1, 5, 11)", "trapezoid(8, 13, 15, 19)"),
        ("implication = product, combine = sum", "gaussian(5, 2)", "bell(14, 3, 2)"),
        ("combine = einstein", "falling(3, 11)", "rising(8, 17)"),
        ("defuzzify = centroid", "singleton(4)", "singleton(15)"),
        ("defuzzify = average", "falling(2, 9)", "rising(11, 18)"),
    ],
)
def test_outputs_with_terms(using, small, large):
    model = parse(MAMDANI.format(using=using, small=small, large=large).replace("TO 10", "TO 10 FILL 5"))
    state = state_of(model, "y")
    assert_agrees(state, 0.1)
    assert_slopes(state)
