"""Scoring speed on synthetic models of unusual shapes, file to file, beside Debian's fuzzylite.

    python benchmarks/shapes.py [--rows N]

fuzzylite gets a hundredth of the rows, and samples each output at its default of 100 points, where fuzz
integrates exactly. It cannot read text columns, so it is spared those.
"""

import argparse
import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from measuring import FUZZ, cost, fuzzylite_seconds, show, start_table
from synthetic_models import MODELS, model_text

import fuzzcli


def measure(name: str, folder: Path, count: int, text_columns: int = 0) -> None:
    model = fuzzcli.parse(model_text(name))
    model.save(rules := folder / "model.fuzz")
    rows = np.random.default_rng(0).random((count, len(model.inputs))).round(6)
    notes = (pl.lit(f"seen, ward {index}").alias(f"note {index}") for index in range(text_columns))
    pl.DataFrame(rows, model.inputs, orient="row").with_columns(notes).write_csv(table := folder / "in.csv")
    ours = count / cost(FUZZ, "score", rules, table, "-o", folder / "out.csv").seconds
    (theirs := folder / "model.fll").write_text(
        re.sub(r"(defuzzifier: \w+) \d+", r"\1 100", model.export("fll"))
    )
    np.savetxt(few := folder / "in.fld", rows[: count // 100], fmt="%.6f")
    peer = count // 100 / fuzzylite_seconds(theirs, few, folder / "out.fld")
    label = f"{name}, {text_columns} unused text columns" if text_columns else name
    show(label, f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=500_000)
    count = parser.parse_args().rows
    warnings.simplefilter("ignore")
    start_table(
        f"Rows per CPU second of the whole process ({count:,} rows)", "Model", "fuzz", "fuzzylite", "Ratio"
    )
    with TemporaryDirectory() as folder:
        for name in MODELS:
            measure(name, Path(folder), count)
        measure("Nested OR and NOT", Path(folder), count, text_columns=40)


if __name__ == "__main__":
    main()
