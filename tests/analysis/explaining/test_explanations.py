import math
import random

import numpy as np
import pytest

from fuzzcli.analysis.explaining.accounts import account_for
from fuzzcli.analysis.explaining.explanation import explain_case
from fuzzcli.analysis.explaining.importance import input_importance
from fuzzcli.analysis.sentences import rule_sentence
from fuzzcli.api.sources import load_model
from fuzzcli.engine.inference import Status
from fuzzcli.engine.program import Program, infer
from fuzzcli.language.parser import parse
from tests.support.random_models import COLOURS, OPERATORS, random_model, random_rows, rows_table, table_of

POINTS = """INPUT a, b, c RANGE 0 TO 10 high = rising(0, 10)
OUTPUT y CLASSES no, yes USING combine = points
BASELINE y IS no WITH {}
IF a IS high THEN y IS yes WITH 4
IF b IS high THEN y IS yes WITH 2
IF c IS high THEN y IS yes WITH 1"""


def account(text, goal=None, **cells):
    model = parse(text) if "INPUT" in text else load_model(text)
    return account_for(model, rows_table([cells]), goal=goal)[0]


@pytest.mark.parametrize("seed", range(6))
def test_explanations_agree_with_scoring_and_their_parts_add_up(seed):
    model = random_model(seed, OPERATORS[seed], fill=seed % 2)
    table = rows_table(random_rows(seed, 8, empty=0.3))
    answers = infer(model, table).answers
    for row in range(table.rows):
        for name, each in explain_case(model, table, row).items():
            assert (each.prediction, each.status_text) == (
                answers[name].prediction(row),
                answers[name].status_text(row),
            )
            if each.prediction is None or each.open_links:
                continue
            if name in ("mean", "total"):
                parts = [*each.baselines.values(), *(effect.contribution for effect in each.effects)]
                assert sum(parts) == pytest.approx(each.prediction, abs=1e-9)
            if name == "odds":
                odds = {label: math.exp(points) for label, points in each.points.items()}
                assert {label: odds[label] / sum(odds.values()) for label in odds} == pytest.approx(
                    each.scores
                )


@pytest.mark.parametrize("operator", OPERATORS, ids=str)
def test_a_partial_answer_holds_for_any_value(operator):
    held = 0
    for seed in range(3):
        program, rows = Program(random_model(seed, operator, fill=False)), random_rows(seed, 20, empty=1)
        values = {"colour": COLOURS * 15} | dict.fromkeys("abc", np.linspace(-1, 10, 45).tolist())
        completed = [
            {name: values[name][at] if cell is None else cell for name, cell in row.items()}
            for row in rows
            for at in range(45)
        ]
        given, full = program.run(rows_table(rows)).answers, program.run(rows_table(completed)).answers
        # A rule that asks `IS MISSING` is meant to answer differently once the cell is filled in.
        asked = {
            name for name in ("a", "colour") if f"Missing(variable='{name}')" in repr(program.model.rules)
        }
        fair = np.array([all(row[name] is not None for name in asked) for row in rows])
        for name, answer in given.items():
            for row in np.flatnonzero((answer.status == Status.PARTIAL) & fair):
                assert full[name].values[45 * row : 45 * row + 45] == pytest.approx(answer.values[row])
                held += 1
    assert held


def test_a_strength_that_underflows_still_has_its_share():
    text = "INPUT x a = gaussian(0, 1) b = gaussian(1, 1) OUTPUT y IF x IS a THEN y = 1 IF x IS b THEN y = 2"
    first = account(text, x=100).explanation.effects[0]
    assert (first.link.position, first.strength, first.contribution) == (1, 0, pytest.approx(2))


def test_the_smallest_change_of_one_input():
    # yes has 0.4a + 0.2b + 0.1c = 1.4 points, and needs more than 3.
    changes = account(POINTS.format(3), a=2, b=3, c=0).changes
    assert [(each.values, each.prediction) for each in changes] == [({"a": 6.1}, "yes")]


@pytest.mark.parametrize(("baseline", "moved"), [(5.5, {"a", "b"}), (6.5, {"a", "b", "c"}), (7.5, None)])
def test_more_inputs_move_only_if_they_must(baseline, moved):
    changes = account(POINTS.format(baseline), a=0, b=0, c=0).changes
    assert [set(each.values) for each in changes] == ([moved] if moved else [])


def test_an_input_with_no_range_moves_near_its_value():
    (change,) = account("INPUT x OUTPUT y IF TRUE THEN y = 2 * x", "1100", x=500).changes
    assert change.values == {"x": 550}


def test_a_change_is_found_across_a_plateau():
    names = [f"x{at}" for at in range(12)]
    text = f"""INPUT {", ".join(names)} RANGE 0 TO 10 rare = triangle(8, 9, 10)
        OUTPUT y CLASSES no, yes DEFAULT no
        IF {" AND ".join(f"{name} IS rare" for name in names)} THEN y IS yes"""
    (change,) = account(text, **dict.fromkeys(names, 0) | {"x0": 9}).changes
    assert change.values == dict.fromkeys(names[1:], 8.1)


@pytest.mark.parametrize("seed", range(4))
def test_every_change_gives_the_answer_that_it_claims(seed):
    model, (row,) = random_model(seed), random_rows(seed, 1, empty=0)
    accounts = account_for(model, rows_table([row]))
    assert any(each.changes for each in accounts)
    for each in accounts:
        for change in each.changes:
            answer = infer(model, rows_table([row | change.values])).answers[each.explanation.output.name]
            assert answer.prediction(0) == change.prediction != each.explanation.prediction


@pytest.mark.parametrize(
    ("goal", "reached"), [("generous", lambda tip: tip > 20), ("8", lambda tip: tip <= 8)]
)
def test_a_number_can_be_steered_to_a_term_or_past_a_value(goal, reached):
    changes = account("tipper", goal, service=5, food=5).changes
    assert changes and all(reached(each.prediction) for each in changes)


def test_the_value_that_would_settle_a_case():
    # With a = 5, yes has 2 of the 3 points, and c can add at most 1: only b can decide alone.
    (settler,) = account(POINTS.format(3), a=5, b=None, c=None).settlers
    assert settler.name == "b"
    assert [(each.first, each.last, each.answer) for each in settler.stretches] == [
        (0, 5, None),
        (5.1, 10, "yes"),
    ]


def test_the_nearest_rules_are_those_that_miss_by_least():
    text = """INPUT x RANGE 0 TO 100 far = rising(90, 99) near = falling(30, 45) INPUT c CATEGORIES u, v
        OUTPUT y CLASSES p, q IF x IS near AND c IS v THEN y IS p
        IF c IS u AND x IS far THEN y IS q IF c IS u AND x IS near THEN y IS p"""
    misses = account(text, x=50, c="u").near_misses
    assert [(miss.link.position, len(miss.failed)) for miss in misses] == [(2, 1), (1, 1), (0, 2)]
    assert misses[0].failed[0].terms == ("near",)


def test_importance_follows_the_coefficients_and_the_table():
    model = parse("INPUT a, b, c RANGE 0 TO 1 OUTPUT y IF TRUE THEN y = 1 * a + 3 * b + 0 * c")
    shares = input_importance(model, model.outputs[0])
    assert list(shares) == ["b", "a", "c"]
    assert shares == pytest.approx({"b": 0.75, "a": 0.25, "c": 0}, abs=0.02)
    rng = random.Random(0)
    table = table_of(a=[rng.random() for _ in range(20)], b=[0.5] * 20, c=[rng.random() for _ in range(20)])
    assert input_importance(model, model.outputs[0], table) == {"a": 1, "b": 0, "c": 0}


def test_a_rule_as_a_sentence():
    model = parse("""INPUT a, b high = rising(0, 1) OUTPUT y CLASSES no, yes USING combine = points
        IF a IS NOT VERY high AND (b >= 2 OR b IS MISSING) THEN y IS yes WITH -1.5 BECAUSE "it is so." """)
    assert rule_sentence(model, model.rules[0]) == (
        "When a is not very high and (b is at least 2 or b is missing), "
        "yes loses up to 1.5 points, because it is so."
    )
