"""Checks, made before any long work, that a file can be written and that nothing is lost by it."""

import os
from pathlib import Path

from fuzzcli.model.diagnostics import error
from fuzzcli.tables.options import RULE_SUFFIXES, TABLE_SUFFIXES
from fuzzcli.tables.writing import refuse_overwriting

KEPT_ADVICE = "give another name, or add --force to replace it"


def check_destination(name: str, *inputs: str | Path) -> None:
    """Raise unless the file can be written and is none of the inputs. `-` is standard output."""
    refuse_overwriting(name, *inputs)
    path = Path(name)
    if name == "-":
        return
    if path.is_dir():
        raise error("bad-output", "this is a folder, not a file", path=name)
    if not path.parent.is_dir():
        raise error("bad-output", f'there is no folder "{path.parent}"', path=name)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise error("bad-output", "there is no permission to write here", path=name)


def require_rule_file(name: str, command: str) -> None:
    """Every command goes by the suffix, so rules under another format's could not be read again."""
    if (suffix := Path(name).suffix.lower()) in (RULE_SUFFIXES | TABLE_SUFFIXES) - {".fuzz"}:
        then = "export MODEL.fuzz" if suffix in RULE_SUFFIXES else "score MODEL.fuzz DATA"
        advice = f"write a .fuzz file, then: fuzz {then} -o {name}"
        raise error("bad-output", f"{command} writes only .fuzz files", advice, path=name)
