"""Runs every example in the README and the manual, each page in an empty folder of its own."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from fuzzcli.cli.app import COMMANDS
from fuzzcli.language import limits
from fuzzcli.language.parser import parse
from fuzzcli.language.tokens import KEYWORDS
from fuzzcli.model.norms import NORMS
from fuzzcli.model.options import CHOICES, OPTION_FIELDS
from fuzzcli.model.shapes import SHAPES
from scripts.write_commands_page import commands_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def read(path):
    return path.read_text(encoding="utf-8")


def apply_edit(path, diff):
    removed, added = (
        "".join(f"{line[1:]}\n" for line in diff.splitlines() if line[:1] == sign) for sign in "-+"
    )
    text = read(path)
    assert not removed or text.count(removed) == 1, removed
    path.write_text(text.replace(removed, added) if removed else text + added, encoding="utf-8")


def run_commands(fuzz, block):
    for line in re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.MULTILINE):
        words, _, target = line.partition(" > ")
        program, *arguments = shlex.split(words, comments=True)
        assert program == "fuzz", line
        outcome = fuzz(*arguments)
        assert outcome.code == int((re.findall(r"# exits (\d)$", line) or [0])[0]), f"{line}\n{outcome.err}"
        if target:
            Path(target.split()[0]).write_text(outcome.out, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run_and_links_lead_somewhere(page, fuzz, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for language, title, block in BLOCK.findall(read(page)):
        if language == "diff":
            apply_edit(Path(title), block)
        elif title:
            Path(title).write_text(block, encoding="utf-8")
        if language == "fuzz":
            parse(block)
        elif language == "console":
            run_commands(fuzz, block)
        elif language == "python":
            exec(compile(block, page.name, "exec"), names)
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", read(page))):
        assert (page.parent / link).exists(), link


def test_the_readme_lists_every_page():
    linked = read(ROOT / "README.md") + read(ROOT / "docs" / "training.md")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT / "docs").as_posix() not in linked] == []


def test_the_commands_page_is_the_help():
    assert read(ROOT / "docs" / "commands.md") == commands_page(), (
        "run: python -m scripts.write_commands_page"
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example(name, fuzz):
    assert f"fuzz {name}" in fuzz(name, "--help").out.partition("Example")[2]


def test_the_language_page_is_complete():
    page = read(ROOT / "docs" / "language.md")
    assert set(re.findall("[A-Z]{2,}", page.partition("## Keywords")[2].split("```")[1])) == KEYWORDS
    words = [*SHAPES, *NORMS, *OPTION_FIELDS, *(word for choices in CHOICES.values() for word in choices)]
    assert [word for word in words if not re.search(rf"`{word}\b", page)] == []
    for limit in (limits.MAX_RULES, limits.MAX_VARIABLES, limits.MAX_NESTING, limits.MAX_BYTES // 2**20):
        assert f"| {limit:,}" in page
