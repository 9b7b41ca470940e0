"""`fuzz fmt`."""

import sys
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path
from typing import Annotated

import typer

from fuzzcli.api.sources import read_rule_text
from fuzzcli.cli.app import BAD_INPUT
from fuzzcli.cli.console import print_json, say, show_failure
from fuzzcli.cli.controls import pictured
from fuzzcli.cli.options.common import JsonOption, switch
from fuzzcli.language.parser import parse
from fuzzcli.language.printer import print_model
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.tables.options import RULE_SUFFIXES
from fuzzcli.tables.writing import write_text

_STANDARD_INPUT = Path("-")


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help=".fuzz files, folders of them, or - for standard input.", readable=False
        ),
    ],
    check: Annotated[
        bool, switch("--check", "Change nothing; exit 1 if a file is not in the layout.")
    ] = False,
    diff: Annotated[bool, switch("--diff", "Like --check, and show the lines that would change.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Rewrite rule files in the one canonical layout, keeping comments and meaning.

    A file with an error is reported and left alone; the others are still formatted.

    Example: fuzz fmt --check rules.fuzz
    """
    files, write = list(dict.fromkeys(_files(paths))), not (check or diff)
    if as_json and (diff or (write and _STANDARD_INPUT in files)):
        raise error("bad-option", "--json cannot share standard output with a file's text", "use --check")
    found: dict[str, list[str]] = {"changed": [], "unchanged": [], "failed": []}
    for path in files:
        try:
            outcome = "changed" if _format(path, write=write, diff=diff) else "unchanged"
        except (FuzzError, OSError) as failure:
            show_failure(failure, str(path))
            outcome = "failed"
        found[outcome].append(str(path))
        if outcome == "changed" and not (as_json or diff or (write and path == _STANDARD_INPUT)):
            print(pictured(f"{'Reformatted' if write else 'Would reformat'} {path}"))
    if as_json:
        print_json(found)
    elif files != [_STANDARD_INPUT]:
        words = ("reformatted" if write else "to reformat", "already formatted", "with errors")
        counts = zip(map(len, found.values()), words, strict=True)
        say(", ".join(f"{count:,} {what}" for count, what in counts if count) + ".")
    if found["failed"] or (found["changed"] and not write):
        raise typer.Exit(BAD_INPUT if found["failed"] else 1)


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        found = (each for each in sorted(path.rglob("*.fuzz")) if each.is_file())
        shown = [each for each in found if not any(part[0] == "." for part in each.relative_to(path).parts)]
        if not shown:
            raise error("not-found", "this folder holds no .fuzz file", path=str(path))
        yield from shown


def _format(path: Path, *, write: bool, diff: bool) -> bool:
    """Whether the file was not in the layout."""
    if path.suffix.lower() in RULE_SUFFIXES - {".fuzz"}:
        advice = f"convert it with: fuzz export {path} -o {path.with_suffix('.fuzz')}"
        raise error("not-fuzz", "only .fuzz files can be formatted", advice, path=str(path))
    text = read_rule_text(path)
    formatted = print_model(parse(text, str(path)))
    if write:
        _write(path, text, formatted)
    if diff:
        old, new = (
            [f"{line}\n" for line in each.removesuffix("\n").split("\n")] for each in (text, formatted)
        )
        sys.stdout.writelines(unified_diff(old, new, str(path), str(path)))
    return formatted != text


def _write(path: Path, text: str, formatted: str) -> None:
    if path == _STANDARD_INPUT:
        sys.stdout.write(formatted)
    elif formatted != text:
        write_text(path, formatted.replace("\n", "\r\n") if b"\r\n" in path.read_bytes() else formatted)
