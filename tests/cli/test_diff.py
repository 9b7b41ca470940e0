from pathlib import Path

import pytest

OLD = """
INPUT x RANGE 0 TO 10
  low, high = partition(2, 8)
INPUT z
  mid = triangle(1, 2, 3)
INPUT k CATEGORIES 1, b
OUTPUT y CLASSES no, yes
OUTPUT n HIDDEN
IF x IS low THEN y IS no AND n = 2 * x + z + 1
IF x IS high AND (z IS NOT mid AND k IS (1 OR b)) THEN y IS yes WITH 0.5
"""
RESPELLED = """# With a comment.
SET and = min, or = max
input k categories B, 1.0
INPUT z mid = trapezoid(1, 2, 2.0, 3e0)
INPUT x RANGE 0.0 TO 10 high = points(2, 0, 8, 1) low = falling(2, 8)
OUTPUT n HIDDEN
OUTPUT y CLASSES yes, no
RULE named IF (k IS B OR k IS 1.0) AND NOT z IS mid AND x IS high THEN y IS yes WITH .50
IF x IS low THEN n = 1 + z + 2 * x
IF x IS low THEN y IS no WITH 1
"""


def diff(fuzz, new, *rest, old=OLD):
    Path("old.fuzz").write_text(old)
    Path("new.fuzz").write_text(new)
    return fuzz("diff", "old.fuzz", "new.fuzz", *rest)


def test_spelling_and_order_are_no_change(fuzz):
    result = diff(fuzz, RESPELLED, "--check")
    assert (result.code, result.out) == (0, "No change in meaning.\n")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(2, 8)", "(3, 8)", ("changed", "term", "shape", "partition(2, 8)", "partition(3, 8)")),
        ("2, 3)", "2, 4)", ("changed", "term", "shape", "triangle(1, 2, 3)", "triangle(1, 2, 4)")),
        ("mid", "centre", ("changed", "term", "name", "mid", "centre")),
        ("2, 3)", "2, 3) LOCKED", ("changed", "term", "LOCKED", "no", "yes")),
        ("2, 3)", "2, 3) up = rising(3, 4)", ("added", "term", "", None, "rising(3, 4)")),
        ("0.5", "0.7", ("changed", "rule", "weight", "0.5", "0.7")),
        ("y IS no", "y IS yes", ("changed", "rule", "conclusion", "y IS no", "y IS yes")),
        ("2 * x", "3 * x", ("changed", "rule", "conclusion", "n = 2 * x + z + 1", "n = 3 * x + z + 1")),
        ("y IS no AND", "", ("removed", "rule", "", "IF x IS low THEN y IS no", None)),
        ("TO 10", "TO 10 FILL 5", ("changed", "input", "FILL", "none", "5")),
        ("no, yes", "no, yes USING combine = sum", ("changed", "output", "combine", "max", "sum")),
        ("HIDDEN", "HIDDEN INPUT w", ("added", "input", "", None, "")),
        (
            "0.5",
            "0.5 EXPECT y IS no GIVEN x = 1",
            ("added", "expectation", "", None, "EXPECT y IS no GIVEN x = 1"),
        ),
    ],
)
def test_one_edit_is_one_change(fuzz, old, new, expected):
    result = diff(fuzz, OLD.replace(old, new), "--json", "--check")
    keys = "change", "subject", "aspect", "old", "new"
    assert [tuple(change[key] for key in keys) for change in result.json["changes"]] == [expected]
    assert result.code == 1


def test_an_edited_condition_is_paired_with_its_rule(fuzz):
    (change,) = diff(fuzz, OLD.replace("IS high AND", "IS VERY high AND"), "--json").json["changes"]
    assert (change["aspect"], change["old_line"], change["new_line"]) == ("condition", 10, 10)


def test_a_repeated_rule_is_a_change(fuzz):
    assert "+ IF x IS low THEN y IS no" in diff(fuzz, OLD + "IF x IS low THEN y IS no").out


def test_with_data_the_rows_that_change_and_the_figures(fuzz):
    # Worked by hand: yes wins above x = 6 in the old file, and above x = 5 in the new.
    Path("d.csv").write_text("x,z,k,y\n1,0,b,no\n5.2,0,b,yes\n5.5,0,b,yes\n5.8,0,b,no\n9,0,b,yes\n")
    new = RESPELLED.replace(".50", "1").replace("n HIDDEN", "n HIDDEN DEFAULT 0")
    (output,) = diff(fuzz, new, "d.csv", "--json").json["outputs"]
    assert [(row["row"], row["old"], row["new"]) for row in output["changed_rows"]] == [
        (row, "no", "yes") for row in (2, 3, 4)
    ]
    assert (output["better"], output["worse"], output["p"]) == (2, 1, 1.0)
    assert [output[side]["metrics"]["accuracy"]["value"] for side in ("before", "after")] == [0.6, 0.8]
    assert "no → yes: 3" in diff(fuzz, new, "d.csv").out


def test_a_class_that_only_the_new_file_has(fuzz):
    old = "INPUT x OUTPUT y CLASSES a, b IF x < 1 THEN y IS a IF x >= 1 THEN y IS b"
    new = old.replace("a, b", "c, b, a").replace(">= 1", "= 1") + " IF x > 1 THEN y IS c"
    Path("d.csv").write_text("x,y\n0,a\n1,b\n2,c\n3,c\n")
    (output,) = diff(fuzz, new, "d.csv", "--json", old=old).json["outputs"]
    assert [output[side]["metrics"]["accuracy"]["value"] for side in ("before", "after")] == [0.5, 1.0]
    assert [row["row"] for row in output["changed_rows"]] == [3, 4]


def test_numbers_without_labels_are_listed_by_the_size_of_the_change(fuzz):
    old = "INPUT x OUTPUT y IF x < 5 THEN y = x IF x > 6 THEN y = 0"
    Path("d.csv").write_text("x\n1\n4\n5.5\n7\n0\n")
    result = diff(fuzz, old.replace("= x", "= 2 * x").replace("> 6", ">= 5"), "d.csv", old=old)
    rows = [line.split() for line in result.out.splitlines()[-3:]]
    assert rows == [["3", "(no_rule)", "0"], ["2", "4", "8"], ["1", "1", "2"]]


def test_models_with_nothing_in_common_cannot_be_compared_on_data(fuzz):
    result = fuzz("diff", "tipper", "fan", "iris")
    assert result.code == 2
    assert "no-shared-output" in result.err


def test_a_moved_limit_is_one_change(fuzz):
    old = "INPUT age OUTPUT y CLASSES a, b IF age > 65 THEN y IS b"
    (change,) = diff(fuzz, old.replace("> 65", ">= 70"), "--json", old=old).json["changes"]
    assert (change["change"], change["old"], change["new"]) == ("changed", "age > 65", "age >= 70")
