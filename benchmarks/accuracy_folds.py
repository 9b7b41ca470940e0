"""Running a learner on tables with fixed folds.

A folder holds NAME.csv, whose last column is the target, and folds/NAME.txt, with each row's fold number.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

from fuzzcli.api.sources import load_table
from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.stats.folds import Split, splits


@dataclass(frozen=True)
class Case:
    name: str
    data: Dataset
    folds: Ints


class Guess(NamedTuple):
    """What a learner made of one fold."""

    values: Floats
    """Each test row's number or class index; NaN where undecided."""
    probabilities: Floats | None
    seconds: float
    rules: float = np.nan
    conditions: float = np.nan


class Figures(NamedTuple):
    score: float
    """Accuracy, with an undecided row counted as wrong; or R²."""
    brier: float
    """The squared error of the probabilities, summed over the classes."""
    rules: float
    conditions: float
    seconds: float


Learner = Callable[[Dataset, Split], Guess]


def cases(folder: Path, names: Sequence[str] = ()) -> Iterator[Case]:
    for name in names or sorted(path.stem for path in (folder / "folds").glob("*.txt")):
        table = load_table(folder / f"{name}.csv")
        # Naming the columns keeps them all, so that the peers get every one.
        data = prepare(table, Recipe(features=tuple(table.columns)[:-1]))
        yield Case(name, data, np.loadtxt(folder / "folds" / f"{name}.txt", dtype=np.intp))


def rule_learner(recipe: Recipe) -> Learner:
    """Trains as `fuzz train` does, and scores the text that it would write."""

    def learn(data: Dataset, split: Split) -> Guess:
        training, test = map(data.table.take, split)
        start = process_time()
        text = print_model(train(training, replace(recipe, task=data.task)).model)
        seconds = process_time() - start
        model = parse(text)
        (output,) = model.visible_outputs
        answer = infer(model, test).answers[output.name]
        size = len(model.rules), model.condition_count
        if not output.classes:
            return Guess(answer.values, None, seconds, *size)
        # A fold can lack a class, which shifts the indices of the others.
        places = np.array([data.output.classes.index(label) for label in output.classes])
        values = np.where(answer.decided, places[answer.class_indices], np.nan)
        if answer.scores is None or not model.gives_probabilities(output):
            return Guess(values, None, seconds, *size)
        return Guess(values, spread(np.nan_to_num(answer.scores), places, data), seconds, *size)

    return learn


def spread(probabilities: Floats, places: Ints, data: Dataset) -> Floats:
    """Probabilities of some classes, as a column for each class of the whole table."""
    return probabilities @ np.eye(len(data.output.classes))[places]


def cross_validate(case: Case, learner: Learner) -> Figures:
    """The mean over the folds."""
    return mean([_figures(case.data, split, learner(case.data, split)) for split in splits(case.folds)])


def mean(figures: Sequence[Figures]) -> Figures:
    return Figures(*np.mean(figures, axis=0))


def _figures(data: Dataset, split: Split, guess: Guess) -> Figures:
    training, test = split
    truth, brier = data.target[test], np.nan
    if data.output.classes:
        score = np.mean(guess.values == truth)
    else:
        values = np.nan_to_num(guess.values, nan=data.target[training].mean())
        score = 1 - np.mean((values - truth) ** 2) / truth.var()
    if guess.probabilities is not None:
        certain = np.eye(len(data.output.classes))[data.class_indices[test]]
        brier = ((guess.probabilities - certain) ** 2).sum(axis=1).mean()
    return Figures(float(score), float(brier), guess.rules, guess.conditions, guess.seconds)
