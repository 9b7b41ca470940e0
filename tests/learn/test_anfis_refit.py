"""ANFIS starting from a person's file."""

from dataclasses import replace

import numpy as np
import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.adjusting.free_terms import free_terms
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.methods.anfis.file_learner import FileLearner
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.numbers import Numbers
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.frames import as_table

FILE = """
SET and = product
INPUT heat RANGE 0 TO 100
  cool = gaussian({cool}, 15)  # by feel
  warm = gaussian({warm}, 15)
INPUT load RANGE 0 TO 10
  light = falling(0, 10)
  heavy = rising(0, 10)
OUTPUT y
# From the handbook.
RULE idle LOCKED
  IF load IS light THEN y = 5
IF heat IS VERY cool OR load IS NOT heavy THEN y = {first}
IF heat IS warm THEN y = {second} WITH 0.5
"""
TRUE = parse(FILE.format(cool=20, warm=75, first="3 * load + 2", second="0.5 * heat - 4 * (load IS heavy)"))
GUESS = parse(FILE.format(cool=35, warm=55, first="1 * load", second="1 * heat + 1 * (load IS heavy)"))


def rows(seed=0):
    heat, load = np.random.default_rng(seed).uniform(0, 1, (2, 200)) * [[100], [10]]
    columns = {"heat": heat, "load": load}
    return columns | {"y": infer(TRUE, as_table(columns)).answers["y"].values}


def refit(model, columns, **options):
    return train(as_table(columns), Recipe(method="anfis", start=model, options=options)).model


def test_the_true_numbers_are_found_and_the_rest_is_kept():
    model, unseen = refit(GUESS, rows()), rows(1)
    assert (
        np.abs(infer(model, as_table(unseen)).answers["y"].values - unseen["y"]).mean()
        < 0.02 * unseen["y"].std()
    )
    assert model.rules[0] == GUESS.rules[0]
    assert model.variables["load"].term("light") == GUESS.variables["load"].term("light")
    assert [rule.condition for rule in model.rules] == [rule.condition for rule in GUESS.rules]
    assert model.rules[2].conclusions[0].weight == 0.5
    assert "# by feel" in print_model(model)


def test_the_gradient_agrees_with_the_engines_finite_differences():
    data = prepare(as_table(rows()), Recipe(start=GUESS))
    cases = Cases.of(GUESS, data)
    numbers = Numbers(GUESS, cases, free_terms(GUESS, cases.output), weights=True)
    learner = FileLearner(numbers, cases, data, len(data), 0.0)

    def loss(steps):
        model = numbers.model_at(learner.solved(numbers.moved(numbers.start, steps)))
        return ((cases.answer(model).values - data.target) ** 2).sum() / 2

    gradient = learner.measure(numbers.start).gradient
    for slot in numbers.terms.slots["heat", "cool"]:
        step = 1e-5 * (np.arange(len(gradient)) == slot)
        assert gradient[slot] == pytest.approx((loss(step) - loss(-step)) / 2e-5, rel=1e-3)


def test_a_learned_classifier_adapts_to_new_rows():
    def table(cut):
        a, b = np.random.default_rng(0).uniform(0, 1, (2, 150))
        return {"a": a, "b": b, "y": np.array(["p", "q", "r"])[(a > cut) * (1 + (b > cut))]}

    old = train(as_table(table(0.3)), Recipe(method="anfis", options={"terms": 2, "epochs": 10})).model
    new = refit(replace(old, header=()), table(0.6), epochs=30)
    before, after = (infer(each, as_table(table(0.6))).answers["y"].predictions for each in (old, new))
    assert np.mean(np.array(before) == table(0.6)["y"]) < 0.7
    assert np.mean(np.array(after) == table(0.6)["y"]) > 0.9


def test_singletons_are_solved_as_constants():
    text = """
    INPUT x cold, mild, hot = partition(0, 5, 10)
    OUTPUT y RANGE 0 TO 99 USING defuzzify = average  low = singleton({}) high = singleton({})
    IF x IS cold THEN y IS low  IF x IS mild THEN y IS high  IF x IS hot THEN y IS low
    """
    columns = {"x": np.linspace(0, 10, 50)}
    columns["y"] = infer(parse(text.format(20, 70)), as_table(columns)).answers["y"].values
    (output,) = refit(parse(text.format(1, 2)), columns, epochs=0).outputs
    assert [term.shape.arguments[0] for term in output.terms] == pytest.approx([20, 70])


def test_options_for_new_rules_and_files_without_equations_are_refused():
    with pytest.raises(FuzzError, match="does not use --terms"):
        refit(GUESS, rows(), terms=3)
    mamdani = parse(
        "INPUT heat hot = rising(0, 99) OUTPUT y RANGE 0 TO 9 big = rising(0, 9) IF heat IS hot THEN y IS big"
    )
    with pytest.raises(FuzzError, match="Sugeno"):
        refit(mamdani, rows())
