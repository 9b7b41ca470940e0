"""Which cases a report explains: typical right answers, and the commonest errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from fuzzcli.analysis.explaining.explanation import Explanation, explain_case
from fuzzcli.analysis.rows import find_row
from fuzzcli.model.arrays import Floats, Ints
from fuzzcli.model.wording import counted, rounded_text
from fuzzcli.report.blending import Blender
from fuzzcli.report.subject import Subject, drawable

_RIGHT_CASES, _WRONG_CASES = 2, 2
_KINDS_TRIED = 6
_WORST_SHARE = 0.1


@dataclass(frozen=True)
class Case:
    title: str
    origin: str
    """How its cells came about."""
    truth: str
    wrong: bool
    explanations: dict[str, Explanation]


class Casebook:
    def __init__(self, subject: Subject, identifier: str | None = None) -> None:
        """`identifier` is a column that names real rows."""
        self._subject, self._identifier, self._blender = subject, identifier, Blender(subject)

    def asked(self, numbers: Sequence[int]) -> list[Case]:
        """Real rows, counted from 1."""
        return [self._real(f"Row {number:,}", number) for number in numbers]

    def chosen(self) -> list[Case]:
        if not self._subject.output.classes:
            return list(filter(None, self._of_numbers()))
        right, wrong = (filter(None, self._of_classes(errors)) for errors in (False, True))
        return [*islice(right, _RIGHT_CASES), *islice(wrong, _WRONG_CASES)]

    def _of_numbers(self) -> Iterator[Case | None]:
        outcomes = self._subject.outcomes
        errors = drawable(outcomes.predicted) - drawable(outcomes.truth)
        decided = np.flatnonzero(~np.isnan(errors))
        count = max(self._subject.least, int(len(decided) * _WORST_SHARE))
        by_size = decided[np.argsort(np.abs(errors[decided]), kind="stable")]
        close = by_size[: max(2 * count, len(decided) // 2)]
        close = close[np.argsort(outcomes.predicted[close], kind="stable")]
        share = max(count, len(close) // 3)
        yield self._typical("A low answer, close to the truth", close[:share])
        yield self._typical("A high answer, close to the truth", close[::-1][:share])
        for word, sign in (("high", 1), ("low", -1)):
            worst = by_size[::-1][sign * errors[by_size[::-1]] > 0][:count]
            case = self._typical(f"Among the largest errors: too {word}", worst)
            yield case and replace(case, wrong=True)

    def _of_classes(self, errors: bool) -> Iterator[Case | None]:
        subject, classes = self._subject, self._subject.output.classes
        answers = np.nan_to_num(subject.outcomes.predicted, nan=len(classes))
        kinds = (subject.truth * (len(classes) + 1) + answers).astype(np.intp)
        distinct, counts = np.unique(kinds[subject.outcomes.right != errors], return_counts=True)
        for at in np.argsort(-counts, kind="stable")[:_KINDS_TRIED]:
            truth, answer = divmod(int(distinct[at]), len(classes) + 1)
            fate = f"taken for {classes[answer]}" if answer < len(classes) else "left undecided"
            title = f"{classes[truth]} {fate if errors else 'recognised'} ({counted(counts[at], 'row')})"
            case = self._typical(title, np.flatnonzero(kinds == distinct[at]))
            if case is None and errors and answer < len(classes):
                case = self._staged(title, truth, answer)
            yield case

    def _typical(self, title: str, rows: Ints) -> Case | None:
        """A row in the midst of these, or a blend of several that gets their kind of answer."""
        subject = self._subject
        for circle in self._blender.circles(rows):
            if not subject.private:
                return self._real(title, int(subject.places[circle[0]]) + 1)
            cells = self._blender.blend(circle)
            alike = not subject.output.classes or self._gets(cells, subject.outcomes.predicted[circle[0]])
            if alike and not self._blender.singles_out(cells):
                origin = f"A blend of {len(circle)} similar rows of this kind."
                return self._made_up(title, origin, cells, float(subject.truth[circle].mean()))
        return None

    def _staged(self, title: str, truth: int, answer: int) -> Case | None:
        """An error that too few rows make to be blended, played out on the rows that come nearest to it."""
        subject, blender = self._subject, self._blender
        classes, scores = subject.output.classes, subject.outcomes.scores
        own = np.flatnonzero(subject.truth == truth)
        hardest = blender.apart(own[np.argsort(scores[own, truth] - scores[own, answer], kind="stable")])
        others = np.flatnonzero(subject.outcomes.predicted == answer)
        if len(hardest) < subject.least:
            return None
        start = blender.blend(hardest[: subject.least])
        end = blender.blend(next(blender.circles(others), hardest))
        for share in np.linspace(0, 1, 21):
            cells = blender.between(start, end, share)
            if self._gets(cells, answer) and not blender.singles_out(cells):
                origin = (
                    f"A blend of the {subject.least} {classes[truth]} rows that come nearest to this error"
                )
                moved = (
                    f", moved {share:.0%} of the way to a typical {classes[answer]} answer" if share else ""
                )
                return self._made_up(title, f"{origin}{moved}.", cells, truth)
        return None

    def _gets(self, cells: Floats, answer: float) -> bool:
        return np.array_equal(self._subject.answer(cells[None]).values, [answer], equal_nan=True)

    def _made_up(self, title: str, origin: str, cells: Floats, truth: float) -> Case:
        explanations = explain_case(self._subject.model, self._subject.table_of(cells[None]))
        return self._case(title, origin, truth, explanations)

    def _real(self, title: str, number: int) -> Case:
        subject, header = self._subject, self._identifier
        row = find_row([subject.whole], number)
        name = f", {header} {row.column(header).text(0)}" if header else ""
        origin = f"Row {number:,} of the table{name}."
        return self._case(title, origin, subject.whole_truth[number - 1], explain_case(subject.model, row))

    def _case(self, title: str, origin: str, truth: float, explanations: dict[str, Explanation]) -> Case:
        output = self._subject.output
        if np.isnan(truth):
            return Case(title, origin, "not known", False, explanations)
        if not output.classes:
            return Case(title, origin, rounded_text(truth, 4), False, explanations)
        name = output.classes[int(truth)]
        return Case(title, origin, name, explanations[output.name].prediction != name, explanations)
