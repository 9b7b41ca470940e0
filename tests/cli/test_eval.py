import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from fuzzcli.analysis.assessing import assessment
from fuzzcli.analysis.assessing.as_json import assessment_json
from fuzzcli.analysis.evaluating import evaluation
from fuzzcli.api.sources import load_model, load_table
from fuzzcli.engine.program import Program
from fuzzcli.stats import ranking

RISK = """INPUT x
  high = rising(0, 1)
INPUT z
  high = rising(0, 1)
OUTPUT y CLASSES no, yes USING combine = points, positive = yes
BASELINE y IS no WITH 2
IF x IS high THEN y IS yes WITH 5
IF z IS high THEN y IS yes WITH -1
"""
LINE = "INPUT x\nOUTPUT y\nIF x < 100 THEN y = 2 * x + 1\n"


def save(name, header, rows):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def echo_model(classes, options=""):
    """A model that answers whatever the column `said` holds."""
    names = ", ".join(classes)
    rules = "".join(f"IF said IS {name} THEN y IS {name}\n" for name in classes)
    Path("m.fuzz").write_text(
        f"INPUT said CATEGORIES {names}, nothing\nOUTPUT y CLASSES {names} {options}\n{rules}"
    )


def from_counts(counts):
    save("d.csv", "y,said", [pair for pair, count in counts.items() for _ in range(count)])


def values(figures):
    return {name: figure["value"] for name, figure in figures.items()}


def numbers(figures):
    return np.array([list(figure.values()) for figure in figures.values()], dtype=float)


@pytest.fixture
def patients(fuzz):
    """RISK in m.fuzz, and in d.csv 300 synthetic patients whose risk it gives."""
    random = np.random.default_rng(0)
    x, z = random.random((2, 300)).round(6)
    ill = random.random(300) < 1 / (1 + np.exp(2 - 5 * x + z))
    ages, sexes = random.integers(20, 90, 300), random.choice(["F", "m", "M "], 300)
    rows = list(
        zip((f"p{n}" for n in range(300)), x, z, ages, sexes, np.where(ill, "yes", "no"), strict=True)
    )
    Path("m.fuzz").write_text(RISK)
    save("d.csv", "id,x,z,age,sex,y", rows)
    save("twice.csv", "id,x,z,age,sex,y", rows * 2)
    return rows


@pytest.mark.parametrize(
    ("tp", "tn", "printed"),
    [
        (45, 57, {"accuracy": 83.60, "sensitivity": 84.90, "specificity": 82.60, "npv": 87.69}),
        (44, 66, {"accuracy": 90.16, "specificity": 95.65, "ppv": 93.61, "npv": 88.00}),
    ],
)
def test_the_epilepsy_papers_figures(fuzz, tp, tn, printed):
    echo_model(["ee", "nee"], "USING positive = ee")
    from_counts({("ee", "ee"): tp, ("ee", "nee"): 53 - tp, ("nee", "nee"): tn, ("nee", "ee"): 69 - tn})
    found = values(fuzz("eval", "m.fuzz", "d.csv", "--json").json["metrics"])
    # Carvalho et al. cut their figures off after two decimals.
    assert {name: int(found[name] * 10_000 + 1e-6) / 100 for name in printed} == printed


def test_the_dermatology_papers_figures(fuzz):
    right = {"psoriasis": 54, "seborrheic": 29, "lichen": 34, "rosea": 22, "chronic": 23, "pilaris": 9}
    wrong = "psoriasis>seborrheic psoriasis>rosea seborrheic>psoriasis lichen>rosea rosea>seborrheic"
    wrong += " rosea>chronic chronic>psoriasis pilaris>rosea"
    echo_model(right)
    from_counts(
        {(name, name): n for name, n in right.items()} | {tuple(w.split(">")): 1 for w in wrong.split()}
    )
    result = fuzz("eval", "m.fuzz", "d.csv", "--json").json
    assert (result["rows"], round(100 * result["metrics"]["accuracy"]["value"], 1)) == (179, 95.5)
    classes = [values(each) for each in result["per_class"].values()]
    assert [round(100 * each["sensitivity"], 1) for each in classes] == [96.4, 96.7, 97.1, 91.7, 95.8, 90.0]
    assert [each["specificity"] for each in classes] == approx(
        [121 / 123, 147 / 149, 1, 152 / 155, 154 / 155, 1]
    )
    assert "sensitivity" not in result["metrics"] and "brier" not in result["metrics"]
    assert max(map(len, fuzz("eval", "m.fuzz", "d.csv").out.splitlines())) <= 80


def test_figures_agree_with_scikit_learn_on_what_score_writes(fuzz, patients):
    scored = list(csv.DictReader(io.StringIO(fuzz("score", "m.fuzz", "d.csv").out)))
    truth, said = ([row[name] == "yes" for row in scored] for name in ("y", "y_predicted"))
    risk = np.array([float(row["y_yes"]) for row in scored])
    result = fuzz("eval", "m.fuzz", "d.csv", "--curves", "--at", "0.3").json
    found = values(result["metrics"])
    assert found["auc"] == approx(metrics.roc_auc_score(truth, risk))
    assert found["brier"] == approx(metrics.brier_score_loss(truth, risk))
    assert found["mcc"] == approx(metrics.matthews_corrcoef(truth, said))
    assert result["confusion"]["counts"] == metrics.confusion_matrix(truth, said).tolist()
    assert result["thresholds"][0]["ppv"]["value"] == approx(metrics.precision_score(truth, risk >= 0.3))
    assert result["curves"]["yes"]["average_precision"] == approx(
        metrics.average_precision_score(truth, risk)
    )
    assert sum(band["rows"] for band in result["calibration"]["yes"]["bands"]) == 300


def test_the_brier_score_and_auc_of_several_classes(fuzz, patients):
    Path("m.fuzz").write_text(RISK.replace("no, yes", "no, yes, F") + "IF z IS high THEN y IS F WITH 3\n")
    save("d.csv", "x,z,y", [(x, z, "F" if sex == "F" else y) for _, x, z, _, sex, y in patients])
    scored = list(csv.DictReader(io.StringIO(fuzz("score", "m.fuzz", "d.csv").out)))
    truth = [row["y"] for row in scored]
    scores = np.array([[float(row[f"y_{name}"]) for name in ("F", "no", "yes")] for row in scored])
    scores /= scores.sum(axis=1, keepdims=True)
    found = values(fuzz("eval", "m.fuzz", "d.csv", "--json").json["metrics"])
    assert found["brier"] == approx(metrics.brier_score_loss(truth, scores))
    assert found["auc"] == approx(metrics.roc_auc_score(truth, scores, multi_class="ovr"))


def test_undecided_rows_are_wrong_and_unlabelled_rows_are_left_out(fuzz):
    echo_model(["a", "b"], "USING positive = a")
    from_counts(
        {("a", "a"): 6, ("a", "nothing"): 2, ("b", "b"): 3, ("b", "typo"): 1, ("", "a"): 4, ("NA", "b"): 1}
    )
    result = fuzz("eval", "m.fuzz", "d.csv", "--json", "--at", "0.5").json
    assert (result["rows"], result["undecided"], result["unlabelled"]) == (12, 3, 5)
    assert result["statuses"] == {"bad_value": 1, "no_rule": 2, "ok": 9}
    expected = {
        "accuracy": 0.75,
        "sensitivity": 0.75,
        "specificity": 0.75,
        "ppv": 1,
        "npv": 1,
        "auc": 18 / 32,
    }
    assert {name: result["metrics"][name]["value"] for name in expected} == expected
    assert result["thresholds"][0]["specificity"] == result["metrics"]["specificity"]
    text = fuzz("eval", "m.fuzz", "d.csv").out
    assert "3 rows undecided, counted as wrong" in text and "5 rows without a label" in text


def test_an_undefined_figure_is_null_and_meets_no_requirement(fuzz):
    echo_model(["a", "b"], "USING positive = a")
    from_counts({("b", "b"): 3})
    result = fuzz("eval", "m.fuzz", "d.csv", "--curves", "--require", "sensitivity>=0")
    for name in ("sensitivity", "ppv", "auc", "mcc", "lr_positive"):
        assert result.json["metrics"][name] == {"value": None, "low": None, "high": None}
    assert result.code == 1 and "undefined" in result.err


@pytest.mark.parametrize(
    ("requirement", "code"),
    [
        ("sensitivity>=0.95", 0),
        ("sensitivity > 95%", 1),
        ("sensitivity.low>=0.9", 1),
        ("error-rate<=0.05", 0),
        ("ppv[B]<0.96", 0),
        ("undecided=0", 0),
        ("sensitivity>=95", 2),
        ("sensitivity", 2),
        ("rmse<1", 2),
        ("ppv[c]>0.5", 2),
    ],
)
def test_requirements(fuzz, requirement, code):
    echo_model(["a", "b"], "USING positive = a")
    from_counts({("a", "a"): 19, ("a", "b"): 1, ("b", "b"): 19, ("b", "a"): 1})
    assert fuzz("eval", "m.fuzz", "d.csv", "--require", requirement).code == code


def test_doubled_patients_give_the_undoubled_intervals_with_group(fuzz, patients):
    single = fuzz("eval", "m.fuzz", "d.csv", "--json")
    grouped = fuzz("eval", "m.fuzz", "twice.csv", "--group", "id", "--json")
    ungrouped = fuzz("eval", "m.fuzz", "twice.csv", "--json")
    assert numbers(grouped.json["metrics"]) == approx(numbers(single.json["metrics"]))
    assert (grouped.json["groups"], single.err, grouped.err) == (300, "", "")
    assert "rows repeat another row" in ungrouped.err
    assert ungrouped.json["metrics"]["auc"]["low"] > single.json["metrics"]["auc"]["low"]


def test_subgroups_are_evaluations_of_their_rows(fuzz, patients):
    parts = fuzz("eval", "m.fuzz", "d.csv", "--by", "sex", "--by", "age:40,65", "--json").json["subgroups"]
    assert [name.upper() for name in parts["sex"]] == ["F", "M"]
    assert list(parts["age"]) == ["<40", "40 to <65", "≥65"]
    save("part.csv", "id,x,z,age,sex,y", [row for row in patients if 40 <= row[3] < 65])
    assert (
        parts["age"]["40 to <65"]["metrics"] == fuzz("eval", "m.fuzz", "part.csv", "--json").json["metrics"]
    )
    bands = fuzz("eval", "m.fuzz", "d.csv", "--by", "age", "--json").json["subgroups"]["age"]
    assert len(bands) == 4 and all(50 <= band["rows"] <= 100 for band in bands.values())


def test_what_each_rule_covers(fuzz, patients):
    first, second = fuzz("eval", "m.fuzz", "d.csv", "--json").json["rules"]
    high_x, high_z = ([row[-1] for row in patients if row[column] >= 0.5] for column in (1, 2))
    assert (first["line"], first["rows"], second["rows"]) == (7, len(high_x), len(high_z))
    assert first["precision"]["value"] == approx(high_x.count("yes") / len(high_x))
    assert second["precision"]["value"] == approx(high_z.count("no") / len(high_z))


def test_without_a_baseline_a_weakly_held_row_goes_to_its_strongest_rule(fuzz):
    terms = "INPUT x\n low = falling(0, 4)\n high = rising(6, 10)\nOUTPUT y CLASSES a, b\n"
    Path("m.fuzz").write_text(terms + "IF x IS low THEN y IS a\nIF x IS high THEN y IS b\n")
    save("d.csv", "x,y", [(0, "a"), (3.9, "b"), (5, "a"), (6.1, "b"), ("", "a")])
    rules = fuzz("eval", "m.fuzz", "d.csv", "--json").json["rules"]
    assert [(rule["rows"], rule["precision"]["value"]) for rule in rules] == [(2, 0.5), (1, 1)]


def test_a_number(fuzz):
    Path("m.fuzz").write_text(LINE)
    save("d.csv", "x,truth", [(0, 2), (1, 3), (2, 3), (3, 7), (4, 10), (200, 5), (5, "")])
    result = fuzz("eval", "m.fuzz", "d.csv", "--target", "truth", "--json").json
    assert (result["rows"], result["undecided"], result["confusion"]) == (6, 1, None)
    assert values(result["metrics"]) == approx({"rmse": 1.2**0.5, "mae": 0.8, "r2": 1 - 6 / 46, "bias": 0})
    assert result["rules"][0]["mean"] == 5


def test_several_outputs_and_another_tnorm(fuzz):
    inputs = "INPUT a, b\n on = rising(0, 1)\n"
    outputs = "OUTPUT p USING defuzzify = sum\nOUTPUT q\nIF a IS on AND b IS on THEN p = 1 AND q = 7\n"
    Path("m.fuzz").write_text(inputs + outputs)
    save("d.csv", "a,b,p,q", [(0.5, 0.5, 0.25, 4)])
    assert "--for: p, q" in fuzz("eval", "m.fuzz", "d.csv").err
    choices = (["--for", "p"], ["--for", "p", "--tnorm", "product"], ["--target", "q"])
    errors = [
        fuzz("eval", "m.fuzz", "d.csv", "--json", *each).json["metrics"]["mae"]["value"] for each in choices
    ]
    assert errors == [0.25, 0, 3]


def test_the_training_data_is_recognised_in_any_order(fuzz, patients):
    assert fuzz("train", "d.csv", "--method", "nefclass", "--cv", "0", "-o", "t.fuzz").code == 0
    save("again.csv", "id,x,z,age,sex,label", patients[::-1])
    save("other.csv", "id,x,z,age,sex,y", patients[1:])
    assert "training data" in fuzz("eval", "t.fuzz", "again.csv", "--target", "label").err
    assert fuzz("eval", "t.fuzz", "other.csv", "--json").json["training_data"] is False


@pytest.mark.parametrize("group", [None, "id"])
def test_batches_give_what_the_whole_table_gives(fuzz, patients, monkeypatch, group):
    model, table = load_model("m.fuzz"), load_table("twice.csv")
    request = assessment.Request(
        Program(model), model.outputs[0], "y", group=group, by=("age:50",), rules=True
    )
    whole = assessment_json(assessment.assess(request, [table]))
    monkeypatch.setattr(evaluation, "HELD_ROWS", 100)
    batches = [table.take(rows) for rows in np.array_split(np.arange(600), 13)]
    parts = assessment_json(assessment.assess(request, batches))
    assert numbers(parts["metrics"]) == approx(numbers(whole["metrics"]))
    assert all(parts[key] == whole[key] for key in ("confusion", "rules", "thresholds", "groups", "binned"))
    monkeypatch.setattr(ranking, "MOST_SCORES", 100)
    binned = assessment_json(assessment.assess(request, batches))
    assert binned["binned"] == (group is None) and binned["confusion"] == whole["confusion"]
    assert numbers(binned["metrics"]) == approx(numbers(whole["metrics"]), abs=2e-3)


def test_every_section_fits_a_terminal(fuzz, patients):
    result = fuzz("eval", "m.fuzz", "d.csv", "--by", "age", "--rules", "--thresholds", "--calibration")
    for words in (
        "positive class: yes",
        "Brier",
        "By age",
        "score reached",
        "Calibration of yes",
        "IF x IS high",
    ):
        assert words in result.out
    assert max(map(len, result.out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("rows", "flags", "words"),
    [
        (
            [(0, 0, "yes"), (1, 1, "maybe")],
            [],
            'd.csv:3: error[bad-cell]: "maybe" in column "y" is not a class',
        ),
        ([(0, 0, "")], [], 'column "y" is empty in every row'),
        ([(0, 0, "no")], ["--target", "label"], 'no column "label"'),
        ([(0, 0, "no")], ["--positive", "ill"], 'no class "ill"'),
        ([(0, "", "no")], ["--group", "z"], "names no group"),
        ([(0, 0, "no")], ["--at", "half"], "--at must be numbers"),
        ([(0, f"w{n}", "no") for n in range(101)], ["--by", "z"], "more than 100 subgroups"),
    ],
)
def test_bad_input_is_named(fuzz, rows, flags, words):
    Path("m.fuzz").write_text(RISK)
    save("d.csv", "x,z,y", rows)
    result = fuzz("eval", "m.fuzz", "d.csv", *flags)
    assert (result.code, result.out) == (2, "") and words in result.err


def test_eval_loads_neither_scipy_nor_scikit_learn(patients):
    script = "import sys; from fuzzcli.cli.app import run; run(['eval', 'm.fuzz', 'd.csv', '--json']);"
    script += "sys.exit(' '.join({'scipy', 'sklearn', 'joblib'} & set(sys.modules)) or None)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "accuracy" in done.stdout
