import numpy as np
import pytest
from matplotlib.figure import Figure

from fuzzcli.analysis.assessing.request import Request
from fuzzcli.engine.program import Program
from fuzzcli.language.parser import parse
from fuzzcli.report.cases import Casebook
from fuzzcli.report.charts.terms import term_charts
from fuzzcli.report.pooling import bulk, pooled_bands, pooled_counts, round_edges, spread
from fuzzcli.report.subject import Subject
from fuzzcli.stats.curves import Band
from fuzzcli.stats.intervals import proportion
from tests.support.random_models import table_of

MODEL = """
INPUT x RANGE 0 TO 10  low, high = partition(4, 6)
INPUT z RANGE 0 TO 10  low, high = partition(0, 10)
OUTPUT y CLASSES well, ill USING combine = points
IF x IS high THEN y IS ill WITH 3
IF x IS low THEN y IS well WITH 3
IF z IS high THEN y IS ill WITH 0.01
"""


def subject_of(text=MODEL, least=5, group=None, **columns):
    model = parse(text)
    table = table_of(**{name: np.asarray(cells).tolist() for name, cells in columns.items()})
    return Subject(Request(Program(model), model.outputs[0], "y", group=group), table, least)


def cells_of(case):
    return {reading.input.name: reading.value for reading in case.explanations["y"].readings}


def test_thin_bins_share_their_rows_and_leftovers_are_dropped():
    pooled = pooled_counts(np.array([1, 0, 4, 2, 20, 3, 3, 0, 1]), 5)
    assert pooled.tolist() == [5 / 3, 5 / 3, 5 / 3, 0, 20, 3, 3, 0, 0]
    assert pooled_counts(np.array([1, 0, 0, 0, 0, 4, 4]), 5).tolist() == [0, 0, 0, 2, 2, 2, 2]
    assert pooled_counts(np.array([0, 6, 3, 9]), 5).tolist() == [0, 6, 6, 6]


def test_a_reading_on_an_edge_falls_to_its_right_but_for_the_last():
    values = np.arange(0, 30).repeat(30) / 10
    assert set(np.histogram(values, round_edges(0, 3, values))[0]) == {30}
    assert np.histogram([3.0], round_edges(0, 3, values))[0][-1] == 1


def test_an_axis_does_not_reach_for_a_lone_extreme():
    assert bulk(np.append(np.linspace(20, 80, 100), 117), 5)[1] < 90
    assert bulk(np.arange(8.0), 5) is None


def test_thin_calibration_bands_join_a_neighbour():
    counts = [(0, 9), (1, 2), (2, 4), (1, 1)]
    bands = [
        Band(at, at + 1, rows, at / 10, proportion(hits, rows)) for at, (hits, rows) in enumerate(counts)
    ]
    first, rest = pooled_bands(bands, 5)
    assert first == bands[0]
    assert rest == Band(1, 4, 7, pytest.approx((0.2 + 0.8 + 0.3) / 7), proportion(4, 7))
    assert pooled_bands(bands[1:2], 5) == []


def test_residual_bands_keep_equal_answers_together():
    x, y = np.repeat([1.0, 2.0, 3.0], [12, 25, 3]), np.arange(40.0)
    bands = spread(x, y, 5)
    assert bands.mean.tolist() == [5.5, 25.5]
    assert bands.quantiles[:, 0].tolist() == pytest.approx([1.1, 2.75, 8.25, 9.9])
    assert spread(x[:9], y[:9], 5) is None


@pytest.mark.parametrize("seed", range(12))
def test_no_case_is_a_rare_row_and_each_gets_the_answer_that_its_title_says(seed):
    random = np.random.default_rng(seed)
    x, z = random.uniform(0, 10, (2, 90)).round(seed % 3)
    y = np.where(x + random.normal(0, 1.5, 90) > 5, "ill", "well")
    cases = Casebook(subject_of(x=x, z=z, y=y)).chosen()
    assert {case.wrong for case in cases} == {True, False}
    for case in cases:
        cells = cells_of(case)
        assert not 0 < np.sum((x == cells["x"]) & (z == cells["z"])) < 5
        answer = "ill" if 0.6 * np.clip(cells["x"] - 5, -1, 1) * 5 + cells["z"] / 1000 > 0 else "well"
        fate = "recognised" if answer == case.truth else f"taken for {answer}"
        assert case.title.startswith(f"{case.truth} {fate}")


def test_a_lone_error_is_shown_without_its_values():
    x = np.array([*np.linspace(0, 4, 20), *np.linspace(6, 10, 20), 1.2345])
    z = np.array([*[1.0] * 40, 9.8765])
    subject = subject_of(x=x, z=z, y=["well"] * 20 + ["ill"] * 21)
    (error,) = (case for case in Casebook(subject).chosen() if case.wrong)
    assert error.title == "ill taken for well (1 row)"
    assert 4 < cells_of(error)["x"] < 5
    assert cells_of(error)["z"] < 3


def test_visits_of_one_patient_do_not_make_a_crowd():
    columns = {"x": [7.77] * 30, "z": [2.22] * 30, "y": ["ill"] * 30, "patient": [1] * 29 + [2]}
    assert Casebook(subject_of(**columns)).chosen()
    assert Casebook(subject_of(group="patient", **columns)).chosen() == []


@pytest.mark.parametrize(("least", "drawn"), [(5, 0), (1, 0.8)])
def test_a_bar_of_few_rows_is_drawn_only_when_asked(least, drawn):
    x, y = [1] * 30 + [9] * 30 + [9] * 2, ["well"] * 60 + ["ill"] * 2
    subject, axes = subject_of(least=least, x=x, z=x, y=y), Figure().add_subplot()
    next(term_charts(subject, None, ["x"])).draw(axes)
    well, ill = (patch.get_data().values for patch in axes.patches)
    assert well[0] == well[-1] > 0
    assert ill.max() == pytest.approx(drawn)
