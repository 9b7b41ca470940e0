"""Written models in fuzzylite itself, read back, and refused."""

import re
import shutil

import numpy as np
import pytest

from benchmarks.foreign_programs import answers, in_fuzzylite, in_octave
from fuzzcli.formats.registry import read_model, write_model
from fuzzcli.language.parser import parse
from fuzzcli.model.diagnostics import FuzzError

ROWS = np.random.default_rng(1).uniform(-1, 11, (40, 2))
INPUTS = """INPUT "blood pressure" FROM "BP (mmHg)"
  low, "is not", high = partition(2, 5, 8)
INPUT max RANGE 0 TO 10
  "très" = gaussian(4, 5)
  "tres" = bell(7, 4, 1.5)
"""
SUGENO = f"""{INPUTS}OUTPUT y USING and = product
IF "blood pressure" IS AT LEAST "is not" AND max IS NOT "très" THEN y = -0.123456789 * max + 2 WITH 0.5
IF NOT ("blood pressure" IS high OR max <= 3) THEN y = "blood pressure" - 1e-3
IF "blood pressure" IS low OR max IS AT MOST "très" THEN y = 4
"""
SUM = SUGENO.replace("USING", "USING defuzzify = sum,").replace("WITH 0.5", "WITH -3") + "BASELINE y = 20"
MAMDANI = f"""{INPUTS}OUTPUT y RANGE 0 TO 9 DEFAULT 1.5 USING samples = 100
  small = falling(1, 5)
  large = trapezoid(3, 6, 7, 7)
OUTPUT z RANGE -1 TO 1 USING samples = 100
  down, up = partition(-1, 1)
IF "blood pressure" IS low AND max IS tres THEN y IS small AND z IS up WITH 0.3
IF "blood pressure" IS high THEN y IS large AND z IS down
"""
SINGLETONS = f"""{INPUTS}OUTPUT y
  small = singleton(1)
  large = singleton(8)
IF "blood pressure" IS (low OR high) THEN y IS small
IF max IS tres THEN y IS large
"""
CHAIN = f"""{MAMDANI}OUTPUT later USING defuzzify = average
  up = rising(2, 6)
  down = falling(0, 3)
OUTPUT last
IF y IS CONCLUDED small OR max IS VERY tres THEN later IS up
IF max IS SOMEWHAT "très" THEN later IS down AND last = 2 * y - max
"""
FOR_ALL = {
    "sugeno": SUGENO,
    "mamdani": MAMDANI,
    "summed": f"SET combine = sum, implication = product\n{MAMDANI}",
}
CASES = [
    *(
        pytest.param(text, target, id=f"{name}-{target}")
        for name, text in FOR_ALL.items()
        for target in ("fll", "fis", "fcl")
    ),
    *(pytest.param(SUM, target, id=f"sum-{target}") for target in ("fll", "fis")),
    *(pytest.param(SINGLETONS, target, id=f"singletons-{target}") for target in ("fll", "fcl")),
    pytest.param(CHAIN, "fll", id="chain"),
    pytest.param(
        SUGENO.replace("product", "hamacher(2)").replace("max RANGE 0 TO 10", "max RANGE 0 TO 10 CLAMPED"),
        "fll",
        id="clamped",
    ),
]


@pytest.mark.skipif(not shutil.which("fuzzylite"), reason="fuzzylite is not installed")
@pytest.mark.parametrize(("text", "target"), [case for case in CASES if case.values[1] != "fcl"])
def test_fuzzylite_gives_our_numbers(text, target):
    model = parse(text)
    np.testing.assert_allclose(
        in_fuzzylite(write_model(model, target).text, target, ROWS), answers(model, ROWS), atol=1e-9
    )


@pytest.mark.skipif(not shutil.which("fuzzylite"), reason="fuzzylite is not installed")
def test_fuzzylite_keeps_the_weak_rules_of_an_average():
    model = parse(
        "INPUT x a = gaussian(0, 1) b = gaussian(1, 1) OUTPUT y\n"
        "IF x IS a THEN y = x WITH 0.3 IF x IS b THEN y = 5"
    )
    rows, (written, warnings) = np.array([[-12.0], [-5.0], [0.5], [9.0]]), write_model(model, "fll")
    np.testing.assert_allclose(in_fuzzylite(written, "fll", rows), answers(model, rows), atol=1e-9)
    assert not warnings
    assert read_model(written, "x.fll").rules == model.rules
    assert any("drops strengths" in each.message for each in write_model(model, "fis").warnings)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
@pytest.mark.parametrize("text", [SUM, MAMDANI], ids=["sum", "mamdani"])
def test_octave_gives_our_numbers_unless_a_warning_names_it(text):
    assert any("Octave takes no" in each.message for each in write_model(parse(text), "fis").warnings)
    for old, new in {
        "1.5)": "2)",
        "product": "min",
        "7, 7": "7, 8",
        " OR max <= 3": "",
        " DEFAULT 1.5": "",
        "= 100": "= 101, grid = trapezoids",
    }.items():
        text = text.replace(old, new)
    model, rows = parse(text), np.array([[3.0, 2.0], [4.5, 9.0], [7.0, 5.0]])
    written, warnings = write_model(model, "fis")
    assert not any("Octave" in each.message for each in warnings)
    np.testing.assert_allclose(in_octave(written, rows), answers(model, rows), atol=1e-9)


@pytest.mark.parametrize(("text", "target"), CASES)
def test_reading_it_back_gives_our_numbers(text, target):
    grid = {
        "fll": "samples = 100",
        "fis": "samples = 101, grid = ends",
        "fcl": "samples = 1000, grid = left",
    }[target]
    model = parse(text.replace("samples = 100", grid).replace("-1 TO 1", "-1 TO 1 DEFAULT 0"))
    written, warnings = write_model(model, target)
    np.testing.assert_allclose(
        answers(read_model(written, f"x.{target}"), ROWS), answers(model, ROWS), atol=1e-9
    )
    assert not any("a little" in each.message for each in warnings)


@pytest.mark.parametrize(("target", "tolerance"), [("fll", 1e-6), ("fis", 0.1), ("fcl", 0.01)])
def test_an_exact_centroid_is_sampled_but_not_silently(target, tolerance):
    model = parse(
        MAMDANI.replace("USING samples = 100", "")
        .replace("-1 TO 1", "-1 TO 1 DEFAULT 0")
        .replace("7, 7", "7, 8")
    )
    written, warnings = write_model(model, target)
    np.testing.assert_allclose(
        answers(read_model(written, f"x.{target}"), ROWS), answers(model, ROWS), atol=tolerance
    )
    assert any("defuzzifies y" in each.message for each in warnings)


@pytest.mark.parametrize(
    ("target", "last_line", "message"),
    [
        (
            "fis",
            "RULE mixed IF max > 1 AND (max > 5 OR max < 2) THEN y = 1",
            'rule "mixed": it has more than one level',
        ),
        ("fis", "IF max > 1 AND max < 5 THEN y = 1", "rule 4: it tests one input twice"),
        ("fis", "IF max > 1 THEN y = 1 WITH 2", "rule 4: its weight is above 1"),
        ("fcl", "IF max IS VERY tres THEN y = 1", "rule 4: it has a hedge"),
        ("fll", "IF max IS EXTREMELY tres THEN y = 1", "rule 4: fuzzylite's EXTREMELY is not the cube"),
        ("fll", "IF max IS MISSING THEN y = 1", "rule 4: it tests for an empty cell"),
        ("fll", "IF TRUE THEN y = 2 * (max IS tres)", "rule 4: its formula holds a degree"),
        ("fll", "OUTPUT w IF y > 3 THEN w = 1", "rule 4: it reads the value of the output y"),
        (
            "fll",
            "OUTPUT w USING and = yager(2) IF max > 1 AND max < 3 THEN w = 1",
            "rule 4: it has no yager(2)",
        ),
        ("fll", "OUTPUT c CLASSES a, b IF max > 1 THEN c IS a", "the classes of c"),
        ("fll", "INPUT colour CATEGORIES red, blue", "the categories of colour"),
        ("fll", "INPUT hue CATEGORIES red IF hue IS red THEN y = 1", "rule 4: it tests a category"),
        ("fll", "INPUT dose MISSING WHEN 0", "MISSING WHEN"),
        ("fcl", "INPUT dose odd = spike(1, 2)", "the shape spike"),
        ("fis", "INPUT dose odd = triangle(1, 2, 3, height = 0.5)", "with a height"),
        ("fis", "INPUT dose RANGE 0 TO 1 CLAMPED", "CLAMPED"),
    ],
)
def test_what_a_format_cannot_say_is_refused_by_line(target, last_line, message):
    with pytest.raises(FuzzError, match=rf"(?m)^{SUGENO.count(chr(10)) + 1}:.*{re.escape(message)}"):
        write_model(parse(SUGENO + last_line), target)
