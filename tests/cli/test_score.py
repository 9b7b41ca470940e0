"""`fuzz score`, against answers worked out by hand: `high` is x/10, and `low` the rest."""

import csv
import datetime
import gzip
import io
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from fuzzcli.tables.readers import delimited

RULES = """
INPUT x RANGE 0 TO 10
  low, high = partition(0, 10)
OUTPUT y CLASSES no, yes
IF x IS low THEN y IS no
IF x IS high THEN y IS yes
"""
DATA = 'id, X ,note\n007,2.50,"a, b"\n008,NA,"two\nlines"\n009,abc,é\n010,12,\n'
SCORED = (
    "id, X ,note,y_predicted,y_no,y_yes,y_status\n"
    '007,2.50,"a, b",no,0.75,0.25,ok\n'
    '008,NA,"two\nlines",,,,missing: x\n'
    "009,abc,é,,,,bad_value: x\n"
    "010,12,,yes,0.0,1.0,out_of_range: x\n"
)
COMMAND = [sys.executable, "-c", "from fuzzcli.cli.app import main; main()", "score", "m.fuzz"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pipes")


@pytest.fixture
def score(fuzz):
    Path("m.fuzz").write_text(RULES)
    Path("in.csv").write_bytes(DATA.encode())
    return lambda *arguments, **options: fuzz("score", "m.fuzz", *arguments, **options)


def sheet_rows(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_cells_stay_untouched_and_the_tally_goes_to_standard_error(score):
    result = score("in.csv")
    assert (result.code, result.out) == (0, SCORED)
    assert result.err.splitlines() == [
        "Scored 4 rows; 2 undecided",
        "  ok           1",
        "  out_of_range 1  x",
        "  missing      1  x",
        "  bad_value    1  x",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("é;x\r\na;2,5\r\n", "é;x;y_predicted;y_no;y_yes;y_status\r\na;2,5;no;0,75;0,25;ok\r\n"),
        ("Title\r\ré\tx\ra\t2.5", "é\tx\ty_predicted\ty_no\ty_yes\ty_status\ra\t2.5\tno\t0.75\t0.25\tok\r"),
        ('a,x\né,"2,5"\n', 'a,x,y_predicted,y_no,y_yes,y_status\né,"2,5",no,"0,75","0,25",ok\n'),
    ],
)
def test_the_answer_comes_in_the_dialect_that_was_given(score, encoding, given, wanted):
    assert score("-", "-o", "out.csv", stdin=given.encode(encoding)).code == 0
    assert Path("out.csv").read_bytes() == wanted.encode(encoding)


def test_many_blocks_keep_their_order(score, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 500)
    values = [row / 123 for row in range(600)]
    result = score("-", stdin="x\n" + "".join(f"{value}\n" for value in values))
    scores = [float(row["y_yes"]) for row in csv.DictReader(io.StringIO(result.out))]
    assert scores == pytest.approx([value / 10 for value in values], rel=1e-12)


@pytest.mark.parametrize(
    ("options", "code"),
    [(["--strict"], 1), (["--fail-on", "tie,out_of_range"], 1), (["--fail-on", "tie,filled"], 0)],
)
def test_a_failed_check_still_writes_every_row(score, options, code):
    assert score("in.csv", "-o", "out.csv", *options).code == code
    assert Path("out.csv").read_bytes() == SCORED.encode()


def test_json(score):
    whole, tally = score("in.csv", "--json").json, score("in.csv", "--json", "-o", "out.json").json
    statuses = {"y": {"ok": 1, "out_of_range": 1, "missing": 1, "bad_value": 1}}
    assert (whole["rows"], whole["undecided"], whole["statuses"]) == (4, 2, statuses)
    assert tally["statuses"] == statuses
    assert [row["y_predicted"] for row in whole["results"]] == ["no", None, None, "yes"]
    assert json.loads(Path("out.json").read_bytes()) == whole["results"]


def test_tnorm(fuzz):
    Path("m.fuzz").write_text(RULES.replace("IF x IS low", "IF x IS low AND x IS low"))
    result = fuzz("score", "m.fuzz", "-", "--tnorm", "product", stdin="x\n2.5\n")
    assert result.out.splitlines()[1] == "2.5,no,0.5625,0.25,ok"


def test_names_that_are_taken_get_a_number(score):
    again = score("-", stdin=SCORED)
    assert again.out.splitlines()[0].endswith("y_status,y_predicted_2,y_no_2,y_yes_2,y_status_2")
    assert "y_predicted_2" in again.err
    Path("m.fuzz").write_text(RULES.replace("yes", "status"))
    assert score("in.csv").out.splitlines()[0].endswith("y_predicted,y_no,y_class_status,y_status")


def test_added_text_never_becomes_a_formula(score):
    Path("m.fuzz").write_text(RULES.replace("yes", '"=1+1"').replace(" no", " -1").replace(" y ", ' "@y" '))
    header, low, high = csv.reader(io.StringIO(score("-", stdin="x\n1\n9\n").out))
    assert (header[1], low[1], high[1]) == ("'@y_predicted", "-1", "'=1+1")
    score("-", "-o", "out.xlsx", stdin="x,note\n9,=A1\n9,<r><f>1</f></r>\n")
    assert [row[1:3] for row in sheet_rows("out.xlsx")[1:]] == [["=A1", "=1+1"], ["<r><f>1</f></r>", "=1+1"]]
    assert b"<f>" not in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")


def test_gzip_and_tabs_out(score):
    score("in.csv", "-o", "out.csv.gz")
    assert gzip.decompress(Path("out.csv.gz").read_bytes()) == SCORED.encode()
    score("in.csv", "-o", "out.tsv")
    with Path("out.tsv").open(encoding="utf-8") as file:
        assert list(csv.reader(file, delimiter="\t"))[1:] == list(csv.reader(io.StringIO(SCORED)))[1:]


def test_text_becomes_numbers_only_where_nothing_is_lost(score):
    given = "id;x;n\n007;2,5;1\n12;0,30000000000000004;\n"
    score("-", "-o", "out.xlsx", stdin=given)
    assert [row[:4] for row in sheet_rows("out.xlsx")[1:]] == [
        ["007", 2.5, 1, "no"],
        [12, 0.1 + 0.2, "", "no"],
    ]
    score("-", "-o", "out.parquet", stdin=given)
    assert pl.read_parquet("out.parquet")[:, :4].rows() == [
        ("007", 2.5, 1, "no"),
        ("12", 0.1 + 0.2, None, "no"),
    ]


def test_a_workbook_keeps_its_types(score):
    row = [2.5, "007", True, datetime.date(2024, 5, 1)]
    with xlsxwriter.Workbook("in.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "id", "ok", "day"])
        sheet.write_row(1, 0, row)
    score("in.xlsx", "-o", "out.xlsx")
    assert sheet_rows("out.xlsx")[1] == [*row, "no", 0.75, 0.25, "ok"]
    piped = score("-", stdin=Path("in.xlsx").read_bytes())
    assert piped.out.splitlines()[1] == "2.5,007,true,2024-05-01,no,0.75,0.25,ok"


def test_parquet_keeps_its_types(score):
    columns = {
        "x": [2.5],
        "id": ["12"],
        "tags": [[1, 2]],
        "day": [datetime.date(2024, 5, 1)],
        "kind": ["a,b"],
    }
    given = pl.DataFrame(columns).cast({"x": pl.Float32, "kind": pl.Categorical})
    given.write_parquet("in.parquet")
    score("in.parquet", "-o", "out.parquet")
    written = pl.read_parquet("out.parquet")[:, :5]
    assert (written.schema, written.rows()) == (given.schema, given.rows())
    assert score("in.parquet").out.splitlines()[1] == '2.5,12,"[1, 2]",2024-05-01,"a,b",no,0.75,0.25,ok'


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["-"], "z\n1\n", 'no column "x"'),
        (["-"], "x\n", "no rows"),
        (["-"], "x,z\n" + "1,2\n" * 50 + "3\n", "standard input:52"),
        (["in.csv", "--fail-on", "mising"], "", 'did you mean "missing"'),
        (["in.csv", "--decimal", "x"], "", "decimal mark"),
        (["im.csv"], "", 'did you mean "in.csv"'),
    ],
)
@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_refusal_leaves_the_old_output(score, monkeypatch, arguments, stdin, cause, output):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 100)
    Path(output).write_text("old")
    result = score(*arguments, "-o", output, stdin=stdin)
    assert (result.code, cause in result.err) == (2, True)
    assert Path(output).read_text() == "old"
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("output", ["in.csv", "./linked.csv", "m.fuzz"])
def test_writing_over_an_input_is_refused(score, output):
    os.link("in.csv", "linked.csv")
    result = score("in.csv", "-o", output)
    assert (result.code, "output-is-input" in result.err) == (2, True)
    assert (Path("in.csv").read_bytes(), Path("m.fuzz").read_text()) == (DATA.encode(), RULES)


@posix
def test_a_closed_pipe_ends_quietly(score):
    Path("in.csv").write_text("x\n" + "1\n" * 100_000)
    with subprocess.Popen([*COMMAND, "in.csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode in (0, 128 + signal.SIGPIPE, -signal.SIGPIPE)


@posix
def test_a_kill_leaves_the_old_output_and_no_draft(score):
    Path("out.csv").write_text("old")
    with subprocess.Popen([*COMMAND, "-", "-o", "out.csv"], stdin=subprocess.PIPE) as process:
        process.stdin.write(b"x,note\n" + (b"1," + b"a" * 98 + b"\n") * (delimited.BLOCK_BYTES // 90))
        process.stdin.flush()
        while process.poll() is None and not list(Path().glob(".*.part")):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert (Path("out.csv").read_text(), list(Path().glob(".*"))) == ("old", [])
