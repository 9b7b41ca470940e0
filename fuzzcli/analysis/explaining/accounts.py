"""All that `fuzz explain` says about one case or one model, as data."""

from dataclasses import dataclass, replace

from fuzzcli.analysis.explaining.changes import InputChange, smallest_changes
from fuzzcli.analysis.explaining.explanation import Explanation, explain_case
from fuzzcli.analysis.explaining.goals import choose_goal
from fuzzcli.analysis.explaining.settling import NearMiss, Settler, find_near_misses, find_settlers
from fuzzcli.analysis.trials import Trials
from fuzzcli.analysis.variables import asked_outputs, outputs_behind, pick_output
from fuzzcli.engine.inference import Status
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Table


@dataclass(frozen=True)
class Account:
    """An explanation, with what would make the answer another."""

    explanation: Explanation
    asked: bool
    """False for an output that is here because another reads it."""
    near_misses: tuple[NearMiss, ...] = ()
    settlers: tuple[Settler, ...] = ()
    goal: str | None = None
    """What the changes lead to; None where none were sought."""
    changes: tuple[InputChange, ...] = ()


def account_for(
    model: Model, table: Table, row: int = 0, *, output: str | None = None, goal: str | None = None
) -> list[Account]:
    """An account of one row for the named output or all visible ones, then for the outputs that they read."""
    asked = [each.name for each in asked_outputs(model, output)]
    if goal is not None:
        asked = [pick_output(model, output).name]
    explanations = explain_case(model, table, row)
    readings = (reading for each in explanations.values() for reading in each.readings)
    trials = Trials(
        model, {each.input.name: each.value for each in readings if isinstance(each.value, float)}
    )
    names = dict.fromkeys([*asked, *(each for name in asked for each in outputs_behind(model, name))])
    return [_account(trials, explanations[name], name in asked, goal) for name in names]


def _account(trials: Trials, explanation: Explanation, asked: bool, wanted: str | None) -> Account:
    account, status = Account(explanation, asked), explanation.status
    if status in (Status.NO_RULE, Status.DEFAULT) and not (explanation.effects or explanation.open_links):
        account = replace(account, near_misses=tuple(find_near_misses(trials, explanation)))
    if not asked:
        return account
    goal = choose_goal(trials, explanation, wanted)
    if status == Status.MISSING:
        return replace(account, settlers=tuple(find_settlers(trials, explanation)))
    if status == Status.BAD_VALUE or not explanation.readings:
        return account
    return replace(account, goal=goal.words, changes=tuple(smallest_changes(trials, explanation, goal)))
