"""What the speed benchmarks share: CPU time over all threads, peak memory, and Markdown tables."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

FUZZ = Path(sys.executable).with_name("fuzz")
IMPORTS = "import numpy, polars, lark, typer"
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(*command: str | Path) -> Cost:
    output = subprocess.check_output([sys.executable, "-c", METER, *command])
    return Cost(*map(float, output.split()))


def import_seconds() -> float:
    """The yardstick for small jobs."""
    return statistics.median(cost(sys.executable, "-c", IMPORTS).seconds for _ in range(7))


def fuzzylite_seconds(rules: Path, rows: Path, answers: Path) -> float:
    return cost("fuzzylite", "-i", rules, "-if", "fll", "-o", answers, "-of", "fld", "-d", rows).seconds


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def start_table(title: str, *headers: str) -> None:
    print(f"\n{title}\n")
    show(*headers)
    show(*("---" for _ in headers))
