from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

ODD = """
INPUT "<b>x</b>" RANGE 0 TO 10  low, "$h$" = partition(4, 6)
INPUT "$a_1$" CATEGORIES "<i>", "a&b"
OUTPUT y CLASSES "</svg><script>", _ill USING combine = points, positive = _ill
IF "<b>x</b>" IS "$h$" THEN y IS _ill WITH 3 BECAUSE "<img src=x>"
IF "<b>x</b>" IS low AND "$a_1$" IS "<i>" THEN y IS "</svg><script>" WITH 3
IF "<b>x</b>" > 9.9 THEN y IS _ill
BASELINE y IS "</svg><script>" WITH 1
EXPECT y IS _ill GIVEN "<b>x</b>" = 8.13579, "$a_1$" = "<i>"
"""


class Page(HTMLParser):
    def __init__(self, path="report.html"):
        super().__init__()
        self.tags, self.attributes, self.pieces = set(), [], []
        self.feed(Path(path).read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self.pieces).split())
        self.ids = [value for name, value in self.attributes if name == "id"]
        self.figures = {each.removeprefix("figure-") for each in self.ids if each.startswith("figure-")}

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.pieces.append(data)


@pytest.fixture
def odd(fuzz):
    """Writes a model and a table whose names look like markup, and gives the table's numbers."""
    random = np.random.default_rng(0)
    x = [f"{value:.5f}" for value in (*random.uniform(0, 9.8, 119), 9.95123)]
    labels = ("_ill" if float(cell) + random.normal(0, 2) > 5 else "</svg><script>" for cell in x)
    rows = (f"MRN{at},{x[at]},{('<i>', 'a&b')[at % 2]},{label}" for at, label in enumerate(labels))
    Path("private").mkdir()
    Path("private/odd.csv").write_text("\n".join(["id,<b>x</b>,$a_1$,y", *rows]))
    Path("odd.fuzz").write_text(ODD)
    return x


def test_the_page_is_closed_private_and_shows_names_as_typed(fuzz, odd):
    assert fuzz("report", "odd.fuzz", "private/odd.csv", "--figures", "a/b", "--by", "<b>x</b>:9.9").code == 0
    page = Page()
    assert not page.tags & {"script", "b", "i", "img", "link"}
    assert all(value.startswith("#") for name, value in page.attributes if name.endswith(("href", "src")))
    assert len(page.ids) == len(set(page.ids))
    assert "When <b>x</b> is $h$, _ill gains up to 3 points, because <img src=x>." in page.text
    assert "is above 9.9, _ill gains up to 1 point. <5 –" in page.text
    assert "Not shown: 1 subgroup of fewer than 5" in page.text
    assert "_ill taken for </svg><script>" in page.text
    assert not any(secret in page.text for secret in (*odd, "MRN", "private", "8.13579"))

    curves = {"confusion", "roc", "precision-recall", "calibration", "net-benefit", "importance", "surface"}
    assert page.figures == {*curves, "terms-01-b-x-b", "terms-02-a_1"}
    assert {path.stem for path in Path("a/b").iterdir()} == page.figures
    drawn = {name: set(ElementTree.parse(f"a/b/{name}.svg").getroot().itertext()) for name in page.figures}
    assert {"<b>x</b>", "$h$", "_ill", "</svg><script>"} <= drawn["terms-01-b-x-b"]
    assert {"<b>x</b>", "$a_1$", "<i>", "a&b"} <= drawn["surface"]


def test_real_rows_appear_when_asked_for(fuzz, odd):
    assert fuzz("report", "odd.fuzz", "private/odd.csv", "--row", 120, "--id", "id").code == 0
    text = Page().text
    assert "This page shows real rows." in text
    assert "Row 120 of the table, id MRN119." in text
    assert [cell for cell in odd if cell in text] == ["9.95123"]
    assert fuzz("report", "odd.fuzz", "private/odd.csv", "--show-rows").code == 0
    text = Page().text
    assert sum(cell.rstrip("0") in text for cell in odd) == 4


def test_the_same_inputs_give_the_same_bytes_whatever_matplotlibs_settings(fuzz):
    rows = (f"{at % 11},{at % 7},{at % 11 * 2 + at % 5}" for at in range(77))
    Path("tips.csv").write_text("\n".join(["service,food,tip", *rows]))
    first = fuzz("report", "tipper", "tips.csv", "-o", "-").out
    with matplotlib.rc_context({"text.usetex": True, "axes.grid": True}):
        fuzz("report", "tipper", "tips.csv")
    assert Path("report.html").read_text(encoding="utf-8") == first
    assert {"observed", "residuals", "residual-sizes", "terms-03-tip"} <= Page().figures


def test_a_tuned_model_shows_evals_figures_before_and_after_and_its_history(fuzz):
    fuzz("train", "iris", "--method", "nefclass", "--features", "petal_length", "--cv", 0, "-o", "a.fuzz")
    fuzz("train", "iris", "--from", "a.fuzz", "--epochs", 5, "--cv", 0, "-o", "b.fuzz", "--history", "h.csv")
    assert fuzz("report", "b.fuzz", "iris", "--from", "a.fuzz", "--history", "h.csv").code == 0
    page, figures = Page(), (fuzz("eval", name, "iris", "--json").json for name in ("a.fuzz", "b.fuzz"))
    cells = (
        "{value:.1%} {:.1f}–{:.1f}".format(100 * each["low"], 100 * each["high"], **each)
        for each in (found["metrics"]["accuracy"] for found in figures)
    )
    assert f"Before After training Accuracy {' '.join(cells)}" in page.text
    assert "This is the model's training data" in page.text
    assert {"history-error", "history-step"} <= page.figures
    assert not {"calibration", "net-benefit"} & page.figures


def test_png_files_warn_of_letters_that_their_font_lacks(fuzz):
    Path("m.fuzz").write_text("INPUT 年龄 old = rising(0, 9) OUTPUT y IF 年龄 IS old THEN y = 1", "utf-8")
    Path("d.csv").write_text("年龄,y\n1,2\n", "utf-8")
    assert "no-glyph" in fuzz("report", "m.fuzz", "d.csv", "--figures", "f", "--format", "png").err
    assert Path("f/surface.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "rows", ["5,5,15\n", ",,15\n" * 12, "1e308,5,1e308\n-1e308,x,1e308\n1e100,2,-1e140\n5,5,15\n" * 6]
)
def test_tables_with_little_to_draw_still_give_a_page(fuzz, rows):
    Path("d.csv").write_text(f"service,food,tip\n{rows}")
    assert fuzz("report", "tipper", "d.csv").code == 0
    assert "When service is good, tip is average." in Page().text


def test_a_large_model_lists_the_rules_that_cover_most_and_says_so(fuzz):
    rules = "".join(f"IF x > {49 - at} THEN y = {at}\n" for at in range(50))
    Path("m.fuzz").write_text(f"INPUT x OUTPUT y\n{rules}")
    Path("d.csv").write_text("x,y\n" + "".join(f"{at},{at}\n" for at in range(60)))
    fuzz("report", "m.fuzz", "d.csv")
    text = Page().text
    assert "Not listed: 10 more" in text
    assert "11 When x is above 40," not in text.partition("Explained cases These")[0]
    assert "12 When x is above 39, y is 10. 20" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "odd.fuzz"], "would overwrite a file that this command reads"),
        (["-o", "report.pdf"], "the report is an HTML page"),
        (["--figures", "odd.fuzz"], "--figures takes a folder"),
        (["--id", "id"], "--id names real rows"),
        (["--row", 121], "there is no row 121"),
        (["--surface", "$a_2$"], 'did you mean "$a_1$"'),
        (["--surface", "$a_1$,$a_1$"], "two different inputs"),
        (["--history", "private/odd.csv"], 'no column "epoch"'),
    ],
)
def test_bad_requests_are_refused_before_anything_is_written(fuzz, odd, arguments, message):
    outcome = fuzz("report", "odd.fuzz", "private/odd.csv", *arguments)
    assert (outcome.code, message in outcome.err) == (2, True)
    assert sorted(path.name for path in Path().iterdir()) == ["odd.fuzz", "private"]


def test_missing_means_what_it_does_in_eval(fuzz):
    Path("m.fuzz").write_text("INPUT x OUTPUT y CLASSES a, b IF x < 5 THEN y IS a IF x >= 5 THEN y IS b")
    rows = [*["1,a", "9,b"] * 10, *["999,a"] * 3, *["1,unknown"] * 2]
    Path("d.csv").write_text("\n".join(["x,y", *rows]))
    arguments = "m.fuzz", "d.csv", "--missing", "x=999,y=unknown"
    assert fuzz("report", *arguments).code == 0
    for text in (Page().text, fuzz("eval", *arguments).out):
        assert "3 rows undecided, counted as wrong: 3 missing" in text
        assert "2 rows without a label, left out" in text
