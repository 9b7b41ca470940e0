"""The smallest change of inputs that changes an answer: the fewest inputs, then the shortest moves.

Every change that is reported has been scored by the engine. Changes of one input are all tried; for
more inputs the search is a heuristic, so a smaller change may exist.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fuzzcli.analysis.axes import Cell
from fuzzcli.analysis.explaining.explanation import Explanation
from fuzzcli.analysis.explaining.goals import Goal
from fuzzcli.analysis.explaining.settling import start_of
from fuzzcli.analysis.trials import Trials
from fuzzcli.engine.inference import Answer
from fuzzcli.model.arrays import Floats

_SEEDS = 8
_LONGEST_CLIMB = 12


@dataclass(frozen=True)
class InputChange:
    values: dict[str, Cell]
    """The new value of each input that moves."""
    prediction: str | float | None


def smallest_changes(
    trials: Trials, explanation: Explanation, goal: Goal, count: int = 3
) -> list[InputChange]:
    """Up to `count` ways to the goal that move equally few inputs, the shortest first.

    If the goal is met already, the one way moves nothing.
    """
    search = _Search(trials, explanation, goal)
    found = list(search.hits(trials.blank(1))) or search.singles() or search.several()
    found.sort(key=search.cost)
    by_inputs: dict[bytes, Floats] = {}
    for case in found:
        if search.cost(case)[0] == search.cost(found[0])[0]:
            by_inputs.setdefault(np.isnan(case).tobytes(), case)
    best = list(by_inputs.values())[:count]
    return [InputChange(trials.cells(case), search.score(case[None]).prediction(0)) for case in best]


class _Search:
    def __init__(self, trials: Trials, explanation: Explanation, goal: Goal) -> None:
        self.trials, self.output, self.goal = trials, explanation.output, goal
        self.start = start_of(explanation)
        self.axes = list(trials.axes.values())
        self.origin = trials.run(trials.blank(1), self.start, detail=True).inputs
        self.movable = [trials.positions[name] for name in self.start]

    def score(self, cases: Floats) -> Answer:
        return self.trials.run(cases, self.start).answers[self.output.name]

    def hits(self, cases: Floats) -> Floats:
        return cases[self.goal.met(self.score(cases))] if len(cases) else cases

    def moved(self, position: int, values: Floats) -> Floats:
        axis = self.axes[position]
        return axis.distance(values, float(self.origin[axis.input.name][0]))

    def lengths(self, cases: Floats) -> Floats:
        """The number of inputs that each case moves, plus less than 1 for how far it moves them."""
        moves = (np.where(np.isnan(cases[:, at]), 0, self.moved(at, cases[:, at])) for at in self.movable)
        distance = sum(moves, np.zeros(len(cases)))
        lengths: Floats = (~np.isnan(cases)).sum(axis=1) + distance / (1 + distance)
        return lengths

    def cost(self, case: Floats) -> tuple[float, float]:
        return divmod(float(self.lengths(case[None])[0]), 1)

    def singles(self) -> list[Floats]:
        found = ((at, self.hits(self.trials.sweep(self.axes[at].input.name))) for at in self.movable)
        return [hits[self.moved(at, hits[:, at]).argmin()] for at, hits in found if len(hits)]

    def several(self) -> list[Floats]:
        if len(self.movable) < 2:
            return []
        hits = np.vstack([self.hits(cases) for cases in (self._pairs(), self._climb(), self._scattered())])
        hits = hits[np.argsort(self.lengths(hits), kind="stable")]
        _, firsts = np.unique(np.isnan(hits), axis=0, return_index=True)
        return [self._shorten(self._thin(case)) for case in hits[np.sort(firsts)[:_SEEDS]]]

    def _moves(self, position: int) -> Floats:
        """Cases that each set one input to one of a few of its probes."""
        probes = self.axes[position].probes
        few = probes[np.unique(np.linspace(0, len(probes) - 1, 9).round().astype(np.intp))]
        cases = self.trials.blank(len(few))
        cases[:, position] = few
        return cases

    def _pairs(self) -> Floats:
        wanted = 81 * len(self.movable) * (len(self.movable) - 1) // 2
        if self.trials.affordable(wanted) < wanted:
            return self.trials.blank(0)
        pairs = combinations(map(self._moves, self.movable), 2)
        return np.vstack([np.fmax(a[:, None], b[None]).reshape(-1, len(self.axes)) for a, b in pairs])

    def _climb(self) -> Floats:
        """Keep making the one move that comes closest to the goal."""
        moves = np.vstack([self._moves(at) for at in self.movable])
        case = self.trials.blank(1)
        for _ in range(_LONGEST_CLIMB):
            cases = np.where(np.isnan(moves), case, moves)
            answer = self.score(cases)
            if self.goal.met(answer).any():
                return cases
            case = cases[np.nan_to_num(self.goal.closeness(answer), nan=-np.inf).argmax()]
        return self.trials.blank(0)

    def _scattered(self) -> Floats:
        """Each rule's ideal case and random ones, which cross plateaus that climbing cannot."""
        trials, random = self.trials, np.random.default_rng(0)
        links = trials.model.links(self.output)[: trials.affordable(1000)]
        ideals = [trials.ideal_case(self.output, link.rule.condition) for link in links]
        cases = trials.blank(trials.affordable(2000))
        cases[:, self.movable] = trials.sample(len(cases), random)[:, self.movable]
        return np.vstack([*ideals, cases])

    def _thin(self, case: Floats) -> Floats:
        """Undo moves, the longest first, for as long as the goal is still met."""
        while True:
            changed = np.flatnonzero(~np.isnan(case))
            undone = np.tile(case, (len(changed), 1))
            undone[np.arange(len(changed)), changed] = np.nan
            if not len(hits := self.hits(undone)):
                return case
            case = hits[self.lengths(hits).argmin()]

    def _shorten(self, case: Floats) -> Floats:
        """Bring each input in turn as near to where it was as the goal allows."""
        for position in np.flatnonzero(~np.isnan(case)).tolist():
            sweep = self.trials.sweep(self.axes[position].input.name)
            hits = np.vstack([self.hits(np.where(np.isnan(sweep), case, sweep)), case])
            case = hits[self.moved(position, hits[:, position]).argmin()]
        return self._thin(case)
