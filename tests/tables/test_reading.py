"""Tables as people save them give the same cells as the clean file, or a message that names the cause."""

import datetime
import gzip
import math

import polars as pl
import pytest
import xlsxwriter

from fuzzcli.api.sources import load_table, table_batches
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.tables.names import MAX_COLUMNS
from fuzzcli.tables.options import Reading
from fuzzcli.tables.readers import delimited

CLEAN = "name,age,bmi,smoker\nJosé,50,1234.5,yes\nAnn,31,26.6,none\nBob,,-3.25,no\n"
CELLS = {
    "name": ["José", "Ann", "Bob"],
    "age": ["50", "31", ""],
    "bmi": ["1234.5", "26.6", "-3.25"],
    "smoker": ["yes", "none", "no"],
}
SEMICOLONS = CLEAN.replace(",", ";")
GERMAN = SEMICOLONS.replace(".", ",")


def cells(table):
    return {name: [column.text(row) for row in range(table.rows)] for name, column in table.columns.items()}


@pytest.fixture
def read(tmp_path):
    def read(content, headers=None, **options):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_table(path, Reading(**options), headers)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u202f234"),
    "typeset numbers": CLEAN.replace("-3", "−3").replace("50", "５０"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "title": "Clinic export\n\n" + CLEAN,
    "padded title": "Clinic export, May;;;\n;;;\n" + GERMAN,
    "export details": "Exported,2024-05-01\nBy,ward 3\n\n" + CLEAN,
    "group names": "who,,measures,\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "empty rows": CLEAN.replace("\nAnn", "\n\n  \nAnn") + ",,,\n\n",
    "a row of separators": CLEAN + ",,,\n",
    "spaces": CLEAN.replace(",", " , "),
    "space before a quote": CLEAN.replace(",yes", ', "yes"'),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator on one row": CLEAN.replace("yes", "yes,"),
    "trailing separator on the header": CLEAN.replace("smoker", "smoker,"),
    "gzip": gzip.compress(GERMAN.encode("utf-16")),
    **{word: CLEAN.replace("Bob,", f"Bob,{word}") for word in ("NA", "?", "#N/A", "n/a", "NaN", "NULL")},
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_clean_cells(read, form):
    assert cells(read(SAVED[form])) == CELLS


REFUSED = [
    ("", "empty-table", None),
    ("a,b\n", "empty-table", None),
    ("a,b\n,\n", "empty-table", None),
    ("a,b\n1,2\n3\n", "ragged-row", 3),
    ("a,b\n1,2\n\n3,4,5\n", "ragged-row", 4),
    ("a,b\n1,2,3\n4,5,6\n", "ragged-row", 2),
    ("a,b,c\n1,2\n3,4,5,6\n7,8,9\n", "ragged-row", 2),
    ("a,b\n1,2\n3\n4\n5\n6\n", "ragged-row", 3),
    ("a,b, A\n1,2,3\n", "duplicate-header", 1),
    ("5.1,3.5,setosa\n4.9,3.0,setosa\n", "no-header", 1),
    ("5,?,benign\n4,3,benign\n", "no-header", 1),
    ("yes,no,red\nno,no,red\nyes,yes,blue\n", "no-header", 1),
    ('a,b\n1,"open\n2,x\n', "unclosed-quote", 2),
    ('a,b\n1,"open\n2,"x"\n', "unclosed-quote", 2),
    ('a,b\n1,2\n3,"1,234"\n', "ambiguous-number", 3),
    ("a;b;c\n1.234;0,5;0.5\n", "ambiguous-number", 2),
    ("a;b\n1;45.000\n", "ambiguous-number", 2),
    (CLEAN.replace("é", "e").encode("utf-16-le"), "bad-encoding", None),
    (b"\x89PNG\r\n\x1a\n\x81\x8d\x90", "bad-encoding", None),
    (gzip.compress(CLEAN.encode())[:-12], "bad-gzip", None),
    (b"PK\x03\x04 not a workbook", "bad-workbook", None),
    (b"PAR1\x15\x00 not Parquet at all", "bad-parquet", None),
    ("x" * 7_000_000, "row-too-long", None),
    (",".join(f"c{at}" for at in range(MAX_COLUMNS + 1)), "too-many-columns", None),
]


@pytest.mark.parametrize(("content", "code", "line"), REFUSED, ids=[code for _, code, _ in REFUSED])
def test_a_fault_is_named_with_its_line(read, content, code, line):
    with pytest.raises(FuzzError) as refusal:
        read(content)
    (diagnostic,) = refusal.value.diagnostics
    assert (diagnostic.code, diagnostic.span and diagnostic.span.line) == (code, line)


def test_the_decimal_mark_is_settled_by_an_option_or_by_another_cell(read):
    assert cells(read("a;b\n1,234;1\n", decimal=","))["a"] == ["1.234"]
    assert cells(read("a;b\n1,234;1\n", decimal="."))["a"] == ["1234"]
    assert cells(read("a;b\n1,234;0,5\n"))["a"] == ["1.234"]
    assert cells(read("a;b\n1.234;0,5\n"))["a"] == ["1234"]
    assert cells(read("a;b\n1,234;0.5\n"))["a"] == ["1234"]
    assert cells(read("a,b\n1.234,1\n"))["a"] == ["1.234"]
    assert cells(read("a;b;code\n1,234;0,5;250.01\n", ["a", "b"]))["a"] == ["1.234"]


def test_one_column(read):
    assert cells(read("x\n1,5\n2\n3,25\n")) == {"x": ["1.5", "2", "3.25"]}
    assert cells(read('x\n1\n""\n\n2\n')) == {"x": ["1", "", "2"]}
    assert cells(read("x\na;b\nc\nd\n")) == {"x": ["a;b", "c", "d"]}


def test_headers_that_are_unusual_but_real(read):
    assert list(read(",a\n0,x\n1,y\n").columns) == ["column_1", "a"]
    assert list(read("0,1,2\n5,6,7\n").columns) == ["0", "1", "2"]
    assert list(read("name,2019,2020\nx,6,7\n", header_line=1).columns) == ["name", "2019", "2020"]
    assert list(read("name,2019,2020\nx,6,7\n", ["2020"]).columns) == ["2020"]
    assert list(read("PAR1,PAR2\n1,2\n").columns) == ["PAR1", "PAR2"]
    assert cells(read('5" title\nby,me\na,b\n1,2\n', header_line=3)) == {"a": ["1"], "b": ["2"]}


def test_lines_count_titles_blank_rows_and_quoted_line_breaks(read):
    table = read('Title\n\na,b\n1,"x\r\ny"\n\n2,5" tall\n')
    assert table.lines.tolist() == [4, 7]
    assert cells(table)["b"] == ["x\r\ny", '5" tall']


def test_only_the_columns_asked_for_are_converted(read):
    assert cells(read('Mean  Age ,cost\n3,"1,234"\n', ["mean age"])) == {"Mean  Age": ["3"]}
    with pytest.raises(FuzzError, match=r'no column "bmj"\n.*did you mean "bmi"'):
        read(CLEAN, ["age", "bmj"])


def test_only_a_duplicate_that_is_read_is_refused(read):
    assert cells(read("note,x,note\na,1,b\n", ["x"])) == {"x": ["1"]}
    assert cells(read("v,V\n1,2\n", ["V", "v"])) == {"v": ["1"], "V": ["2"]}
    with pytest.raises(FuzzError, match="columns 1 and 2 are both named"):
        read("v,V\n1,2\n", ["v"])


def test_long_identifiers_stay_apart_and_infinity_is_a_word(read):
    table = read("id,x\n12345678901234567890,inf\n12345678901234567891,1e300\n")
    assert table.column("id").match(table.column("id").labels()).tolist() == [0, 1]
    assert table.column("x").words == ("inf",)
    assert table.column("x").numbers[1] == 1e300


def test_an_accent_far_into_the_file_decides_the_encoding(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 64)
    text = "a,b\n" + "1,x\n" * 50 + "2,café\n"
    for encoding in ("utf-8", "cp1252"):
        assert cells(read(text.encode(encoding)))["b"][-1] == "café"
    assert cells(read("a,b\n1,表\n".encode("shift-jis"), encoding="shift-jis"))["b"] == ["表"]


def test_batches_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 100)
    (tmp_path / "t.csv").write_text("a,b\n" + "".join(f"{row},x\n" for row in range(100)))
    batches = list(table_batches(tmp_path / "t.csv", headers=["a"]))
    assert max(batch.rows for batch in batches) <= 25
    assert [number for batch in batches for number in batch.column("a").numbers] == list(range(100))


def test_a_workbook_with_a_title_errors_and_several_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Blank")
        book.add_worksheet("Notes").write("A1", "Exported in May")
        sheet = book.add_worksheet("Visits")
        sheet.write("B2", "Clinic export")
        sheet.write_row("B4", ["age", "smoker", "seen"])
        sheet.write_row("B5", [50, True])
        sheet.write_datetime("D5", datetime.date(2024, 5, 1), book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.write_row("B7", [" 31.5", "no", "NA"])
        sheet.write_formula("B8", "=1/0", None, "#DIV/0!")
        sheet.write_formula("C8", "=NA()", None, "#N/A")
        book.add_worksheet("Other").write_column("A1", ["x", 1.5])
    table = load_table(tmp_path / "book.xlsx")
    assert cells(table) == {
        "age": ["50", "31.5", "#DIV/0!"],
        "smoker": ["true", "no", ""],
        "seen": ["2024-05-01", "", ""],
    }
    assert table.lines.tolist() == [5, 7, 8]
    assert cells(load_table(tmp_path / "book.xlsx", headers=["x"])) == {"x": ["1.5"]}
    for name in ("other", "4"):
        assert cells(load_table(tmp_path / "book.xlsx", Reading(sheet=name))) == {"x": ["1.5"]}
    with pytest.raises(FuzzError, match='did you mean "Visits"'):
        load_table(tmp_path / "book.xlsx", Reading(sheet="visit"))


def test_parquet_of_many_types(tmp_path):
    columns = {"x": [1.5, math.nan], "id": [2**60, 2**60 + 1], "ok": [True, None], "list": [[1], [2]]}
    pl.DataFrame(columns).write_parquet(tmp_path / "t[1].parquet")
    assert cells(load_table(tmp_path / "t[1].parquet")) == {
        "x": ["1.5", ""],
        "id": [str(2**60), str(2**60 + 1)],
        "ok": ["true", ""],
        "list": ["[1]", "[2]"],
    }
