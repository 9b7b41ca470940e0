import re
from pathlib import Path

import pytest

from fuzzcli.analysis.checking.check import check
from fuzzcli.analysis.checking.findings import CODES
from fuzzcli.api.sources import bundled, load_model, load_table
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from tests.support.random_models import table_of

SOUND = """INPUT x, z RANGE 0 TO 10
  low, high = partition(2, 8)
OUTPUT y CLASSES a, b {using}
IF x IS low THEN y IS a WITH 0.8
IF x IS high AND z IS low THEN y IS b
IF x IS high AND z IS high THEN y IS a
"""


def found(text, table=None):
    return [(each.code, each.span.line) for each in check(parse(text), table)]


def with_rule(rule, using=""):
    return found(SOUND.format(using=using) + rule)


def codes_of_terms(terms, head="INPUT x RANGE 0 TO 10"):
    codes = [code for code, _ in found(f"{head} {terms} OUTPUT y IF TRUE THEN y = 2 * x")]
    return [code for code in codes if code != "unused-term"]


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("", None),
        ("IF z IS low AND (x IS high) THEN y IS b WITH 0.5", "duplicate-rule"),
        ("IF z IS low AND x IS high THEN y IS a", "conflicting-rules"),
        ("IF x IS low AND z IS high THEN y IS a WITH 0.8", "subsumed-rule"),
        ("IF x IS VERY low THEN y IS a WITH 0.5", "subsumed-rule"),
        ("IF x IS low AND z IS high THEN y IS a WITH 0.9", None),
        ("IF x IS low AND z IS high THEN y IS b WITH 0.5", None),
        ("IF x < 3 AND x > 4 THEN y IS b", "never-fires"),
        ("IF x > 10 THEN y IS b", "never-fires"),
        ("IF x > 8 AND x IS low THEN y IS b", "never-fires"),
        ("IF z IS low THEN y IS b WITH 0", "never-fires"),
        ("IF x IS MISSING THEN y IS b", None),
        ("IF x IS low AND x IS high THEN y IS b WITH 0.3", None),
    ],
)
def test_one_more_rule(rule, code):
    assert with_rule(rule) == ([(code, 7)] if code else [])


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [("x > 3", "x > 5 AND z IS low"), ("x <= 5", "x < 5"), ("x > 9 OR z < 1", "z < 0.5"), ("TRUE", "z > 3")],
)
def test_subsumption_by_meaning(wide, narrow):
    text = (
        "INPUT x, z low = falling(0, 9) OUTPUT y CLASSES a, b DEFAULT b\nIF {} THEN y IS a\nIF {} THEN y IS a"
    )
    for rules, line in (((wide, narrow), 3), ((narrow, wide), 2)):
        assert [each for each in found(text.format(*rules)) if each[0] == "subsumed-rule"] == [
            ("subsumed-rule", line)
        ]


def test_a_narrower_rule_is_only_redundant_where_the_strongest_wins():
    rule = "IF x IS low AND z IS high THEN y IS a WITH 0.5"
    assert with_rule(rule, "USING combine = points") == []
    (note,) = check(parse(SOUND.format(using="USING combine = sum") + rule))
    assert (note.code, note.severity) == ("subsumed-rule", "note")


@pytest.mark.parametrize(
    ("terms", "codes"),
    [
        ("low = rising(6, 9) high = falling(1, 4)", ["term-order"]),
        ("hot = falling(1, 3) nice = triangle(3, 5, 7) cold = rising(7, 9)", ["term-order"]),
        ("high = rising(6, 9) low = falling(1, 4) medium = triangle(2, 5, 8)", []),
        ("high = rising(7, 9) very_high = rising(5, 7)", ["term-order"]),
        ("p = falling(1, 3) q = rising(7, 9) r = triangle(3, 5, 7)", ["term-order"]),
        ("r = rising(7, 9) q = triangle(3, 5, 7) p = falling(1, 3)", []),
        ("wide = triangle(0, 5, 10) thin = triangle(4, 4.5, 5) top = rising(8, 9)", []),
        ("p = triangle(1, 5, 9) q = triangle(1.1, 5.1, 9)", ["similar-terms"]),
        ("p = rising(0.01, 0.02) q = rising(0.03, 0.04)", []),
        ("p = triangle(10, 12, 14)", ["term-outside-range"]),
        ("p = gaussian(30, 2)", ["term-outside-range"]),
        ("p = triangle(-5, 0, 5)", []),
    ],
)
def test_terms(terms, codes):
    assert codes_of_terms(terms) == codes


def test_what_is_declared_and_not_used():
    text = """INPUT x
      a = rising(0, 1)
      b = falling(-9, -8)
    INPUT idle
    OUTPUT aside HIDDEN
    OUTPUT y CLASSES p, q, r DEFAULT q
    OUTPUT empty
    IF x IS a THEN y IS p IF TRUE THEN aside = 1"""
    expected = [("unused-term", 3), ("unused-input", 4), ("unused-output", 5), ("unconcluded-class", 6)]
    assert found(text) == [*expected, ("no-rules", 7)]


@pytest.mark.parametrize(
    "rest",
    [
        "USING combine = points BASELINE y IS p WITH 1 IF x IS a THEN y IS p WITH -2",
        "USING positive = p, threshold = 0.5 IF x IS a THEN y IS p",
    ],
)
def test_a_class_that_wins_where_the_other_falls_short_needs_no_rule(rest):
    assert found(f"INPUT x a = gaussian(0, 1) OUTPUT y CLASSES p, q {rest}") == []


def test_comments_silence_their_own_statement_and_survive_formatting():
    text = """INPUT x  # fuzz: allow unused-term
      a = rising(0, 1)
      b = falling(-9, -8)
    # On purpose. fuzz: allow gap, unconcluded-class
    OUTPUT y CLASSES p, q
    IF x IS a THEN y IS p
    IF x IS a THEN y IS p  # fuzz: allow duplicate-rule
    IF x IS a THEN y IS p  # fuzz: allow duplicat"""
    assert found(text) == [("duplicate-rule", 8), ("unknown-code", 8)]
    assert [code for code, _ in found(print_model(parse(text)))] == ["duplicate-rule", "unknown-code"]
    assert found(f"# fuzz: allow duplicate-rule\nFUZZ 1\n{text}") == [("unknown-code", 10)]


@pytest.mark.parametrize(
    ("case", "holds"),
    [
        ("y = 0.33 GIVEN x = 1", True),
        ("y = 0.3 GIVEN x = 1", False),
        ("y = 0.3 WITHIN 0.04 GIVEN x = 1", True),
        ("y = 0.3334 GIVEN x = 1", False),
        ("y IS small GIVEN x = 1", True),
        ("y IS large GIVEN x = 1", False),
        ("y IS UNDECIDED GIVEN x = MISSING", True),
        ("y IS UNDECIDED GIVEN x = 1", False),
        ("y = 0", False),
    ],
)
def test_expectations(case, holds):
    text = f"INPUT x OUTPUT y small, large = partition(0, 1) IF TRUE THEN y = 0.33333333 * x EXPECT {case}"
    assert (("failed-expect", 1) not in found(text)) == holds


def test_a_failed_case_names_the_rule_that_won():
    (failure,) = check(parse(SOUND.format(using="") + "EXPECT y IS a GIVEN x = 9, z = 0"))
    assert failure.message == "expected a, but y is b"
    assert "Line 5 fires at 1: IF x IS high AND z IS low THEN y IS b" in failure.details


def test_findings_on_data_add_up_over_batches():
    batch = table_of(x=[0, 1, 9, 9, 9, None], z=[0, 0, 0, 0, 0, 0], y=list("aaaaba"))
    undecided, wrong, idle = check(parse(SOUND.format(using="")), [batch, batch])
    assert (undecided.code, undecided.details) == ("undecided-rows", ("Rows 6 and 12: missing: x",))
    assert (wrong.span.line, wrong.message) == (5, "this rule is right on 2 of the 6 rows that it covers")
    assert (idle.code, idle.span.line) == ("idle-rule", 6)


@pytest.mark.parametrize(("weight", "severity"), [(5, "warning"), (0.5, "note")])
def test_wrong_points_are_a_warning_only_if_they_mislead_the_model(weight, severity):
    model = parse(f"""INPUT x OUTPUT y CLASSES a, b USING combine = points
        IF x < 1 THEN y IS a WITH 2 IF x > 0.5 THEN y IS b WITH 3 IF x = 0 THEN y IS b WITH {weight}""")
    (wrong,) = check(model, table_of(x=[0] * 20 + [1] * 20, y=["a"] * 20 + ["b"] * 20))
    assert (wrong.code, wrong.severity) == ("mostly-wrong", severity)


def test_data_needs_no_labels():
    assert found(SOUND.format(using=""), table_of(x=[0, 9, 9], z=[0, 0, 9])) == []


@pytest.mark.parametrize("name", bundled("ruleset"))
def test_bundled_rulesets_raise_no_alarm(name):
    model = load_model(name)
    assert model.expectations
    assert check(model, load_table(name) if name in bundled("dataset") else None) == []


@pytest.mark.parametrize("name", ["iris", "wbc", "diabetes_progression"])
def test_compact_models_raise_no_alarm(name):
    table = load_table(name)
    model = parse(print_model(train(table, Recipe(), lambda _: None).model))
    assert check(model, table) == []


def test_every_code_is_documented():
    page = (Path(__file__).parents[3] / "docs" / "checking.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"(?m)^\| `([a-z-]+)` \| (error|warning|note)", page)).items() >= CODES.items()


def test_a_formula_repeats_however_its_parts_are_grouped():
    model = parse("INPUT x OUTPUT y IF TRUE THEN y = 2 * x IF TRUE THEN y = x + x")
    assert [each.code for each in check(model)] == ["duplicate-rule"]
