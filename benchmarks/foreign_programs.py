"""Runs `fuzzylite`, Octave and our engine on rows that hold a model's inputs in order."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from fuzzcli.engine.program import infer
from fuzzcli.model.arrays import Floats
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Column, Table


def answers(model: Model, rows: Floats) -> Floats:
    """Row by output."""
    columns = {
        each.header: Column(np.array(rows, dtype=float)[:, at]) for at, each in enumerate(model.inputs)
    }
    return np.array([answer.values for answer in infer(model, Table(columns, len(rows))).answers.values()]).T


def _convert(text: str, source: str, target: str, rows: Floats | None = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_text(text)
        flags = f"-i model -if {source} -o result -of {target} -decimals 12"
        if rows is not None:
            np.savetxt(Path(folder, "rows"), rows)
            flags += " -d rows -dheader false -dinputs false"
        done = subprocess.run(["fuzzylite", *flags.split()], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return Path(folder, "result").read_text()


def in_fuzzylite(text: str, format_name: str, rows: Floats) -> Floats:
    return np.loadtxt(_convert(text, format_name, "fld", rows).splitlines(), ndmin=2)


def in_octave(fis: str, rows: Floats) -> Floats | None:
    """None if Octave's toolkit does not take the file."""
    script = (
        "pkg load fuzzy-logic-toolkit;"
        "dlmwrite('result', evalfis(load('rows'), readfis('model.fis')), 'precision', 17)"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.fis").write_text(fis)
        np.savetxt(Path(folder, "rows"), rows)
        done = subprocess.run(["octave-cli", "--norc", "--eval", script], cwd=folder, capture_output=True)
        return None if done.returncode else np.loadtxt(Path(folder, "result"), delimiter=",", ndmin=2)


def as_fuzzylite_writes(fll: str, format_name: str) -> str:
    return _convert(fll, "fll", format_name)
