"""Scoring a table file of any length."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from fuzzcli.engine.inference import Answer, Status
from fuzzcli.engine.program import Program
from fuzzcli.model.statements import Output
from fuzzcli.tables.parallel import map_in_order
from fuzzcli.tables.reader import Batch, TableFile
from fuzzcli.tables.writers.sink import Added, Labels, Sink


@dataclass
class StatusTally:
    rows: int = 0
    undecided: int = 0
    """Rows that are undecided in any output."""
    statuses: dict[str, Counter[str]] = field(default_factory=dict)
    """By output, how many rows have each status, such as `missing: age`."""

    def add(self, other: "StatusTally") -> None:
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


def score_rows(
    program: Program,
    outputs: Sequence[Output],
    source: TableFile,
    sink: Sink,
    report: Callable[[float], None],
) -> StatusTally:
    """Send every row to the sink with the columns of `added_names`, in order, working on all cores."""

    def score(batch: Batch) -> tuple[Callable[[], object], StatusTally, float | None]:
        inference = program.run(batch.table)
        added, tally = _results([inference.answers[output.name] for output in outputs], batch.table.rows)
        return sink.prepare(batch.block, added), tally, batch.done

    total = StatusTally()
    with closing(map_in_order(score, source.batches())) as results:
        for write, tally, done in results:
            write()
            total.add(tally)
            if done is not None:
                report(done)
    return total


def _results(answers: Sequence[Answer], rows: int) -> tuple[list[Added], StatusTally]:
    added: list[Added] = []
    tally = StatusTally(rows)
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
