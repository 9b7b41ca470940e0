"""CPU seconds of `fuzz check` on generated rule files, whole process and by stage.

python benchmarks/checking.py
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from measuring import FUZZ, cost

from fuzzcli.analysis.checking.check import check
from fuzzcli.language.parser import parse

Premise = Iterable[tuple[int, int]]
"""Pairs of an input's and a term's number."""


def rule_file(inputs: int, terms: int, premises: Iterable[Premise]) -> str:
    names, peaks = ", ".join(f"t{at}" for at in range(terms)), ", ".join(map(str, range(terms)))
    lines = [f"INPUT x{at} RANGE 0 TO {terms - 1}\n  {names} = partition({peaks})" for at in range(inputs)]
    lines.append("OUTPUT y CLASSES a, b")
    for number, premise in enumerate(premises):
        tests = " AND ".join(f"x{at} IS t{term}" for at, term in premise)
        lines.append(f"IF {tests} THEN y IS {'ab'[number % 2]}")
    return "\n".join(lines)


def scattered(rules: int, conditions: int) -> str:
    """Random rules on 14 inputs. Short ones cover so much that the search must work hardest."""
    draw = random.Random(0)
    chosen = (sorted(draw.sample(range(14), conditions)) for _ in range(rules))
    return rule_file(14, 3, ([(at, draw.randrange(3)) for at in inputs] for inputs in chosen))


def full_grid(inputs: int) -> str:
    """A rule for every combination of ten terms, so that the search must prove that there is no gap."""
    return rule_file(inputs, 10, map(enumerate, product(range(10), repeat=inputs)))


def workloads() -> Iterator[tuple[str, str]]:
    for conditions in (14, 3, 2):
        yield f"14 inputs, {conditions} conditions a rule", scattered(149, conditions)
    for conditions, rules in product((14, 5), (1_000, 10_000)):
        yield f"14 inputs, {conditions} conditions a rule", scattered(rules, conditions)
    for inputs in (3, 4):
        yield f"full grid of {inputs} inputs", full_grid(inputs)


def process_seconds(text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.fuzz")
        path.write_text(text, encoding="utf-8")
        return cost(FUZZ, "check", path).seconds


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    check(parse(scattered(3, 2)))
    print("| File | Rules | Gaps | Parse | Check | Whole process |\n| --- | --- | --- | --- | --- | --- |")
    for name, text in workloads():
        start = time.process_time()
        model = parse(text)
        parsed = time.process_time()
        codes = {each.code for each in check(model)}
        seconds = (parsed - start, time.process_time() - parsed, process_seconds(text))
        gaps = "found" if "gap" in codes else "search stopped" if "gap-search-stopped" in codes else "none"
        print(f"| {name} | {len(model.rules):,} | {gaps} | {' | '.join(f'{each:.2f}' for each in seconds)} |")


if __name__ == "__main__":
    main()
