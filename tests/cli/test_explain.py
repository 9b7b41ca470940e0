import csv
import io
from pathlib import Path

import pytest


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
