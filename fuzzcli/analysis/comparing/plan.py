"""How a table is split to compare methods: folds, a hold-out, a folds file, or not at all."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fuzzcli.analysis.evaluating.crossvalidation import splitting_word
from fuzzcli.learn.dataset import Dataset
from fuzzcli.model.arrays import Bools, Ints
from fuzzcli.model.diagnostics import Span, error
from fuzzcli.stats.folds import Split, assign_folds, hold_out, splits
from fuzzcli.tables.decoding import decode

ALWAYS_TRAIN = -1
"""In a folds file, a row that is never tested."""


@dataclass(frozen=True)
class Plan:
    description: str
    repeats: list[list[Split]]
    """Within one repeat, no row is tested twice."""

    @property
    def splits(self) -> list[Split]:
        return [split for repeat in self.repeats for split in repeat]

    @property
    def test_to_train(self) -> float:
        return sum(len(each.test) for each in self.splits) / sum(len(each.train) for each in self.splits)


def folds_plan(data: Dataset, k: int, repeats: int, seed: int) -> Plan:
    """The first repeat has the folds that `fuzz train` uses with this seed."""
    classes = bool(data.output.classes)
    assignments = (
        assign_folds(data.target, k, seed + repeat, classes=classes, groups=data.groups)
        for repeat in range(repeats)
    )
    description = f"{splitting_word(data)} {k}-fold cross-validation{_times(repeats)}"
    return Plan(description, [list(splits(folds)) for folds in assignments])


def hold_out_plan(data: Dataset, share: float, repeats: int, seed: int) -> Plan:
    classes = bool(data.output.classes)
    held = [
        [hold_out(data.target, share, seed + repeat, classes=classes, groups=data.groups)]
        for repeat in range(repeats)
    ]
    return Plan(f"a {splitting_word(data)} hold-out of {len(held[0][0].test):,} rows{_times(repeats)}", held)


def whole_plan(data: Dataset) -> Plan:
    """For fixed files, which need no rows to learn from."""
    return Plan("every row as one test set", [[Split(np.arange(0), np.arange(len(data)))]])


def file_plan(data: Dataset, path: str, labelled: Bools) -> Plan:
    """From a file with a line for each row of the table, labelled or not, and a column for each repeat."""
    numbers = _read_folds(path)
    if len(numbers) != len(labelled):
        message = f"the file gives folds for {len(numbers):,} rows, but the table has {len(labelled):,}"
        raise error("bad-folds", message, path=path)
    repeats = []
    for folds in numbers[labelled].T:
        if len(np.unique(folds)) < 2:
            raise error("bad-folds", "every row is in one fold, which leaves none to learn from", path=path)
        if data.groups is not None and _parts_a_group(folds, data.groups):
            raise error("bad-folds", "rows of one group are in different folds", path=path)
        repeats.append([split for split in splits(folds) if folds[split.test[0]] != ALWAYS_TRAIN])
    count = "the test set" if len(repeats[0]) == 1 else f"the {len(repeats[0])} folds"
    return Plan(f"{count} of {Path(path).name}{_times(len(repeats))}", repeats)


def _parts_a_group(folds: Ints, groups: Ints) -> bool:
    return bool(np.unique([groups, folds], axis=1).shape[1] > len(np.unique(groups)))


def _read_folds(path: str) -> Ints:
    rows: list[list[str]] = []
    for number, line in enumerate(decode(Path(path).read_bytes(), path).splitlines(), start=1):
        cells = re.findall(r'[^\s,;"]+', line)
        whole = all(re.fullmatch(r"-1|[0-9]{1,9}", cell) for cell in cells)
        if not cells or (not whole and not rows):
            continue  # A header.
        if not whole or (rows and len(cells) != len(rows[0])):
            advice = "each line holds one row's fold, as a whole number for each repeat"
            raise error("bad-folds", f'cannot read "{line[:40]}"', advice, path=path, span=Span(number))
        rows.append(cells)
    return np.array(rows, dtype=np.intp)


def _times(repeats: int) -> str:
    return f", repeated {repeats} times" if repeats > 1 else ""
