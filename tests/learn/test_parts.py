"""Sampling, scaling, clustering, least squares and names against plain references."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from fuzzcli.language.printer import print_model
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.parts import scaling
from fuzzcli.learn.parts.categories import telling_categories
from fuzzcli.learn.parts.clustering import fuzzy_c_means, spread_seeds, subtractive
from fuzzcli.learn.parts.least_squares import Moments, select_columns
from fuzzcli.learn.parts.naming import term_names
from fuzzcli.learn.parts.sampling import inner_splits, rows_of_every_class
from fuzzcli.learn.parts.scaling import Scale, unit_rows
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.learn.tuning import covering
from fuzzcli.tables.frames import as_table

BLOBS = np.array([[0.0, 0.0], [0.0, 5.0], [5.0, 2.0]])
PENALTIES = np.logspace(2, -3, 11)


def blobs():
    return np.repeat(BLOBS, 40, axis=0) + np.random.default_rng(0).normal(0, 0.2, (120, 2))


def nearest_gap(centres):
    return np.linalg.norm(BLOBS[:, None] - centres, axis=2).min(axis=1).max()


def regression(seed):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(8, 30))
    targets = random.normal(0, 0.4, (2, 8)) @ columns + random.normal(size=(2, 30))
    return columns, targets, random.uniform(0.5, 1.5, 30)


def reference(columns, targets, weights, penalty):
    return Ridge(penalty, fit_intercept=False).fit(columns.T, targets.T, weights)


@pytest.mark.parametrize("size", [1e-200, 1.0, 1e200])
def test_a_scale_puts_two_deviations_at_a_half(size):
    assert Scale.of(np.array([1.0, 3.0]) * size).apply(np.array([4.0]) * size) == pytest.approx([0.5])


def test_fuzzy_c_means_finds_blobs():
    assert nearest_gap(fuzzy_c_means(blobs(), spread_seeds(blobs(), 3, 0))) < 0.1


def test_a_round_of_fuzzy_c_means_by_hand():
    # The middle point is 1 and 2 away from the centres, so it belongs to them by 0.8 and 0.2.
    centres = fuzzy_c_means(np.array([[0.0], [1.0], [3.0]]), np.array([[0.0], [3.0]]), 2.0, rounds=1)
    assert centres.ravel() == pytest.approx([0.64 / 1.64, 3.04 / 1.04])


def test_seeds_are_distinct_points():
    assert sorted(spread_seeds(np.array([[1.0], [1.0], [2.0]]), 5, 0).ravel()) == [1, 2]


def test_the_radius_sets_the_number_of_subtractive_clusters():
    assert len(centres := subtractive(blobs(), 0.5, 50)) == 3
    assert nearest_gap(centres) < 0.2
    assert len(subtractive(blobs(), 0.05, 50)) > 3
    assert len(subtractive(blobs(), 0.05, 2)) == 2


def test_moments_in_blocks_give_scikit_learns_ridge():
    columns, targets, weights = regression(0)
    halves = (
        Moments.of(columns[:, rows], targets[:, rows], weights[rows]) for rows in np.split(np.arange(30), 2)
    )
    moments = next(halves) + next(halves)
    expected = reference(columns, targets, weights, 0.7)
    assert pytest.approx(expected.coef_) == moments.solve(0.7).T
    misses = expected.predict(columns.T).T - targets
    assert moments.squared_error(moments.solve(0.7)) == pytest.approx((misses**2 * weights).sum())


def test_the_estimate_is_generalised_cross_validation():
    columns, targets, _ = regression(1)
    hat = columns.T @ np.linalg.inv(columns @ columns.T + 2 * np.eye(8)) @ columns
    expected = ((targets - targets @ hat) ** 2).sum() / 30 / (1 - 1.4 * hat.trace() / 30) ** 2
    found = Moments.of(columns, targets, np.ones(30)).best_ridge(np.array([2.0]))
    assert (found.error, found.freedom) == pytest.approx((expected, hat.trace()))


@pytest.mark.parametrize("seed", range(3))
def test_the_left_out_penalty_is_the_one_that_refitting_finds(seed):
    columns, targets, weights = regression(seed)

    def miss(row, penalty):
        others = Moments.of(*(np.delete(each, row, axis=-1) for each in (columns, targets, weights)))
        return weights[row] * ((columns[:, row] @ others.solve(penalty) - targets[:, row]) ** 2).sum()

    expected = min(PENALTIES, key=lambda penalty: sum(miss(row, penalty) for row in range(30)))
    assert (
        Moments.of(columns, targets, weights).left_out_penalty(PENALTIES, columns, targets, weights)
        == expected
    )


def test_selection_passes_over_copies_and_noise():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    assert select_columns(np.array([noise, a, a, b]), (3 * a + b)[None], 2) == [1, 3]


def test_term_names_are_distinct_for_any_count():
    assert term_names(5) == ("very_low", "low", "medium", "high", "very_high")
    assert all(len(set(term_names(count))) == count for count in range(1, 30))


def labelled(labels, **columns):
    table = as_table({"x": np.random.default_rng(0).normal(size=len(labels)), **columns, "y": labels})
    return prepare(table, Recipe(group="patient" if columns else None))


def test_a_sample_keeps_a_rare_class_whole_and_knows_each_rows_chance():
    data = labelled(np.repeat(["common", "rare"], [19_980, 20]))
    rows, chances = rows_of_every_class(data, 1000, 0.25, np.random.default_rng(0))
    assert np.count_nonzero(data.target[rows]) == 20
    assert chances.tolist() == pytest.approx([0.05] * (len(rows) - 20) + [1] * 20)
    assert 900 < len(rows) < 1150


def test_inner_splits_test_every_row_once_and_keep_groups_whole():
    data = labelled(np.tile(["a", "b"], 6), patient=np.repeat([1, 2, 3], 4))
    tested = sorted(split.test.tolist() for split in inner_splits(data, 0))
    assert tested == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]


def test_products_of_unit_rows_are_correlations():
    rows = np.random.default_rng(0).normal(3, 2, (4, 50))
    assert unit_rows(rows) @ unit_rows(rows).T == pytest.approx(np.corrcoef(rows))


def test_telling_categories_are_those_that_correlate_most():
    random = np.random.default_rng(0)
    columns = {name: random.integers(0, 6, 300) for name in "abc"}
    target = 1e200 * (random.normal(size=300) + (columns["b"] == 2))
    offered = [(name, code) for name in columns for code in range(6)]
    sizes = {pair: abs(np.corrcoef(columns[pair[0]] == pair[1], target / 1e200)[0, 1]) for pair in offered}
    best = sorted(offered, key=sizes.get)[-4:]
    assert telling_categories(columns, [("a", 99), *offered], target[None], 4) == set(best)


def test_a_table_of_very_many_categories_keeps_the_telling_ones(monkeypatch):
    monkeypatch.setattr(scaling, "_CATEGORY_CELLS", 0)
    monkeypatch.setattr(covering, "MOST_CATEGORIES", 20)
    codes = np.random.default_rng(0).integers(0, 10, (40, 400))
    columns = {f"c{at}": np.char.add("k", each.astype(str)) for at, each in enumerate(codes)}
    table = as_table({**columns, "y": np.where(codes[37] == 9, "yes", "no")})
    features = scaling.scale_inputs(prepare(table, Recipe())).features
    assert len(features) == 256
    assert (37, "k9") in [feature[:2] for feature in features]
    assert "IF c37 IS k9 THEN y IS yes" in print_model(train(table, Recipe(method="kwan-cai")).model)
