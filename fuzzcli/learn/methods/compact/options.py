"""What a user can ask of `compact`."""

from dataclasses import dataclass

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import MethodOptions, option
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import label_key

DIRECTIONS = {"up": 1, "down": -1}


@dataclass(frozen=True)
class CompactOptions(MethodOptions):
    max_rules: int | None = option(None, "The most rules; by default the data choose.", least=1)
    max_conditions: int = option(3, "The most conditions in one rule.", least=1, most=5)
    monotone: tuple[str, ...] = option(
        (),
        "Inputs whose rise never lowers the target or the positive class's probability "
        "(glucose), or never raises it (exercise=down).",
    )


def directions(data: Dataset, monotone: tuple[str, ...]) -> dict[int, int]:
    """By input index: 1 where the answer may only rise with the input, −1 where it may only fall."""
    if monotone and data.output.classes and data.output.options.positive is None:
        advice = f"add --positive with one of {', '.join(data.output.classes)}"
        raise error("no-positive", "--monotone needs to know which class's probability is meant", advice)
    found: dict[int, int] = {}
    for entry in monotone:
        name, equals, word = entry.rpartition("=")
        name, word = (name, word.strip().lower()) if equals else (entry, "up")
        if word not in DIRECTIONS:
            raise error("bad-monotone", f'"{word}" is not a direction', f"write {name}=up or {name}=down")
        if found.setdefault(_numeric_input(data, name), DIRECTIONS[word]) != DIRECTIONS[word]:
            raise error("bad-monotone", f"{name} is given as both up and down")
    return found


def _numeric_input(data: Dataset, name: str) -> int:
    for index, each in enumerate(data.inputs):
        if label_key(name) in (label_key(each.name), label_key(each.header)):
            if each.categories:
                raise error("bad-monotone", f"{name} holds categories, which neither rise nor fall")
            return index
    advice = suggest(name, (each.header for each in data.inputs))
    raise error("bad-monotone", f'"{name}" is not among the inputs, so it cannot be monotone', advice)
