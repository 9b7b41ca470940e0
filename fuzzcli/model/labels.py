"""How numbers are spelled, and when two spellings name the same class, category or column."""

import re
import unicodedata

NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def label_key(label: str) -> str:
    """Equal for labels that differ only in letter case, spaces or number spelling."""
    text = " ".join(unicodedata.normalize("NFC", label).split())
    return number_text(float(text)) if NUMBER.fullmatch(text) else text.casefold()
