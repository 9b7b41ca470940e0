"""`fuzz list`, and the bundled tables against their published sizes."""

import runpy
from collections import Counter
from pathlib import Path

import pytest

from fuzzcli.api.sources import bundled, load_table

PUBLISHED = {
    "wdbc": (31, {"benign": 357, "malignant": 212}),
    "wbc": (10, {"benign": 444, "malignant": 239}),
    "pima": (9, {"negative": 500, "positive": 268}),
    "iris": (5, {"setosa": 50, "versicolor": 50, "virginica": 50}),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_class_counts(name):
    table = load_table(name)
    *_, target = table.columns.values()
    assert (len(table.columns), Counter(map(target.text, range(table.rows)))) == PUBLISHED[name]


def test_every_dataset_has_a_card_that_fits_it(fuzz):
    cards = fuzz("list", "--json").json["datasets"]
    assert [card["name"] for card in cards] == list(bundled("dataset"))
    for card in cards:
        table = load_table(card["name"])
        assert (card["rows"], card["columns"]) == (table.rows, list(table.columns))
        assert card["target"] == card["columns"][-1]
        assert all(card[key] for key in ("title", "source", "credit", "licence"))


def test_the_list_names_everything_within_80_columns(fuzz):
    lines = fuzz("list").out.splitlines()
    assert {line.split()[0] for line in lines if line.strip()} >= {*bundled("dataset"), *bundled("ruleset")}
    assert max(map(len, lines)) <= 80
    assert "Wolberg" in fuzz("list", "wdbc").out


def test_saving_a_table(fuzz, tmp_path):
    assert fuzz("list", "iris", "-o", "flowers.csv").code == 0
    assert (tmp_path / "flowers.csv").read_bytes() == bundled("dataset")["iris"].read_bytes()
    assert "fuzz export tipper" in fuzz("list", "tipper", "-o", "x.fuzz").err
    assert 'did you mean "wdbc"' in fuzz("list", "wdbcc").err


def test_the_epilepsy_table_is_what_its_script_draws_and_both_files_say_what_they_are():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_epilepsy.py"))
    text = bundled("dataset")["epilepsy"].read_text(encoding="utf-8")
    assert text == script["table_text"]()
    assert text.startswith("SYNTHETIC")
    table = load_table("epilepsy")
    assert (table.rows, len(table.columns)) == (244, 15)
    first_line = bundled("ruleset")["epilepsy"].read_text(encoding="utf-8").splitlines()[0]
    assert "model-written, reviewed by no clinician, not for diagnosis" in first_line
