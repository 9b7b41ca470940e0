"""Scoring speed beside fuzzylite, pyfuzzylite and ferrifuzz; memory on long files; and start-up.

FOLDER holds each workload as NAME.fuzz and NAME.fll. Debian's `fuzzylite` must be on the path, and the Python
peers, which need an older NumPy, in an environment of their own:

    python -m venv peers && peers/bin/pip install pyfuzzylite ferrifuzz
    python benchmarks/scoring.py FOLDER --peers peers/bin/python

Every time is CPU time, over all threads. "Gap" is the mean distance from the peer's answers, which shows
that both did the same job; the peers sample the output's range, so it is not zero.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from measuring import FUZZ, IMPORTS, Cost, cost, fuzzylite_seconds, show, start_table

from fuzzcli.api.sources import load_model
from fuzzcli.engine.program import Program
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.model import Model
from fuzzcli.tables.frames import as_table


@dataclass(frozen=True)
class Workload:
    path: Path
    model: Model

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.model.inputs]

    def rows(self, count: int, seed: int = 0) -> Floats:
        """Uniform in [0, 1] or, where few of those would fire a rule, within 0.3 of a random rule's peaks."""
        random = np.random.default_rng(seed)
        uniform = random.random((count, len(self.names)))
        if len(self.model.rules) < 100:
            return uniform.round(6)
        peaks = self._peaks()[random.integers(len(self.model.rules), size=count)]
        return np.clip(peaks + 0.6 * (uniform - 0.5), 0, 1).round(6)

    def _peaks(self) -> Floats:
        peaks = np.full((len(self.model.rules), len(self.names)), 0.5)
        for row, rule in zip(peaks, self.model.rules, strict=True):
            for atom in atoms(rule.condition):
                if isinstance(atom, Is):
                    shape = self.model.variables[atom.variable].term(atom.terms[0]).shape
                    row[self.names.index(atom.variable)] = np.median(shape.knots)
        return peaks

    def write(self, path: Path, count: int, *, for_fuzzylite: bool = False) -> Path:
        with path.open("wb") as file:
            for start in range(0, count, 500_000):
                pl.DataFrame(
                    self.rows(min(count - start, 500_000), start), self.names, orient="row"
                ).write_csv(
                    file,
                    include_header=not (start or for_fuzzylite),
                    separator=" " if for_fuzzylite else ",",
                    float_precision=6,
                )
        return path

    def score(self, folder: Path, count: int) -> Cost:
        return cost(FUZZ, "score", self.path, self.write(folder / "in.csv", count), "-o", folder / "out.csv")


def gap(ours: Floats, theirs: Sequence[float]) -> str:
    count = min(len(ours), len(theirs))
    return f"{np.nanmean(np.abs(ours[:count] - np.array(theirs[:count], dtype=float))):.0e}"


def file_to_file(workloads: Sequence[Workload], folder: Path, rows: int, peer_rows: int) -> None:
    title = f"File to file, rows per CPU second of the whole process ({rows:,} rows; fuzzylite {peer_rows:,})"
    start_table(title, "Workload", "fuzz", "fuzzylite", "Ratio", "Gap")
    for each in workloads:
        ours = rows / each.score(folder, rows).seconds
        data, answers = each.write(folder / "in.fld", peer_rows, for_fuzzylite=True), folder / "out.fld"
        theirs = peer_rows / fuzzylite_seconds(each.path.with_suffix(".fll"), data, answers)
        first = np.loadtxt(data, max_rows=1000, ndmin=2)
        distance = gap(in_memory_answers(each, first), np.loadtxt(answers, skiprows=1, max_rows=1000)[:, -1])
        show(each.path.stem, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}×", distance)


def in_memory_answers(workload: Workload, rows: Floats) -> Floats:
    (answer,) = Program(workload.model).run(as_table(rows, workload.names)).answers.values()
    return answer.values


def in_memory(workloads: Sequence[Workload], folder: Path, rows: int, peer_rows: int, python: str) -> None:
    title = f"In memory, rows per CPU second ({rows:,} rows; the peers {peer_rows:,})"
    start_table(title, "Workload", "fuzz", "pyfuzzylite", "ferrifuzz", "Ratio to the faster", "Gaps")
    for each in workloads:
        data = each.rows(rows)
        start = time.process_time()
        answers = in_memory_answers(each, data)
        ours = rows / (time.process_time() - start)
        np.save(folder / "rows.npy", data[:peer_rows])
        script = Path(__file__).with_name("scoring_peers.py")
        output = subprocess.check_output([python, script, each.path.with_suffix(".fll"), folder / "rows.npy"])
        peers = json.loads(output).values()
        speeds = [peer["speed"] for peer in peers]
        gaps = ", ".join(gap(answers, peer["answers"]) for peer in peers)
        show(
            each.path.stem,
            *(f"{speed:,.0f}" for speed in (ours, *speeds)),
            f"{ours / max(speeds):.1f}×",
            gaps,
        )


def growth(workloads: Sequence[Workload], folder: Path, rows: int) -> None:
    start_table(f"Ten times the rows ({rows:,} and {10 * rows:,})", "Workload", "CPU time", "Peak MB")
    for each in workloads:
        short, long = each.score(folder, rows), each.score(folder, 10 * rows)
        show(
            each.path.stem,
            f"{long.seconds / short.seconds:.1f}×",
            f"{short.megabytes:.0f}, {long.megabytes:.0f}",
        )


def start_up(workloads: Sequence[Workload], folder: Path, repeats: int = 9) -> None:
    start_table(f'Start-up, as a multiple of the CPU time of python -c "{IMPORTS}"', "Command", "Ratio")
    commands: dict[str, list[str | Path]] = {"fuzz --help": [FUZZ, "--help"]}
    for each in workloads:
        row = each.write(folder / f"{each.path.stem}.csv", 1)
        commands[f"One row of {each.path.stem}"] = [FUZZ, "score", each.path, row]
    for label, command in commands.items():
        ratios = (
            cost(*command).seconds / cost(sys.executable, "-c", IMPORTS).seconds for _ in range(repeats)
        )
        show(label, f"{statistics.median(ratios):.2f}×")


def main() -> None:
    parts = ["files", "memory", "growth", "start"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument(
        "--peer-rows", type=int, help="fewer rows for the peers, which take minutes otherwise"
    )
    parser.add_argument("--peers", metavar="PYTHON", help="without it, the comparison in memory is left out")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--only", default="*", metavar="PATTERN", help="workloads by name")
    given = parser.parse_args()
    workloads = [Workload(path, load_model(path)) for path in sorted(given.folder.glob(f"{given.only}.fuzz"))]
    peer_rows = min(given.peer_rows or given.rows, given.rows)
    with TemporaryDirectory() as name:
        if "files" in given.parts:
            file_to_file(workloads, Path(name), given.rows, peer_rows)
        if "memory" in given.parts and given.peers:
            in_memory(workloads, Path(name), given.rows, peer_rows, given.peers)
        if "growth" in given.parts:
            growth(workloads, Path(name), given.rows)
        if "start" in given.parts:
            start_up(workloads, Path(name))


if __name__ == "__main__":
    main()
