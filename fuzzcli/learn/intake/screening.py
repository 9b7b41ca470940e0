"""Traps in a table that make a model look better than it is. Each is called out, and nothing is changed."""

from collections.abc import Iterator

import numpy as np

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.intake.columns import FEW
from fuzzcli.learn.intake.repeats import repeated_ids, repeated_rows
from fuzzcli.learn.settings import typed
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.notices import warning
from fuzzcli.model.wording import listed, rounded_text

SAMPLE = 20_000
"""Columns are judged on at most this many rows, evenly spaced."""
TINY_CLASS = 5
_MOST_WILD, _WILD_RATIO = 5, 10
"""Up to this many targets are wild if they lie this many times as far from the median as any other."""
_PLACEHOLDERS = (-9999, -999, -99, -9, -1, 99, 999, 9999, 99999)
_SYNONYMS = ("y yes true", "n no false", "m male", "f female", "pos positive", "neg negative")


def screen(data: Dataset, *, from_file: bool = False) -> list[Diagnostic]:
    """Every warning that can be given before learning; `from_file` where a rule file declares the inputs."""
    sample = data if len(data) <= SAMPLE else data.take(np.linspace(0, len(data) - 1, SAMPLE, dtype=np.intp))
    repeats = [*repeated_rows(data), *repeated_ids(data)]
    return [
        *_give_aways(sample, from_file),
        *_spikes(sample),
        *_wild_targets(data),
        *_tiny_classes(data),
        *_synonyms(data),
        *repeats,
    ]


def _give_aways(data: Dataset, from_file: bool) -> Iterator[Diagnostic]:
    if len(data) < 30 or len(data.inputs) < 2:
        return
    for index, each in enumerate(data.inputs):
        if _explained_share(data, index) >= (0.93 if data.output.classes else 0.99):
            message = f'column "{each.header}" gives "{data.output.header}" away almost exactly'
            remedy = "take it out of the rule file" if from_file else f"add {typed('ignore', [each.header])}"
            yield warning("gives-target-away", message, f"if it is not known before the answer is, {remedy}")


def _explained_share(data: Dataset, index: int) -> float:
    """The share of the constant answer's error that one column removes, on rows that it has not seen.

    Each row is predicted by its neighbour in the column's order, so any step, code or gap counts.
    """
    column = data.values[:, index]
    # Ties are shuffled, or else a table sorted by its target would make every column look telling.
    shuffled = np.random.default_rng(0).permutation(len(data))
    order = shuffled[np.argsort(column[shuffled], kind="stable")]
    if not data.output.classes:
        ranks = np.unique(data.target, return_inverse=True)[1][order]
        return float(1 - np.mean(np.diff(ranks) ** 2.0) / (2 * ranks.var() or 1))
    classes = data.class_indices[order]
    shares = data.class_counts / len(data)
    needed = int(np.count_nonzero(shares)) - 1
    if data.inputs[index].categories:
        needed = min(len(data.inputs[index].categories), len(data) // 10)
    by_chance = len(data) * (1 - shares @ shares)
    if by_chance <= 5 * needed:
        return 0.0
    return float(1 - (np.count_nonzero(np.diff(classes)) - needed) / by_chance)


def _spikes(data: Dataset) -> Iterator[Diagnostic]:
    numeric = [(each, data.known(at)) for at, each in enumerate(data.inputs) if not each.categories]
    for value in (0, *_PLACEHOLDERS):
        gaps = {each.header: gap for each, known in numeric if (gap := _gap(known, value))}
        # An amount may truly be nil: its zeros are suspect only where a table plainly writes 0 for unknown.
        if gaps and (value or max(gaps.values()) >= 0.3):
            headers = list(gaps)
            message = f"{value} looks like a missing value in {', '.join(headers)}"
            remedy = typed("missing", (f"{header}={value}" for header in headers))
            yield warning("spike", message, f"if it is, add {remedy}")


def _gap(known: Floats, value: float) -> float:
    """How far a repeated value stands from all others, up to 1; 0 if a count or an amount runs down to it."""
    others = known[known != value]
    repeats = len(known) - len(others)
    if not repeats or len(distinct := np.unique(others)) < 2:
        return 0.0
    if distinct[0] < value < distinct[-1] or (value == -1 and distinct[0] < 0):
        return 0.0
    nearest, near, far = np.quantile(np.abs(others - value), [0, 0.01, 0.9])
    if abs(value) >= 99 and nearest > np.ptp(distinct):
        return 1.0
    if not 3 <= repeats <= len(others) or len(distinct) <= FEW:
        return 0.0
    # A large spike is suspect across a small gap, a few rows only across a wide one.
    needed = (0.04 if repeats >= 0.1 * len(known) and value != 99 else 0.25) * (far - near)
    apart = near >= needed and nearest >= max(needed / 2, 4 * np.median(np.diff(distinct)))
    return float(near / far) if apart else 0.0


def _wild_targets(data: Dataset) -> Iterator[Diagnostic]:
    if data.output.classes or len(data) < 20:
        return
    distances = np.abs(data.target - np.median(data.target))
    farthest = np.argsort(-distances, kind="stable")[: min(_MOST_WILD, len(data) // 20) + 1]
    others = distances[farthest[1:]]
    if not (steps := np.flatnonzero((distances[farthest[:-1]] > _WILD_RATIO * others) & (others > 0))).size:
        return
    wild, table, header = np.sort(farthest[: steps[-1] + 1]), data.table, data.output.header
    cells = [table.column(header).text(row) for row in wild]
    if table.lines is not None:
        cells = [f"{cell} on line {line}" for cell, line in zip(cells, table.lines[wild], strict=True)]
    rest = np.delete(data.target, wild)
    span = f"{rounded_text(rest.min())} to {rounded_text(rest.max())}"
    message = f'the target "{header}" is {listed(cells)}, and otherwise {span}'
    remedy = typed("missing", (f"{header}={table.column(header).text(row)}" for row in wild))
    yield warning("wild-target", message, f"the rules will bend to fit that; correct it, or add {remedy}")


def _tiny_classes(data: Dataset) -> Iterator[Diagnostic]:
    if not data.output.classes:
        return
    counts = zip(data.output.classes, data.class_counts, strict=True)
    if tiny := [f"{label} ({count})" for label, count in counts if 0 < count < TINY_CLASS]:
        message = f"too few rows to learn or check: {', '.join(tiny)}"
        yield warning("tiny-class", message, "correct the label if it is a typo, or merge it into another")


def _synonyms(data: Dataset) -> Iterator[Diagnostic]:
    columns = [(each.header, each.categories) for each in data.inputs if each.categories]
    for header, labels in (*columns, (data.output.header, data.output.classes)):
        alike = ([label for label in labels if label.casefold() in words.split()] for words in _SYNONYMS)
        if pairs := [" and ".join(each) for each in alike if each[1:]]:
            message = f'column "{header}" has {pairs[0]}, which are read as different'
            yield warning("synonyms", message, "if they mean the same, spell them alike")
