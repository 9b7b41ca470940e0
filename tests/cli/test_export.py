import sqlite3
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "opening"),
    [("m.fuzz", "#"), ("m.FIS", "[System]"), ("m.fcl", "FUNCTION_BLOCK"), ("m.fll", "Engine")],
)
def test_the_suffix_chooses_the_format_and_every_command_reads_the_result(fuzz, name, opening):
    assert fuzz("export", "tipper", "-o", name).code == 0
    assert Path(name).read_text().startswith(opening)
    scored = fuzz("score", name, "-", stdin="service,food\n5,5\n")
    assert float(scored.out.splitlines()[1].split(",")[2]) == pytest.approx(15)


def test_warnings_stay_out_of_the_text(fuzz):
    plain, data = (
        fuzz("export", "tipper", "--to", "fis"),
        fuzz("export", "tipper", "--to", "fis", "--json").json,
    )
    assert data["format"] == "fis" and data["text"] == plain.out
    messages = [each["message"] for each in data["diagnostics"]]
    assert messages and all(each in plain.err and each not in plain.out for each in messages)


def test_tnorm_is_written_into_the_model(fuzz):
    assert "disjunction: EinsteinSum" in fuzz("export", "tipper", "--to", "fll", "--tnorm", "einstein").out


def test_table_names_the_table(fuzz):
    database = sqlite3.connect(":memory:")
    database.execute('CREATE TABLE "my meals" AS SELECT 5 AS service, 5 AS food')
    query = fuzz("export", "tipper", "--to", "sql", "--table", "main.my meals").out
    assert database.execute(query).fetchall() == [(5, 5, 1, pytest.approx(15), "ok")]
    database.close()


def test_a_refusal_shows_the_line_and_leaves_the_old_file(fuzz):
    Path("m.fuzz").write_text("INPUT x\nOUTPUT y\nIF x IS MISSING THEN y = 1\n")
    Path("m.fis").write_text("old")
    refused = fuzz("export", "m.fuzz", "-o", "m.fis")
    assert refused.code == 2 and "m.fuzz:3" in refused.err and "IF x IS MISSING" in refused.err
    assert Path("m.fis").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["m.fuzz", "--to", "pyton"], 'did you mean "python"'),
        (["m.fuzz", "--to", "fll", "-o", "m.fis"], "says fis"),
        (["m.fuzz", "--table", "t"], "--table is for SQL"),
        (["m.fuzz", "-o", "m.fuzz"], "output-is-input"),
        (["m.sql"], "not read from it"),
    ],
)
def test_bad_usage(fuzz, arguments, message):
    fuzz("export", "tipper", "-o", "m.fuzz")
    fuzz("export", "tipper", "-o", "m.sql")
    outcome = fuzz("export", *arguments)
    assert outcome.code == 2 and message in outcome.err
