"""The four papers' experiments and Jang's, rerun out of sample and through the written files.

    python benchmarks/papers.py FOLDER [--only dermatology mackey-glass wdbc pima epilepsy]

FOLDER holds dermatology, wdbc, wbc and pima as NAME.csv with folds/NAME.txt, and mackey_glass_train.csv and
mackey_glass_test.csv. The timed peer is anfis-toolbox.
"""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np
from accuracy_folds import cases
from threadpoolctl import threadpool_limits

from fuzzcli.analysis.comparing.comparison import Result, run_contenders
from fuzzcli.analysis.comparing.contenders import Contender, Fixed, Learned, Standard
from fuzzcli.analysis.comparing.plan import Plan, folds_plan, hold_out_plan
from fuzzcli.analysis.evaluating.outcomes import Target
from fuzzcli.api.sources import load_model, load_table
from fuzzcli.engine.program import infer
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.model.arrays import Floats
from fuzzcli.stats.folds import splits
from fuzzcli.stats.significance import two_proportions
from fuzzcli.tables.table import Column

METRICS = ("accuracy", "sensitivity", "specificity", "balanced_error_rate", "auc")
HEADERS = ("accuracy", "sens.", "spec.", "BER", "AUC", "best split", "rules", "CPU s")
UNMEASURED_WHEN_ZERO = ("glucose", "blood_pressure", "skin_thickness", "insulin", "bmi")


def method(name: str, **options: object) -> Learned:
    return Learned(Recipe(method=name, options=options))


def baselines(*names: str) -> dict[str, Contender]:
    return {name: Standard(name, Recipe()) for name in names}


def fixed_folds(folder: Path, name: str) -> tuple[Dataset, Plan]:
    (case,) = cases(folder, [name])
    return case.data, Plan("the fixed folds", [list(splits(case.folds))])


def report(
    title: str, data: Dataset, plan: Plan, contenders: Mapping[str, Contender], positive: str | None = None
) -> list[Result]:
    """A line for each contender, in per cent."""
    print(f"\n{title}: {plan.description}\n{'':30}" + "".join(f"{header:>11}" for header in HEADERS))
    results = run_contenders(contenders, data, Target(data.output.name, data.output.classes, positive), plan)
    for result in results:
        if result.failure:
            raise SystemExit(f"{result.name} failed: {result.failure}")
        rates = [*(result.metrics[name].value for name in METRICS), result.by_split["accuracy"].max()]
        cells = ["" if rate is None else f"{100 * rate:.2f}" for rate in rates]
        cells += ("" if each is None else f"{each:.2f}" for each in (result.rules, result.seconds))
        print(f"{result.name:30}" + "".join(f"{cell:>11}" for cell in cells), flush=True)
    return results


def dermatology(folder: Path) -> None:
    """Übeyli and Güler."""
    data, _ = fixed_folds(folder, "dermatology")
    complete = data.take(np.flatnonzero(~np.isnan(data.values).any(axis=1)))
    contenders = {
        "anfis-stack": method("anfis-stack"),
        "anfis": method("anfis"),
        **baselines("mlp", "logistic"),
    }
    report(
        f"dermatology, {len(complete)} complete rows",
        complete,
        hold_out_plan(complete, 0.5, 5, 0),
        contenders,
    )
    for seed in range(3):
        impact = train(complete.table, Recipe(method="anfis-stack", options={"seed": seed})).impact
        print(f"Terms that moved most, seed {seed}:", ", ".join(name for name, _ in impact[:3]))


def mackey_glass(folder: Path) -> None:
    """Jang's series: 16 rules and 500 epochs."""
    from anfis_toolbox import ANFISRegressor

    training, test = (
        prepare(load_table(folder / f"mackey_glass_{part}.csv"), Recipe()) for part in ("train", "test")
    )

    def ndei(predicted: Floats) -> float:
        return float(np.sqrt(np.mean((predicted.ravel() - test.target) ** 2)) / test.target.std())

    peer = ANFISRegressor(n_mfs=2, mf_type="bell", optimizer="hybrid", epochs=500, random_state=0)
    start = process_time()
    peer.fit(training.values, training.target)
    peer_seconds = process_time() - start
    print(f"\nMackey-Glass, 16 rules\n{'':30}{'NDEI':>11}{'epochs':>11}{'CPU s':>11}{'× the peer':>11}")
    print(f"{'anfis-toolbox':30}{ndei(peer.predict(test.values)):11.5f}{500:11}{peer_seconds:11.2f}")
    runs: dict[str, dict[str, float]] = {f"anfis, seed {seed}": {"seed": seed} for seed in range(5)}
    runs |= {"anfis, no early stop": {"validation": 0}, "anfis, terms untrained": {"epochs": 0}}
    for name, options in runs.items():
        start = process_time()
        fitted = train(
            training.table, Recipe(method="anfis", options={"max_rules": 16, "epochs": 500, **options})
        )
        seconds = process_time() - start
        error = ndei(infer(fitted.model, test.table).answers[test.output.name].values)
        print(f"{name:30}{error:11.5f}{len(fitted.history):11}{seconds:11.2f}{peer_seconds / seconds:11.0f}")


def wdbc(folder: Path) -> None:
    """Al-Daoud."""
    data, plan = fixed_folds(folder, "wdbc")
    rules: dict[str, Contender] = {
        f"mfrbf, {most} rules": method("mfrbf", max_rules=most) for most in (2, 3, 7, 19)
    }
    report("wdbc, all 30 inputs", data, plan, rules | baselines("logistic"), "malignant")
    kept = [*(name for name in data.table.columns if name.startswith("mean_")), data.output.header]
    ten = prepare(replace(data.table, columns={name: data.table.columns[name] for name in kept}), Recipe())
    rules |= {
        f"mfrbf, {most} full rules": method("mfrbf", max_rules=most, full_rules=True, min_correlation=0.35)
        for most in (3, 19)
    }
    for radius in (0.8, 0.5, 0.4, 0.3, 0.2):
        rules[f"anfis, radius {radius}"] = method(
            "anfis", radius=radius, max_conditions=10, terms=50, shape="gaussian"
        )
    others = baselines("mlp", "svm-linear", "svm-rbf", "kernel-ridge", "naive-bayes")
    report("wdbc, the paper's 10 inputs", ten, plan, rules | others, "malignant")


def pima(folder: Path) -> None:
    """Alby and Shivakumar."""
    data, plan = fixed_folds(folder, "pima")
    searches = {"anfis-ga": method("anfis-ga"), "anfis-ga, swarm": method("anfis-ga", search="swarm")}
    others = baselines("grnn", "logistic", "forest")
    report("pima", data, plan, {**searches, "anfis": method("anfis"), **others}, "positive")
    leaky = {"anfis-ga": method("anfis-ga"), **baselines("forest")}
    report("pima with a LEAK, gaps filled by class before the split", _leaked(data), plan, leaky, "positive")


def _leaked(data: Dataset) -> Dataset:
    """Each unmeasured value replaced by the median of its row's own class, which gives the answer away."""
    columns = dict(data.table.columns)
    for header in UNMEASURED_WHEN_ZERO:
        values = columns[header].numbers
        medians = np.array([np.median(values[(values > 0) & (data.target == label)]) for label in (0, 1)])
        columns[header] = Column(np.where(values > 0, values, medians[data.class_indices]))
    return prepare(replace(data.table, columns=columns), Recipe())


def epilepsy(folder: Path) -> None:
    """Carvalho et al., whose rules and patients are unpublished: their two systems on other tables."""
    data, plan = fixed_folds(folder, "wbc")
    systems = {
        "nefclass": method("nefclass"),
        "kwan-cai, Einstein": method("kwan-cai"),
        "kwan-cai, min": method("kwan-cai", tnorm="min"),
    }
    _test_proportions(report("wbc", data, plan, systems, "malignant"), len(data))
    rules = load_model("epilepsy")
    data = prepare(load_table("epilepsy"), Recipe(start=rules))
    tuned = {name: Learned(replace(each.recipe, start=rules)) for name, each in systems.items()}
    title = "SYNTHETIC epilepsy table, from the model-written rules"
    results = report(
        title, data, folds_plan(data, 2, 1, 0), {**tuned, "the rules as written": Fixed(rules)}, "epileptic"
    )
    _test_proportions(results, len(data))
    print(
        f"The paper's own 102 and 110 right of 122: p = {two_proportions(102 / 122, 122, 110 / 122, 122):.2f}"
    )


def _test_proportions(results: list[Result], rows: int) -> None:
    first, second = (result.metrics["accuracy"].value or 0.0 for result in results[:2])
    print(f"Test for proportions between the first two: p = {two_proportions(first, rows, second, rows):.2f}")


EXPERIMENTS = {
    each.__name__.replace("_", "-"): each for each in (dermatology, mackey_glass, wdbc, pima, epilepsy)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for name in arguments.only:
            EXPERIMENTS[name](arguments.folder)


if __name__ == "__main__":
    main()
