"""The method that a Recipe names, with its options checked."""

from dataclasses import dataclass
from typing import Any

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import METHOD_NAMES, Fitted, Method, Progress, find_method
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.settings import Setting, flag, method_options, settings_of
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.model import Model


@dataclass(frozen=True)
class Learner:
    name: str | None
    """None for the tuning of a person's file."""
    method: Method[Any]
    options: Any
    """An instance of `method.options`."""

    def run(self, start: Model | None, data: Dataset, progress: Progress) -> Fitted:
        if start is None:
            assert self.method.fit is not None
            return self.method.fit(data, self.options, progress)
        assert self.method.refit is not None
        return self.method.refit(start, data, self.options, progress)


def option_users() -> dict[str, dict[str, Setting]]:
    """By option name, the methods that have it; `--from` stands for tuning."""
    users: dict[str, dict[str, Setting]] = {}
    for method in (*METHOD_NAMES, None):
        for name, setting in settings_of(find_method(method).options).items():
            users.setdefault(name, {})[method or "--from"] = setting
    return users


def learner_of(recipe: Recipe) -> Learner:
    """Raises FuzzError for all that is wrong with a Recipe whatever the table."""
    name = recipe.method or (None if recipe.start else METHOD_NAMES[0])
    method = find_method(name)
    if recipe.start is not None and method.refit is None:
        able = ", ".join(each for each in METHOD_NAMES if find_method(each).refit)
        raise error("cannot-refit", f"{name} cannot start from a file", f"leave --method out, or use {able}")
    given = {key: value for key, value in recipe.options.items() if value is not None}
    own = settings_of(method.options)
    for key in (key for key in given if key not in own):
        users = option_users().get(key)
        advice = f"it is for {', '.join(users)}" if users else suggest(flag(key), map(flag, own), most=20)
        raise error("unused-option", f"{name or '--from'} does not use {flag(key)}", advice)
    return Learner(name, method, method_options(method.options, given))
