"""Writing a file whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from fuzzcli.model.diagnostics import error


@contextmanager
def atomic_file(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once the block has ended well; until then an old one stays."""
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe must be written to, never replaced.
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            _inherit_permissions(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as failure:
        if failure.errno and failure.filename in (None, str(draft)):
            failure.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def _inherit_permissions(target: Path, draft: Path) -> None:
    if target.exists():
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft.chmod(target.stat().st_mode)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 atomically, with line ends as they are in `text`."""
    with atomic_file(path) as file:
        file.write(text.encode())


def refuse_overwriting(output: str | Path, *inputs: str | Path) -> None:
    """Refuse an output that is one of the inputs, under any name. `-` is standard output or input."""
    written = _identity(output, sys.stdout)
    if written and any(_identity(source, sys.stdin) == written for source in inputs):
        message = "the output would overwrite a file that this command reads"
        place = "standard output" if str(output) == "-" else str(output)
        raise error("output-is-input", message, "give the output another name", path=place)


def _identity(path: str | Path, standard: TextIO) -> tuple[int, int] | None:
    """What tells one regular file from every other; None for anything else."""
    try:
        facts = os.fstat(standard.fileno()) if str(path) == "-" else Path(path).stat()
    except OSError:
        return None
    return (facts.st_dev, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None
