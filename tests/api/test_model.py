import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fuzzcli

TEXT = """INPUT unread INPUT dose FROM "Dose (mg)" high = rising(0, 10) INPUT smoker CATEGORIES true, false
OUTPUT risk CLASSES low, high
IF dose IS high THEN risk IS high
IF smoker IS false THEN risk IS low WITH 0.5"""
COLUMNS = {"Dose (mg)": [8, 2, 0], "smoker": [False, False, True]}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
ROWS = [[0, *record.values()] for record in RECORDS]


@pytest.mark.parametrize(
    "data",
    [COLUMNS, RECORDS, ROWS, np.array(ROWS, dtype=object), pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS)],
)
def test_any_container_gives_the_same_predictions(data):
    assert fuzzcli.parse(TEXT).predict(data).tolist() == ["high", "low", None]


def test_score_answers_in_the_container_that_it_was_given():
    model = fuzzcli.parse(TEXT)
    expected = {
        "risk_predicted": ["high", "low", None],
        "risk_low": [0.5, 0.5, 0],
        "risk_high": [0.8, 0.2, 0],
        "risk_status": ["ok", "ok", "no_rule"],
    }
    assert model.score(pl.DataFrame(COLUMNS)).to_dict(as_series=False) == expected
    assert {name: list(column) for name, column in model.score(COLUMNS).items()} == expected
    assert model.score(pd.DataFrame(COLUMNS, index=list("abc")))["risk_high"]["b"] == 0.2


def test_several_outputs_give_a_column_each():
    model = fuzzcli.parse("INPUT x OUTPUT y OUTPUT z IF TRUE THEN y = x + 1 AND z = 2 * x")
    assert model.predict(np.array([[1.0], [5.0]])).tolist() == [[2, 2], [6, 10]]
    assert model.predict({"x": 5}, output="z").tolist() == [10]


def test_explain_is_what_the_command_prints(fuzz):
    printed = fuzz("explain", "tipper", "--set", "service=3", "--set", "food=8", "--json").json
    explained = fuzzcli.load("tipper").explain({"service": 3, "food": 8})
    assert (explained["prediction"], explained["rules"]) == (printed["prediction"], printed["rules"])


@pytest.mark.filterwarnings("ignore")
def test_a_model_survives_saving_and_pickling(tmp_path):
    model, case = fuzzcli.load("tipper"), {"service": 3, "food": 8}
    model.save(tmp_path / "copy.fuzz")
    assert fuzzcli.load(tmp_path / "copy.fuzz") == pickle.loads(pickle.dumps(model)) == model
    assert fuzzcli.parse(model.export("fll"), "fll").predict(case) == pytest.approx(
        model.predict(case), abs=1e-3
    )


def test_errors_name_the_cause():
    with pytest.raises(fuzzcli.FuzzError, match='no column "smoker"') as caught:
        fuzzcli.parse(TEXT).predict({"Dose (mg)": 1})
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_imports_stay_light():
    code = """import sys, fuzzcli
assert "numpy" not in sys.modules
fuzzcli.load("tipper").predict({"service": 3, "food": 8})
assert not {"polars", "pandas", "sklearn", "scipy", "rich", "typer"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], check=True)
