"""The files that `fuzz train` writes, and the checks that keep it from destroying any."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path

from fuzzcli.cli.files.destinations import KEPT_ADVICE, check_destination, require_rule_file
from fuzzcli.language.limits import MAX_BYTES
from fuzzcli.learn.method import Epoch
from fuzzcli.learn.provenance import is_untouched
from fuzzcli.model.diagnostics import error

_HISTORY_HEADER = ",".join(Epoch._fields)


def default_output(data: str, start: str | None) -> str:
    """A name in the current folder, after the table or the file that is tuned."""
    source = Path((start or data).removesuffix(".gz"))
    stem = "model" if str(source) == "-" else source.stem
    return f"{stem}.fuzz" if start is None else f"{stem}_tuned.fuzz"


def check_destinations(output: str, history: str | None, inputs: Iterable[str], force: bool) -> None:
    """Raise unless the rule file and the history can be written without loss."""
    for path in filter(None, (output, history)):
        if path == "-":
            raise error("bad-output", "train prints its report, so its files need names other than -")
        check_destination(path, *inputs)
    require_rule_file(output, "train")
    if history is not None and os.path.realpath(history) == os.path.realpath(output):
        raise error("bad-output", "--history and -o name the same file", path=output)
    if force:
        return
    if (text := _existing_text(output)) and not is_untouched(text):
        message = "this file was written or edited by hand, and would be lost"
        raise error("edited-file", message, KEPT_ADVICE, path=output)
    if history and (text := _existing_text(history)) and not text.startswith(_HISTORY_HEADER):
        raise error(
            "edited-file", "this file is not a training history, and would be lost", KEPT_ADVICE, path=history
        )


def _existing_text(name: str) -> str:
    if not Path(name).is_file():
        return ""
    with Path(name).open("rb") as file:
        return file.read(MAX_BYTES).decode("utf-8-sig", errors="replace")


def history_text(history: Iterable[Epoch]) -> str:
    """CSV with one line for each epoch."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(Epoch._fields)
    writer.writerows(history)
    return text.getvalue()
