import math

import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.model.diagnostics import FuzzError
from tests.support.random_models import OPERATORS, table_of

CLINIC = """
INPUT dose RANGE 0 TO 10 MISSING WHEN 99, unknown
  low = falling(2, 4)
  high = rising(6, 8)
INPUT age FILL 50
  old = rising(40, 60)
INPUT smoker CATEGORIES yes, no, 1
INPUT unread
OUTPUT risk CLASSES safe, risky {default}
IF dose IS low THEN risk IS safe
IF dose IS high AND age IS old THEN risk IS risky
IF smoker IS yes THEN risk IS risky WITH 0.5
"""


def result(text, name=None, **cells):
    model = parse(text)
    answer = infer(model, table_of(**{key: [cell] for key, cell in cells.items()})).answers[
        name or model.outputs[-1].name
    ]
    return answer.prediction(0), answer.status_text(0)


@pytest.mark.parametrize(
    ("dose", "age", "smoker", "expected"),
    [
        (1, 30, "no", ("safe", "ok")),
        (" LOW ", 30, " No", ("safe", "ok")),
        (1, 30, "1.0", ("safe", "ok")),
        ("lots", 30, "no", (None, "bad_value: dose")),
        (1, math.inf, "no", (None, "bad_value: age")),
        (None, 30, "maybe", (None, "bad_value: smoker")),
        (None, 70, "no", (None, "missing: dose")),
        (99, 70, "no", (None, "missing: dose")),
        ("Unknown", 70, "no", (None, "missing: dose")),
        (None, None, None, (None, "missing: dose")),
        (5, 70, None, (None, "missing: smoker")),
        (5, 70, "no", (None, "no_rule")),
        (3, 70, "yes", (None, "tie")),
        (11, None, "no", ("risky", "out_of_range: dose")),
        (1, None, None, ("safe", "partial: smoker")),
        (9, None, "no", ("risky", "filled: age")),
    ],
)
def test_the_first_status_that_applies(dose, age, smoker, expected):
    assert result(CLINIC.format(default=""), dose=dose, age=age, smoker=smoker) == expected


def test_default_answers_only_where_no_rule_fires():
    text = CLINIC.format(default="DEFAULT safe")
    assert result(text, dose=5, age=70, smoker="no") == ("safe", "default")
    assert result(text, dose=5, age=70, smoker=None) == (None, "missing: smoker")


def test_rules_that_ask_whether_every_input_is_missing_answer_for_an_empty_row():
    text = "INPUT a, b FILL 0 OUTPUT y IF a IS MISSING THEN y = 1 IF a > 5 THEN y = 2"
    assert result(text, a=None) == (1, "filled: a")
    assert result(text.replace("a > 5", "b > 5"), a=None, b=None) == (None, "missing: a")


def test_all_absent_columns_are_named():
    with pytest.raises(FuzzError, match=r'(?s)no column "dose".*did you mean "doses".*no column "smoker"'):
        result(CLINIC.format(default=""), doses=1, age=3)


def test_a_number_is_given_only_if_the_empty_cell_cannot_move_it():
    text = "INPUT a, b on = rising(0, 1) OUTPUT y IF a IS on THEN y = b IF a IS NOT on THEN y = 7"
    assert result(text, a=0, b=None) == (7, "partial: b")
    assert result(text, a=0.5, b=None) == (None, "missing: b")
    assert result(text.replace("= b", "= 10 * b"), a=1, b=1e308) == (None, "bad_value")


def test_an_undecided_output_leaves_its_readers_undecided():
    text = """INPUT a, b on = rising(0, 1) OUTPUT first CLASSES x, y HIDDEN OUTPUT second CLASSES p, q
        IF a IS on THEN first IS x IF first IS x OR b IS on THEN second IS p"""
    assert result(text, a=1, b=0) == ("p", "ok")
    assert result(text, a=0, b=1) == (None, "no_rule")
    assert result(text, a=None, b=1) == (None, "missing: a")


def test_concluded_reads_the_rules_and_not_the_value():
    text = """INPUT a on = rising(0, 1) OUTPUT y RANGE 0 TO 2 big = triangle(0, 1, 2)
        OUTPUT z USING defuzzify = sum
        IF a IS on THEN y IS big IF y IS NOT CONCLUDED big THEN z = 10"""
    assert result(text, a=0.25) == (7.5, "ok")
    assert result(text, a=0) == (10, "ok")


@pytest.mark.parametrize(
    "operator",
    [each for each in OPERATORS if each.name not in ("lukasiewicz", "drastic", "nilpotent", "yager")],
    ids=str,
)
@pytest.mark.parametrize("x", [30, 1000])
def test_underflow_is_not_zero(operator, x):
    text = f"""SET and = {operator} INPUT a, b, c near = gaussian(1, 1) far = gaussian(0, 1)
        none = falling(0, 1) OUTPUT y CLASSES p, q, r
        IF a IS near AND b IS VERY near AND (c IS near OR c IS none) THEN y IS p
        IF a IS far AND b IS VERY far AND c IS far THEN y IS q
        IF a IS near AND b IS none THEN y IS r"""
    assert result(text, a=x, b=x, c=x) == ("p", "ok")
    assert result(text, a=-x, b=-x, c=30 - x if x > 30 else -x)[0] == "r"


def test_an_average_keeps_its_ratios_under_underflow():
    names = [f"x{index}" for index in range(60)]
    rules = [" AND ".join(f"{name} IS {term}" for name in names) for term in "pq"]
    text = f"""SET and = product INPUT {", ".join(names)} p = gaussian(0, 1) q = gaussian(0.001, 1) OUTPUT y
        IF {rules[0]} THEN y = 0 IF {rules[1]} THEN y = 1"""
    log_odds = 60 * (6**2 - 5.999**2) / 2
    assert result(text, **dict.fromkeys(names, 6)) == (pytest.approx(1 / (1 + math.exp(-log_odds))), "ok")


def test_lukasiewicz_leaves_no_crumbs():
    text = """SET and = lukasiewicz INPUT a, b, c t = rising(0, 1) OUTPUT y
        IF a IS t AND b IS t AND c IS t THEN y = 1"""
    assert result(text, a=0.8, b=0.8, c=0.4) == (None, "no_rule")


def test_detail_gives_degrees_strengths_and_shares_in_file_order():
    model = parse(CLINIC.format(default=""))
    inference = infer(model, table_of(dose=[7.5, 1], age=[None, 55], smoker=["yes", None]), detail=True)
    answer = inference.answers["risk"]
    assert answer.strengths.ravel() == pytest.approx([0, 0.5, 1, 1, 0, math.nan], nan_ok=True)
    assert answer.shares[0] == pytest.approx([0, 0.5, 0.5])
    assert inference.inputs["age"].tolist() == [50, 55]
    assert inference.degrees["risk"][model.rules[1].condition.operands[0]].tolist() == [0.75, 0]


@pytest.mark.parametrize(
    ("first", "test", "status"),
    [
        ("OUTPUT h IF x > 5 THEN h = 1", "h > 0", "no_rule"),
        ("OUTPUT h CLASSES p, q USING combine = points IF x > 5 THEN h IS p", "h IS p", "no_rule"),
        ("OUTPUT h CLASSES p, q DEFAULT p USING combine = points IF x > 5 THEN h IS p", "h IS p", "no_rule"),
        (
            "OUTPUT g CLASSES p, q IF x < 5 THEN g IS p AND g IS q OUTPUT h IF g IS p THEN h = 1",
            "h > 0",
            "tie",
        ),
    ],
)
def test_a_reader_of_an_undecided_output_is_not_missing_when_no_cell_is_empty(first, test, status):
    assert result(f"INPUT x {first} OUTPUT y IF {test} THEN y = 1", x=1) == (None, status)


@pytest.mark.parametrize("hedge", ["", "VERY"])
def test_the_negation_of_a_tail_that_rounds_to_one_still_fires(hedge):
    text = f"""INPUT x a = sigmoid(0, 1) b = sigmoid(1, 1) OUTPUT y
    IF x IS NOT {hedge} a THEN y = 0 IF NOT x IS {hedge} b THEN y = 1"""
    assert result(text, x=60) == (pytest.approx(math.e / (1 + math.e)), "ok")


def test_a_cell_that_could_name_two_terms_is_a_bad_value():
    text = "INPUT x m = falling(0, 1) M = rising(0, 1) OUTPUT y IF x IS m THEN y = 0 IF x IS M THEN y = 1"
    assert result(text, x="m") == (None, "bad_value: x")


def test_points_for_the_whole_file_leave_a_mamdani_output_alone():
    text = "SET combine = points INPUT x OUTPUT y RANGE 0 TO 9 t = triangle(0, 0, 3) IF x > 0 THEN y IS t"
    assert result(text, x=1) == (pytest.approx(1), "ok")


@pytest.mark.parametrize("implication", ["min", "product"])
def test_a_vast_range_costs_a_centroid_no_digits(implication):
    text = f"""INPUT x OUTPUT y RANGE -1e17 TO 1e17 USING implication = {implication}
    t = triangle(0, 0, 3) IF x > 0 THEN y IS t"""
    assert result(text, x=1) == (pytest.approx(1), "ok")


def test_many_overlapping_terms_give_their_centre_of_symmetry():
    terms = " ".join(f"t{at} = triangle({at - 300}, {at}, {at + 300})" for at in range(101))
    rules = " ".join(f"IF x > 0 THEN y IS t{at} WITH 0.7" for at in range(101))
    assert result(f"INPUT x OUTPUT y RANGE -400 TO 500 {terms} {rules}", x=1) == (pytest.approx(50), "ok")


@pytest.mark.parametrize("combine", ["max", "sum", "product", "einstein"])
@pytest.mark.parametrize("x", [3, 25, 60, 1000])
def test_a_score_that_underflows_is_not_zero_to_its_readers(combine, x):
    text = f"""INPUT x p = gaussian(0, 1) q = gaussian(0.001, 1)
        OUTPUT kind CLASSES a, b, c USING combine = {combine}
        IF x IS p THEN kind IS a WITH 0.5 IF x IS q THEN kind IS b
        OUTPUT again CLASSES d, e IF kind IS a THEN again IS d IF kind IS b THEN again IS e
        OUTPUT y IF again IS d THEN y = 0 IF again IS e THEN y = 1
        OUTPUT never IF kind IS c THEN never = 1"""
    odds = 2 * math.exp((x**2 - (x - 0.001) ** 2) / 2)
    assert result(text, "y", x=x) == (pytest.approx(odds / (1 + odds)), "ok")
    assert result(text, "never", x=x) == (None, "no_rule")
