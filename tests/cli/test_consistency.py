"""What all commands do alike."""

from pathlib import Path

import pytest

from fuzzcli.cli.app import COMMANDS, load_command

WRITERS = {
    "train iris": "m.fuzz",
    "init iris": "m.fuzz",
    "score epilepsy epilepsy": "t.csv",
    "compare iris": "t.md",
    "report epilepsy epilepsy": "r.html",
    "export tipper": "m.fll",
    "list iris": "t.csv",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_output_is_always_the_long_name_of_o(command):
    for parameter in load_command(command).params:
        assert ("-o" in parameter.opts) == ("--output" in parameter.opts)


@pytest.mark.parametrize(("command", "name"), WRITERS.items())
def test_a_destination_is_checked_before_the_work(fuzz, command, name):
    result = fuzz(*command.split(), "-o", f"absent/{name}")
    assert (result.code, result.out) == (2, "")
    assert result.err == f'absent/{name}: error[bad-output]: there is no folder "absent"\n'
    Path(name).mkdir()
    assert "this is a folder, not a file" in fuzz(*command.split(), "-o", name).err


def test_compare_takes_a_dash_for_standard_output(fuzz):
    result = fuzz("compare", "epilepsy", "--model", "epilepsy", "--format", "csv", "-o", "-")
    assert result.out.startswith("method,accuracy,")
    assert not Path("-").exists()


def test_warnings_have_one_form_in_json(fuzz):
    trained = fuzz("train", "iris", "--cv", 0, "--json").json
    assert (trained["path"], trained["diagnostics"]) == ("iris.fuzz", [])
    for command in ("eval iris.fuzz iris", "compare iris --model iris.fuzz"):
        (found,) = fuzz(*command.split(), "--json").json["diagnostics"]
        assert list(found) == ["code", "severity", "line", "column", "message", "help"]
        assert (found["code"], found["severity"]) == ("training-data", "warning")


@pytest.mark.parametrize("command", ["train", "init"])
@pytest.mark.parametrize("name", ["m.fis", "m.csv"])
def test_rules_are_not_written_under_another_formats_name(fuzz, command, name):
    result = fuzz(command, "iris", "-o", name)
    assert (result.code, Path(name).exists()) == (2, False)
    assert f"{command} writes only .fuzz files" in result.err
