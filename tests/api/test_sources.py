"""Models and tables by path or by name."""

import pytest

from fuzzcli.api.sources import load_model, load_source, load_table
from fuzzcli.language.limits import MAX_BYTES
from fuzzcli.model.diagnostics import FuzzError

RULES = (
    "# Größe, in €\nINPUT größe\n  groß = rising(0, 1)\nOUTPUT y CLASSES a, b\nIF größe IS groß THEN y IS a\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_rule_file_as_people_save_it(tmp_path, encoding, newline):
    (tmp_path / "m.fuzz").write_bytes(RULES.replace("\n", newline).encode(encoding))
    source = load_source(tmp_path / "m.fuzz")
    assert (source.text, source.model.inputs[0].name) == (RULES, "größe")


def test_a_rule_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "m.fuzz").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(FuzzError, match="at most"):
        load_model(tmp_path / "m.fuzz")


def test_a_file_comes_before_a_bundled_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "iris").write_text("a\n1\n")
    (tmp_path / "pima").mkdir()
    assert (load_table("iris").rows, load_table("pima").rows) == (1, 768)


@pytest.mark.parametrize(
    ("load", "name", "advice"),
    [
        (load_model, "tiper", 'did you mean "tipper"'),
        (load_table, "wdbc.csv", 'did you mean "wdbc"'),
        (load_table, "data/visit.csv", 'did you mean "visits.csv"'),
        (load_model, "wdbc", "wdbc is a dataset"),
        (load_table, "nowhere/zzz", "the bundled datasets are"),
        (load_table, "data", "a folder"),
    ],
)
def test_an_unknown_name_gets_advice(tmp_path, monkeypatch, load, name, advice):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "visits.csv").touch()
    with pytest.raises(FuzzError, match=advice):
        load(name)
