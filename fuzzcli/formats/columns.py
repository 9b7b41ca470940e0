"""The names of the columns that scoring adds, in `fuzz score` and in exported SQL and Python alike."""

from collections.abc import Collection, Sequence
from itertools import count

from fuzzcli.model.labels import label_key
from fuzzcli.model.statements import Output


def added_names(outputs: Sequence[Output], taken: Collection[str] = ()) -> list[str]:
    """The names of the added columns. Where one is taken, all of that output's end in `_2`, or `_3`, …"""
    keys = {label_key(name) for name in taken}
    names: list[str] = []
    for output in outputs:
        classes = (
            f"class_{each}" if label_key(each) in ("predicted", "status") else each for each in output.classes
        )
        plain = [f"{output.name}_{part}" for part in ("predicted", *classes, "status")]
        choices = ([name + (f"_{number}" if number > 1 else "") for name in plain] for number in count(1))
        free = next(choice for choice in choices if keys.isdisjoint(map(label_key, choice)))
        names += free
        keys.update(map(label_key, free))
    return names
