"""Names that another language accepts, made from names that may hold anything."""

import re
import unicodedata
from collections.abc import Collection, Container
from itertools import count

_LONGEST = 48


def unused_name(name: str, taken: Container[str]) -> str:
    """The name itself if it is free, and else with `_2`, `_3`, …"""
    numbered = (f"{name}_{number}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)


class Namer:
    """Gives ASCII identifiers that differ in more than letter case and are none of the reserved words."""

    def __init__(self, reserved: Collection[str], also_allowed: str = "") -> None:
        self._taken = {word.lower() for word in reserved}
        self._forbidden = re.compile(f"[^A-Za-z0-9_{re.escape(also_allowed)}]+")

    def new(self, wanted: str, fallback: str = "x") -> str:
        letters = "".join(
            each for each in unicodedata.normalize("NFKD", wanted) if not unicodedata.combining(each)
        )
        name = self._forbidden.sub("_", letters)[:_LONGEST].strip("_ -")
        if not name[:1].isalpha():
            name = f"{fallback}_{name}".rstrip("_")
        # A program that allows more characters in a file may still drop them from the name.
        bare = re.sub(r"\W", "", name).lower()
        unused = unused_name(bare, self._taken)
        self._taken.add(unused)
        return name + unused[len(bare) :]
