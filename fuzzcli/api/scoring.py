"""Scoring a table file of any length."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from fuzzcli.engine.inference import Answer, Status
from fuzzcli.engine.program import Program
from fuzzcli.model.labels import label_key
from fuzzcli.model.statements import Output
from fuzzcli.tables.parallel import map_in_order
from fuzzcli.tables.reader import Batch, TableFile
from fuzzcli.tables.writers.sink import Added, Labels, Sink


@dataclass
class Tally:
    rows: int = 0
    undecided: int = 0
    """Rows that are undecided in any output."""
    statuses: dict[str, Counter[str]] = field(default_factory=dict)
    """By output, how many rows have each status, such as `missing: age`."""

    def add(self, other: "Tally") -> None:
        self.rows += other.rows
        self.undecided += other.undecided
        for output, counts in other.statuses.items():
            self.statuses.setdefault(output, Counter()).update(counts)

    def by_status(self, output: str) -> dict[str, int]:
        """The counts without their causes, from `ok` down."""
        counts: Counter[str] = Counter()
        for text, rows in self.statuses[output].items():
            counts[text.partition(":")[0]] += rows
        return {status.word: counts[status.word] for status in reversed(Status) if counts[status.word]}


def added_names(outputs: Sequence[Output], taken: Collection[str] = ()) -> list[str]:
    """The names of the added columns. Where one is taken, all of that output's end in `_2`, or `_3`, …"""
    keys = {label_key(name) for name in taken}
    names: list[str] = []
    for output in outputs:
        classes = (
            f"class_{each}" if label_key(each) in ("predicted", "status") else each for each in output.classes
        )
        plain = [f"{output.name}_{part}" for part in ("predicted", *classes, "status")]
        choices = ([name + (f"_{number}" if number > 1 else "") for name in plain] for number in count(1))
        free = next(choice for choice in choices if keys.isdisjoint(map(label_key, choice)))
        names += free
        keys.update(map(label_key, free))
    return names


def score_rows(
    program: Program,
    outputs: Sequence[Output],
    source: TableFile,
    sink: Sink,
    report: Callable[[float], None],
) -> Tally:
    """Send every row to the sink with the columns of `added_names`, in order, working on all cores."""

    def score(batch: Batch) -> tuple[Callable[[], object], Tally, float | None]:
        inference = program.run(batch.table)
        added, tally = _results([inference.answers[output.name] for output in outputs], batch.table.rows)
        return sink.prepare(batch.block, added), tally, batch.done

    total = Tally()
    with closing(map_in_order(score, source.batches())) as results:
        for write, tally, done in results:
            write()
            total.add(tally)
            if done is not None:
                report(done)
    return total


def _results(answers: Sequence[Answer], rows: int) -> tuple[list[Added], Tally]:
    added: list[Added] = []
    tally = Tally(rows)
    decided = np.ones(rows, dtype=bool)
    for answer in answers:
        statuses = Labels(*answer.status_texts())
        added += [*_predictions(answer), statuses]
        counts = np.bincount(statuses.codes).tolist()
        tally.statuses[answer.output.name] = Counter(dict(zip(statuses.texts, counts, strict=True)))
        decided &= answer.decided
    tally.undecided = rows - int(decided.sum())
    return added, tally


def _predictions(answer: Answer) -> Iterator[Added]:
    if answer.scores is None:
        yield answer.values
    else:
        yield Labels(answer.class_indices, answer.output.classes)
        yield from np.ascontiguousarray(answer.scores.T)
