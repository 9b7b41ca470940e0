import ast
from pathlib import Path

import pytest

import fuzzcli

ORDER = [
    "model",
    "tables",
    "stats",
    "language",
    "engine",
    "formats",
    "learn",
    "analysis",
    "report",
    "api",
    "cli",
]
ROOT = Path(fuzzcli.__file__).parent


def nodes(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield path, node


def test_the_order_lists_every_package():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(ORDER)


@pytest.mark.parametrize("package", ORDER)
def test_a_package_imports_only_those_above_it_and_only_cli_prints(package):
    allowed = {f"fuzzcli.{name}" for name in ORDER[: ORDER.index(package) + 1]}
    for path, node in nodes(package):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported = {".".join(f"{prefix}{alias.name}".split(".")[:2]) for alias in node.names}
            assert not getattr(node, "level", 0), path
            assert {name for name in imported if name.startswith("fuzzcli")} <= allowed, path
        if isinstance(node, ast.Call) and package != "cli":
            assert getattr(node.func, "id", "") != "print", path
