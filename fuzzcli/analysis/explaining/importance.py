"""Which inputs matter most to an output."""

import numpy as np

from fuzzcli.analysis.trials import Trials
from fuzzcli.analysis.variables import inputs_behind
from fuzzcli.engine.inference import Answer
from fuzzcli.model.arrays import Floats
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.tables.table import Table

_CASES = 2000


def input_importance(model: Model, output: Output, table: Table | None = None) -> dict[str, float]:
    """Each input's share of how far the answer moves when its values are shuffled among cases.

    The cases are the table's rows, or without a table made-up ones. The largest share comes first.
    """
    trials, random = Trials(model), np.random.default_rng(0)
    names = inputs_behind(model, output.name)
    count = max(200, trials.affordable(_CASES * len(names)) // max(1, len(names)))
    if table is None:
        table = trials.table(_made_up_cases(trials, output, count, random))
    else:
        # A small table is repeated, so that each of its rows meets several others.
        table = table.take(np.resize(random.permutation(table.rows), count))
    before = trials.program.run(table).answers[output.name]
    order = random.permutation(table.rows)
    moves = {}
    for name in names:
        header = trials.axes[name].input.header
        shuffled = {**table.columns, table.find(header) or header: table.column(header).take(order)}
        after = trials.program.run(Table(shuffled, table.rows)).answers[output.name]
        moves[name] = _movement(before, after)
    total = sum(moves.values()) or 1.0
    return {name: moves[name] / total for name in sorted(moves, key=lambda name: -moves[name])}


def _made_up_cases(trials: Trials, output: Output, count: int, random: np.random.Generator) -> Floats:
    """Even draws, except that those which no rule covers are moved onto a rule."""
    cases, links = trials.sample(count, random), trials.model.links(output)
    uncovered = np.flatnonzero(~trials.run(cases).answers[output.name].decided)
    if links and len(uncovered):
        chosen = random.permutation(len(links))[:200]
        ideals = np.array([trials.ideal_case(output, links[at].rule.condition) for at in chosen])
        moved = ideals[np.arange(len(uncovered)) % len(ideals)]
        cases[uncovered] = np.where(np.isnan(moved), cases[uncovered], moved)
    return cases


def _movement(before: Answer, after: Answer) -> float:
    """The mean change, from 0 to 1. Gaining or losing an answer counts in full."""
    if before.scores is None or after.scores is None:
        values = np.append(before.values[before.decided], after.values[after.decided])
        spread = np.ptp(values) if len(values) else 0.0
        change = np.abs(after.values - before.values) / (spread or 1.0)
    else:
        change = np.abs(_shares(after.scores) - _shares(before.scores)).sum(axis=1) / 2
    both = before.decided & after.decided
    return float(np.where(both, np.nan_to_num(change), before.decided != after.decided).mean())


def _shares(scores: Floats) -> Floats:
    total = np.abs(scores).sum(axis=1, keepdims=True)
    shares: Floats = scores / np.where(total > 0, total, 1.0)
    return shares
