import pytest

from fuzzcli.language import limits
from fuzzcli.language.parser import parse
from fuzzcli.model.diagnostics import FuzzError

HEAD = """INPUT service RANGE 0 TO 10
  poor = falling(0, 5)
  excellent = rising(5, 10)
INPUT smoker CATEGORIES yes, no, missing, very
OUTPUT tip RANGE 0 TO 30
  generous = triangle(20, 25, 30)
OUTPUT risk CLASSES low, high
"""


def refusal(text):
    with pytest.raises(FuzzError) as caught:
        parse(text, "tipper.fuzz")
    return caught.value


def test_an_error_shows_place_line_caret_and_advice():
    assert str(refusal(HEAD + "IF service IS exelent THEN tip IS generous")) == (
        'tipper.fuzz:8:15: error[unknown-term]: service has no term "exelent"\n'
        "  8 | IF service IS exelent THEN tip IS generous\n"
        '    |               ^^^^^^^ did you mean "excellent"?'
    )


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("IF servce IS poor THEN tip IS generous", "unknown-input", 'did you mean "service"'),
        ("IF service ISpoor THEN tip IS generous", "syntax", '"IS poor"'),
        ("IF service IS poor THN tip IS generous", "syntax", "did you mean THEN"),
        ("IFF service IS poor THEN tip IS generous", "syntax", "did you mean IF"),
        ("IF service IS THEN tip IS generous", "syntax", "a name before THEN"),
        ("IF service = poor THEN tip IS generous", "syntax", '"IS poor"'),
        ("IF service IS poor THEN tip IS generous WIHT 2", "syntax", "did you mean WITH"),
        ("IF service IS poor THEN tip IS generous WITH 0,5", "syntax", "with a point"),
        ("IF service IS poor THEN tip IS generous WITH 2", "bad-weight", "from 0 to 1"),
        ("IF (service IS poor THEN tip IS generous", "syntax", "not closed"),
        ("IF service IS poor", "syntax", "unfinished"),
        ("IF service IS poor THEN tip IS generous;", "syntax", 'leave out the ";"'),
        ("IF service IS “poor” THEN tip IS generous", "syntax", "straight double quotes"),
        ('IF service IS "poor THEN tip IS generous', "syntax", "closing quote"),
        ("IF service > 3AND TRUE THEN tip IS generous", "syntax", "stands alone"),
        ("// note", "syntax", "comments start with #"),
        ("IF smoker IS very THEN risk IS low", "keyword-as-name", '"very"'),
        ("IF smoker IS missing THEN risk IS low", "keyword-as-name", "in quotes"),
        ("IF smoker > 1 THEN risk IS low", "wrong-kind", "not a number"),
        ("IF smoker IS AT LEAST no THEN risk IS low", "wrong-kind", "no order"),
        ("IF TRUE THEN service IS poor", "wrong-kind", "not an output"),
        ("IF TRUE THEN risk = 3", "wrong-kind", "has classes"),
        ("IF TRUE THEN risk IS hihg", "unknown-class", '"high"'),
        ("IF TRUE THEN tip = 2 * smoker", "wrong-kind", "(smoker IS yes)"),
        ("IF risk IS low THEN tip IS generous IF tip > 1 THEN risk IS low", "cycle", "depend on each other"),
        ("BASELINE risk IS low WITH 1", "wrong-kind", "combine = points"),
        ("INPUT service", "duplicate", "first on line 1"),
        ("INPUT x t = triangel(0, 1, 2)", "unknown-shape", '"triangle"'),
        ("INPUT x t = triangle(2, 1, 0)", "bad-shape", "a ≤ b ≤ c"),
        ("INPUT x t = gaussian(1)", "bad-shape", "takes 2 numbers"),
        ("INPUT x t = gaussian(1, sigm = 2)", "bad-shape", '"sigma"'),
        ("INPUT x t = rising(1, 1e999)", "not-a-number", "too large"),
        ("INPUT x s, t = partition(1, 2, 3)", "bad-shape", "one per name"),
        ("INPUT x RANGE 5 TO 1", "bad-range", "low to high"),
        ("INPUT x CATEGORIES a, A", "duplicate", "used twice"),
        ("INPUT x CATEGORIES a FILL b", "unknown-term", "no value"),
        ("SET and = prodcut", "unknown-operator", '"product"'),
        ("SET and = yager", "bad-operator", "yager(2)"),
        ("SET defuzify = mom", "unknown-option", '"defuzzify"'),
        ("OUTPUT y CLASSES a, b USING threshold = 0.3", "bad-option", "positive = CLASS"),
        ("OUTPUT y CLASSES a, b USING defuzzify = mom", "bad-option", "does not apply"),
        ("OUTPUT y CLASSES a, b SCORES service", "wrong-kind", "one expression per class"),
        ("OUTPUT y t = rising(0, 1) IF TRUE THEN y IS t", "bad-range", "needs a RANGE"),
        ("FI service IS poor THEN tip IS generous", "syntax", "did you mean IF"),
        ("IF service IS poor OR excellent THEN risk IS low", "syntax", "IS (poor OR excellent)"),
        ("IF service IS (VERY poor OR excellent) THEN risk IS low", "syntax", "put it first"),
        ("IF 3 < service < 5 THEN risk IS low", "syntax", "the name comes first"),
        ("IF TRUE THEN risk IS low ELSE risk IS high", "syntax", "DEFAULT"),
        ("IF TRUE THEN risk IS low, tip IS generous", "syntax", "with AND"),
        ("IF TRUE THEN risk IS low WITH 50%", "syntax", "as in 0.5"),
        ("LOCKED IF TRUE THEN risk IS low", "syntax", "RULE and its name"),
        ("OUTPUT y IF TRUE THEN y = service/2", "syntax", "0.5 * x"),
        ("OUTPUT y IF TRUE THEN y = 2 * (service + 1)", "syntax", "0.5 * x"),
        ("OUTPUT y IF TRUE THEN y = 1e308 + 1e308", "not-a-number", "add up"),
        ("OUTPUT y IF TRUE THEN y = 1 WITH 1e308", "bad-weight", "within"),
        ("OUTPUT y CLASSES 0, 1 IF TRUE THEN y = 1", "wrong-kind", "y IS 1"),
        ("OUTPUT y CLASSES 0, 1 IF TRUE THEN y IS 1.0", "unknown-class", 'did you mean "1"'),
        ("OUTPUT y CLASSES a USING positive = a, threshold = 0.5", "bad-option", "second class"),
        ("OUTPUT y CLASSES a, undecided EXPECT y IS undecided", "keyword-as-name", "in quotes"),
        ("EXPECT risk IS low GIVEN smoker = missing", "keyword-as-name", "in quotes"),
        ("INPUT x CATEGORIES yes no", "syntax", "put a comma"),
        ("INPUT x RANGE 0..10", "syntax", "0 TO 10"),
        ("EXPECT risk IS low GIVEN smokr = yes", "unknown-input", '"smoker"'),
    ],
)
def test_one_slip_gives_one_message_that_names_it(line, code, words):
    problem = refusal(HEAD + line)
    assert [each.code for each in problem.diagnostics] == [code], str(problem)
    assert words in str(problem)
    assert problem.diagnostics[0].span.line in (8, 5, 7)


def test_one_run_reports_every_error_and_no_echoes():
    problem = refusal(
        """INPUT a
          low = falling(0 1)
          mid = triangle(3, 2, 1)
          high = rising(1, )
        INPT b
          on = rising(0, 1)
        OUTPUT y CLASSES p, q
        IF a IS low AND b IS on THEN y IS r
        IF a IS low THEN
        IF c IS low THEN y IS p
        IF a IS high y IS p"""
    )
    assert [each.span.line for each in problem.diagnostics] == [2, 3, 4, 5, 8, 9, 10, 11], str(problem)


def test_a_later_version_and_an_empty_file_are_refused():
    assert "upgrade" in str(refusal("FUZZ 2\nWHATEVER"))
    assert "no OUTPUT" in str(refusal("# nothing yet\n"))


@pytest.mark.parametrize(
    "condition",
    [
        "(" * 10**5 + "TRUE" + ")" * 10**5,
        "NOT " * 10**5 + "TRUE",
        "NOT " * 70 + "TRUE",
        "service IS " + "VERY " * 70 + "poor",
    ],
    ids=["brackets", "many negations", "negations", "hedges"],
)
def test_deep_nesting_is_refused(condition):
    assert refusal(f"{HEAD}IF {condition} THEN risk IS low").diagnostics[0].code == "too-deep"


def test_nesting_up_to_the_limit_is_read():
    levels = limits.MAX_NESTING // 2
    assert parse(f"{HEAD}IF {'TRUE OR TRUE AND (' * levels}TRUE{')' * levels} THEN risk IS low").rules


def test_too_many_rules_are_refused():
    assert "100,000 rules" in str(refusal(HEAD + "IF TRUE THEN risk IS low\n" * (limits.MAX_RULES + 1)))


def test_a_misspelled_if_does_not_hide_later_errors_about_its_input():
    problem = refusal(HEAD + "FI service IS poor THEN risk IS low\nIF service IS por THEN risk IS low")
    assert [each.code for each in problem.diagnostics] == ["syntax", "unknown-term"]


@pytest.mark.parametrize(
    ("start", "item", "words"),
    [
        ("INPUT x CATEGORIES a", ", v{}", "10,000 names"),
        ("", "INPUT v{} ", "10,000 inputs"),
        ("INPUT x ", "t{} = singleton(1) ", "10,000 terms"),
        ("IF x IS ", "VERY ", "64 levels"),
        ("", "#\n" * 100, "1,000,000 lines"),
    ],
    ids=["categories", "inputs", "terms", "hedges", "lines"],
)
def test_reading_stops_at_a_limit(start, item, words):
    """The stray semicolon would be a second error if reading went on."""
    (problem,) = refusal(start + "".join(map(item.format, range(10_002))) + " ; ").diagnostics
    assert words in problem.message


def test_terms_shared_by_many_inputs_count_for_each():
    names = ", ".join(f"v{index}" for index in range(1001))
    text = f"INPUT {names} {names} = partition({', '.join(map(str, range(1001)))})"
    assert "in all" in str(refusal(text))


def test_a_likely_name_is_found_among_thousands():
    names = ", ".join(f"sensor{index}" for index in range(3000))
    text = f"INPUT {names}, pressure OUTPUT y IF presure > 1 THEN y = 1"
    assert 'did you mean "pressure"' in str(refusal(text))
