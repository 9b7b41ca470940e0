"""What every method promises, on synthetic tables made to be awkward."""

from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.method import METHOD_NAMES, find_method
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fit, train
from fuzzcli.tables.frames import as_table

QUICK = {"epochs": 8, "population": 6, "generations": 2}
CASES = [(name, task) for name in METHOD_NAMES for task in find_method(name).tasks]
CLASSIFIERS = [name for name, task in CASES if task == "classification"]
every_case = pytest.mark.parametrize(("method", "task"), CASES)
every_classifier = pytest.mark.parametrize("method", CLASSIFIERS)


def recipe(method, task="classification", **options):
    own = {each.name for each in fields(find_method(method).options)}
    quick = {name: value for name, value in QUICK.items() if name in own}
    return Recipe(method=method, task=task, options=quick | options)


def plain(task, rows=120, seed=0):
    a, b = np.random.default_rng(seed).uniform(0, 1, (2, rows))
    return {
        "a": a,
        "b": b,
        "y": 2 * a + b if task == "regression" else np.where(2 * a + b > 1.5, "up", "down"),
    }


def awkward(task, rows, seed):
    """Gaps, categories, constant and duplicate columns, wild scales and names that need quotes."""
    random = np.random.default_rng(seed)
    a, b, noise = random.uniform(0, 1, (3, rows))
    colour = random.choice(["red", "dark green", "IF"], rows)
    signal = 2 * a + b + (colour == "red")
    return {
        "tiny": np.where(random.random(rows) < 0.08, np.nan, a * 1e-9),
        'huge "b" # kg': 1e12 + b * 1e9,
        "copy": 1e12 + b * 1e9,
        "colour": [None if gap else str(each) for each, gap in zip(colour, noise < 0.08, strict=True)],
        "constant": np.full(rows, 7.5),
        "one word": ["same"] * rows,
        "outlier": np.append(random.normal(size=rows - 1), 1e8),
        "then": 1e6 * signal - 5e7 if task == "regression" else np.where(signal > 1.8, "is up", "0"),
    }


@cache
def learned(method, task):
    return train(as_table(awkward(task, 160, 1)), recipe(method, task)).model


def answer_and_truth(model, columns):
    table, (output,) = as_table(columns), model.visible_outputs
    column = table.column(output.header)
    truth = column.match(output.classes) if output.classes else column.numbers
    return infer(model, table).answers[output.name], truth


def skill(model, columns):
    """1 for perfect answers and 0 for the best constant one."""
    answer, truth = answer_and_truth(model, columns)
    if answer.output.classes:
        return 1 - np.mean(answer.values != truth) / (1 - np.bincount(truth).max() / len(truth))
    return 1 - np.mean((answer.values - truth) ** 2) / truth.var()


@every_case
def test_beats_the_constant_answer_on_new_rows_of_an_awkward_table(method, task):
    assert skill(learned(method, task), awkward(task, 400, 2)) > 0.3


@every_case
def test_the_same_data_and_seed_give_the_same_file(method, task):
    again = train(as_table(awkward(task, 160, 1)), recipe(method, task)).model
    assert print_model(again) == print_model(learned(method, task))


@every_case
def test_the_file_reads_back_as_the_model(method, task):
    assert parse(print_model(learned(method, task))) == learned(method, task)


@every_case
def test_every_input_has_a_fill_and_a_range_that_holds_the_data(method, task):
    table = as_table(awkward(task, 160, 1))
    for each in learned(method, task).read_inputs:
        assert each.fill is not None
        if each.is_numeric:
            numbers = table.column(each.header).numbers
            assert each.range[0] <= np.nanmin(numbers) <= np.nanmax(numbers) <= each.range[1]


@every_case
def test_terms_are_named_in_their_order(method, task):
    for each in learned(method, task).inputs:
        low = [term.shape.peak for term in each.terms if term.name.endswith("low")]
        high = [term.shape.peak for term in each.terms if term.name.endswith("high")]
        assert not any("mf" in term.name for term in each.terms)
        assert max(low, default=-np.inf) <= min(high, default=np.inf)


@every_case
def test_max_rules_is_kept(method, task):
    model = train(as_table(plain(task)), recipe(method, task, max_rules=4)).model
    assert 1 <= len(model.rules) <= 4


@every_case
def test_categories_alone_are_enough(method, task):
    kind, other = np.random.default_rng(0).choice(["p", "q", "r"], (2, 90))
    columns = {"kind": kind, "other": other, "y": 3.5 * (kind == "p")}
    assert skill(train(as_table(columns), recipe(method, task)).model, columns) > 0.9


@every_case
@pytest.mark.parametrize("a", [[1.0, 2.0], [5.0] * 12], ids=["two rows", "nothing varies"])
def test_a_table_with_next_to_nothing_in_it_gives_a_model(method, task, a):
    columns = {"a": np.array(a), "y": 1.0 * (np.arange(len(a)) % 3 == 0)}
    answer, _ = answer_and_truth(train(as_table(columns), recipe(method, task)).model, columns)
    assert np.isfinite(answer.values[answer.decided]).all()
    assert answer.decided.all() or len(a) == 2


@every_classifier
def test_a_class_of_one_row_or_of_none_does_no_harm(method):
    columns = plain("classification")
    columns["y"] = np.array(["absent", "single", *columns["y"][2:]])
    data = prepare(as_table(columns), recipe(method))
    model = fit(data.take(np.arange(1, len(data))), recipe(method)).model
    assert skill(model, plain("classification", seed=5)) > 0.5


@every_classifier
def test_a_fold_with_one_class_answers_that_class(method):
    columns = plain("classification", 40)
    data = prepare(as_table(columns), recipe(method))
    part = data.take(np.flatnonzero(data.target == 0))
    assert (infer(fit(part, recipe(method)).model, part.table).answers["y"].values == 0).all()


def overlapping(rows, seed):
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.25
    return {
        "a": random.normal(size=rows) + ill,
        "b": random.normal(size=rows),
        "y": np.where(ill, "ill", "well"),
    }


def sensitivity(model):
    answer, truth = answer_and_truth(model, overlapping(2000, 9))
    return np.mean(answer.values[truth == 0] == 0)


@every_classifier
def test_class_weights_move_the_answers(method):
    table = as_table(overlapping(200, 3))
    heavy, light = (replace(recipe(method), class_weights=(("ill", weight),)) for weight in (8.0, 1.0))
    assert sensitivity(train(table, heavy).model) > sensitivity(train(table, light).model) + 0.15


@every_classifier
def test_min_sensitivity_holds_on_new_rows(method):
    asked = replace(recipe(method), positive="ill", min_sensitivity=0.9)
    assert sensitivity(train(as_table(overlapping(200, 3)), asked).model) > 0.8
