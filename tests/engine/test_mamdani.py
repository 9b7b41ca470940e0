import random

import numpy as np
import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.model.norms import find_norm
from tests.model.test_shapes import EXAMPLES
from tests.support.random_models import CURVED, STRAIGHT, random_shape, table_of


def model_of(shapes, using, concluded=None):
    """One rule per conclusion, whose strength is the value of its own input."""
    concluded = concluded or [f"t{index}" for index in range(len(shapes))]
    return parse(
        f"INPUT {', '.join(f's{index}' for index in range(len(concluded)))} on = rising(0, 1)\n"
        f"OUTPUT y RANGE 0 TO 10 USING {using}\n"
        + "".join(f"t{index} = {shape}\n" for index, shape in enumerate(shapes))
        + "".join(f"IF s{index} IS on THEN y IS {term}\n" for index, term in enumerate(concluded))
    )


def values(model, *rows):
    table = table_of(**{f"s{index}": column for index, column in enumerate(zip(*rows, strict=True))})
    return infer(model, table).answers["y"].values


def by_dense_grid(model, strengths):
    output = model.outputs[0]
    options, edges = model.options(output), np.linspace(0, 10, 40_001)
    y, heights = (edges[1:] + edges[:-1]) / 2, 0.0
    combine = np.add if options.combine.name == "sum" else find_norm(options.combine).disjoin
    for strength, link in zip(strengths, model.links(output), strict=True):
        degree = output.term(link.conclusion.value).shape.degree(y)
        degree = {(): degree, ("not",): 1 - degree, ("very",): degree**2}[link.conclusion.hedges]
        heights = combine(heights, find_norm(options.implication).conjoin(strength, degree))
    running = np.append(0, heights.cumsum())
    if options.defuzzify == "bisector":
        return np.interp(running[-1] / 2, running, edges)
    return (heights * y).sum() / running[-1]


@pytest.mark.parametrize("defuzzify", ["centroid", "bisector"])
@pytest.mark.parametrize("implication", ["min", "product", "einstein", "lukasiewicz"])
@pytest.mark.parametrize("combine", ["max", "sum", "einstein", "lukasiewicz"])
def test_areas_agree_with_a_dense_grid(defuzzify, implication, combine):
    rng = random.Random(f"{defuzzify}{implication}{combine}")
    for names in (STRAIGHT[:4], STRAIGHT, STRAIGHT + CURVED):
        concluded = ["t0", "t1", "t2", "t1", "NOT t2", *(["VERY t0"] if "bell" in names else [])]
        using = f"defuzzify = {defuzzify}, implication = {implication}, combine = {combine}"
        model = model_of([random_shape(rng, names) for _ in range(3)], using, concluded)
        rows = [
            [rng.uniform(0.3, 1)] + [rng.choice([0, 1, rng.random(), rng.random()]) for _ in concluded[1:]]
            for _ in range(4)
        ]
        together = values(model, *rows)
        with np.errstate(all="ignore"):
            assert together == pytest.approx(
                [by_dense_grid(model, row) for row in rows], abs=1e-6, nan_ok=True
            )
        np.testing.assert_array_equal(together[:1], values(model, rows[0]))


@pytest.mark.parametrize(
    ("shapes", "using", "strengths", "expected"),
    [
        (["triangle(0, 0, 6)"], "implication = product", [0.3], 2),
        # A rectangle of area 1.5 at 1.5 and a triangle of area 0.75 at 4.
        (["triangle(0, 0, 6)"], "defuzzify = centroid", [0.5], (1.5 * 1.5 + 0.75 * 4) / 2.25),
        (["triangle(0, 0, 6)"], "defuzzify = centroid", [1e-200], 3),
        (["triangle(0, 0, 6)"], "defuzzify = bisector", [1], 6 - 18**0.5),
        (["triangle(0, 1, 2)", "triangle(6, 7, 8)"], "defuzzify = bisector", [0.5, 0.5], 4),
        (["triangle(0, 2, 8)", "triangle(8, 9, 10)"], "defuzzify = som", [0.5, 0.4], 1),
        (["triangle(0, 2, 8)", "triangle(8, 9, 10)"], "defuzzify = lom", [0.5, 0.4], 5),
        (["triangle(0, 2, 8)", "triangle(8, 9, 10)"], "defuzzify = mom", [0.5, 0.4], 3),
        (["triangle(0, 2, 8)", "triangle(8, 9, 10)"], "defuzzify = mom", [0.5, 0.5], (4 * 3 + 9) / 5),
        (["triangle(0, 2, 8)", "triangle(8, 9, 10)"], "defuzzify = mom", [1, 1], 5.5),
        (["triangle(0, 2, 8)"], "defuzzify = mom, implication = product", [0.4], 2),
        (["gaussian(5, 1)"], "defuzzify = lom", [np.exp(-2)], 7),
        (["gaussian(4, 0.001)", "gaussian(9, 0.003)"], "implication = product", [1, 1], (4 + 3 * 9) / 4),
        (["gaussian(4, 0.001)", "gaussian(9, 0.003)"], "combine = sum", [1e-50, 1e-50], (4 + 3 * 9) / 4),
        (["singleton(2)", "singleton(8)"], "defuzzify = centroid", [0.1, 0.3], 6.5),
        (["singleton(2)", "singleton(8)"], "defuzzify = mom", [0.1, 0.3], 8),
        (["singleton(2)", "singleton(8)"], "defuzzify = sum", [0.1, 0.3], 2.6),
        (["rising(2, 4)", "falling(0, 10)"], "defuzzify = average", [0.5, 0.2], (0.5 * 3 + 0.2 * 8) / 0.7),
        (["sigmoid(5, 2)"], "defuzzify = average", [0.2], 5 - np.log(4) / 2),
        (["concave(4, 5)"], "defuzzify = average", [0.01], -94),
        (["rising(0, 10)"], "samples = 3, grid = ends", [1], (2.5 + 10) / 1.5),
        (["rising(0, 10)"], "samples = 3, grid = trapezoids", [1], 7.5),
        (["rising(0, 10)"], "samples = 2", [1], 0.25 * 2.5 + 0.75 * 7.5),
        (["rising(0, 10)"], "samples = 2, grid = left", [1], 5),
    ],
)
def test_hand_calculations(shapes, using, strengths, expected):
    assert values(model_of(shapes, using), strengths)[0] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"singleton"}))
def test_a_sum_of_clipped_shapes_agrees_with_a_dense_grid(name):
    shape = f"{name}({', '.join(map(str, EXAMPLES[name][0]))})"
    model, row = model_of([shape, "gaussian(8, 0.3)"], "combine = sum", ["t0", "t1", "t0"]), [0.7, 0.4, 0.05]
    assert values(model, row)[0] == pytest.approx(by_dense_grid(model, row), abs=2e-6)


def test_a_sum_of_curves_peaks_between_them():
    model = model_of(
        ["gaussian(4, 2)", "gaussian(6, 2)"], "defuzzify = mom, combine = sum, implication = product"
    )
    y = np.linspace(4, 6, 200_001)
    expected = y[np.argmax(np.exp(-((y - 4) ** 2) / 8) + 0.5 * np.exp(-((y - 6) ** 2) / 8))]
    assert values(model, [1, 0.5])[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("defuzzify", ["centroid", "bisector", "mom", "som", "lom"])
@pytest.mark.parametrize("more", ["", ", samples = 10", ", combine = einstein"])
def test_no_area_is_no_answer(defuzzify, more):
    model = model_of(["triangle(1, 2, 3)", "triangle(11, 12, 13)"], f"defuzzify = {defuzzify}{more}")
    assert np.isnan(values(model, [0, 0], [0, 1])).all()
