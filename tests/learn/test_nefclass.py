import numpy as np
import pytest

from fuzzcli.analysis.training.estimate import Validation
from fuzzcli.api.sources import load_table
from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.phrases import rule_text
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.method import silent
from fuzzcli.learn.methods.nefclass.creation import Grid, ranked
from fuzzcli.learn.methods.nefclass.pruning import Limits, pruned
from fuzzcli.learn.methods.nefclass.shifting import FLOOR, pulls
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fold_fitter, train
from fuzzcli.tables.frames import as_table

FRAME = """
INPUT x  low, medium, high = partition(0, 10, 20)
INPUT z  low, high = partition(0, 10)
OUTPUT y CLASSES a, b USING combine = sum
"""


def posed(rules, **columns):
    model = parse(FRAME + rules)
    return model, prepare(as_table(columns), Recipe(start=model))


def nefclass(start=None, **options):
    return Recipe(method="nefclass", options=options, start=start)


def test_proposals_and_the_three_selections_by_hand():
    model, data = posed("", x=[20, 0, 2, 9, 11, 18], z=[0] * 6, y=list("baaaaa"))
    proposals = Grid.of(model.inputs[:1], model, data).proposals()
    by_hand = [1 - (0.1 + 0.8), 1 + 0.8 + 0.1, 0.2 + 0.9 + 0.9 + 0.2]
    assert [each.performance for each in proposals] == pytest.approx(by_hand)

    def order(selection):
        return [each.rule.condition.terms[0] for each in ranked(proposals, selection)]

    assert order("simple") == ["high", "low", "medium"]
    assert order("best") == ["medium", "low", "high"]
    assert order("best-per-class") == ["medium", "high", "low"]


def test_only_the_weakest_term_moves_and_by_the_published_formula():
    model, data = posed("IF x IS medium AND z IS low THEN y IS a", x=[14, 30], z=[1, 0], y=["a", "b"])
    found = pulls(model, infer(model, data.table, detail=True), data)
    error = (0.6 * 0.4 + FLOOR) * (1 - 0.6)
    by_b = growth = error * 20 / (1 + 1)
    moves = found["x", "medium"].moves(model.inputs[0].term("medium").shape)
    assert moves == pytest.approx([by_b - growth, by_b, by_b + growth])
    assert found["z", "low"].weight == 0


def test_a_negated_term_moves_the_other_way():
    model, data = posed("IF NOT x IS medium THEN y IS a", x=[14, 10], z=[0, 0], y=["a", "b"])
    assert pulls(model, infer(model, data.table, detail=True), data)["x", "medium"].growth < 0


def test_pruning_drops_what_is_useless_and_spares_what_is_locked():
    x, z = np.random.default_rng(0).uniform(0, 10, (2, 200))
    rules = """
    IF x IS low AND z IS low THEN y IS a
    IF x IS medium AND z IS high THEN y IS b
    IF x IS high THEN y IS a
    RULE kept LOCKED IF x IS high AND z IS low THEN y IS b
    """
    model, data = posed(rules, x=x, z=z, y=np.where(x < 5, "a", "b"))
    assert [rule_text(rule) for rule in pruned(model, data, Limits(0.0)).rules] == [
        "IF x IS low THEN y IS a",
        "IF x IS medium THEN y IS b",
        "IF x IS high AND z IS low THEN y IS b",
    ]


def test_four_rules_do_well_on_unseen_rows_of_wbc():
    recipe = nefclass(max_rules=4)
    data = prepare(load_table("wbc"), recipe)
    assert Validation.of(data, 3, 0).run(fold_fitter(data, recipe), silent).metrics["accuracy"].value > 0.94


@pytest.mark.parametrize("tnorm", ["min", "einstein", "product", "yager(2)"])
def test_without_pruning_rules_are_whole_and_terms_stay_a_partition(tnorm):
    fitted = train(load_table("iris"), nefclass(prune=False, tnorm=tnorm, epochs=15, max_rules=6))
    model, x = fitted.model, np.linspace(0, 8, 81)
    assert str(model.options(model.outputs[0]).and_) == tnorm
    assert (len(model.rules), model.condition_count) == (6, 24)
    assert min(epoch.error for epoch in fitted.history) < fitted.history[0].error
    for each in model.inputs:
        assert sum(term.shape.degree(x) for term in each.terms) == pytest.approx(1)


def test_max_conditions_is_kept():
    x = np.random.default_rng(0).uniform(size=(3, 200))
    table = as_table({"p": x[0], "q": x[1], "r": x[2], "y": (x > 0.3).all(axis=0)})
    for prune in (True, False):
        model = train(table, nefclass(max_conditions=1, prune=prune, epochs=0)).model
        assert model.condition_count == len(model.rules)


def test_refit_keeps_the_rules_and_locked_terms_and_marks_what_it_adds():
    start = parse("""
    INPUT x
      low = falling(0, 3) LOCKED
      medium = triangle(1, 3, 5)
      high = rising(4, 9)
    OUTPUT y CLASSES a, b
    IF x IS low THEN y IS b
    IF x IS medium THEN y IS a  # mine
    """)
    x = np.linspace(0, 10, 101)
    table = as_table({"x": x, "y": np.where((x > 1.5) & (x < 6), "a", "b")})
    tuned = train(table, nefclass(start)).model
    assert tuned.rules == start.rules
    assert tuned.inputs[0].terms[0] == start.inputs[0].terms[0]
    assert tuned.inputs[0].term("medium").shape.arguments[2] > 5
    *own, added = train(table, nefclass(start, add_rules=True)).model.rules
    assert tuple(own) == start.rules
    assert (rule_text(added), added.remark) == ("IF x IS high THEN y IS b", " added by nefclass")


@pytest.mark.parametrize("part", range(3))
def test_refit_outlasts_the_rise_in_error_while_terms_travel(part):
    start = parse("""
    INPUT glucose low = falling(30, 60) high = rising(40, 70)
    INPUT bmi lean = falling(10, 20)
    INPUT age young, old = partition(20, 30)
    OUTPUT diabetes CLASSES negative, positive
    IF glucose IS low THEN diabetes IS negative
    IF glucose IS high AND age IS old THEN diabetes IS positive
    RULE keep LOCKED IF bmi IS lean THEN diabetes IS negative WITH 0.5
    """)
    table = load_table("pima").take(np.flatnonzero(np.arange(768) % 3 != part))
    answer = infer(train(table, nefclass(start)).model, table).answers["diabetes"]
    assert np.mean(answer.values == table.column("diabetes").match(("negative", "positive"))) > 0.68
