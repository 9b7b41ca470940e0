"""`compact` on synthetic tables whose truth is known, and on the bundled ones for how its files read."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from fuzzcli.analysis.checking.check import check
from fuzzcli.api.sources import load_table
from fuzzcli.engine.program import infer
from fuzzcli.language.phrases import condition_text
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.model.conditions import atoms
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.frames import as_table

BUNDLED = ["pima", "wdbc", "dermatology", "iris", "diabetes_progression"]


def learn(columns, options=None, **recipe):
    return train(as_table(columns), Recipe(options=options or {}, **recipe)).model


def answer(model, columns):
    return infer(model, as_table(columns), detail=True).answers[model.outputs[0].name]


def accuracy(model, columns):
    return np.mean(
        answer(model, columns).values == as_table(columns).column("y").match(model.outputs[0].classes)
    )


def conditions(model):
    return [condition_text(rule.condition) for rule in model.rules]


def uniform(names, rows, seed):
    random = np.random.default_rng(seed)
    return {name: random.uniform(0, 100, rows) for name in names}, random


def drawn(log_odds, random):
    return np.where(random.logistic(size=len(log_odds)) < log_odds, "yes", "no")


def ramp(x, low, high):
    return np.clip((x - low) / (high - low), 0, 1)


@pytest.mark.parametrize("rows", [1500, 20_000])
def test_a_planted_rule_comes_back_with_its_ends_and_its_weight(rows):
    x, random = uniform("abcd", rows, 0)
    x["y"] = 5 + 20 * ramp(x["a"], 40, 80) * (1 - ramp(x["b"], 20, 60)) + random.normal(size=rows)
    model = learn(x)
    assert conditions(model) == ["a IS high AND b IS low"]
    assert model.variables["a"].term("high").shape.arguments == pytest.approx((40, 80), abs=2)
    assert model.variables["b"].term("low").shape.arguments == pytest.approx((20, 60), abs=2)
    assert model.rules[0].conclusions[0].value.constant == pytest.approx(20, abs=1)
    assert model.baselines[0].conclusion.value.constant == pytest.approx(5, abs=0.2)


def test_probabilities_are_close_to_the_true_ones():
    x, random = uniform("abc", 4000, 1)
    log_odds = -2 + 3 * ramp(x["a"], 30, 70) + 1.5 * ramp(x["b"], 10, 90)
    model = learn(x | {"y": drawn(log_odds, random)})
    assert np.abs(answer(model, x).scores[:, 1] - 1 / (1 + np.exp(-log_odds))).mean() < 0.03


def test_inputs_that_matter_only_together_are_found_among_noise():
    x, _ = uniform("abcdefghijklmnop", 600, 2)
    x["y"] = np.where((x["k"] > 50) ^ (x["n"] > 50), "yes", "no")
    assert accuracy(learn(x), x) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_categories_that_matter_only_when_they_match_are_found(seed):
    x = dict(zip("pqrstu", np.random.default_rng(seed).choice(list("abc"), (6, 500)), strict=True))
    x["y"] = np.where((x["p"] == x["q"]) | (x["t"] == "a"), "yes", "no")
    assert accuracy(learn(x), x) == 1


def test_each_of_many_classes_gets_its_rule():
    x, _ = uniform("ab", 900, 11)
    x["y"] = [f"cell_{int(a // 33.4)}{int(b // 33.4)}" for a, b in zip(x["a"], x["b"], strict=True)]
    model = learn(x)
    assert accuracy(model, x) > 0.9
    assert {each.value for rule in model.rules for each in rule.conclusions} == set(x["y"])
    assert max(len(each.terms) for each in model.inputs) <= 5


def test_a_clean_split_is_found_in_ten_rows():
    x = {"dose": 1.5 * np.arange(10), "y": ["no"] * 5 + ["yes"] * 5}
    assert accuracy(learn(x), x) == 1


def test_the_two_inputs_that_matter_are_found_in_a_wide_table():
    x, random = uniform([f"x{at}" for at in range(300)], 150, 3)
    model = learn(x | {"y": drawn((x["x250"] - x["x7"]) / 6, random)}, {"max_rules": 2, "max_conditions": 1})
    assert {each.name for each in model.inputs} == {"x7", "x250"}


def test_categories_that_lean_the_same_way_share_one_condition():
    random = np.random.default_rng(4)
    town = random.choice(list("abcdefghijkl"), 1200)
    model = learn({"town": town, "y": drawn(6 * np.isin(town, list("cfk")) - 3, random)})
    assert conditions(model)[0] == "town IS (c OR f OR k)"


def test_an_empty_cell_is_evidence_only_where_it_carries_signal():
    x, random = uniform("ab", 600, 5)
    telling, idle = random.random((2, 600)) < 0.3
    gappy = {"a": np.where(telling, np.nan, x["a"]), "b": np.where(idle, np.nan, x["b"])}
    found = conditions(learn(gappy | {"y": drawn(5 * telling - 2.5, random)}))
    assert found[0] == "a IS MISSING"
    assert "b IS MISSING" not in found


def test_a_column_of_zeros_and_ones_is_tested_by_value():
    random = np.random.default_rng(6)
    smoker = random.integers(0, 2, 300)
    assert conditions(learn({"smoker": smoker, "y": drawn(4 * smoker - 2, random)}, positive="yes")) == [
        "smoker = 1"
    ]


@pytest.mark.parametrize("classes", [0, 2, 5])
def test_noise_gives_almost_no_rules_and_no_ties(classes):
    sizes = []
    for seed in range(8):
        x, random = uniform("abcdefgh", 200, seed)
        x["y"] = random.permutation(200) % classes if classes else random.normal(size=200)
        model = learn(x)
        sizes.append(len(model.rules))
        assert answer(model, x).decided.all()
    assert np.median(sizes) == 0
    assert np.mean(sizes) <= 1


def test_repeated_visits_of_a_patient_are_not_fresh_evidence():
    x, random = uniform("abcd", 40, 7)
    patients = x | {"patient": np.arange(40), "y": random.choice(["yes", "no"], 40)}
    visits = {name: np.repeat(values, 15) for name, values in patients.items()}
    assert len(learn(visits, ignore=("patient",)).rules) > 3
    assert len(learn(visits, group="patient").rules) <= 1


def test_class_weights_move_the_odds_by_their_ratio():
    x, random = uniform("a", 2000, 8)
    x["y"] = drawn((x["a"] - 50) / 30, random)
    plain, weighted = (answer(learn(x, class_weights=each), x).scores for each in (None, (("yes", 3.0),)))
    shift = np.log(weighted[:, 1] / weighted[:, 0]) - np.log(plain[:, 1] / plain[:, 0])
    assert shift.mean() == pytest.approx(np.log(3), abs=0.1)


@pytest.mark.parametrize("positive", [None, "yes", "no"])
def test_a_rare_class_that_is_never_the_likelier_is_still_caught(positive):
    x, random = uniform("ab", 3000, 9)
    x["y"] = drawn(-5.5 + 4.5 * ramp(x["a"], 80, 90), random)
    fitted = train(as_table(x), Recipe(positive=positive))
    flagged = answer(fitted.model, x).values == 1
    assert flagged[x["y"] == "yes"].mean() > 1 / 3
    assert flagged.mean() < 0.2
    assert "rare-threshold" in [notice.code for notice in fitted.notices]


def test_a_rare_class_survives_the_sampling_of_a_large_table():
    x, _ = uniform("ab", 40_000, 10)
    x["y"] = np.where(x["a"] > 99.7, "rare", np.where(x["b"] > 50, "up", "down"))
    model = learn(x)
    assert (answer(model, x).values[x["y"] == "rare"] == model.outputs[0].classes.index("rare")).mean() > 0.7


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_monotone_holds_for_every_input_even_against_the_data(classes, seed):
    x, random = uniform("abc", 400, seed)
    x["flag"] = random.integers(0, 2, 400)
    wave = np.sin(x["a"] / 12) + np.cos(x["b"] / 15) * (x["c"] / 50 - 1) + (x["a"] - x["b"]) / 60 + x["flag"]
    x["y"] = np.searchsorted(np.quantile(wave, np.arange(1, classes) / classes), wave) if classes else wave
    x["a"][:40] = np.nan
    model = learn(x, {"monotone": ("a", "b=down", "flag=up")}, positive="1" if classes else None)
    assert {"a", "b"} & set(model.variables)

    def risk(columns):
        result = answer(model, columns)
        return result.scores[:, 1] if classes else result.values

    start = {name: random.uniform(-50, 150, 2000) for name in "abc"} | {"flag": random.uniform(-1, 2, 2000)}
    for name, sign in (("a", 1), ("b", -1), ("flag", 0.02)):
        moved = start | {name: start[name] + sign * random.exponential(20, 2000)}
        assert (risk(moved) >= risk(start) - 1e-12).all()


@pytest.mark.parametrize(
    ("monotone", "positive", "words"),
    [
        (("a",), None, "add --positive"),
        (("aa",), "yes", 'did you mean "a"'),
        (("a=sideways",), "yes", "not a direction"),
        (("a", "A=down"), "yes", "both up and down"),
        (("kind",), "yes", "holds categories"),
    ],
)
def test_a_bad_monotone_constraint_is_explained(monotone, positive, words):
    columns = {"a": np.arange(20.0) % 7, "kind": ["p", "q"] * 10, "y": ["yes"] * 10 + ["no"] * 10}
    with pytest.raises(FuzzError, match=words):
        learn(columns, {"monotone": monotone}, positive=positive)


@pytest.mark.parametrize(("rules", "length"), [(1, 3), (3, 1), (5, 2)])
def test_the_limits_on_size_are_kept_and_used(rules, length):
    model = train(load_table("wdbc"), Recipe(options={"max_rules": rules, "max_conditions": length})).model
    assert len(model.rules) == rules
    assert max(len(list(atoms(rule.condition))) for rule in model.rules) <= length


@cache
def bundled(name):
    table = load_table(name)
    model = train(table, Recipe()).model
    return model, table, infer(model, table, detail=True).answers[model.outputs[0].name]


@pytest.mark.parametrize("name", BUNDLED)
def test_check_raises_no_alarm(name):
    model, table, _ = bundled(name)
    assert [each.message for each in check(model, table) if each.severity != "note"] == []


@pytest.mark.parametrize("name", BUNDLED)
def test_terms_are_few_and_round_and_points_are_positive(name):
    model = bundled(name)[0]
    assert all(each.weight > 0 for rule in model.rules for each in rule.conclusions)
    for each in model.inputs:
        assert len(each.terms) <= 5
        ends = [f"{abs(end):g}" for term in each.terms for end in term.shape.arguments]
        assert all(len(re.sub(r"\D", "", end).strip("0")) <= 3 for end in ends)


@pytest.mark.parametrize("name", ["pima", "wdbc", "diabetes_progression"])
def test_the_strongest_rule_is_first_and_no_two_cancel(name):
    model, _, result = bundled(name)
    conclusions = [rule.conclusions[0] for rule in model.rules]
    classes = model.outputs[0].classes
    weights = [
        each.weight * (-1) ** classes.index(each.value) if classes else each.value.constant
        for each in conclusions
    ]
    points = (result.strengths * weights).T
    assert (np.diff(points.std(axis=1)) <= 1e-6).all()
    assert min(np.corrcoef(one, other)[0, 1] for one, other in combinations(points, 2)) > -0.9
