"""The `fuzz` command: finds the subcommand, and turns errors into messages and exit codes."""

import gc
import inspect
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from fuzzcli.cli.console import show_failure
from fuzzcli.cli.options.lists import ListsCommand
from fuzzcli.model.diagnostics import FuzzError, error

COMMANDS = {
    "train": "Learn a rule file from a table, or tune one that you wrote.",
    "eval": "Measure a model on labelled rows, with intervals.",
    "explain": "Show why a case got its answer, or what a model does.",
    "score": "Add a model's answers to a table.",
    "init": "Write a starter rule file for a table.",
    "check": "Find gaps, conflicts and failing cases in a rule file.",
    "fmt": "Put rule files in the standard layout.",
    "diff": "Show how two models differ in meaning.",
    "compare": "Compare methods and models on the same folds.",
    "report": "Write a page of figures about a model.",
    "export": "Convert a model to another format, SQL or Python.",
    "list": "List the bundled datasets and rule files.",
}
BAD_INPUT = 2
CLOSED_PIPE = 141


def load_command(name: str) -> Any:
    function = import_module(f"fuzzcli.cli.{name}").command
    about, label, examples = inspect.cleandoc(function.__doc__).partition("Example")
    heading, _, lines = examples.partition(":")
    # \b keeps the examples' lines from being wrapped into a paragraph.
    epilog = "\n".join(
        [f"\b\n{label}{heading}:", *(f"  {line.strip()}" for line in lines.split("\n") if line.strip())]
    )
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(name, cls=ListsCommand, help=about, epilog=epilog)(function)
    return typer.main.get_command(single)


class _LazyGroup(TyperGroup):
    """Imports only the command that runs, so that `fuzz --help` loads none of the numerical libraries."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, short_help=summary) for name, summary in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, listed, rest = super().resolve_command(ctx, args)
        return name, load_command(name) if name else listed, rest

    def invoke(self, ctx: Any) -> Any:
        # Typer would turn a closed pipe into exit 1, which here means a failed check.
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            raise typer.Exit(CLOSED_PIPE) from None


app = typer.Typer(
    cls=_LazyGroup,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  fuzz train wdbc",
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"fuzz {version('fuzzcli')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Fuzzy IF-THEN models that you can read, edit and defend."""


def run(arguments: Sequence[str]) -> int:
    """Runs one command line and gives its exit code."""
    try:
        app(args=list(arguments), prog_name="fuzz")
    except SystemExit as stop:
        return int(stop.code or 0)
    except (FuzzError, OSError) as failure:
        show_failure(failure)
        return BAD_INPUT
    except MemoryError:
        show_failure(error("memory", "this job needs more memory than there is"))
        return BAD_INPUT
    return 0


def main() -> None:
    # Imports and parsing make many objects and no garbage, so frequent collections would only cost time.
    gc.set_threshold(200_000)
    # The matrices here are small, and a BLAS thread that waits for work burns a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("SIGTERM", "SIGHUP"):
        # Leaving by an exception removes half-written files. `nohup` has set SIGHUP to be ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = run(sys.argv[1:])
    if code in (BAD_INPUT, CLOSED_PIPE):
        # Python would try once more, and noisily, to write what could not be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()  # Spares a last collection of everything.
    sys.exit(code)
