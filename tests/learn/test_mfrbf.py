"""The phases of MFRBF on synthetic tables, and that its file is its network."""

import numpy as np
import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.phrases import condition_text
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.methods.mfrbf.cells import correlated_axes, occupied_cells
from fuzzcli.learn.methods.mfrbf.growth import rank_cells
from fuzzcli.learn.methods.mfrbf.layer import Layer, Node
from fuzzcli.learn.methods.mfrbf.words import Vocabulary
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.tables.frames import as_table


def corner(rows=400):
    size, depth, noise = np.random.default_rng(0).uniform(0, 90, (3, rows))
    return as_table(
        {
            "size": size,
            "depth": depth,
            "noise": noise,
            "y": np.where((size > 30) & (depth > 60), "bad", "good"),
        }
    )


def learn(table, **options):
    return train(table, Recipe(method="mfrbf", options=options)).model


def vocabulary(cells):
    data = prepare(corner(), Recipe())
    return Vocabulary.of(data, correlated_axes(data, 0.2, 9)[0], np.array(cells))


def test_the_filter_drops_what_does_not_correlate():
    data = prepare(corner(), Recipe())
    kept = [[axis.input for axis in correlated_axes(data, least, 9)[0]] for least in (0, 0.2, 1)]
    assert kept == [[0, 1, 2], [0, 1], [1]]


def test_centres_merge_until_each_cell_has_one():
    points = np.repeat([[-0.7, 0.7], [0.0, 0.0]], 50, axis=0) + np.random.default_rng(0).normal(
        0, 0.05, (100, 2)
    )
    assert occupied_cells(points, 0).tolist() == [[0, 2], [1, 1]]


def test_an_empty_interval_joins_its_neighbour_and_a_lone_one_drops_the_input():
    words = vocabulary([[0, 1], [1, 1]])
    assert [(word.axis, words.term(word).name) for word in words.words] == [
        (0, "small"),
        (0, "medium_or_large"),
    ]


def test_neighbouring_words_cross_at_a_half_on_the_thirds():
    words = vocabulary([[0, 0], [1, 1], [2, 2]])
    small, _, medium, _, large = (words.term(word).shape for word in words.words[:5])
    for cut, pair in ((30.0, (small, medium)), (60.0, (medium, large))):
        assert [shape.degree(np.array(cut)) for shape in pair] == pytest.approx([0.5, 0.5], abs=0.06)


def test_cells_rank_by_own_rows_less_others():
    words = vocabulary([[0, 0], [1, 1], [2, 2]])
    cells = np.array([[0, 0], [2, 2]])
    ranked = rank_cells(words, cells, words.degrees(np.arange(400)), words.data.class_indices == 0)
    assert ranked.tolist() == [[2, 2], [0, 0]]


def test_two_classes_get_the_pseudo_inverses_weights():
    random = np.random.default_rng(0)
    degrees, second = random.random((3, 40)), random.random(40) < 0.5
    layer = Layer(degrees, 1.0 * np.array([~second, second]), np.ones(40), (Node(0, (0, 1)), Node(1, (2,))))
    design = np.column_stack([np.ones(40), -degrees[0] * degrees[1], degrees[2]])
    first_bias, second_bias, *weights = layer.solution
    assert [second_bias - first_bias, *weights] == pytest.approx(np.linalg.pinv(design) @ (2.0 * second - 1))


def test_one_rule_says_it_in_the_papers_words():
    (rule,) = learn(corner(), max_rules=1).rules
    assert condition_text(rule.condition) == "size IS medium_or_large AND depth IS large"
    assert rule.conclusions[0].value == "bad"


def test_the_printed_weights_are_in_proportion_to_least_squares_on_the_printed_rules():
    model = learn(corner(), max_rules=5)
    answer = infer(model, corner(), detail=True).answers["y"]
    signs = [1 if rule.conclusions[0].value == "good" else -1 for rule in model.rules]
    design = np.column_stack([answer.strengths * signs, np.ones(400)])
    weights = np.linalg.pinv(design) @ (2.0 * corner().column("y").match(("bad", "good")) - 1)
    written = np.array([rule.conclusions[0].weight for rule in model.rules])
    assert written / written.sum() == pytest.approx(weights[:-1] / weights[:-1].sum(), abs=0.004)
    assert weights[:-1].min() > 0


def test_full_rules_test_every_input_that_passes_the_filter():
    model = learn(corner(), full_rules=True, min_correlation=0.2)
    assert model.condition_count == 2 * len(model.rules) > 0
