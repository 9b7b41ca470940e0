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


@pytest.mark.parametrize(
    ("spaced", "plain"),
    [
        ("explain tipper --set service=3 food=8", "explain tipper --set service=3,food=8"),
        ("explain --set=service=3 food=8 tipper", "explain tipper --set service=3,food=8"),
        ("init iris --ignore sepal_width sepal_length", "init --ignore sepal_width,sepal_length iris"),
        ("eval epilepsy epilepsy --at 0.2 0.4", "eval epilepsy epilepsy --at 0.2,0.4"),
        (
            "eval epilepsy epilepsy --require auc>0.5,rows>9",
            "eval epilepsy epilepsy --require auc>0.5 rows>9",
        ),
    ],
)
def test_a_list_may_be_typed_with_spaces(fuzz, spaced, plain):
    result = fuzz(*spaced.split())
    assert (result.code, result) == (0, fuzz(*plain.split()))


def test_a_spare_word_after_a_single_value_is_refused(fuzz):
    assert "unexpected extra argument" in fuzz("init", "iris", "--target", "species", "spare").err


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "init"])
def test_every_reporting_command_takes_json(command):
    assert any("--json" in parameter.opts for parameter in load_command(command).params)


def test_fmt_and_report_in_json(fuzz):
    Path("m.fuzz").write_text("input x output y if x > 1 then y = 2")
    result = fuzz("fmt", "--check", "--json", "m.fuzz", "absent.fuzz")
    assert result.json == {"changed": ["m.fuzz"], "unchanged": [], "failed": ["absent.fuzz"]}
    reported = fuzz("report", "epilepsy", "epilepsy", "--json").json
    assert Path(reported["path"]).exists()
    assert reported["metrics"] == fuzz("eval", "epilepsy", "epilepsy", "--json").json["metrics"]


def test_control_characters_never_reach_the_terminal(fuzz):
    red, header = "\x1b[31mred\x9b", "x\x1b]0;title\x07"
    Path("t.csv").write_text(
        f"{header},y\n" + "".join(f"{n % 9}.5,{red if n % 9 > 4 else 'b'}\n" for n in range(60)), "utf-8"
    )
    Path("bad.csv").write_text(f"{header},y\n{red},{red}c\n1,b\n", "utf-8")
    for command in (
        "train t.csv",
        "train t.csv --json",
        "eval t.fuzz t.csv --rules",
        "eval t.fuzz bad.csv",
        "explain t.fuzz",
        "explain t.fuzz t.csv --row 1",
        "check t.fuzz bad.csv",
        "score t.fuzz bad.csv -o out.csv",
    ):
        result = fuzz(*command.split())
        assert result.out + result.err
        assert not set("\x1b\x07\x9b") & set(result.out + result.err), command
    assert red in fuzz("eval", "t.fuzz", "t.csv", "--json").json["per_class"]
    assert red in Path("out.csv").read_text("utf-8")


def test_a_wild_target_is_named_by_its_line(fuzz):
    Path("t.csv").write_text("x,y\n" + "".join(f"{n % 7},{99999 if n == 5 else n / 2}\n" for n in range(40)))
    assert '"y" is 99999 on line 7, and otherwise 0 to 19.5' in fuzz("train", "t.csv", "--cv", 0).err
    assert "wild" not in fuzz("train", "t.csv", "--cv", 0, "--missing", "y=99999").err
