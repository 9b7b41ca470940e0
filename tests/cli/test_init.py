from pathlib import Path

import pytest

from fuzzcli.language.parser import parse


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
    before = Path(gapped).read_text()
    assert fuzz("init", "iris", "-o", gapped).code == 2
    assert Path(gapped).read_text() == before
    assert fuzz("init", "iris", "-o", gapped, "--force").code == 0
    assert "petal_width" in Path(gapped).read_text()
