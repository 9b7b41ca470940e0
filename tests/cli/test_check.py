from pathlib import Path


def test_a_gap_is_a_warning_whose_case_can_be_pasted_into_explain(fuzz, gapped):
    result = fuzz("check", gapped, "--json")
    assert (result.code, fuzz("check", gapped, "--strict").code) == (0, 1)
    assert len(result.json["diagnostics"]) == 2
    for gap in result.json["diagnostics"]:
        assert (gap["code"], gap["severity"], gap["line"], gap["column"]) == ("gap", "warning", 5, 8)
        explained = fuzz("explain", gapped, "--set", gap["message"].partition(" fires at ")[2], "--json").json
        assert explained["status"] == "no_rule"
        assert {each["name"]: each["value"] for each in explained["inputs"]} == gap["witness"]


def test_errors_in_the_file_are_diagnostics_too(fuzz, gapped):
    text = Path(gapped).read_text()
    Path("m.fuzz").write_text(text.replace("IS young", "IS yong").replace("IS high", "IS hihg"))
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


def test_a_failed_case_exits_1(fuzz, gapped):
    Path("m.fuzz").write_text(Path(gapped).read_text() + "EXPECT risk IS high GIVEN age = 10")
    result = fuzz("check", "m.fuzz")
    assert result.code == 1
    assert "m.fuzz:8:1: error[failed-expect]: expected high, but risk is low" in result.out
    assert "EXPECT: 0 of 1 passed" in result.out
