"""How well `fuzz train --from` repairs files with badly placed terms, by 5-fold cross-validation.

    python benchmarks/tuning.py

The numeric tables are synthetic: a bundled ruleset's own answers on random inputs, plus Gaussian noise.
"""

from time import process_time

import numpy as np

from fuzzcli.analysis.evaluating.crossvalidation import cross_validate
from fuzzcli.analysis.evaluating.evaluation import Evaluation, evaluate
from fuzzcli.api.sources import load_model, load_source, load_table
from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.model.model import Model
from fuzzcli.stats.folds import assign_folds
from fuzzcli.tables.table import Column, Table

FOLDS, ROWS = 5, 500
PIMA = """
INPUT glucose low = falling(10, 30) high = rising(190, 260)
INPUT bmi lean = falling(5, 10) obese = rising(55, 70)
INPUT age young = falling(22, 30)
OUTPUT diabetes CLASSES negative, positive
IF glucose IS high AND bmi IS obese THEN diabetes IS positive
IF glucose IS low OR bmi IS lean THEN diabetes IS negative
RULE youth LOCKED IF age IS young THEN diabetes IS negative WITH 0.5
"""
DAMAGE = {
    "tipper": {
        "partition(0, 5, 10)": "partition(0, 1.5, 4)",
        "falling(1, 3)": "falling(4, 6)",
        "rising(7, 9)": "rising(9.5, 10)",
        "triangle(0, 5, 10)": "triangle(5, 10, 15)",
        "triangle(20, 25, 30)": "triangle(15, 20, 25)",
    },
    "fan": {
        "partition(18, 25, 32)": "partition(10, 14, 20)",
        "partition(40, 70)": "partition(80, 95)",
        "3 * temperature - 45": "temperature + 10",
        "2 * temperature + 0.1": "0.5 * temperature + 0.3",
    },
}
NOISE = {"tipper": 0.5, "fan": 2.0}


def damaged(name: str) -> Model:
    text = load_source(name).text
    for old, new in DAMAGE[name].items():
        assert old in text
        text = text.replace(old, new)
    return parse(text)


def synthetic(name: str) -> Table:
    model, random = load_model(name), np.random.default_rng(0)
    columns = {each.name: Column(random.uniform(*each.range, ROWS)) for each in model.inputs if each.range}
    ((output, answer),) = infer(model, Table(columns, ROWS)).answers.items()
    return Table(columns | {output: Column(answer.values + random.normal(0, NOISE[name], ROWS))}, ROWS)


def summary(evaluation: Evaluation) -> str:
    name = "accuracy" if evaluation.target.classes else "rmse"
    return f"{name} {evaluation.metrics[name].value:.3f}, {evaluation.undecided} undecided"


def measure(name: str, model: Model, table: Table) -> None:
    recipe, began = Recipe(start=model), process_time()
    data = prepare(table, recipe)
    folds = assign_folds(data.target, FOLDS, 0, classes=bool(data.output.classes))
    after = cross_validate(lambda rows: train(rows, recipe).model, data.table, data.output, folds)
    seconds = (process_time() - began) / FOLDS
    print(f"{name:8}{summary(evaluate(model, table))} → {summary(after)}; {seconds:.2f} CPU s a fit")


if __name__ == "__main__":
    measure("pima", parse(PIMA), load_table("pima"))
    for ruleset in DAMAGE:
        measure(ruleset, damaged(ruleset), synthetic(ruleset))
