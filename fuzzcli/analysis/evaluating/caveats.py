"""What a reader of an evaluation must be told beside its figures."""

from collections.abc import Iterator

from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.outcomes import Target
from fuzzcli.engine.inference import Status
from fuzzcli.model.wording import counted

THRESHOLD_CAVEAT = "A threshold picked from this table needs checking on other rows."


def undecided_text(rows: int, target: Target) -> str:
    fate = "counted as wrong" if target.classes else "left out of the errors"
    return f"{counted(rows, 'row')} undecided, {fate}"


def undecided_causes(evaluation: Evaluation) -> str:
    """`3 missing, 1 tie`."""
    return _statuses_text(evaluation, Status.BAD_VALUE, Status.TIE)


def caveats(evaluation: Evaluation) -> Iterator[str]:
    """A line for each kind of row that got no plain answer, or has no label."""
    if evaluation.undecided:
        yield f"{undecided_text(evaluation.undecided, evaluation.target)}: {undecided_causes(evaluation)}"
    if reserved := _statuses_text(evaluation, Status.DEFAULT, Status.FILLED):
        yield f"Decided with a caveat: {reserved}"
    if evaluation.unlabelled:
        yield f"{counted(evaluation.unlabelled, 'row')} without a label, left out"


def _statuses_text(evaluation: Evaluation, first: Status, last: Status) -> str:
    counts = evaluation.statuses.items()
    return ", ".join(f"{count:,} {status.word}" for status, count in counts if first <= status <= last)
