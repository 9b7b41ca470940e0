"""Every Python form of a table gives the same cells."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.frames import as_table

COLUMNS = {"x": [1.5, None], "n": [3, None], "kind": ["a", None], "ok": [True, False]}
ROWS = [list(row) for row in zip(*COLUMNS.values(), strict=True)]
FORMS = {
    "columns": COLUMNS,
    "records": [{"x": 1.5, "n": " 3", "kind": "a", "ok": np.True_}, {"x": "NA", "ok": False}],
    "pandas": pd.DataFrame(COLUMNS),
    "pandas nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas categories": pd.DataFrame(COLUMNS).astype("category"),
    "pandas objects": pd.DataFrame(COLUMNS).convert_dtypes().astype(object),
    "polars": pl.DataFrame(COLUMNS),
    "polars categories": pl.DataFrame(COLUMNS).cast({"kind": pl.Categorical}).lazy(),
    "lists": ROWS,
    "array": np.array(ROWS, dtype=object),
    "array of text": np.array([["1.5", "3", "a", "true"], ["", "?", "", "false"]]),
}


def texts(table):
    return [[column.text(row) for column in table.columns.values()] for row in range(table.rows)]


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    table = as_table(FORMS[form], list(COLUMNS))
    assert texts(table) == [["1.5", "3", "a", "true"], ["", "", "", "false"]]
    assert table.column("ok").match(["False", "TRUE"]).tolist() == [1, 0]


def test_one_row():
    for row in ({"a": 1, "b": "x"}, pd.Series({"a": 1, "b": "x"}), [1, "x"], {"a": np.array(1.0), "b": "x"}):
        assert texts(as_table(row, ["a", "b"])) == [["1", "x"]]


def test_one_row_imports_no_frame_library():
    script = (
        "import sys; from fuzzcli.tables.frames import as_table; as_table({'a': 1, 'b': 'x'});"
        "sys.exit('polars' in sys.modules or 'pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pl.Series])
def test_long_identifiers_keep_their_digits(make):
    assert texts(as_table({"id": make([2**60, 2**60 + 1])})) == [[str(2**60)], [str(2**60 + 1)]]


@pytest.mark.parametrize(
    ("data", "headers", "message"),
    [
        ({"a": [1, 2], "b": [1]}, None, '"b" has length 1'),
        ({"a": 1}, ["a", "b", "c"], 'no columns "b" and "c"'),
        ({"a": 1, "A ": 2}, None, "both named"),
        (np.zeros((2, 3)), ["a", "b"], r"shape \(2, 3\)"),
        (np.zeros((2, 3)), None, "need headers"),
        ([[1, 2], [3]], ["a", "b"], "differ in length"),
        ({"a": "1,234"}, None, "decimal comma"),
        (3, ["a"], "is not a table"),
    ],
)
def test_refusals(data, headers, message):
    with pytest.raises(FuzzError, match=message):
        as_table(data, headers)


def test_masked_cells_are_empty_and_durations_are_words():
    masked = np.ma.array([[1.0, 2.0], [3.0, 4.0]], mask=[[False, True], [False, False]])
    assert as_table(masked, ["a", "b"]).column("b").empty.tolist() == [True, False]
    stay = as_table(pd.DataFrame({"stay": pd.to_timedelta(["2 days", None])})).column("stay")
    assert np.isnan(stay.numbers).all() and stay.empty.tolist() == [False, True]
