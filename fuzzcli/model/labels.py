"""How numbers are spelled, and when two spellings name the same class, category or column."""

import re
import unicodedata
from functools import lru_cache

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# Identifiers this long would collide if they went through a float.
_LONG_WHOLE_NUMBER = re.compile(r"-?[0-9]{16,}")


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Equal for labels that differ only in letter case, spaces or number spelling."""
    text = " ".join(unicodedata.normalize("NFC", label).split())
    if _LONG_WHOLE_NUMBER.fullmatch(text):
        return text
    return number_text(float(text)) if NUMBER.fullmatch(text) else text.casefold()
