"""Exported SQL and Python against the engine, in real databases."""

import importlib.util
import math
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import fields
from functools import cache

import numpy as np
import pytest

from fuzzcli.formats.registry import write_model
from fuzzcli.language.parser import parse
from fuzzcli.learn.method import METHOD_NAMES, find_method
from fuzzcli.learn.recipe import Recipe
from fuzzcli.learn.training import train
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.norms import NORMS, Norm
from fuzzcli.model.shapes import SHAPES
from tests.support import deployments
from tests.support.deployments import assert_agrees, run_python, run_sqlite
from tests.support.random_models import OPERATORS, random_model, random_rows, rows_table

HOSTILE = 'a"; --'
NUMBERS = [None, *np.arange(-1, 11, 0.5).tolist(), 1e-300, -1e-170, 1e-20, 40.0, -700.0, 1e9, -1e55]


@pytest.fixture(scope="module", params=["python", "sqlite", "duckdb", "postgres"])
def run(request):
    if request.param == "duckdb" and not importlib.util.find_spec("duckdb"):
        pytest.skip("DuckDB is not installed")
    if request.param != "postgres":
        yield getattr(deployments, f"run_{request.param}")
        return
    if not deployments.POSTGRES:
        pytest.skip("PostgreSQL is not installed")
    with deployments.postgres_server() as run_postgres:
        yield run_postgres


def synthetic_rows(task, seed, spread=1.0):
    rng = np.random.default_rng(seed)
    rows = []
    for a, b, colour in zip(
        *rng.normal(0, spread, (2, 90)).tolist(), rng.choice(["red", "it's"], 90).tolist(), strict=True
    ):
        signal = 2 * a + b + (colour == "red")
        target = (
            signal
            if task == "regression"
            else "o'clock"
            if signal > 1.5
            else "1"
            if signal > -0.5
            else "status"
        )
        gap = {rng.choice([HOSTILE, "b", "colour"]).item(): None} if rng.random() < 0.15 else {}
        rows.append({HOSTILE: a, "b": 1e4 * b, "colour": colour, "y": target} | gap)
    return rows


@cache
def learned(method, task):
    own = {each.name for each in fields(find_method(method).options)}
    quick = {"epochs": 4, "population": 6, "generations": 2}
    recipe = Recipe(
        target="y", task=task, method=method, options={key: quick[key] for key in own & set(quick)}
    )
    return train(rows_table(synthetic_rows(task, 0)), recipe).model


@pytest.mark.parametrize(
    ("method", "task"), [(name, task) for name in METHOD_NAMES for task in find_method(name).tasks]
)
def test_every_learners_model(run, method, task):
    assert_agrees(run, learned(method, task), synthetic_rows(task, 1) + synthetic_rows(task, 2, spread=60))


def test_a_random_model_with_every_kind_of_output(run):
    assert_agrees(run, random_model(16, "product", fill=False), random_rows(16, 60, empty=0.4))


@pytest.mark.parametrize(("seed", "operator"), list(enumerate(OPERATORS))[::2], ids=str)
def test_random_models_in_python(seed, operator):
    assert_agrees(
        run_python, random_model(seed, operator, fill=seed % 3 == 0), random_rows(seed, 40, empty=0.4)
    )


def test_every_shape(run):
    arguments = {"points": "1, 0.2, 3, 1, 3, 0.5, 6, 0", "singleton": "2"}
    shapes = [
        f"{name}({arguments.get(name) or ', '.join('2357'[: len(kind.parameters)])})"
        for name, kind in SHAPES.items()
    ]
    shapes += ["triangle(0, 0, 2)", "trapezoid(1, 2, 4, 4, height = 0.5)", "rising(3, 3)", "falling(0, 0)"]
    shapes += ["triangle(-1, 0, 1e-320)"]
    lines = ["INPUT x", *(f"t{at} = {shape}" for at, shape in enumerate(shapes))]
    lines += [f"OUTPUT y CLASSES {', '.join(f'c{at}' for at in range(len(shapes)))} USING combine = points"]
    lines += ["BASELINE y IS c0 WITH 9"]
    for at in range(len(shapes)):
        lines += [
            f"IF x IS t{at} THEN y IS c{at}",
            f"IF x IS AT {['LEAST', 'MOST'][at % 2]} t{at} THEN y IS c{at} WITH 0.1",
        ]
    assert_agrees(run, parse("\n".join(lines)), [{"x": x} for x in NUMBERS])


def test_every_operator_down_to_underflow(run):
    lines = ["INPUT a, b FILL 1 near = gaussian(0, 3) far = gaussian(9, 2.5) up = rising(0, 8)"]
    for at, operator in enumerate(OPERATORS):
        lines += [f"OUTPUT y{at} USING and = {operator} IF a IS near AND b IS VERY far THEN y{at} = 1"]
        lines += [f"IF a IS far OR b IS near THEN y{at} = 3 WITH 0.5 IF a IS up AND b IS up THEN y{at} = 7"]
    pairs = [
        (1.1, 2.3),
        (7.7, 5.1),
        (None, 4.2),
        (-20.0, 31.0),
        (-75.0, -64.0),
        (-400.0, -395.0),
        (1e-300, 1e-200),
    ]
    assert_agrees(run, parse("\n".join(lines)), [{"a": a, "b": b} for a, b in pairs])


def test_every_mamdani_form(run):
    straight = "low = falling(1, 6) mid = triangle(2, 5, 5) high = points(3, 0, 7, 0.8, 9, 0.6)"
    curved = "low = gaussian(1, 2) mid = bell(5, 1, 2) high = s_curve(5, 9)"
    spots = "low = singleton(1) mid = singleton(4) high = singleton(9)"
    forms = [
        f"DEFAULT 2 {straight}",
        f"USING combine = sum {straight}",
        f"USING combine = sum, implication = product {straight}",
        f"USING implication = product {straight}",
        f"USING samples = 11, grid = trapezoids, combine = product, cutoff = 0.1 {curved}",
        *(
            f"USING samples = 9, grid = {grid}, defuzzify = {method} {straight}"
            for method, grid in [
                ("som", "left"),
                ("lom", "ends"),
                ("mom", "ends"),
                ("mom", "midpoints"),
                ("bisector", "ends"),
            ]
        ),
        spots,
        f"USING defuzzify = sum {spots}",
        "CLAMPED USING defuzzify = average low = falling(-9, 3) mid = rising(2, 5) "
        "high = rising(6, 9, height = 0.5)",
    ]
    lines = ["INPUT x a = triangle(0, 2, 6) b = triangle(1, 5.3, 8) c = trapezoid(3.2, 7, 8, 9.7)"]
    for at, form in enumerate(forms):
        lines += [
            f"OUTPUT y{at} RANGE 0 TO 10 {form} IF x IS a THEN y{at} IS low IF x IS c THEN y{at} IS high"
        ]
        lines += [f"IF x IS b THEN y{at} IS mid WITH 0.9 IF x IS b AND x IS c THEN y{at} IS low WITH 0.7"]
    lines += [f"OUTPUT z USING defuzzify = average, hedge = roots {spots}"]
    lines += ["IF x IS a THEN z IS EXTREMELY low IF x IS b THEN z IS SOMEWHAT high"]
    lines += ["OUTPUT chained IF y0 IS CONCLUDED low THEN chained = y1 IF y4 IS mid THEN chained = 2"]
    assert_agrees(
        run, parse("\n".join(lines)), [{"x": x} for x in NUMBERS if x is None or not 0 < abs(x) < 1e-100]
    )


CELLS = parse(f"""
INPUT dose FROM "Dose\\n(mg)" RANGE 0 TO 10 MISSING WHEN -1, unknown
  rare = falling(0, 5)
  "très souvent" = rising(2, 9)
INPUT ward FROM {chr(34)}a\\"; --{chr(34)} CATEGORIES "it's", Étoile, 2 FILL 2
OUTPUT "y\\"\\"\\"" CLASSES "'); DROP TABLE data; --", "$x \\\\ %s" DEFAULT "$x \\\\ %s"
RULE "*/\\nimport os" IF dose IS rare OR ward IS "it's" THEN "y\\"\\"\\"" IS "'); DROP TABLE data; --"
IF dose IS "très souvent" AND ward IS NOT 2 THEN "y\\"\\"\\"" IS "$x \\\\ %s"
""")


def test_text_cells_and_names_stay_what_they_are(run):
    doses = ["1", " 4.5 ", "+.5e1", "7.", "-1.0", "UNKNOWN", "Rare", "TRÈS SOUVENT", "", None, "12", "inf"]
    doses += ["abc", "1.2.3", "2024-01-02", "e5", "1e", "-", ".", "--1", "1 2", "1e+", "5 mg", "1e2.5"]
    wards = ["It's ", "étoile", "ÉTOILE", "2.0", "3", "other", None]
    assert_agrees(run, CELLS, [{"Dose\n(mg)": dose, HOSTILE: ward} for dose in doses for ward in wards])


@pytest.mark.parametrize(
    ("database", "yes", "no"), [("duckdb", "yes", "no"), ("duckdb", "t", "f"), ("sqlite3", "True", "False")]
)
def test_a_boolean_column_stands_for_the_words_that_it_was_loaded_from(database, yes, no):
    model = parse(f'INPUT x CATEGORIES "{no}", "{yes}" OUTPUT y DEFAULT 0 IF x IS "{yes}" THEN y = 1')
    with closing(pytest.importorskip(database).connect(":memory:")) as connection:
        connection.execute("CREATE TABLE data AS SELECT TRUE AS x UNION ALL SELECT FALSE")
        scored = deployments.as_dicts(connection.execute(write_model(model, "sql", "data").text))
    assert [row["y_predicted"] for row in scored] == [1, 0]


def test_sql_keeps_the_tables_own_columns_and_order():
    rows = [{"id": f"n{at}", "Dose\n(mg)": 9.0 - at, HOSTILE: "2"} for at in range(5)]
    assert [dict(list(each.items())[:3]) for each in run_sqlite(CELLS, rows)] == rows


def test_sqlites_work_grows_in_step_with_the_rows():
    def work(count):
        calls = []
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(deployments.table_script([{"Dose\n(mg)": 1.0, HOSTILE: "2"}] * count))
            database.set_progress_handler(lambda: calls.append(None), 1000)
            database.execute(write_model(CELLS, "sql", "data").text).fetchall()
        return len(calls)

    assert work(1000) < 11 * work(100)


def test_an_absent_column_is_an_error(run):
    with pytest.raises(Exception, match="Dose"):
        run(CELLS, [{"dose": 1.0, HOSTILE: "2"}])


def test_python_takes_any_kind_of_number_and_nan_as_empty():
    rows = [
        {"dose\n(MG)": dose, HOSTILE: 2} for dose in (1, np.float32(1), np.int64(1), math.nan, "NA", 10**400)
    ]
    statuses = [each['y"""_status'] for each in run_python(CELLS, rows)]
    assert statuses == ["ok"] * 3 + ["missing: dose"] * 2 + ["bad_value: dose"]


def test_the_python_module_scores_a_csv_file_without_any_package(tmp_path):
    (tmp_path / "model.py").write_text(
        write_model(parse("INPUT x OUTPUT y IF x > 0 THEN y = 2 * x"), "python").text
    )
    command = [sys.executable, "-I", "-S", tmp_path / "model.py"]
    done = subprocess.run(command, input="id,x\n007,1.5\n8,-1\n", capture_output=True, text=True, check=True)
    assert done.stdout == "id,x,y_predicted,y_status\n007,1.5,3.0,ok\n8,-1,,no_rule\n"


def test_a_model_wider_than_a_databases_limits():
    lines = [
        f"INPUT x FILL 0 {' '.join(f't{at} = triangle({at - 2}, {at}, {at + 2})' for at in range(700))}",
        "OUTPUT y",
    ]
    lines += [f"IF x IS t{at} THEN y = {at % 7}" for at in range(700)]
    assert_agrees(run_sqlite, parse("\n".join(lines)), [{"x": 3.3}, {"x": 650.1}, {"x": 900.0}])


@pytest.mark.parametrize("target", ["sql", "python"])
def test_what_has_no_closed_form_is_refused(target):
    model = parse("INPUT x\nOUTPUT y RANGE 0 TO 9 t = gaussian(1, 2) IF x > 0 THEN y IS t")
    with pytest.raises(FuzzError, match=r"(?s)^2:.*exact centroid.*samples = "):
        write_model(model, target)


def test_extreme_numbers_are_refused_or_kept_out():
    with pytest.raises(FuzzError, match="numbers beyond"):
        write_model(parse("INPUT x OUTPUT y IF TRUE THEN y = 1e308 * x"), "sql")
    assert_agrees(
        run_sqlite, parse("INPUT x t = sigmoid(5, 1e-300) OUTPUT y IF x IS t THEN y = 1"), [{"x": 1.0}]
    )


def test_a_new_norm_is_exported_from_its_registry_entry_alone(monkeypatch):
    monkeypatch.setitem(
        NORMS, "aczel", Norm.from_generator(lambda a: np.log(a) ** 2, lambda t: np.exp(-np.sqrt(t)))
    )
    model = parse(
        "SET and = aczel INPUT x a = rising(0, 9) b = falling(2, 8) OUTPUT y CLASSES p, q\n"
        "IF x IS a AND x IS b THEN y IS p IF x IS NOT a OR x IS NOT b THEN y IS q WITH 0.4"
    )
    assert_agrees(run_sqlite, model, [{"x": x} for x in NUMBERS[:25]])


def test_readers_of_undecided_outputs_and_negated_tails(run):
    model = parse("""INPUT x a = sigmoid(0, 1) b = sigmoid(1, 1)
    OUTPUT g CLASSES p, q IF x > 2 THEN g IS p IF x > 5 THEN g IS q
    OUTPUT h IF g IS p THEN h = x OUTPUT y IF h > 3 THEN y = h
    OUTPUT far IF x IS NOT a THEN far = 0 IF x IS NOT VERY b THEN far = 1""")
    assert_agrees(run, model, [{"x": x} for x in (None, 1.0, 2.5, 4.0, 6.0, 60.0)])


@pytest.mark.parametrize("combine", ["max", "sum", "einstein"])
def test_a_chain_down_to_underflow(run, combine):
    text = f"""INPUT x p = gaussian(0, 1) q = gaussian(0.001, 1)
        OUTPUT kind CLASSES a, b USING combine = {combine}
        IF x IS p THEN kind IS a WITH 0.5 IF x IS q THEN kind IS b IF x IS q THEN kind IS a WITH 0.1
        OUTPUT y IF kind IS a THEN y = 0 IF kind IS b THEN y = 1"""
    assert_agrees(run, parse(text), [{"x": x} for x in (None, 1.0, 20.0, 25.0, 60.0, -300.0)])
