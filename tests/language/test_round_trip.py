import random
import re
from dataclasses import replace

import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.language.tokens import KEYWORDS
from fuzzcli.model.conditions import And, Is, Not, Or
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.resources import bundled_folder
from fuzzcli.model.statements import Conclusion, Input, Linear, Output, Part, Rule
from tests.support.random_models import random_rows, random_text, rows_table

CANONICAL = """# A header.
FUZZ 1
SET and = yager(2)  # for the whole file

INPUT glucose FROM "Glucose (mg/dL)" RANGE 40 TO 250 MISSING WHEN 0, "n/a" FILL 117
  low  = falling(80, 110)
  # Above the guideline.
  high = rising(110, 160) LOCKED  # agreed

INPUT age
  young, middle_aged, old = partition(25, 45, 65)

INPUT smoker, family_history CATEGORIES yes, no

OUTPUT diabetes CLASSES negative, positive USING combine = points, positive = positive

BASELINE diabetes IS negative WITH 1.9
IF glucose IS high AND age IS NOT young THEN diabetes IS positive WITH 3.1

EXPECT diabetes IS positive GIVEN glucose = 190, age = MISSING, smoker = no

RULE smoking LOCKED
  IF smoker IS yes AND (age IS AT LEAST middle_aged OR glucose > 180)
  THEN diabetes IS positive WITH 0.4
  BECAUSE "local guideline, section 2"

OUTPUT dose DEFAULT 0

IF diabetes IS positive THEN dose = -0.5 * age + 2 * (smoker IS yes) - 1

# The end.
"""


def test_the_canonical_layout_is_printed_as_it_was_read():
    assert print_model(parse(CANONICAL)) == CANONICAL


def test_case_line_breaks_and_named_arguments_carry_no_meaning():
    plain = re.sub(r"#.*", "", CANONICAL)
    loose = " ".join(re.sub(r"\b[A-Z]{2,}\b", lambda word: word[0].lower(), plain).split())
    assert parse("\ufeff" + loose.replace("rising(110, 160)", "Rising(b = 160, a = 110)")) == parse(plain)
    assert parse(CANONICAL.replace("\n", "\r\n")) == parse(CANONICAL)


def test_not_binds_before_and_before_or():
    a, b, c = (Is(name, ("t",)) for name in "abc")
    model = parse("INPUT a, b, c CATEGORIES t OUTPUT y IF NOT a IS t AND b IS t OR c IS t THEN y = 1")
    assert model.rules[0].condition == Or((And((Not(a), b)), c))


def test_a_word_is_a_keyword_only_where_that_keyword_can_stand():
    model = parse(
        """INPUT range missing = rising(0, 1) INPUT smoker CATEGORIES true, false
        INPUT रक्तचाप, 年齢 CATEGORIES -1, 2.5
        OUTPUT loan CLASSES repaid, default DEFAULT default
        IF range IS "missing" AND smoker IS true AND रक्तचाप IS -1 THEN loan IS default"""
    )
    assert (model.outputs[0].classes, model.outputs[0].default) == (("repaid", "default"), "default")
    assert parse(print_model(model)) == model


@pytest.mark.parametrize(
    "name", [*sorted(KEYWORDS), "very", 'a"; --', "a\\n", "two\nlines", "#1", "3", "-", "x²", "u\u0308", " "]
)
def test_any_name_survives(name):
    conclusions = (Conclusion("y", name), Conclusion("z", Linear(1, (Part(-1, name, name),))))
    rule = Rule(Is(name, (name,)), conclusions, name=name, because=name)
    model = Model(
        (Input(name, categories=(name,), fill=name),),
        (Output("y", classes=(name, "b")), Output("z")),
        (rule,),
    )
    assert parse(print_model(model)) == model


def test_a_name_is_the_same_however_its_accents_are_encoded():
    assert parse("INPUT Zu\u0308rich OUTPUT y IF Z\u00fcrich > 1 THEN y = 1").inputs[0].name == "Z\u00fcrich"


def test_a_line_break_in_a_comment_stays_a_comment():
    model = replace(parse("OUTPUT y"), header=("from\rIF TRUE THEN y = 1\nOUTPUT z",))
    assert parse(print_model(model)).variables.keys() == {"y"}


@pytest.mark.parametrize("seed", range(15))
def test_comments_anywhere_survive_in_order(seed):
    rng = random.Random(seed)
    words = ["FUZZ 1"] * (seed % 2) + random_text(seed).split()
    gaps = [
        rng.choices([" ", "\n", f" # c{n}\n", f"\n\n# c{n}\n"], [20, 2, 1, 1])[0] for n in range(len(words))
    ]
    text = "".join(gap + word for gap, word in zip(gaps, words, strict=True)) + "#last"
    printed = print_model(model := parse(text))
    assert parse(printed) == model
    assert print_model(parse(printed)) == printed
    assert re.findall("#.*", printed) == re.findall("#.*", text)


def test_the_grammar_declares_the_published_keywords():
    section = (bundled_folder("grammars") / "fuzz.lark").read_text().partition("// The keywords")[2]
    assert set(re.findall(r"[A-Z]{2,}", section)) == KEYWORDS


def mutated(rng, text):
    pieces = re.findall(r"[\w.]+|\W", text)
    spare = [
        *sorted(KEYWORDS),
        "0",
        "-1",
        "1e308",
        "1e-320",
        '"',
        "\0",
        "sum",
        "points",
        "singleton",
        "samples",
        "=",
    ]
    for _ in range(rng.randint(1, 3)):
        at = rng.choice([index for index, piece in enumerate(pieces) if piece != " "])
        pieces[at : at + rng.choice([0, 1, 1, 1, 4])] = [
            rng.choice(["", rng.choice(pieces), rng.choice(spare)]),
            " ",
        ]
    return "".join(pieces)


MAMDANI = """INPUT a, b RANGE 0 TO 10 low, high = partition(0, 10) odd = bell(5, 2, 1)
OUTPUT y RANGE 0 TO 30 DEFAULT 4 USING defuzzify = bisector, combine = max, implication = min
small = triangle(0, 5, 10) large = gaussian(20, 3) OUTPUT z USING defuzzify = average
one = singleton(1) up = rising(0, 9) IF a IS low OR b IS odd THEN y IS small AND z IS one
IF a IS high THEN y IS VERY large WITH 0.5 IF y IS small THEN z IS up EXPECT y = 3 WITHIN 1 GIVEN a = 1"""


def test_a_damaged_file_is_refused_or_runs(runs=400):
    rng, table, refused = random.Random(0), rows_table(random_rows(0, 5, empty=0.5)), 0
    for run in range(runs):
        text = mutated(rng, [CANONICAL, MAMDANI, MAMDANI, random_text(run)][run % 4])
        try:
            model = parse(text)
        except FuzzError as problem:
            refused += "error[" in str(problem)
            continue
        assert parse(print_model(model)) == model, text
        if {each.header for each in model.inputs} <= table.columns.keys():
            assert infer(model, table, detail=True).answers, text
    assert runs / 2 < refused < runs


def test_is_and_true_are_names_where_only_a_name_can_stand():
    model = parse("INPUT is, true OUTPUT y CLASSES is, was IF true > 1 AND is > 1 THEN y IS is")
    assert [each.name for each in model.read_inputs] == ["is", "true"]
    assert model.outputs[0].classes == ("is", "was")


def test_a_formula_may_open_with_a_plus():
    assert parse("INPUT x OUTPUT y IF TRUE THEN y = +x") == parse("INPUT x OUTPUT y IF TRUE THEN y = x")


def test_another_tnorm_keeps_the_comments_of_the_settings_that_it_replaces():
    model = parse("FUZZ 1 SET and = min # one\n# two\nSET or = max # three\nOUTPUT y")
    text = print_model(model.with_tnorm(Operator("product")))
    assert sorted(re.findall(r"# (\w+)", text)) == ["one", "three", "two"]


def test_a_weight_of_one_is_printed_where_it_counts_points():
    rules = "BASELINE y IS a IF TRUE THEN y IS b AND z IS b WITH 1"
    text = print_model(parse(f"OUTPUT y CLASSES a, b USING combine = points OUTPUT z CLASSES a, b {rules}"))
    assert text.endswith("BASELINE y IS a WITH 1\nIF TRUE THEN y IS b WITH 1 AND z IS b\n")
