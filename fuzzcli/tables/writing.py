"""Writing a file whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fuzzcli.model.diagnostics import error


@contextmanager
def atomic_file(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once the block has ended well. Until then an old file stays as it was."""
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
    """Refuse an output that is one of the inputs, under any name. The input `-` is standard input."""
    if not Path(output).is_file():
        return
    for source in inputs:
        if source == "-" or Path(source).exists():
            read = os.fstat(0) if source == "-" else Path(source).stat()
            if os.path.samestat(read, Path(output).stat()):
                message = "the output would replace a file that this command reads"
                raise error("output-is-input", message, "give -o another name", path=str(output))
