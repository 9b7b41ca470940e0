"""Accuracy, size and fitting time of a method on tables with fixed folds, beside its peers.

    python benchmarks/accuracy.py FOLDER [--method M] [--peers linear forest ex-fuzzy] [--shuffled]
    python benchmarks/accuracy.py --million

FOLDER holds NAME.csv, whose last column is the target, and folds/NAME.txt, with each row's fold number.
"""

import argparse
import resource
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from accuracy_folds import Case, Figures, Learner, cases, cross_validate, mean, rule_learner
from accuracy_peers import PEERS
from threadpoolctl import threadpool_limits

from fuzzcli.analysis.training.estimate import Validation
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.method import METHOD_NAMES, find_method, silent
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import fit, fold_fitter

HEADERS = ("score %", "Brier", "rules", "conditions", "CPU s")
DECIMALS = (2, 4, 1, 1, 3)


def show(table: str, learner: str, figures: Figures) -> None:
    values = figures._replace(score=100 * figures.score)
    cells = (
        "" if np.isnan(each) else f"{each:.{digits}f}" for each, digits in zip(values, DECIMALS, strict=True)
    )
    print(f"{table:22}{learner:12}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def compare(chosen: list[Case], learners: dict[str, Learner]) -> None:
    """A line for each table and learner, then the means. The score is accuracy or R²."""
    print(f"{'table':22}{'learner':12}" + "".join(f"{header:>11}" for header in HEADERS))
    results: dict[tuple[str, str], list[Figures]] = defaultdict(list)
    for case in chosen:
        for name, learner in learners.items():
            if name != "ex-fuzzy" or case.data.output.classes:
                figures = cross_validate(case, learner)
                results[case.data.task, name].append(figures)
                show(case.name, name, figures)
    print()
    for (task, name), each in sorted(results.items()):
        show(f"{len(each)} {task}", name, mean(each))


def shuffled(chosen: list[Case], recipe: Recipe) -> None:
    """With each target shuffled: the estimate that `fuzz train` prints, and what the best constant gets."""
    print(f"{'table':22}{'score %':>11}{'constant %':>11}{'rules':>11}")
    results: dict[str, list[tuple[float, float, int]]] = defaultdict(list)
    for seed, case in enumerate(chosen):
        table, header = case.data.table, case.data.output.header
        target = table.column(header).take(np.random.default_rng(seed).permutation(table.rows))
        data = prepare(replace(table, columns={**table.columns, header: target}), recipe)
        metrics = Validation.of(data, None, 0).run(fold_fitter(data, recipe), silent).metrics
        score = metrics["accuracy" if data.output.classes else "r2"].value or 0.0
        constant = data.class_counts.max() / len(data) if data.output.classes else 0.0
        result = 100 * score, 100 * constant, len(fit(data, recipe).model.rules)
        results[data.task].append(result)
        print(f"{case.name:22}" + "".join(f"{each:11.1f}" for each in result), flush=True)
    print()
    for task, each in results.items():
        print(f"{f'{len(each)} {task}':22}" + "".join(f"{figure:11.2f}" for figure in np.mean(each, axis=0)))


def million(method: str) -> None:
    """The whole `fuzz train` command, its estimate included, on a synthetic table of 20 inputs."""
    random = np.random.default_rng(0)
    x = random.normal(size=(20, 1_000_000)).round(3)
    log_odds = 2 * x[0] - x[1] + 3 * (x[2] > 0.5) * (x[3] < 0) + 2 * np.abs(x[4]) + x[5] * x[6] - 2
    labels = random.logistic(size=len(log_odds)) < log_odds
    columns = {f"x{at}": column for at, column in enumerate(x)} | {"y": np.where(labels, "yes", "no")}
    with TemporaryDirectory() as folder:
        pl.DataFrame(columns).write_csv(Path(folder, "million.csv"))
        command = [str(Path(sys.executable).with_name("fuzz")), "train", "million.csv", "--method", method]
        subprocess.run(command, cwd=folder, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"\nThe true model's accuracy is {np.mean((log_odds > 0) == labels):.1%}.")
    print(f"{usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 2**20:.2f} GB at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--method", choices=METHOD_NAMES, default=METHOD_NAMES[0])
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="for the method")
    parser.add_argument("--tables", nargs="+", default=(), metavar="NAME")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=["linear"])
    parser.add_argument("--shuffled", action="store_true", help="shuffle each table's target")
    parser.add_argument("--million", action="store_true", help="time a million synthetic rows instead")
    arguments = parser.parse_args()
    if arguments.million:
        return million(arguments.method)
    if arguments.folder is None:
        parser.error("give a FOLDER of tables")
    recipe = Recipe(method=arguments.method, options=dict(each.split("=", 1) for each in arguments.option))
    tasks = find_method(arguments.method).tasks
    chosen = [case for case in cases(arguments.folder, arguments.tables) if case.data.task in tasks]
    peers = {name: PEERS[name] for name in arguments.peers}
    with threadpool_limits(1):
        if arguments.shuffled:
            return shuffled(chosen, recipe)
        return compare(chosen, {arguments.method: rule_learner(recipe), **peers})


if __name__ == "__main__":
    main()
