import csv
import shlex
from pathlib import Path

import numpy as np
import pytest

from fuzzcli.learn.learner import Learner, option_users

IRIS = ("train", "iris", "--cv", 0)
PIMA_RULES = """\
# The clinic's rules.

INPUT glucose
  low, high = partition(150, 195)
OUTPUT diabetes CLASSES negative, positive
IF glucose IS low THEN diabetes IS negative  # most people
IF glucose IS high THEN diabetes IS positive
EXPECT diabetes IS negative GIVEN glucose = 170
"""


def save(name, **columns):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def test_the_report_has_the_task_the_rules_the_estimate_and_commands_that_work(fuzz):
    result = fuzz("train", "iris")
    assert (result.code, result.err) == (0, "")
    for part in ("Classification of species", "IF petal_", "stratified 5-fold", "if always setosa"):
        assert part in result.out
    assert max(map(len, result.out.splitlines())) <= 80
    assert "\x1b" not in result.out
    assert [fuzz(*line.split()[1:]).code for line in result.out.splitlines()[-3:]] == [0, 0, 0]


def test_the_header_records_how_but_neither_where_nor_when(fuzz, tmp_path):
    x = np.random.default_rng(0).normal(size=40)
    save("first.csv", x=x, y=x > 0)
    save("second.csv", y=x > 0, x=x)
    save("changed.csv", x=[9, *x[1:]], y=x > 0)
    texts = []
    for name in ("first", "second", "changed"):
        fuzz("train", tmp_path / f"{name}.csv", "--target", "y", "--max-rules", 2, "--cv", 0)
        texts.append(Path(f"{name}.fuzz").read_text())
    assert texts[0] == texts[1]
    assert texts[0].startswith(
        "# Learned by fuzz train --method compact --seed 0 --max-rules 2\n# Data: 40 rows"
    )
    assert texts[0].splitlines()[1] != texts[2].splitlines()[1]


@pytest.mark.parametrize(
    "edit", [lambda text: text + "# mine\n", lambda text: text.replace("RANGE", "range")]
)
def test_an_edited_file_is_replaced_only_by_force(fuzz, edit):
    path = Path("iris.fuzz")
    assert fuzz(*IRIS).code == fuzz(*IRIS, "--max-rules", 2).code == 0
    path.write_text(edited := edit(path.read_text()))
    refused = fuzz(*IRIS)
    assert (refused.code, path.read_text()) == (2, edited)
    assert "--force" in refused.err
    assert fuzz(*IRIS, "--force").code == 0
    assert path.read_text() != edited


@pytest.mark.parametrize(
    ("table", "flags", "cause"),
    [
        ("x,y\n", [], "no rows"),
        ("x,y\n1,a\n2,a\n", [], 'only one class, "a"'),
        ("x,y\n1,a\n2,b\nthree,a\n4,b\n", [], 't.csv:4: error[bad-cell]: "three"'),
        (None, ["--target", "why"], 'no column "why"'),
        (None, ["--ignore", "x"], "no column is left"),
        (None, ["--features", "y"], "is the target"),
        (None, ["--method", "nefklass"], 'did you mean "nefclass"'),
        (None, ["--radius", "0.5"], "compact does not use --radius\n  it is for anfis"),
        (None, ["--max-rules", "0"], '--max-rules must be at least 1, not "0"'),
        (None, ["--max-rules", "2.5"], "a whole number"),
        (None, ["--method", "nefclass", "--tnorm", "einstien"], 'did you mean "einstein"'),
        (None, ["--cv", "1"], "0 or at least 2"),
        (None, ["--cv", "9"], "cannot be split 9 ways"),
        (None, ["--min-sensitivity", "0.9"], "needs --positive"),
        (None, ["--min-sensitivity", "90", "--positive", "a"], "at most 1"),
        (None, ["--positive", "c"], 'no class "c"'),
        (None, ["--class-weights", "a=-1"], "positive"),
        (None, ["--missing", "x"], "COLUMN=VALUE"),
        (None, ["--sizes", "--cv", "0"], "--sizes needs"),
        (None, ["-o", "t.csv", "--force"], "a file that this command reads"),
        (None, ["--history", "t.csv"], "a file that this command reads"),
        (None, ["-o", "nowhere/m.fuzz"], "no folder"),
        (None, ["-o", "m.fis"], "fuzz export"),
        (None, ["--config", "t.csv"], "must hold lines"),
    ],
)
def test_bad_input_names_its_cause_and_changes_no_file(fuzz, table, flags, cause):
    Path("t.csv").write_text(table := table or "x,y\n1,a\n2,b\n3,a\n4,b\n")
    Path("t.fuzz").write_text("old")
    result = fuzz("train", "t.csv", "--force", *flags)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"t.csv": table, "t.fuzz": "old"}


def test_a_config_file_says_what_flags_say_and_flags_win(fuzz):
    x = np.random.default_rng(0).normal(size=60).round(1)
    save("t.csv", x=x, y=np.where(x > 0, "yes", "no"))
    Path("c.yaml").write_text(
        "method: nefclass\nmax-rules: 9\nprune: no\npositive: no\nmissing:\n  x: [0, 1]\ncv: 0\n"
    )
    assert fuzz("train", "t.csv", "--config", "c.yaml", "--max-rules", 2, "-o", "a.fuzz").code == 0
    flags = "--method nefclass --max-rules 2 --no-prune --positive no --missing x=0 --missing x=1 --cv 0"
    fuzz("train", "t.csv", *flags.split(), "-o", "b.fuzz")
    assert Path("a.fuzz").read_text() == Path("b.fuzz").read_text()
    assert "MISSING WHEN 0, 1" in Path("a.fuzz").read_text()


def test_advice_can_be_pasted_whatever_the_column_is_called(fuzz):
    x = np.random.default_rng(0).normal(size=60)
    save("t.csv", x=x.round(), **{'dose, "real"\nmg': 1 * (x > 0)}, y=x > 0)
    advice = shlex.split(fuzz("train", "t.csv", "--cv", 0).err.partition(", add ")[2].splitlines()[0])
    assert fuzz("train", "t.csv", "--cv", 0, "--json", *advice).json["inputs"] == ["x"]
    assert fuzz("eval", "t.fuzz", "t.csv").code == 0


def test_a_shared_flag_is_a_switch_for_all_its_methods_or_for_none():
    assert all(len({each.kind is bool for each in users.values()}) == 1 for users in option_users().values())


def test_history_has_a_line_for_each_epoch(fuzz):
    fuzz(*IRIS, "--method", "nefclass", "--epochs", 3, "--learning-rate", 0.25, "--history", "h.csv")
    rows = list(csv.DictReader(Path("h.csv").read_text().splitlines()))
    assert [(row["epoch"], row["step"]) for row in rows] == [(str(epoch), "0.25") for epoch in range(4)]


def test_shuffled_labels_give_chance_and_a_warning(fuzz):
    random = np.random.default_rng(1)
    save("t.csv", **{f"x{at}": random.normal(size=300) for at in range(15)}, y=random.permutation(300) % 2)
    result = fuzz("train", "t.csv", "--json")
    assert result.json["estimate"]["metrics"]["accuracy"]["value"] == pytest.approx(0.5, abs=0.07)
    assert len(result.json["rules"]) <= 2
    assert "no-signal" in result.err


def test_groups_stay_together_in_every_split(fuzz, monkeypatch):
    random, seen, run = np.random.default_rng(0), [], Learner.run
    patient = np.repeat(np.arange(30), 4)
    save("t.csv", x=random.normal(size=120) + patient % 2, y=patient % 2, patient=patient)

    def spy(learner, start, data, *rest):
        seen.append(set(np.unique(data.table.column("patient").numbers, return_counts=True)[1]))
        return run(learner, start, data, *rest)

    monkeypatch.setattr(Learner, "run", spy)
    flags = "--group patient --positive 1 --min-sensitivity 0.8 --cv 2 --max-rules 1 --json"
    assert fuzz("train", "t.csv", *flags.split()).json["inputs"] == ["x"]
    assert seen == [{4}] * (1 + 2) * (1 + 5)


def test_a_neglected_rare_class_is_called_out(fuzz):
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    save("t.csv", x=x, y=np.where(random.random(300) < 0.05, "rare", np.where(x > 0, "a", "b")))
    assert "smaller class are missed: rare (0 of" in fuzz("train", "t.csv", "--cv", 2).err


def test_sizes_show_what_more_rules_buy(fuzz):
    sizes = fuzz("train", "iris", "--sizes", "--max-rules", 3, "--cv", 2, "--json").json["sizes"]
    assert [size["max_rules"] for size in sizes] == [1, 2, 3]
    assert sizes[0]["metrics"]["accuracy"]["value"] < sizes[-1]["metrics"]["accuracy"]["value"]


def test_a_huge_table_is_split_once(fuzz, monkeypatch):
    monkeypatch.setattr("fuzzcli.analysis.training.estimate.HUGE", 100)
    assert "hold-out of 30" in fuzz("train", "iris").out


@pytest.mark.parametrize("method", [[], ["--method", "nefclass"]])
def test_from_ends_with_the_changes_and_the_figures_before_and_after(fuzz, method):
    Path("own.fuzz").write_text(PIMA_RULES)
    command = ("train", "pima", "--from", "own.fuzz", "--cv", 2, *method)
    result = fuzz(*command, "--json").json
    assert "tuning broke 1 EXPECT case" in [each["message"] for each in result["diagnostics"]]
    assert (
        result["before"]["metrics"]["accuracy"]
        == fuzz("eval", "own.fuzz", "pima", "--json").json["metrics"]["accuracy"]
    )
    assert (
        result["estimate"]["metrics"]["accuracy"]["value"] > result["before"]["metrics"]["accuracy"]["value"]
    )
    assert result["changes"]
    tuned = Path("own_tuned.fuzz").read_text()
    assert tuned.startswith("# The clinic's rules.\n# Tuned by") and "# most people" in tuned
    assert fuzz(*command, "-o", "own.fuzz").code == 2
    again = fuzz("train", "pima", "--from", "own_tuned.fuzz", "-o", "own_tuned.fuzz", "--cv", 2, *method)
    assert "before" in again.out and "seen-data" in again.err
    assert Path("own_tuned.fuzz").read_text().count("Checksum") == 1


def test_the_next_commands_read_the_table_as_train_did(fuzz):
    Path("t.csv").write_text("x;y\n" + "".join(f"{row + 1}.250;{'ab'[row > 9]}\n" for row in range(20)))
    result = fuzz("train", "t.csv", "--decimal", "comma", "--cv", 0)
    assert [fuzz(*shlex.split(line)[1:]).code for line in result.out.splitlines()[-3:]] == [0, 0, 0]


def test_eval_takes_the_missing_labels_and_totals_that_train_left_out(fuzz):
    save("t.csv", x=[*range(40), 780], y=[".", *range(2, 80, 2), 1560])
    assert fuzz("train", "t.csv", "--missing", "*=.", "--cv", 0, "--json").json["rows"] == 39
    judged = fuzz("eval", "t.fuzz", "t.csv", "--missing", "Y=.", "--json").json
    assert (judged["rows"], judged["unlabelled"], judged["training_data"]) == (39, 1, True)
    assert 'no column "why"' in fuzz("eval", "t.fuzz", "t.csv", "--missing", "why=.").err


def test_advice_under_from_names_no_flag_that_is_refused_there(fuzz):
    save("t.csv", x=np.arange(60) % 7, leak=np.arange(60), y=np.arange(60) > 30)
    Path("m.fuzz").write_text(
        "INPUT x\nINPUT leak\nOUTPUT y CLASSES true, false\nIF x > 3 OR leak > 20 THEN y IS true\n"
    )
    warnings = fuzz("train", "t.csv", "--from", "m.fuzz", "--cv", 0).err
    assert "gives-target-away" in warnings and "--ignore" not in warnings


def test_tables_and_rule_files_are_not_taken_for_each_other(fuzz):
    fuzz(*IRIS)
    fuzz("list", "iris", "-o", "iris.csv")
    rules = Path("iris.fuzz").read_text()
    assert "MODEL comes before DATA" in fuzz("score", "iris.csv", "iris.fuzz").err
    assert fuzz("score", "epilepsy", "epilepsy", "-o", "iris.fuzz").code == 2
    assert fuzz(*IRIS, "-o", "iris.csv", "--force").code == 2
    assert Path("iris.fuzz").read_text() == rules


def test_a_rule_for_two_classes_is_right_on_the_rows_of_both(fuzz):
    Path("m.fuzz").write_text(
        "INPUT petal_width\nOUTPUT species CLASSES setosa, versicolor, virginica\n"
        "RULE both LOCKED IF petal_width > 0.8 THEN species IS versicolor AND species IS virginica WITH 0.5\n"
        "IF petal_width < 0.8 THEN species IS setosa\n"
    )
    assert " 100   100%  " in fuzz(*IRIS, "--from", "m.fuzz").out
