"""Runs exported SQL and Python for real, and compares what comes back with the engine."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from fuzzcli.engine.program import infer
from fuzzcli.formats.columns import added_names
from fuzzcli.formats.registry import write_model
from tests.support.random_models import rows_table

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))


def quoted(text, mark):
    return mark + text.replace(mark, 2 * mark) + mark


def table_script(rows):
    """SQL that makes the table `data`. A column that holds any text is a text column."""
    texts = {name for row in rows for name, cell in row.items() if isinstance(cell, str)}
    columns = (
        f"{quoted(name, chr(34))} {'TEXT' if name in texts else 'DOUBLE PRECISION'}" for name in rows[0]
    )
    values = (
        ", ".join("NULL" if row[name] is None else quoted(str(row[name]), "'") for name in rows[0])
        for row in rows
    )
    return f"CREATE TEMP TABLE data ({', '.join(columns)}); INSERT INTO data VALUES ({'), ('.join(values)});"


def as_dicts(cursor):
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def run_python(model, rows):
    module = {"__name__": "exported"}
    exec(write_model(model, "python").text, module)
    return [module["score"](row) for row in rows]


def run_sqlite(model, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(table_script(rows))
        return as_dicts(database.execute(write_model(model, "sql", "data").text))


def run_duckdb(model, rows):
    import duckdb

    with duckdb.connect(config={"threads": 1}) as database:
        database.execute(table_script(rows))
        return as_dicts(database.execute(write_model(model, "sql", "data").text))


@contextmanager
def postgres_server():
    """A server that listens only on a socket in a temporary folder; gives a function like the above."""
    programs, user = Path(POSTGRES).parent, "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, script=None):
            done = subprocess.run(
                [programs / program, *arguments],
                input=script,
                user=user,
                cwd=folder,
                capture_output=True,
                encoding="utf-8",
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        def run_postgres(model, rows):
            query = write_model(model, "sql", "data").text
            script = f"{table_script(rows)} SELECT row_to_json(scored) FROM ({query}) AS scored;"
            flags = (
                "-XqAt",
                "-v",
                "ON_ERROR_STOP=1",
                "-h",
                folder,
                "-U",
                "fuzz",
                "-d",
                "dbname=postgres client_encoding=UTF8",
            )
            return [json.loads(line) for line in run("psql", *flags, script=script).split("\n") if line]

        run("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", "fuzz", "-D", "db")
        options = f"-k {folder} -c listen_addresses='' -c fsync=off -c jit=off"
        run("pg_ctl", "-D", "db", "-l", "log", "-o", options, "-w", "start")
        try:
            yield run_postgres
        finally:
            run("pg_ctl", "-D", "db", "-m", "immediate", "stop")


def assert_agrees(run, model, rows):
    """The same statuses and classes as the engine gives, and the same numbers to 1e-9."""
    results, answers = run(model, rows), infer(model, rows_table(rows)).answers
    names = iter(added_names(model.visible_outputs, model.read_headers))
    assert len(results) == len(rows)
    for output in model.visible_outputs:
        answer = answers[output.name]
        own = islice(names, len(output.classes) + 2)
        predicted, *scores, statuses = ([row[name] for row in results] for name in own)
        assert statuses == answer.statuses.tolist(), output.name
        if output.classes:
            assert predicted == answer.predictions.tolist(), output.name
        found, expected = (scores, answer.scores.T) if output.classes else (predicted, answer.values)
        np.testing.assert_allclose(np.array(found, dtype=float), expected, 1e-9, 1e-9, err_msg=output.name)
