"""`fuzz check`, `fuzz explain` and `fuzz init`."""

import csv
import io
import runpy
from pathlib import Path

import pytest

from fuzzcli.api.sources import bundled, load_table
from fuzzcli.language.parser import parse

GAPPED = """INPUT age FROM "Age, years" RANGE 0 TO 100
  young = falling(20, 40)
  old = rising(60, 80)
INPUT "lives in" CATEGORIES "a, b", "[red]c"
OUTPUT risk CLASSES low, high
IF age IS young THEN risk IS low
IF age IS old AND "lives in" IS "a, b" THEN risk IS high
"""


@pytest.fixture
def gapped(fuzz):
    Path("m.fuzz").write_text(GAPPED)
    return "m.fuzz"


def test_a_gap_is_a_warning_whose_case_can_be_pasted_into_explain(fuzz, gapped):
    result = fuzz("check", gapped, "--json")
    assert (result.code, fuzz("check", gapped, "--strict").code) == (0, 1)
    assert len(result.json["diagnostics"]) == 2
    for gap in result.json["diagnostics"]:
        assert (gap["code"], gap["severity"], gap["line"], gap["column"]) == ("gap", "warning", 5, 8)
        explained = fuzz("explain", gapped, "--set", gap["message"].partition(" fires at ")[2], "--json").json
        assert explained["status"] == "no_rule"
        assert {each["name"]: each["value"] for each in explained["inputs"]} == gap["witness"]


def test_errors_in_the_file_are_diagnostics_too(fuzz):
    Path("m.fuzz").write_text(GAPPED.replace("IS young", "IS yong").replace("IS high", "IS hihg"))
    result = fuzz("check", "m.fuzz", "--json")
    assert result.code == 1
    assert [(each["code"], each["line"]) for each in result.json["diagnostics"]] == [
        ("unknown-term", 6),
        ("unknown-class", 7),
    ]
    assert 'did you mean "young"' in fuzz("check", "m.fuzz").out
    assert fuzz("check", "absent.fuzz").code == 2


def test_check_reads_only_the_columns_that_it_needs(fuzz, gapped):
    rows = ['10,"a, b","1,234",high'] * 5
    Path("d.csv").write_text('"Age, years",lives in,cost,RISK\n' + "\n".join(rows))
    codes = [each["code"] for each in fuzz("check", gapped, "d.csv", "--json").json["diagnostics"]]
    assert codes == ["gap", "gap", "mostly-wrong", "idle-rule"]


def test_a_failed_case_exits_1(fuzz):
    Path("m.fuzz").write_text(GAPPED + "EXPECT risk IS high GIVEN age = 10")
    result = fuzz("check", "m.fuzz")
    assert result.code == 1
    assert "m.fuzz:8:1: error[failed-expect]: expected high, but risk is low" in result.out
    assert "EXPECT: 0 of 1 passed" in result.out


def test_explain_and_score_agree_on_every_kind_of_row(fuzz, gapped):
    rows = ['10,"a, b"', "10,", "50,[red]c", ',"A, B"', "x,[red]c", "70,other", '120,"a, b"', 'old,"a, b"']
    Path("d.csv").write_text('"Age, years",lives in\n' + "\n".join(rows))
    scored = list(csv.DictReader(io.StringIO(fuzz("score", gapped, "d.csv").out)))
    assert len({row["risk_status"].partition(":")[0] for row in scored}) == 6
    for number, row in enumerate(scored, 1):
        explained = fuzz("explain", gapped, "d.csv", "--row", number, "--json").json
        assert (explained["prediction"] or "", explained["status"]) == (
            row["risk_predicted"],
            row["risk_status"],
        )
        lines = fuzz("explain", gapped, "d.csv", "--row", number).out.splitlines()
        assert lines[0] == f"risk is {row['risk_predicted'] or 'undecided'} ({row['risk_status']})"
        assert all(len(line) <= 80 and line == line.rstrip() for line in lines)


def test_the_rules_of_a_case_worked_by_hand(fuzz):
    result = fuzz("explain", "fan", "--set", "temperature=25", "--set", "HUMIDITY=49", "--json").json
    rules = [(each["line"], each["strength"], each["contribution"]) for each in result["rules"]]
    assert rules == [pytest.approx((17, 0.7, 0.7 * 30)), pytest.approx((18, 0.3, 0.3 * 39.8))]
    assert result["prediction"] == pytest.approx(32.94)


def test_set_overrides_a_row_and_tnorm_changes_the_strengths(fuzz):
    Path("d.csv").write_text("temperature,humidity\n28.5,0\n")
    arguments = ("explain", "fan", "d.csv", "--row", 1, "--set", "humidity=55", "--json")
    assert [each["strength"] for each in fuzz(*arguments).json["rules"]] == [0.5, 0.5, 0.5]
    strengths = [each["strength"] for each in fuzz(*arguments, "--tnorm", "einstein").json["rules"]]
    assert strengths == pytest.approx([0.5, 0.2, 0.2])


def test_scores_are_explained_by_the_rules_behind_them(fuzz):
    Path("m.fuzz").write_text("""INPUT x OUTPUT net HIDDEN OUTPUT y CLASSES a, b SCORES 1 - net, net
        IF TRUE THEN net = 0.1 * x""")
    result = fuzz("explain", "m.fuzz", "--set", "x=8", "--json").json
    assert (result["prediction"], result["rules"][0]["contribution"]) == ("b", 0.8)
    assert "net is 0.8" in fuzz("explain", "m.fuzz", "--set", "x=8").out


def test_a_model_without_a_case(fuzz):
    text = fuzz("explain", "tipper").out
    assert "When service is poor or food is rancid, tip is cheap." in text
    assert "▁▂▃▄▅▆▇█▇▆▅▄▃▂▁" in text
    assert list(fuzz("explain", "tipper", "--json").json["outputs"][0]["importance"]) == ["service", "food"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tipper --set servise=1", 'did you mean "service"'),
        ("tipper --set service", "NAME=VALUE"),
        ("tipper --row 1", "DATA and --row"),
        ("epilepsy epilepsy --row 245", "244 rows"),
        ("tipper iris --row 1", '"service"'),
        ("tipper --set service=1,food=1 --goal generos", 'did you mean "generous"'),
    ],
)
def test_explain_refuses_bad_usage(fuzz, arguments, cause):
    result = fuzz("explain", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("name", ["dermatology", "diabetes_progression"])
def test_a_starter_file_works_once_its_example_rule_is_uncommented(fuzz, name):
    assert fuzz("init", name, "-o", "m.fuzz").code == 0
    assert [each["code"] for each in fuzz("check", "m.fuzz", "--json").json["diagnostics"]] == ["no-rules"]
    assert fuzz("fmt", "--check", "m.fuzz").code == fuzz("explain", "m.fuzz").code == 0
    Path("m.fuzz").write_text(Path("m.fuzz").read_text().replace("# IF", "IF"))
    assert ",ok" in fuzz("score", "m.fuzz", name).out


def test_starter_terms_suit_each_kind_of_column(fuzz):
    rows = [f"{at * 7 % 101},{at % 2},{max(0, at - 95)},{'uv'[at % 2]},{'pq'[at > 50]}" for at in range(101)]
    Path("d.csv").write_text("\n".join(["even,flag,mostly zero,word,y", *rows]))
    even, flag, zeros, word = parse(
        fuzz("init", "d.csv", "--features", "even,flag,mostly zero,word").out
    ).inputs
    assert even.typical_values() == {"low": 10, "medium": 50, "high": 90}
    assert flag.typical_values() == {"low": 0, "high": 1}
    assert zeros.typical_values() == {"low": 0, "medium": 2, "high": 5}
    assert word.categories == ("u", "v")


def test_init_overwrites_only_when_forced(fuzz, gapped):
    assert fuzz("init", "iris", "-o", gapped).code == 2
    assert Path(gapped).read_text() == GAPPED
    assert fuzz("init", "iris", "-o", gapped, "--force").code == 0
    assert "petal_width" in Path(gapped).read_text()


def test_the_epilepsy_table_is_what_its_script_draws_and_both_files_say_what_they_are():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_epilepsy.py"))
    text = bundled("dataset")["epilepsy"].read_text(encoding="utf-8")
    assert text == script["table_text"]()
    assert text.startswith("SYNTHETIC")
    table = load_table("epilepsy")
    assert (table.rows, len(table.columns)) == (244, 15)
    first_line = bundled("ruleset")["epilepsy"].read_text(encoding="utf-8").splitlines()[0]
    assert "model-written, reviewed by no clinician, not for diagnosis" in first_line
