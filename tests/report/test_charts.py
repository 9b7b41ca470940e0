import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

from fuzzcli.analysis.assessing.request import Request
from fuzzcli.analysis.evaluating.evaluation import evaluate
from fuzzcli.api.sources import load_model, load_table
from fuzzcli.engine.program import Program, infer
from fuzzcli.report.charts.score_curves import curve_charts, thinned
from fuzzcli.report.history import read_runs
from fuzzcli.report.subject import Subject
from fuzzcli.report.surface import response_surface
from fuzzcli.stats.curves import Curve
from tests.support.random_models import table_of


def test_the_drawn_roc_curve_has_scikit_learns_area():
    model, table = load_model("epilepsy"), load_table("epilepsy")
    answer = infer(model, table).answers["event"]
    table = table.take(np.flatnonzero(answer.decided))
    roc, _ = curve_charts(evaluate(model, table), 5)
    roc.draw(axes := Figure().add_subplot())
    x, y = axes.lines[1].get_data()
    truth = table.column("event").match(["epileptic"]) == 0
    scores = answer.scores[answer.decided, answer.output.classes.index("epileptic")]
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(truth, scores))


def test_a_long_curve_is_thinned_and_keeps_its_ends_and_area():
    x = np.linspace(0, 1, 200_000)
    thin = thinned(Curve(x, np.sqrt(x)))
    assert len(thin.x) <= 1001
    assert (thin.x[0], thin.x[-1]) == (0, 1)
    assert np.trapezoid(thin.y, thin.x) == pytest.approx(2 / 3, abs=1e-4)


def test_the_surface_has_the_first_input_across():
    model = load_model("fan")
    table = table_of(temperature=[10, 40], humidity=[0, 100], speed=[0, 100])
    subject = Subject(Request(Program(model), model.outputs[0], "speed"), table, 5)
    grid = response_surface(subject, ["Temperature", "humidity"]).answer.values.reshape(101, 101)
    # When it is hot, speed = 2 × temperature + 0.1 × humidity + 10.
    assert grid[[0, 0, -1, -1], [0, -1, 0, -1]] == pytest.approx([0, 90, 0, 100], abs=1e-5)


def test_a_history_splits_where_the_stage_changes_or_the_epochs_restart():
    table = table_of(epoch=[1, 2, 3, 1], error=[4, 3, 2, 1], stage=["a", "a", "b", "b"])
    runs = [(run.stage, run.error.tolist()) for run in read_runs(table)]
    assert runs == [("a", [4, 3]), ("b", [2]), ("b", [1])]


def test_a_historys_headers_may_be_retyped_as_words():
    (run,) = read_runs(table_of(**{"Epoch": [1], "Error": [4], "Validation Error": [5]}))
    assert run.validation_error.tolist() == [5]
