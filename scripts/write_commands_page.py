"""Writes docs/commands.md from each command's `--help`: python -m scripts.write_commands_page"""

from pathlib import Path

import typer

from fuzzcli.cli.app import COMMANDS, load_command

INTRODUCTION = """# Commands

This page is each command's `--help`. MODEL is a `.fuzz`, `.fis`, `.fcl` or `.fll` file, and DATA is a
[table](tables.md); either may be a bundled name from `fuzz list`. Results go to standard output, and
progress and warnings to standard error.

| Exit code | Meaning |
| --- | --- |
| 0 | Success |
| 1 | A check that you asked for failed |
| 2 | Bad input or usage; no file was changed |
| 130, 141, 143 | Stopped by Ctrl-C, a closed pipe or a kill; no file was changed |
"""


def commands_page() -> str:
    sections = [INTRODUCTION]
    for name in COMMANDS:
        command = load_command(name)
        context = typer.Context(command, info_name=f"fuzz {name}", terminal_width=108)
        sections.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "commands.md").write_text(commands_page(), encoding="utf-8")
