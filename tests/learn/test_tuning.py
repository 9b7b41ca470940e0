from dataclasses import replace

import numpy as np
import pytest

from fuzzcli.analysis.evaluating.evaluation import evaluate
from fuzzcli.api.sources import load_model, load_table
from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.adjusting.free_terms import locked_terms
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.methods.kwan_cai import fitting as kwan_cai
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fit
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.frames import as_table
from fuzzcli.tables.table import Column, Table
from tests.support.random_models import OPERATORS, random_model, random_rows, rows_table

GUESS = """# A first guess.
INPUT glucose
  low = falling(10, 30)  # far too low
  high = rising(190, 260)
INPUT bmi
  lean = falling(5, 10)
  obese = rising(55, 70)
INPUT age
  young = falling(22, 30)
OUTPUT diabetes CLASSES negative, positive
# The main rule.
IF glucose IS high AND bmi IS obese THEN diabetes IS positive
IF glucose IS low OR bmi IS lean THEN diabetes IS negative
RULE youth LOCKED IF age IS young THEN diabetes IS negative WITH 0.5
"""
SENSIBLE = GUESS.replace("10, 30", "100, 160").replace("190, 260", "100, 160")
SENSIBLE = SENSIBLE.replace("5, 10", "22, 35").replace("55, 70", "22, 35")
PIMA = load_table("pima")


def tuned(model, table, target=None, method=None, **options):
    model = parse(model) if isinstance(model, str) else model
    recipe = Recipe(start=model, target=target, method=method, options=options)
    return fit(prepare(table, recipe), recipe).model


def figure(model, table, name="accuracy"):
    return evaluate(model, table).metrics[name].value


def shapes(model):
    return {(v.name, term.name): term.shape for v in model.variables.values() for term in v.terms}


def weights(model):
    return [conclusion.weight for rule in model.rules for conclusion in rule.conclusions]


def answered_by(model, rows, seed=0):
    random = np.random.default_rng(seed)
    columns = {each.name: Column(random.uniform(*each.range, rows)) for each in model.inputs}
    ((name, answer),) = infer(model, Table(columns, rows)).answers.items()
    return Table(columns | {name: Column(answer.values)}, rows)


def edited(name, *pairs):
    text = print_model(load_model(name))
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return parse(text)


@pytest.mark.parametrize(
    "using", ["", "USING combine = sum", "USING combine = points", "USING and = einstein"]
)
def test_badly_placed_terms_are_repaired_and_the_rest_stays(using):
    start, rows = parse(GUESS.replace("negative, positive", f"negative, positive {using}")), np.arange(768)
    model, test = tuned(start, PIMA.take(rows[:500])), PIMA.take(rows[500:])
    assert figure(start, test) < 0.5 < 0.72 < figure(model, test)
    assert model.rules[2] == start.rules[2]
    assert model.variables["age"] == start.variables["age"]
    assert [rule.condition for rule in model.rules] == [rule.condition for rule in start.rules]
    assert all(comment in print_model(model) for comment in ("# A first", "# far too low", "# The main"))
    numbers = [*weights(model), *(number for shape in shapes(model).values() for number in shape.arguments)]
    assert all(float(f"{number:.4g}") == number for number in numbers)


@pytest.mark.parametrize("seed", range(3))
def test_on_few_rows_sensible_terms_stay_near(seed):
    start = parse(SENSIBLE)
    model = tuned(start, PIMA.take(np.random.default_rng(seed).permutation(768)[:25]))
    for (name, term), shape in shapes(model).items():
        moves = np.subtract(shape.arguments, shapes(start)[name, term].arguments)
        assert np.abs(moves).max() < 0.5 * PIMA.column(name).numbers.std()


def test_a_mamdani_file_is_recovered():
    truth = load_model("tipper")
    start = edited("tipper", ("(0, 5, 10)\n\n", "(0, 1.5, 4)\n\n"), ("falling(1, 3)", "falling(4, 6)"))
    model, test = tuned(start, answered_by(truth, 200)), answered_by(truth, 200, seed=1)
    assert figure(model, test, "rmse") < 0.1 * figure(start, test, "rmse")
    assert "poor, good, excellent = partition(" in print_model(model)


def test_a_sugeno_file_is_recovered():
    truth = load_model("fan")
    start = edited("fan", ("(18, 25, 32)", "(10, 14, 20)"), ("2 * temperature", "0.5 * temperature"))
    model, test = tuned(start, answered_by(truth, 300)), answered_by(truth, 300, seed=1)
    assert figure(model, test, "rmse") < 0.05 * figure(start, test, "rmse")


def test_a_formula_that_is_far_off_is_found():
    x = np.linspace(2000, 2001, 200)
    table = Table({"x": Column(x), "y": Column(37.5 * (x - 2000) + 3)}, len(x))
    assert figure(tuned("INPUT x OUTPUT y IF TRUE THEN y = x", table), table, "r2") > 0.999


def test_a_file_that_is_right_is_left_alone():
    assert tuned(load_model("fan"), answered_by(load_model("fan"), 100)) == load_model("fan")


def test_tune_picks_what_moves():
    start = parse(SENSIBLE.replace("negative, positive", "negative, positive USING positive = positive"))
    by_terms, by_weights = tuned(start, PIMA, tune="terms"), tuned(start, PIMA, tune="weights")
    assert weights(by_terms) == weights(start) != weights(by_weights)
    assert shapes(by_weights) == shapes(start) != shapes(by_terms)
    model = tuned(start, PIMA, tune="threshold")
    assert (shapes(model), weights(model)) == (shapes(start), weights(start))
    output = model.outputs[0]
    others = (replace(output, options=replace(output.options, threshold=t / 20)) for t in range(1, 20))
    assert figure(model, PIMA) >= max(figure(replace(model, outputs=(each,)), PIMA) for each in others)
    with pytest.raises(FuzzError, match="needs a positive class"):
        tuned(SENSIBLE, PIMA, tune="threshold")


IRIS = """
INPUT petal_length
  short, middling, long = partition(1.5, 4.3, 5.6)
INPUT sepal_width
  narrow, wide = partition(2, 4)
OUTPUT species CLASSES setosa, versicolor, virginica
IF petal_length IS short THEN species IS setosa
"""


def test_added_rules_are_marked_and_cover_what_was_missed():
    iris = load_table("iris")
    model = tuned(IRIS, iris, add_rules=True)
    assert figure(model, iris) > 0.92
    assert [bool(rule.remark) for rule in model.rules] == [False] + [True] * (len(model.rules) - 1)
    assert len(tuned(IRIS, iris, add_rules=True, max_rules=2).rules) == 2


@pytest.mark.parametrize("name", ["tipper", "fan"])
def test_rules_are_added_for_numbers(name):
    truth = load_model(name)
    table = answered_by(truth, 150)
    model = tuned(replace(truth, rules=truth.rules[:-1]), table, add_rules=True, epochs=40)
    assert evaluate(model, table).undecided == 0
    assert figure(model, table, "r2") > 0.9


def test_pruning_removes_what_is_useless_unless_it_is_locked():
    useless = "IF petal_length > 99 THEN species IS setosa\n"
    rest = """IF petal_length IS middling THEN species IS versicolor
        IF petal_length IS long AND sepal_width > 0 THEN species IS virginica"""
    model = tuned(f"{IRIS}{useless}RULE kept LOCKED {useless}{rest}", load_table("iris"), prune=True)
    assert [rule.name for rule in model.rules] == [None, "kept", None, None]
    assert model.condition_count == 4


def test_a_locked_term_holds_its_neighbours_in_the_partition():
    text = IRIS.replace("IF", "RULE r LOCKED IF") + "IF petal_length IS long THEN species IS virginica"
    text += " IF petal_length IS middling THEN species IS versicolor"
    model = tuned(text.replace("5.6", "9"), load_table("iris"))
    assert "partition(1.5, 4.3, " in print_model(model)
    assert model.inputs[0].terms[2].shape.peak < 7


@pytest.mark.parametrize("seed", range(10))
def test_any_model_comes_back_valid_locked_and_no_worse(seed):
    name = ["vote", "tally", "odds", "mean", "total", "scored", "chained"][seed % 7]
    start = random_model(seed, str(OPERATORS[seed % len(OPERATORS)]), fill=seed % 3 > 0)
    start = replace(start, rules=(*start.rules[:-1], replace(start.rules[-1], locked=True)))
    rows, output = random_rows(seed, 80), start.variables[name]
    for row in rows:
        size = (row["a"] or 0) + (row["b"] or 0) / 2
        row[name] = output.classes[int(size > 7)] if output.classes else size
    table, extras = rows_table(rows), {"prune": True, "add_rules": name != "scored"} if seed > 6 else {}
    model = tuned(start, table, name, epochs=8, **extras)
    before, after = (evaluate(each, table, each.variables[name]) for each in (start, model))
    if output.classes:
        assert after.metrics["accuracy"].value >= before.metrics["accuracy"].value
    elif 80 > after.undecided == before.undecided:
        assert after.metrics["rmse"].value <= before.metrics["rmse"].value
    assert start.rules[-1] in model.rules
    assert all(shapes(model)[key] == shapes(start)[key] for key in locked_terms(start) & shapes(start).keys())


def test_kwan_cai_learns_einstein_rules_and_reports_each_epoch():
    table, rows, recipe = load_table("wbc"), np.arange(683), Recipe(method="kwan-cai")
    fitted = fit(prepare(table.take(rows[::2]), recipe), recipe)
    assert "SET and = einstein" in print_model(fitted.model)
    assert figure(fitted.model, table.take(rows[1::2])) > 0.94
    assert [epoch.epoch for epoch in fitted.history] == list(range(1, len(fitted.history) + 1))
    assert fitted.history[-1].error < fitted.history[0].error


def test_kwan_cai_offers_only_the_promising_inputs_of_a_wide_table(monkeypatch):
    monkeypatch.setattr(kwan_cai, "MOST_INPUTS", 1)
    values = np.random.default_rng(0).normal(size=(30, 200))
    columns = {f"x{at}": row for at, row in enumerate(values)} | {"y": values[17] + values[3] / 2 > 0}
    recipe = Recipe(method="kwan-cai", options={"epochs": 5})
    assert [each.name for each in fit(prepare(as_table(columns), recipe), recipe).model.inputs] == ["x17"]


def test_kwan_cai_makes_rules_for_the_cases_that_a_file_leaves_uncovered():
    iris = load_table("iris")
    start = IRIS.replace("IF", "RULE r LOCKED IF")
    model = tuned(start, iris, method="kwan-cai", tnorm="product")
    assert model.options(model.outputs[0]).and_.name == "product"
    assert model.rules[0] == parse(start).rules[0]
    assert evaluate(model, iris).undecided == 0
    assert figure(model, iris) > 0.9


def test_rounding_does_not_give_rival_classes_the_same_weight():
    model = tuned(load_model("epilepsy"), load_table("epilepsy"), tune="weights", stiffness=0.2)
    claims = {
        (each.weight, each.value) for rule in model.rules for each in rule.conclusions if each.weight < 1
    }
    assert len(claims) == len({weight for weight, _ in claims})


def test_a_weight_falls_less_on_few_rows_than_on_many():
    text = """INPUT x lo, hi = partition(0, 1) OUTPUT y CLASSES a, b
    IF x IS lo THEN y IS a IF x IS hi THEN y IS b IF x IS hi THEN y IS a WITH 0.9
    IF TRUE THEN y IS b WITH 0.3"""

    def misleading_weight(rows):
        x = np.linspace(0, 1, rows)
        table = Table({"x": Column(x), "y": Column.of(np.where(x > 0.4, "b", "a").tolist())}, rows)
        return weights(tuned(text, table, tune=["weights"]))[2]

    assert misleading_weight(1500) < 0.6 < misleading_weight(50)


def test_a_threshold_is_not_moved_for_a_gain_within_chance_unless_asked():
    text = """INPUT x lo, hi = partition(0, 1) LOCKED
    OUTPUT y CLASSES a, b USING positive = b, threshold = 0.5
    RULE LOCKED IF x IS lo THEN y IS a RULE LOCKED IF x IS hi THEN y IS b"""

    def threshold(border, **options):
        x = np.linspace(0, 1, 100)
        table = Table({"x": Column(x), "y": Column.of(np.where(x > border, "b", "a").tolist())}, 100)
        return tuned(text, table, **options).outputs[0].options.threshold

    assert threshold(0.52) == 0.5
    assert threshold(0.52, tune=["threshold"]) == pytest.approx(0.52, abs=0.006)
    assert threshold(0.7) == pytest.approx(0.7, abs=0.006)
