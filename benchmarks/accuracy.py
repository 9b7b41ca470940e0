"""Accuracy, size and fitting time of a method on tables with fixed folds, beside its peers.

    python benchmarks/accuracy.py FOLDER [--method M] [--peers linear forest ex-fuzzy] [--shuffled] [--million]

FOLDER holds NAME.csv, whose last column is the target, and folds/NAME.txt, with each row's fold number.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from accuracy_folds import Case, Figures, Learner, cases, cross_validate, mean, rule_learner
from accuracy_peers import PEERS
from threadpoolctl import threadpool_limits

from fuzzcli.learn.method import METHOD_NAMES, find_method
from fuzzcli.learn.recipe import Recipe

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", choices=METHOD_NAMES, default=METHOD_NAMES[0])
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="for the method")
    parser.add_argument("--tables", nargs="+", default=(), metavar="NAME")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=["linear"])
    arguments = parser.parse_args()
    recipe = Recipe(method=arguments.method, options=dict(each.split("=", 1) for each in arguments.option))
    tasks = find_method(arguments.method).tasks
    chosen = [case for case in cases(arguments.folder, arguments.tables) if case.data.task in tasks]
    with threadpool_limits(1):
        compare(
            chosen,
            {arguments.method: rule_learner(recipe), **{name: PEERS[name] for name in arguments.peers}},
        )


if __name__ == "__main__":
    main()
