"""Where commands write: results to `out`, progress and warnings to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from fuzzcli.cli.controls import dropped, json_escaped, pictured
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, error

if TYPE_CHECKING:
    from rich.console import Console
    from rich.segment import Segment

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
# Piped output is read by programs and editors, which do not want rules cut to a terminal's width.
_PIPED_WIDTH = 200
NARROW_WIDTH, _WIDEST = 80, 110


@cache
def _console(stderr: bool, terminal: bool) -> "Console":
    from rich.console import Console

    class Plain(Console):
        def render(self, *arguments: Any, **options: Any) -> Iterator["Segment"]:
            for segment in super().render(*arguments, **options):
                yield segment if segment.control else segment._replace(text=dropped(segment.text))

        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    width = None if terminal else _PIPED_WIDTH
    return Plain(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


class _LazyOut:
    """Importing rich takes as long as a small job, so only a command that draws pays for it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_console(False, sys.stdout.isatty()), name)


out = cast("Console", _LazyOut())


def _err() -> "Console":
    return _console(True, sys.stderr.isatty())


def screen_width() -> int:
    """For prose and wrapped rules."""
    return min(out.width, _WIDEST) if out.is_terminal else NARROW_WIDTH


def say(line: str) -> None:
    """A plain line on standard error, after the results so far. It spares a small job the import of rich."""
    sys.stdout.flush()
    print(pictured(line), file=sys.stderr)


def json_text(data: object) -> str:
    return json_escaped(json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False))


def print_json(data: object) -> None:
    print(json_text(data))


def show(
    diagnostics: Iterable[Diagnostic], path: str = "", text: str = "", *, to: "Console | None" = None
) -> None:
    lines = text.replace("\r\n", "\n").split("\n") if text else None
    for diagnostic in diagnostics:
        from rich.text import Text  # Only where there is something to show.

        shown = Text(pictured(diagnostic.render(path, lines)))
        shown.highlight_regex(
            r"(?m)(?<=\| ) *\^+.*$|\b(?:error|warning|note)\[[\w-]+\]", _STYLES[diagnostic.severity]
        )
        (to or _err()).print(shown, soft_wrap=True)


def show_failure(failure: FuzzError | OSError, path: str = "") -> None:
    """`path` is for an OSError that names no file."""
    if isinstance(failure, OSError):
        cause = (failure.strerror or str(failure)).lower()
        failure = error("file", cause, path=str(failure.filename or path))
    show(failure.diagnostics, failure.path, failure.text)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. A bar appears on a terminal once the work proves long."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from threading import Timer

    from rich.progress import Progress

    bar = Progress(console=_err(), transient=True, redirect_stdout=False)
    task = bar.add_task(label.replace("[", r"\["), total=1.0)
    delay = Timer(0.4, bar.start)
    delay.start()
    try:
        yield lambda done: bar.update(task, completed=done)
    finally:
        delay.cancel()
        delay.join()
        bar.stop()
