import csv
import io
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import datasets, ensemble, impute, kernel_ridge, linear_model, model_selection, naive_bayes, svm
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.nonparametric.kernel_regression import KernelReg

from fuzzcli.learn.baselines.estimators import BASELINES
from fuzzcli.learn.baselines.kernels import Grnn
from fuzzcli.learn.method import METHOD_NAMES

CUT = """INPUT {0}
  low, high = partition({1}, {2})
OUTPUT y CLASSES 0, 1 USING positive = 1
IF {0} IS low THEN y IS 0
IF {0} IS high THEN y IS 1
"""


def save(name, **columns):
    rows = (",".join(str(cell) for cell in row) for row in zip(*columns.values(), strict=True))
    Path(name).write_text("\n".join([",".join(columns), *rows]).replace("nan", "") + "\n")


def results(outcome):
    assert outcome.code == 0, outcome.err
    return {each["name"]: each for each in outcome.json["results"]}


def timeless(outcome):
    return [{**each, "seconds": None} for each in results(outcome).values()], outcome.json["differences"]


@pytest.fixture
def table(fuzz):
    """120 synthetic rows in d.csv, whose class follows `a` closely and `b` a little; `c` has gaps."""
    random = np.random.default_rng(0)
    y = np.arange(120) % 3 // 2
    a, b, c = (random.normal(shift * y, 1).round(4) for shift in (2.5, 0.7, 1))
    columns = {"a": a, "b": 100 * b, "c": np.where(random.random(120) < 0.2, np.nan, c), "y": y}
    save("d.csv", **columns)
    Path("folds.txt").write_text("".join(f"{row % 4}\n" for row in range(120)))
    Path("a.fuzz").write_text(CUT.format("a", -5, 7.5))
    Path("b.fuzz").write_text(CUT.format("b", -400, 470))
    return columns


@pytest.mark.parametrize(
    ("name", "estimator"),
    [
        ("logistic", linear_model.LogisticRegression()),
        ("svm", svm.SVC()),
        ("svm-linear:C=0.01", svm.SVC(kernel="linear", C=0.01)),
        ("naive-bayes", naive_bayes.GaussianNB()),
        ("forest:n_estimators=5", ensemble.RandomForestClassifier(5, random_state=0)),
    ],
)
def test_a_baseline_equals_scikit_learns_pipeline_on_every_fold(fuzz, table, name, estimator):
    rows = np.column_stack([table[name] for name in "abc"])
    pipeline = make_pipeline(impute.SimpleImputer(strategy="median"), StandardScaler(), estimator)
    folds = model_selection.PredefinedSplit(np.arange(120) % 4)
    expected = model_selection.cross_validate(
        pipeline, rows, table["y"], cv=folds, scoring=["accuracy", "roc_auc"]
    )
    (found,) = results(fuzz("compare", "d.csv", "--method", name, "--folds", "folds.txt", "--json")).values()
    assert found["by_split"]["accuracy"] == approx(expected["test_accuracy"])
    assert found["by_split"]["auc"] == approx(expected["test_roc_auc"])


def test_regression(fuzz):
    rows, target = (each[:150] for each in datasets.load_diabetes(return_X_y=True))
    save("d.csv", **{f"x{at}": column for at, column in enumerate(rows.T)}, y=target)
    Path("folds.txt").write_text("fold\n" + "-1\n" * 100 + "0\n" * 50)
    outcome = fuzz(
        "compare", "d.csv", "--method", "kernel-ridge,constant,logistic", "--folds", "folds.txt", "--json"
    )
    found, mean = results(outcome), target[:100].mean()
    pipeline = make_pipeline(StandardScaler(), kernel_ridge.KernelRidge(kernel="rbf"))
    errors = pipeline.fit(rows[:100], target[:100] - mean).predict(rows[100:]) + mean - target[100:]
    assert found["kernel-ridge"]["metrics"]["rmse"]["value"] == approx(np.mean(errors**2) ** 0.5)
    assert outcome.json["differences"][0]["p"] == approx(
        stats.ttest_rel(errors**2, (mean - target[100:]) ** 2).pvalue
    )
    assert found["logistic"]["error"] == "logistic does not do regression"


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_grnn_is_kernel_regression():
    random = np.random.default_rng(0)
    rows, target, new = random.normal(size=(40, 2)), random.normal(size=40), random.normal(size=(5, 2))
    expected = KernelReg(target, rows, "cc", reg_type="lc", bw=[0.6, 0.6]).fit(new)[0]
    assert Grnn(0.6).fit(rows, target).predict(new) == approx(expected)
    assert Grnn().fit(rows, rows[:, 0]).sigma_ < Grnn().fit(rows, target).sigma_


def test_a_method_gets_the_estimate_that_train_gives(fuzz, table):
    found = results(fuzz("compare", "d.csv", "--method", "nefclass", "--max-rules", "3", "--json"))[
        "nefclass"
    ]
    trained = fuzz("train", "d.csv", "--method", "nefclass", "--max-rules", "3", "--json").json
    assert found["metrics"]["accuracy"] == approx(trained["estimate"]["metrics"]["accuracy"])
    assert 1 <= found["rules"] <= 3 and found["conditions"] >= found["rules"]


def test_the_corrected_test_across_folds(fuzz, table):
    outcome = fuzz(
        "compare", "d.csv", "--method", "logistic,constant", "--cv", "4", "--repeats", "3", "--json"
    )
    gaps = np.subtract(*(each["by_split"]["accuracy"] for each in results(outcome).values()))
    t = gaps.mean() / np.sqrt((1 / 12 + 1 / 3) * gaps.var(ddof=1))
    (difference,) = outcome.json["differences"]
    assert len(gaps) == 12 and difference["p"] == approx(2 * stats.t.sf(t, 11))
    assert (
        difference["verdict"].startswith("logistic leads constant")
        and "more than noise" in difference["verdict"]
    )


def test_fixed_files_meet_on_one_test_set(fuzz, table):
    outcome = fuzz("compare", "d.csv", "--model", "b.fuzz", "--model", "a.fuzz", "--json")
    assert results(outcome)["a.fuzz"]["metrics"] == fuzz("eval", "a.fuzz", "d.csv", "--json").json["metrics"]
    a_right, b_right = (table["a"] > 1.25) == table["y"], (table["b"] > 35) == table["y"]
    (difference,) = outcome.json["differences"]
    assert difference["p"] == approx(
        stats.binomtest((a_right > b_right).sum(), (a_right != b_right).sum()).pvalue
    )
    assert {each["test"] for each in difference["tests"]} == {"mcnemar", "delong", "proportions", "paired_t"}
    assert "DeLong" in fuzz("compare", "d.csv", "--model", "b.fuzz", "--model", "a.fuzz").out


def test_a_file_may_order_its_classes_otherwise_and_have_more(fuzz, table):
    Path("c.fuzz").write_text(Path("a.fuzz").read_text().replace("CLASSES 0, 1", "CLASSES unsure, 1, 0"))
    Path("short.fuzz").write_text("INPUT a\nOUTPUT y CLASSES 0, 2\nIF a > 0 THEN y IS 0\n")
    files = ["--model", "a.fuzz", "--model", "c.fuzz", "--model", "short.fuzz"]
    found = results(fuzz("compare", "d.csv", *files, "--method", "logistic", "--json"))
    assert found["a.fuzz"]["metrics"] == found["c.fuzz"]["metrics"]
    assert found["logistic"]["metrics"]["accuracy"]["value"] > 0.8
    assert "is not a class that the model knows" in found["short.fuzz"]["error"]


def test_with_shuffled_labels_every_method_is_at_chance(fuzz):
    rows, target = datasets.load_breast_cancer(return_X_y=True)
    kept = np.concatenate([np.flatnonzero(target == label)[:60] for label in (0, 1)])
    save(
        "d.csv",
        **{f"x{at}": rows[kept, at] for at in range(3)},
        y=np.random.default_rng(0).permutation(target[kept]),
    )
    quicker = {"forest": ":n_estimators=20", "mlp": ":max_iter=50", "boosting": ":max_iter=20"}
    methods = [f"--method={name}{quicker.get(name, '')}" for name in (*METHOD_NAMES, *BASELINES)]
    outcome = fuzz("compare", "d.csv", *methods, "--cv", "2", "--json")
    for name, each in results(outcome).items():
        # A method that finds nothing may tie. Other answers are within 3 standard errors of a coin.
        decided = 120 - each["undecided"]
        assert abs(120 * each["metrics"]["accuracy"]["value"] - decided / 2) <= 1.5 * decided**0.5, name


def test_doubled_patients(fuzz, table):
    save(
        "twice.csv",
        patient=np.tile(np.arange(120), 2),
        **{name: np.tile(cells, 2) for name, cells in table.items()},
    )
    flags = ["--method", "grnn:sigma=0.01", "--features", "a,b", "--json"]
    single, doubled = fuzz("compare", "d.csv", *flags), fuzz("compare", "twice.csv", *flags)
    grouped = fuzz("compare", "twice.csv", "--group", "patient", *flags)
    accuracy = [each.json["results"][0]["metrics"]["accuracy"] for each in (single, grouped, doubled)]
    assert accuracy[1] == approx(accuracy[0]) and accuracy[2]["value"] > accuracy[0]["high"]
    assert "rows repeat another row" in doubled.err and "repeat" not in single.err + grouped.err


def test_the_number_of_jobs_changes_nothing(fuzz, table):
    flags = ["d.csv", "--method", "nefclass", "--model", "a.fuzz", "--cv", "3", "--json"]
    assert timeless(fuzz("compare", *flags, "--jobs", "2")) == timeless(fuzz("compare", *flags))


def test_an_experiment_file_is_its_flags(fuzz, table):
    Path("study").mkdir()
    Path("d.csv").rename("study/rows.csv")
    Path("study/e.yaml").write_text(
        "data: rows.csv\nmethods:\n  - tree\n  - {method: nefclass, max-rules: 2}\nmodels: [a.fuzz]\n"
        "from: a.fuzz\ntnorms: [min, einstein]\ncv: 3\nseed: 4\nignore: [c]\n"
    )
    flags = "--method tree --method nefclass:max_rules=2 --model a.fuzz --from a.fuzz --tnorm min,einstein"
    direct = fuzz("compare", "study/rows.csv", *f"{flags} --holdout 0.3 --seed 4 --ignore c --json".split())
    assert timeless(fuzz("compare", "study/e.yaml", "--holdout", "0.3", "--json")) == timeless(direct)
    assert [name for name, each in results(direct).items() if not each["error"]] == [
        "tree",
        *(f"nefclass max_rules=2 {tnorm}" for tnorm in ("min", "einstein")),
        *(f"a.fuzz {tnorm}{tuned}" for tuned in ("", " tuned") for tnorm in ("min", "einstein")),
    ]


def test_a_failure_is_reported_and_the_rest_go_on(fuzz, table):
    outcome = fuzz("compare", "d.csv", "--method", "svm:C=-1", "--method", "tree,logistic")
    assert outcome.code == 0 and "svm C=-1 failed:" in outcome.out and "logistic" in outcome.out
    assert fuzz("compare", "d.csv", "--method", "svm:C=-1").code == 2


def test_a_file_that_was_trained_on_the_table_is_called_out(fuzz, table):
    fuzz("train", "d.csv", "--method", "nefclass", "--cv", "0", "-o", "t.fuzz")
    assert (
        "t.fuzz was trained on these rows"
        in fuzz("compare", "d.csv", "--model", "t.fuzz", "--model", "a.fuzz").out
    )


def test_names_stay_text_in_every_format(fuzz, table):
    Path("e.yaml").write_text("methods: [{method: tree, name: '=a_1|<b>$&'}, logistic]")

    def printed(style):
        return fuzz("compare", "d.csv", "--config", "e.yaml", "--format", style).out

    first, _ = csv.DictReader(io.StringIO(printed("csv")))
    assert first["method"] == "'=a_1|<b>$&"
    assert float(first["auc_low"]) < float(first["auc"]) < float(first["auc_high"])
    assert r"| =a\_1\|\<b\>\$\& | " in printed("markdown")
    assert r"=a\_1\textbar{}\textless{}b\textgreater{}\$\& & " in printed("latex")
    assert "=a_1|<b>$&" in printed("terminal")
    assert fuzz("compare", "d.csv", "--method", "tree", "-o", "t.tex").code == 0
    assert Path("t.tex").read_text().startswith(r"\begin{table}")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--method logistc", 'did you mean "logistic"'),
        ("--method nefclass:max_rule=2", "does not use --max-rule"),
        ("--method tree --max-rules 3", "nothing that is compared uses --max-rules"),
        ("--method tree:target=a", "is for the whole comparison"),
        ("--cv 3 --holdout 0.2", "--cv and --holdout do not go together"),
        ("--holdout 30", "between 0 and 1"),
        ("--folds 5 --cv 3", "--cv and --folds do not go together"),
        ("--method tree --tnorm min", "add a --method that does: nefclass"),
        ("--folds a.fuzz", "gives folds for 0 rows, but the table has 120"),
        ("--folds folds.txt --group y --target a", "rows of one group are in different folds"),
        ("--metric rmse", "--metric must be one of accuracy"),
        ("--against svm", "not among those compared"),
        ("-o d.csv", "a file that this command reads"),
    ],
)
def test_bad_usage_is_named(fuzz, table, flags, words):
    outcome = fuzz("compare", "d.csv", *flags.split())
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err


def test_a_file_with_other_classes_leaves_the_figures_of_the_rest_alone(fuzz):
    Path("m.fuzz").write_text(CUT.format("glucose", 100, 150))
    common = ("compare", "pima", "--target", "diabetes", "--method", "tree", "--json")
    tree, failed = fuzz(*common, "--model", "m.fuzz").json["results"]
    assert failed["error"] and tree["metrics"] == fuzz(*common).json["results"][0]["metrics"]


def test_a_count_of_folds_is_taken_for_cv(fuzz):
    common = ("compare", "iris", "--method", "tree", "--repeats", 2, "--json")
    one, other = (fuzz(*common, flag, 3).json["results"][0]["metrics"] for flag in ("--folds", "--cv"))
    assert one == other
