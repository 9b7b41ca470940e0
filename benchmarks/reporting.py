"""What `fuzz report` costs as a whole process, in CPU time over all threads, and its peak memory.

    python benchmarks/reporting.py [--rows N] [DATASET ...]

For each bundled dataset a model is learned, and reported on the dataset and on synthetic rows drawn from it.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation import write_rows
from measuring import FUZZ, cost, show, start_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", nargs="*", default=["wdbc", "diabetes_progression"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    given = parser.parse_args()
    start_table("fuzz report", "Model of", "Rows", "CPU s", "Peak MB", "Page, kB")
    with TemporaryDirectory() as folder:
        model, rows, page = (Path(folder, name) for name in ("model.fuzz", "rows.csv", "report.html"))
        for dataset in given.datasets:
            cost(FUZZ, "train", dataset, "--cv", "0", "-o", model)
            write_rows(dataset, rows, given.rows)
            for name, data in (("its own", dataset), (f"{given.rows:,}", rows)):
                spent = cost(FUZZ, "report", model, data, "-o", page)
                size = page.stat().st_size / 1000
                show(dataset, name, f"{spent.seconds:.1f}", f"{spent.megabytes:.0f}", f"{size:.0f}")


if __name__ == "__main__":
    main()
