import numpy as np
import pytest

from fuzzcli.learn.intake.preparation import prepare, prepare_part
from fuzzcli.learn.intake.screening import screen
from fuzzcli.learn.recipe import Recipe, read_recipe
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.frames import as_table

ROWS = 200
RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.normal(size=(2, ROWS))
Y = np.where(X + NOISE > 0, "yes", "no")


def prepared(columns, y=Y, **settings):
    return prepare(as_table({"x": X, **columns, "y": y}), read_recipe(settings))


def codes(columns, y=Y, **settings):
    return [each.code for each in screen(prepared(columns, y, **settings))]


@pytest.mark.parametrize(
    ("target", "task"),
    [
        (Y, "classification"),
        (np.arange(ROWS) % 6, "classification"),
        (np.arange(ROWS) % 2 + 0.5, "classification"),
        (np.arange(ROWS) % 5 + 0.5, "regression"),
        (np.arange(ROWS) % 40, "regression"),
    ],
)
def test_words_and_a_few_whole_numbers_are_classes(target, task):
    assert prepared({}, target).task == task


def test_the_task_can_be_overridden():
    assert prepared({}, np.arange(ROWS) % 6, task="regression").task == "regression"
    assert len(prepared({}, np.arange(ROWS) % 40, task="classification").output.classes) == 40


@pytest.mark.parametrize(
    ("header", "cells", "reason"),
    [
        ("n", RANDOM.permutation(ROWS), "id"),
        ("PatientID", np.arange(ROWS) // 3 * 17, "id"),
        ("sample code number", RANDOM.choice(10**7, ROWS), "id"),
        ("ticket", [f"T-{row}" if row % 3 == 0 else str(row * 7) for row in range(ROWS)], "id"),
        ("seen", [f"2024-01-{row % 28 + 1:02}" for row in range(ROWS)], "dates"),
        ("seen", [f"{row % 9 + 1}/2/2024 10:30" for row in range(ROWS)], "dates"),
        ("seen", [f"{row % 9 + 1} March 2024" for row in range(ROWS)], "dates"),
        ("visit_date", 20240101 + np.arange(ROWS) % 28, "dates"),
        ("seen", 20240101 + np.arange(ROWS) % 28, "dates"),
        ("Patient", [f"P{row // 5}" for row in range(ROWS)], "id"),
        ("subject no.", np.arange(ROWS) // 5, "id"),
        ("ejection", [f"{row % 40 + 20}%" for row in range(ROWS)], "unit or sign"),
        ("cost", [f"${row}.50" for row in range(ROWS)], "unit or sign"),
        ("dose", [f"{row % 20} mg" for row in range(ROWS)], "unit or sign"),
        ("notes", [f"seen again after {row} days" for row in range(ROWS)], "free text"),
        ("spare", np.full(ROWS, np.nan), "empty"),
    ],
)
def test_columns_that_no_rule_should_read_are_left_out_unless_named(header, cells, reason):
    data = prepared({header: cells})
    assert [each.name for each in data.inputs] == ["x"]
    assert f"{reason}: left out" in data.notices[0].message
    if header != "ticket":
        assert prepared({header: cells}, features=[header]).inputs[0].name == header


@pytest.mark.parametrize("header", ["income", "uric_acid", "number_of_visits", "patient_income"])
def test_measurements_that_all_differ_are_kept(header):
    assert len(prepared({header: RANDOM.choice(10**6, ROWS, replace=False)}).inputs) == 2


@pytest.mark.parametrize("numbers", [X, np.arange(ROWS) % 2])
@pytest.mark.parametrize("stray", ["twelve", "inf"])
def test_a_stray_word_among_numbers_is_an_error_unless_declared_missing(numbers, stray):
    cells = [stray if row == 41 else str(value) for row, value in enumerate(numbers)]
    with pytest.raises(FuzzError, match=f'"{stray}" in row 42 of column "z"'):
        prepared({"z": cells})
    with pytest.raises(FuzzError, match=f'"{stray}" in row 42 of column "y"'):
        prepared({}, cells)
    values = prepared({"z": cells}, missing=f"z={stray}").values[:, 1]
    assert np.flatnonzero(np.isnan(values)).tolist() == [41]


def test_a_scale_that_ends_in_a_word_is_read_as_categories_with_a_warning():
    data = prepared({"doors": ["2", "4", "more", "More "] * 50})
    assert data.inputs[1].categories == ("2", "4", "more")
    assert data.notices[0].code == "mixed-column"


def test_rows_without_a_label_are_counted_and_left_out():
    data = prepared({}, [None, "unknown", *map(str, Y[2:])], missing={"y": "unknown"})
    assert np.array_equal(data.values[:, 0], X[2:])
    assert data.notices[0].message.startswith("2 rows")


def test_a_fold_knows_only_its_own_categories_and_fills():
    whole = prepared({"c": ["rare", *["a", "b"] * 99, "a"]})
    rows = np.flatnonzero(X > 0.5)
    part = prepare_part(whole, whole.table.take(rows), Recipe())
    assert part.inputs[1].categories == ("a", "b")
    assert part.fills[0] == pytest.approx(np.median(X[rows]), abs=0.05)


@pytest.mark.parametrize(
    "leak",
    [
        np.where(Y == "yes", "treated", "sent home"),
        np.where(Y == "yes", 5 + NOISE**2, -(NOISE**2)),
        np.where(Y == "yes", NOISE, np.nan),
        (Y == "yes") ^ (np.arange(ROWS) == 7),
    ],
    ids=["word", "number", "gap", "nearly"],
)
def test_a_column_that_gives_the_class_away_is_called_out(leak):
    assert codes({"leak": leak}) == ["gives-target-away"]


def test_a_transformed_numeric_target_is_called_out_but_a_good_predictor_is_not():
    assert codes({"leak": np.exp(X + NOISE / 3)}, X + NOISE / 3) == ["gives-target-away"]
    assert codes({"z": NOISE}, X + NOISE / 3) == []


def test_a_table_sorted_by_its_target_gives_nothing_away():
    assert codes({"flag": np.ones(ROWS)}, np.sort(Y)) == []


@pytest.mark.parametrize(
    ("cells", "found"),
    [
        (np.where(np.arange(ROWS) < 4, 0, np.round(120 + 25 * NOISE)), ["spike"]),
        (np.where(np.arange(ROWS) < 9, -999, NOISE), ["spike"]),
        (RANDOM.geometric(0.15, ROWS) - 1, []),
        (NOISE.clip(0), []),
        (np.where(np.arange(ROWS) < 70, 0, np.linspace(2, 15, ROWS)[::-1].round(1)), []),
        (np.where(np.arange(ROWS) < 1, 999, np.arange(ROWS) % 2), ["spike"]),
    ],
    ids=["zeros among levels", "placeholder", "count", "amount", "additive or none", "code on a scale"],
)
def test_only_a_spike_that_stands_apart_is_called_out(cells, found):
    assert codes({"z": cells}) == found


def test_doubtful_zeros_are_named_beside_plain_ones():
    level = np.where(np.arange(ROWS) < 4, 0, np.round(120 + 25 * NOISE))
    skewed = np.where(np.arange(ROWS) < 70, 0, np.linspace(2, 15, ROWS)[::-1].round(1))
    assert screen(prepared({"level": level, "skewed": skewed}))[0].message.endswith("level, skewed")


@pytest.mark.parametrize("settings", [{}, {"ignore": "patient"}, {"features": "x"}])
def test_a_repeated_id_is_called_out_until_it_is_the_group(settings):
    patients = {"patient": np.arange(ROWS) // 4}
    assert codes(patients, **settings) == ["repeated-ids"]
    assert codes(patients, group="patient") == []
    assert codes({"patient": [*range(150), *[None] * 50]}) == []


@pytest.mark.parametrize(
    ("strays", "advice"),
    [
        (["ND", "haemolysed"], "--missing z=haemolysed,z=ND"),
        (["ND"] * 120, "--missing z=ND"),
        (["<0.5", ">20"], "in place of a limit"),
        ([f"see note {number}" for number in range(30)], "30 different words"),
    ],
)
def test_words_among_measurements_get_advice_that_covers_them_all(strays, advice):
    with pytest.raises(FuzzError) as refusal:
        prepared({"z": [*strays, *map(str, NOISE[len(strays) :])]})
    assert advice in refusal.value.diagnostics[0].help


def test_one_word_can_stand_for_empty_in_every_column():
    columns = {name: [".", *map(str, NOISE[1:])] for name in "ab"}
    with pytest.raises(FuzzError) as refusal:
        prepared(columns)
    assert refusal.value.diagnostics[-1].help.endswith("--missing '*=.'")
    assert np.isnan(prepared(columns, missing="*=.").values).sum(axis=0).tolist() == [0, 1, 1]


def test_doubtful_guesses_and_idle_options_are_noted():
    def notes(*given, **settings):
        return [each.code for each in prepared(*given, **settings).notices]

    assert notes({}, np.arange(ROWS) % 9) == ["few-numbers"]
    assert notes({}, ["0", "1", "1", "unknown"] * 50) == ["mixed-column"]
    assert notes({}, missing="x=-99,y=NA") == ["unmatched-missing"]
    assert prepare(as_table({"x": X, "study id": np.arange(ROWS)}), Recipe()).notices[0].code == "odd-target"


def test_a_row_of_totals_is_left_out_but_a_large_last_row_is_not():
    sick, dose = (Y == "yes") * 1.0, NOISE**2
    table = as_table({"dose": [*dose, round(dose.sum(), 2)], "sick": [*sick, sick.sum()]})
    data = prepare(table, Recipe())
    assert (len(data), data.output.classes, data.notices[0].code) == (ROWS, ("0", "1"), "totals-row")
    doubling = 2.0 ** np.arange(30)
    assert len(prepare(as_table({"x": doubling, "y": 3 * doubling}), Recipe())) == 30


def test_two_spellings_of_one_answer_are_called_out():
    assert codes({"sex": ["M", "Male", "F", "F"] * 50}) == ["synonyms"]
    assert codes({}, ["yes", "Y", "no", "no"] * 50) == ["synonyms"]
    assert codes({"blood": ["A", "AB", "B", "O"] * 50}) == []


def test_years_in_order_are_no_row_numbers():
    assert len(prepared({"Year": 1800 + np.arange(ROWS)}).inputs) == 2


def test_a_class_is_spelled_as_most_rows_spell_it():
    assert prepared({}, ["YES", "NO", *Y[2:]]).output.classes == ("no", "yes")


def test_copied_rows_are_called_out_unless_grouped_or_alike_by_chance():
    twice = {"x": np.tile(X, 2), "z": np.tile(NOISE, 2), "y": np.tile(Y, 2)}
    (warning,) = screen(prepare(as_table(twice), Recipe()))
    assert warning.message.startswith("200 of 400 rows")
    assert not screen(prepare(as_table(twice), Recipe(group="z")))
    form = {name: RANDOM.integers(0, 3, ROWS) for name in "abcy"}
    assert not screen(prepare(as_table(form), Recipe()))


@pytest.mark.parametrize(
    ("target", "found"),
    [
        (np.where(np.arange(ROWS) == 5, 1e6, NOISE), ["wild-target"]),
        (np.where(np.arange(ROWS) < 3, -999, NOISE), ["wild-target"]),
        (np.exp(1.5 * NOISE), []),
        (np.where(np.arange(ROWS) < 3, np.arange(ROWS) + 0.5, 0), []),
    ],
    ids=["typo", "placeholder", "long tail", "mostly nil"],
)
def test_only_a_target_far_from_all_others_is_called_out(target, found):
    assert codes({}, target) == found
