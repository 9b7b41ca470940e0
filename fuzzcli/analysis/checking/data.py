"""What only a table can show: idle rules, wrong rules and undecided rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from fuzzcli.analysis.checking.findings import Finding, as_note, finding
from fuzzcli.analysis.evaluating.coverage import CoverageCounter, RuleCoverage
from fuzzcli.analysis.evaluating.truth import read_truth
from fuzzcli.analysis.rows import slices
from fuzzcli.engine.inference import Answer
from fuzzcli.engine.program import Program
from fuzzcli.model.arrays import Floats
from fuzzcli.model.statements import Output
from fuzzcli.model.wording import counted, listed_in_part
from fuzzcli.tables.table import Table

_EXAMPLES = 5
_FEWEST_ROWS = 5
_CELLS_AT_ONCE = 2**22


def check_data(program: Program, batches: Iterable[Table]) -> Iterator[Finding]:
    model, rows = program.model, 0
    firings = [_Firing(program, output) for output in model.outputs]
    verdicts = [_Verdicts(program, output) for output in model.outputs if model.kind(output) == "class"]
    step = max(256, _CELLS_AT_ONCE // (1 + model.condition_count))
    for batch in batches:
        for table in slices(batch, step):
            answers = program.run(table, detail=True).answers
            for firing in firings:
                firing.add(answers[firing.output.name], rows)
            rows += table.rows
        for each in verdicts:
            each.add(batch)
    for firing in firings:
        yield from firing.findings(rows)
    for each in verdicts:
        yield from each.findings()


class _Firing:
    """Which of an output's rules have fired, and which rows it left undecided."""

    def __init__(self, program: Program, output: Output) -> None:
        self.output, self._links = output, program.model.links(output)
        self._fired = np.zeros(len(self._links), dtype=bool)
        self._undecided: Counter[str] = Counter()
        self._examples: dict[str, list[int]] = {}

    def add(self, answer: Answer, rows_before: int) -> None:
        assert answer.strengths is not None and answer.shares is not None
        # A strength that an empty cell leaves open is NaN, and one that underflows still has a share.
        self._fired |= ((answer.strengths != 0) | (np.abs(answer.shares) > 0)).any(axis=0)
        codes, texts = answer.status_texts()
        for code in np.unique(codes[~answer.decided]):
            rows, examples = np.flatnonzero(codes == code), self._examples.setdefault(texts[code], [])
            self._undecided[texts[code]] += len(rows)
            examples += (rows[: _EXAMPLES - len(examples)] + rows_before + 1).tolist()

    def findings(self, rows: int) -> Iterator[Finding]:
        output, of_rows = self.output, counted(rows, "row")
        for at in np.flatnonzero(~self._fired):
            yield finding(
                "idle-rule", self._links[at].rule, f"this rule never fires on the table's {of_rows}"
            )
        if self._undecided and not output.hidden:
            message = f"{output.name} is undecided on {self._undecided.total():,} of {of_rows}"
            details = (self._status_line(*each) for each in self._undecided.most_common(10))
            yield finding("undecided-rows", output, message, "see why with fuzz explain --row", *details)

    def _status_line(self, status: str, count: int) -> str:
        rows = [str(row) for row in self._examples[status]]
        return f"{'Row' if count == 1 else 'Rows'} {listed_in_part(rows, count)}: {status}"


class _Verdicts:
    """How often each rule of a class output is right, if the table has that output's column."""

    def __init__(self, program: Program, output: Output) -> None:
        self._output, self._counter = output, CoverageCounter(program, output)
        self._points = program.model.gives_probabilities(output)
        self._counts: Floats | None = None
        """The rules' counts against the true classes, and against the model's own answers."""
        self._class_sizes = np.zeros(len(output.classes))

    def add(self, table: Table) -> None:
        if table.find(self._output.header):
            truth = read_truth(table, self._output)
            outcomes, true = self._counter.run(table, truth)
            answered = self._counter.run(table, outcomes.predicted)[1] if self._points else true
            self._counts = np.stack([true, answered]) + (0.0 if self._counts is None else self._counts)
            self._class_sizes += (truth[:, None] == np.arange(len(self._class_sizes))).sum(axis=0)

    def findings(self) -> Iterator[Finding]:
        if self._counts is None:
            return
        true, answered = (self._counter.rules(each, int(self._class_sizes.sum())) for each in self._counts)
        for entry, followed in zip(true, answered, strict=True):
            if self._is_mostly_wrong(entry):
                hits = round(entry.rows * (entry.precision.value or 0))
                right = f"right on {hits:,} of the {entry.rows:,} rows that it covers"
                found = finding("mostly-wrong", entry.link.rule, f"this rule is {right}")
                harmless = self._points and (followed.precision.value or 0) <= (entry.precision.high or 0)
                yield replace(as_note(found), help="other rules make up for it") if harmless else found

    def _is_mostly_wrong(self, entry: RuleCoverage) -> bool:
        precision, conclusion = entry.precision, entry.link.conclusion
        if precision.value is None or precision.high is None or entry.rows < _FEWEST_ROWS:
            return False
        if not self._points:
            return precision.value < 0.5
        # Points are evidence, not verdicts: 30% is a good sign of a class that has 5% of all rows.
        usual = self._class_sizes[self._output.classes.index(str(conclusion.value))] / self._class_sizes.sum()
        return bool(precision.high < min(0.5, usual if conclusion.weight > 0 else 1 - usual))
