"""How fast exported SQL and Python score, beside the engine, on synthetic rows within a model's ranges.

python benchmarks/deploying.py MODEL [ROWS]
"""

import sqlite3
import sys
from contextlib import closing
from typing import Any

import duckdb
import numpy as np
from measuring import cpu_seconds

from fuzzcli.api.sources import load_model
from fuzzcli.engine.program import infer
from fuzzcli.formats.registry import write_model
from fuzzcli.formats.sql.syntax import identifier
from fuzzcli.tables.frames import as_table


def main(source: str, count: int = 200_000) -> None:
    model, random = load_model(source), np.random.default_rng(0)
    columns = {each.header: random.uniform(*each.range or (0, 1), count) for each in model.read_inputs}
    rows = list(zip(*(column.tolist() for column in columns.values()), strict=True))
    query = f"CREATE TABLE scored AS {write_model(model, 'sql', 'data').text}"
    module: dict[str, Any] = {"__name__": "exported"}
    exec(write_model(model, "python").text, module)
    with closing(sqlite3.connect(":memory:")) as sqlite, duckdb.connect(config={"threads": 1}) as duck:
        sqlite.execute(f"CREATE TABLE data ({', '.join(map(identifier, columns))})")
        sqlite.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})", rows)
        duck.register("columns", columns).execute('CREATE TABLE data AS SELECT * FROM "columns"')
        seconds = {
            "engine": cpu_seconds(lambda: infer(model, as_table(columns))),
            "DuckDB": cpu_seconds(lambda: duck.execute(query)),
            "SQLite": cpu_seconds(lambda: sqlite.execute(query)),
            "Python": cpu_seconds(
                lambda: [module["score"](dict(zip(columns, row, strict=True))) for row in rows]
            ),
        }
    print(f"{len(model.rules)} rules, {len(columns)} inputs, {count:,} rows")
    for name, taken in seconds.items():
        print(f"{name:8}{count / taken:12,.0f} rows per CPU second")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
