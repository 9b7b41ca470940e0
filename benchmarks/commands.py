"""Every command and the Python API, on a small table and on a large one.

    python benchmarks/commands.py [--rows N]

The small table is the bundled `pima`; the large one is synthetic, its rows drawn again with a little noise.
"""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from evaluation import write_rows
from measuring import FUZZ, IMPORTS, cost, cpu_seconds, import_seconds, show, start_table

import fuzzcli
from fuzzcli.api.sources import locate

COMMANDS = (
    "score MODEL DATA -o OUT.csv",
    "eval MODEL DATA",
    "explain MODEL DATA --row 700",
    "explain MODEL DATA",
    "check MODEL DATA",
    "diff MODEL OTHER DATA",
    "report MODEL DATA -o OUT.html",
    "init DATA",
    "train DATA -o OUT.fuzz",
    "train DATA --from MODEL -o OUT.fuzz",
    "compare DATA --method compact,logistic --holdout 0.3",
    "check MODEL",
    "fmt MODEL --check",
    "export MODEL --to sql",
    "list",
)


def time_commands(folder: Path, small: Path, large: Path, rows: int) -> None:
    def seconds(command: str, data: Path) -> float:
        places = {"MODEL": folder / "model.fuzz", "OTHER": folder / "other.fuzz", "DATA": data}
        return cost(
            FUZZ, *(folder / word if "OUT" in word else places.get(word, word) for word in command.split())
        ).seconds

    title = f'CPU time of the whole process, as a multiple of python -c "{IMPORTS}"'
    start_table(title, "Command", "768 rows", f"{rows:,} rows")
    unit = import_seconds()
    for command in COMMANDS:
        tables = (small, large) if "DATA" in command else (small,)
        ratios = [f"{seconds(command, table) / unit:.1f}" for table in tables]
        show(f"`{command}`", *ratios, *[""] * (2 - len(ratios)))
    print(f"\nThat import took {unit:.2f} s.")


def time_api(model: fuzzcli.FuzzyModel, large: Path) -> None:
    frame = pl.read_csv(large)
    start_table(f"Python, a model of {len(model.definition.rules)} rules", "Call", "CPU µs a row")
    row = frame.row(0, named=True)
    calls = {
        "`predict`, one dict": (partial(model.predict, row), 1, 2000),
        "`explain`, one dict": (partial(model.explain, row), 1, 20),
        "`predict`, a Polars frame": (partial(model.predict, frame), len(frame), 3),
        "`score`, a Polars frame": (partial(model.score, frame), len(frame), 3),
    }
    for label, (call, rows, repeats) in calls.items():
        call()
        show(label, f"{cpu_seconds(call, repeats) / rows * 1e6:,.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with TemporaryDirectory() as name:
        folder, small = Path(name), locate("pima", "dataset")
        write_rows("pima", large := folder / "large.csv", rows)
        cost(FUZZ, "train", large, "--cv", "0", "--max-rules", "12", "-o", folder / "model.fuzz")
        cost(FUZZ, "train", small, "--cv", "0", "-o", folder / "other.fuzz")
        time_commands(folder, small, large, rows)
        time_api(fuzzcli.load(folder / "model.fuzz"), large)


if __name__ == "__main__":
    main()
