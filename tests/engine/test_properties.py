import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from fuzzcli.engine.inference import Status
from fuzzcli.engine.program import Program, infer
from tests.support import reference
from tests.support.random_models import COLOURS, OPERATORS, random_model, random_rows, rows_table


@pytest.mark.parametrize("operator", OPERATORS, ids=str)
def test_random_models_agree_with_the_reference(operator):
    for seed in range(4):
        model, rows = random_model(f"{operator}{seed}", operator), random_rows(seed, 8)
        answers = infer(model, rows_table(rows)).answers
        for index, row in enumerate(rows):
            for name, (prediction, scores) in reference.answers(model, row).items():
                answer = answers[name]
                if all(row[each] is None for each in model.reads(answer.output) if each in row):
                    continue
                if isinstance(prediction, float):
                    prediction = pytest.approx(prediction, rel=1e-9, abs=1e-9)
                assert answer.prediction(index) == prediction, (seed, name)
                if scores:
                    assert answer.scores[index] == pytest.approx(scores, rel=1e-9, abs=1e-9)


def assert_identical(answers, others, rows):
    for name, answer in answers.items():
        for field in ("values", "status", "causes", *(["scores"] if answer.output.classes else [])):
            np.testing.assert_array_equal(
                getattr(answer, field)[rows], getattr(others[name], field), (name, field)
            )


@pytest.mark.parametrize("operator", OPERATORS, ids=str)
def test_no_bit_depends_on_the_order_of_rules_or_on_other_rows(operator):
    model = random_model(str(operator), operator, fill=False)
    table = rows_table(random_rows(1, 300)).take(np.arange(9000) % 300)
    whole = infer(model, table).answers
    shuffled = Program(replace(model, rules=tuple(random.Random(0).sample(model.rules, len(model.rules)))))
    for rows in (np.random.default_rng(0).permutation(9000)[:700], *np.arange(12)[:, None]):
        assert_identical(whole, shuffled.run(table.take(rows)).answers, rows)


@pytest.mark.parametrize("operator", OPERATORS, ids=str)
def test_a_partial_answer_holds_for_any_value_in_the_empty_cell(operator):
    checked = 0
    for seed in range(4):
        model = random_model(seed, operator, fill=False)
        table = rows_table(random_rows(seed, 60, empty=1))
        open_answers = infer(model, table).answers
        for value, colour in zip(np.linspace(-1, 11, 6), COLOURS * 2, strict=True):
            inputs = tuple(replace(each, fill=colour if each.categories else value) for each in model.inputs)
            for name, filled in infer(replace(model, inputs=inputs), table).answers.items():
                given = open_answers[name].decided
                assert filled.values[given] == pytest.approx(open_answers[name].values[given]), (seed, name)
                checked += np.sum(open_answers[name].status == Status.PARTIAL)
    assert checked > 100


def test_a_program_pickles_and_takes_an_empty_table():
    program, table = Program(random_model(0)), rows_table(random_rows(0, 20))
    assert_identical(
        program.run(table).answers, pickle.loads(pickle.dumps(program)).run(table).answers, slice(None)
    )
    assert program.run(table.take(np.arange(0)), detail=True).answers["vote"].scores.shape == (0, 3)
