"""Control characters in users' text, which a terminal would obey where it should show them."""

import re

# Tabs and line feeds lay text out. The C1 range holds one-character forms of the escape sequences.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PICTURES = 0x2400


def pictured(text: str) -> str:
    """One visible character for each, so that a caret under the text stays in its place."""
    return _CONTROL.sub(lambda found: chr(_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd", text)


def dropped(text: str) -> str:
    """For text that has been laid out, in which they had no width."""
    return _CONTROL.sub("", text)


def json_escaped(text: str) -> str:
    """JSON's writer leaves the C1 range as it is."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
