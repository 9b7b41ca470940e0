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


def directions(dataset: Dataset, monotone: tuple[str, ...]) -> dict[int, int]:
    """By input index: 1 where the answer may only rise with the input, −1 where it may only fall."""
    if monotone and dataset.output.classes and dataset.output.options.positive is None:
        advice = f"add --positive with one of {', '.join(dataset.output.classes)}"
        raise error("no-positive", "--monotone needs to know which class's probability is meant", advice)
    found: dict[int, int] = {}
    for entry in monotone:
        name, equals, word = entry.rpartition("=")
        name, word = (name, word.strip().lower()) if equals else (entry, "up")
        if word not in DIRECTIONS:
            raise error("bad-monotone", f'"{word}" is not a direction', f"write {name}=up or {name}=down")
        if found.setdefault(_numeric_input(dataset, name), DIRECTIONS[word]) != DIRECTIONS[word]:
            raise error("bad-monotone", f"{name} is given as both up and down")
    return found


def _numeric_input(dataset: Dataset, name: str) -> int:
    for index, each in enumerate(dataset.inputs):
        if label_key(name) in (label_key(each.name), label_key(each.header)):
            if each.categories:
                raise error("bad-monotone", f"{name} holds categories, which neither rise nor fall")
            return index
    advice = suggest(name, (each.header for each in dataset.inputs))
    raise error("bad-monotone", f'"{name}" is not among the inputs, so it cannot be monotone', advice)
