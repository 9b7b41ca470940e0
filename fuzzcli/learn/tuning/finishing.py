"""The last steps of any tuning: round numbers, a threshold, pruning, and what to tell the user."""

from collections.abc import Callable

import numpy as np

from fuzzcli.learn.tuning.cases import Cases
from fuzzcli.learn.tuning.options import TuningOptions
from fuzzcli.learn.tuning.pruning import prune
from fuzzcli.learn.tuning.state import State
from fuzzcli.learn.tuning.thresholds import with_best_threshold
from fuzzcli.learn.tuning.tidying import Tidier
from fuzzcli.model.diagnostics import Diagnostic
from fuzzcli.model.model import Model
from fuzzcli.model.notices import note

TIDYING_SLACK, PRUNING_SLACK = 0.01, 0.03
"""The share by which the error may grow for the sake of a plainer file."""


def _judge(cases: Cases, model: Model, limit: float, slack: float) -> Callable[[Model], bool]:
    """Allows a model that is nearly as good as this one, opens no gap, and errs no more than `limit`."""
    now = cases.verdict(model)
    most = min(now.error + now.decided_error * slack + 1e-6, limit)

    def allowed(other: Model) -> bool:
        verdict = cases.verdict(other)
        return verdict.error <= most and verdict.gaps <= now.gaps

    return allowed


def finished(state: State, cases: Cases, limit: float, options: TuningOptions, *, restore: bool) -> Model:
    """With plain numbers, the best threshold if one is to be tuned, and pruned if asked."""
    numbers = state.objective.numbers
    # By chance alone, tuning k numbers on n rows lowers the error by about k/n of itself.
    chance = min(2 * numbers.region.free.sum() / len(cases), 0.05) if restore else 0.0
    allowed, model_at = _judge(cases, state.model, limit, TIDYING_SLACK + chance), numbers.model_at
    tidier = Tidier(state.objective, state.vector, lambda vector: allowed(model_at(vector)))
    model = model_at((tidier.restore() if restore else tidier).round().vector)
    has_threshold = model.options(cases.output).threshold is not None
    if "threshold" in options.tune or (has_threshold and not options.tune):
        model = with_best_threshold(model, cases, cautious=not options.tune and options.stiffness > 0)
    return prune(model, cases, _judge(cases, model, limit, PRUNING_SLACK)) if options.prune else model


def notices(model: Model, result: Model, cases: Cases) -> tuple[Diagnostic, ...]:
    found = []
    if result == model:
        message = "nothing changed: no move that is allowed does better on these rows"
        found.append(note("unchanged", message))
    if undecided := np.count_nonzero(~cases.answer(result).decided):
        message = f"the tuned file leaves {undecided:,} of {len(cases):,} training rows undecided"
        advice = "fuzz check MODEL DATA says why; --add-rules covers gaps"
        found.append(note("undecided-rows", message, advice))
    return tuple(found)
