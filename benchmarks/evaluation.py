"""What `fuzz eval` costs beside `fuzz score`, in CPU time over all threads, and its peak memory.

    python benchmarks/evaluation.py [--rows N] [DATASET ...]

For each bundled dataset a model is learned, and run on synthetic rows: the dataset's own, drawn again with a
little noise so that hardly any two scores are equal.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from measuring import FUZZ, cost, show, start_table

from fuzzcli.api.sources import locate

BATCH = 250_000


def write_rows(dataset: str, path: Path, count: int) -> None:
    table, random = (
        pl.read_csv(locate(dataset, "dataset"), infer_schema_length=None),
        np.random.default_rng(0),
    )
    with path.open("wb") as file:
        for start in range(0, count, BATCH):
            rows = table[random.integers(len(table), size=min(BATCH, count - start))]
            noisy = (rows[name] * random.normal(1, 0.02, len(rows)) for name in table.columns[:-1])
            rows.with_columns(noisy).write_csv(file, include_header=not start, float_precision=4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", nargs="*", default=["pima", "dermatology", "diabetes_progression"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    given = parser.parse_args()
    start_table(
        f"{given.rows:,} rows", "Model of", "score, s", "eval ÷ score", "eval --json ÷ score", "Peak MB"
    )
    with TemporaryDirectory() as folder:
        model, rows, scored = (Path(folder, name) for name in ("model.fuzz", "rows.csv", "scored.csv"))
        for dataset in given.datasets:
            cost(FUZZ, "train", dataset, "--cv", "0", "-o", model)
            write_rows(dataset, rows, given.rows)
            score = cost(FUZZ, "score", model, rows, "-o", scored).seconds
            plain, full = cost(FUZZ, "eval", model, rows), cost(FUZZ, "eval", model, rows, "--json")
            ratios = (f"{each.seconds / score:.2f}" for each in (plain, full))
            show(dataset, f"{score:.2f}", *ratios, f"{max(plain.megabytes, full.megabytes):.0f}")


if __name__ == "__main__":
    main()
