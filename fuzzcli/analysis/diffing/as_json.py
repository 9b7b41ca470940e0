"""What `fuzz diff --json` prints."""

from collections.abc import Iterable

from fuzzcli.analysis.as_json import Json
from fuzzcli.analysis.diffing.answers import AnswerChanges
from fuzzcli.analysis.diffing.changes import Change
from fuzzcli.analysis.evaluating.as_json import evaluation_json


def diff_json(changes: Iterable[Change], answers: Iterable[AnswerChanges]) -> Json:
    return {"changes": changes_json(changes), "outputs": [_answers_json(each) for each in answers]}


def changes_json(changes: Iterable[Change]) -> list[Json]:
    return [change._asdict() for change in changes]


def _answers_json(changes: AnswerChanges) -> Json:
    before, after, figures = changes.before, changes.after, changes.figures
    rows = [
        {
            "row": row + 1,
            "old": before.prediction(row),
            "new": after.prediction(row),
            "old_status": before.status_text(row),
            "new_status": after.status_text(row),
            "truth": (figures.labels.text(row) or None) if figures else None,
        }
        for row in sorted(changes.changed.tolist())
    ]
    return {
        "output": after.output.name,
        "rows": len(after.values),
        "changed": len(rows),
        "better": figures and figures.better,
        "worse": figures and figures.worse,
        "p": figures and figures.p_value,
        "before": figures and evaluation_json(figures.before),
        "after": figures and evaluation_json(figures.after),
        "changed_rows": rows,
    }
