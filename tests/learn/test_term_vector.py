import numpy as np
import pytest

from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.adjusting.free_terms import free_terms
from fuzzcli.learn.adjusting.term_vector import TermVector
from fuzzcli.model.shapes import SHAPES


def scrambled(terms, rules="IF x IS a THEN y IS p"):
    """The terms after each of many wild moves."""
    model = parse(f"INPUT x RANGE 0 TO 10 {terms} OUTPUT y CLASSES p, q {rules}")
    vector, random = (
        TermVector.of(model, free_terms(model, model.outputs[0]), {"x": 3.0}),
        np.random.default_rng(0),
    )
    for _ in range(30):
        moved = vector.region.project(vector.region.start + random.normal(0, 8, len(vector.region.start)))
        assert vector.region.holds(moved)
        yield vector.model_at(moved)


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_stays_valid(name):
    arguments = (
        "1, 0, 2, 1, 3, 0.5" if name == "points" else ", ".join("1234"[: len(SHAPES[name].parameters)])
    )
    for model in scrambled(f"a = {name}({arguments})"):
        assert SHAPES[name].valid(*model.inputs[0].terms[0].shape.arguments)


def test_terms_keep_their_order_and_leave_no_gap():
    for model in scrambled("c = triangle(6, 10, 14) a = triangle(0, 0, 4) b = trapezoid(2, 4, 6, 8)"):
        c, a, b = (term.shape for term in model.inputs[0].terms)
        assert a.arguments[:2] == (0, 0)
        assert a.peak < b.peak < c.peak
        assert (sum(shape.degree(np.linspace(0, 10, 201)) for shape in (a, b, c)) > 0).all()


def test_a_partition_stays_one_around_a_locked_term():
    rules = "IF x IS a THEN y IS p RULE r LOCKED IF x IS d THEN y IS q"
    for model in scrambled("a, b, c, d = partition(1, 3, 6, 9)", rules):
        assert "a, b, c, d = partition(" in print_model(model)
        assert model.inputs[0].terms[3].shape.arguments == (6, 9)
