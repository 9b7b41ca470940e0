"""Imported models against fuzzylite itself and against the other programs' arithmetic, done by hand."""

import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from benchmarks.foreign_programs import answers, as_fuzzylite_writes, in_fuzzylite, in_octave
from fuzzcli.formats.registry import read_model, write_model
from fuzzcli.formats.vocabulary import FLL
from fuzzcli.language.limits import MAX_NESTING, MAX_TERMS
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.shapes import Shape
from tests.support.deployments import run_python

FILES = {path.suffix[1:]: path.read_text() for path in sorted(Path(__file__).with_name("files").iterdir())}
ROWS = np.random.default_rng(0).uniform([-5, 0], [45, 100], (40, 2))
needs_fuzzylite = pytest.mark.skipif(not shutil.which("fuzzylite"), reason="fuzzylite is not installed")


def edited(suffix, *changes):
    text = FILES[suffix]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def read(suffix, *changes):
    return read_model(edited(suffix, *changes), f"model.{suffix}")


def assert_as_fuzzylite(text, suffix="fll", tolerance=1e-9):
    ours = answers(read_model(text, f"model.{suffix}"), ROWS)
    np.testing.assert_allclose(ours, in_fuzzylite(text, suffix, ROWS), atol=tolerance)


@needs_fuzzylite
@pytest.mark.parametrize(
    "changes",
    [
        (),
        *(
            ("AlgebraicProduct", words[0])
            for words in FLL.ands.spellings.values()
            if "Drastic" not in words[0]
        ),
        *(
            ("EinsteinSum", word)
            for words in FLL.ors.spellings.values()
            for word in words
            if "Drastic" not in word
        ),
        # fuzzylite takes a degree within 1e-6 of 1 for 1, so the drastic norm is tried on straight edges.
        ("conjunction: Minimum", "conjunction: DrasticProduct"),
        *(("aggregation: Maximum", f"aggregation: {word}") for word in ("AlgebraicSum", "BoundedSum")),
        *(
            ("Centroid", word)
            for word in ("Bisector", "MeanOfMaximum", "SmallestOfMaximum", "LargestOfMaximum")
        ),
        ("WeightedAverage", "WeightedSum"),
        ("activation: General", "activation: Threshold > 0.3"),
        ("Ramp 18.000 5.000", "Binary 12.000 -inf"),
        ("Ramp 18.000 5.000", "Concave 18.000 5.000"),
        ("Ramp 18.000 5.000", "Spike 5.000 -90.000 0.500"),
        ("Ramp 18.000 5.000", "Constant 0.300"),
        ("Ramp 18.000 5.000", "Rectangle 10.000 inf"),
        ("Ramp 18.000 5.000", "SigmoidProduct 5.000 1.000 -0.500 15.000"),
        ("term: ajar Cosine", "term: ajar Gaussian 0.400 0.100\n  term: ajar Cosine"),
        ("then vent is shut", "then vent is somewhat shut and vent is ajar"),
    ],
    ids=lambda changes: changes[-1].split("\n")[0] if changes else "as it is",
)
def test_fll_gives_fuzzylites_numbers(changes):
    assert_as_fuzzylite(edited("fll", *changes))


@needs_fuzzylite
@pytest.mark.parametrize("suffix", ["fis", "fcl"])
def test_what_fuzzylite_exports_is_read_with_its_meanings(suffix):
    vents_only = re.sub(
        r"OutputVariable: mist.*?(?=RuleBlock)|RuleBlock: misting.*", "", FILES["fll"], flags=re.S
    )
    flat = re.sub(
        r"rule: if (heat is cold|\(heat is mild) or .* and", "rule: if heat is extremely hot and", vents_only
    )
    assert_as_fuzzylite(
        as_fuzzylite_writes(flat.replace(" or damp is odd", "").replace(" 0.800\n", "\n"), suffix), suffix
    )


def brake_by_hand(gap, speed, weights=1.0):
    y = np.linspace(0, 10, 101)
    soft, hard = np.exp(-((y - 2) ** 2) / (2 * 1.5**2)), 1 / (1 + np.exp(-2 * (y - 7)))
    close, far = np.interp(gap, [5, 25], [1, 0]), np.interp(gap, [30, 40], [0, 1])
    slow, fast = np.interp(speed, [0, 10], [1, 0]), 1 / (1 + abs((speed - 30) / 8) ** 4)
    parts = [
        (close * fast, hard),
        (0.5 * (far + slow - far * slow), soft),
        (0.25 * close * (1 - fast), 1 - soft),
    ]
    heights = weights * np.max([np.minimum(*part) for part in parts], axis=0)
    return heights @ y / heights.sum()


def test_fis_is_read_as_matlab_reads_it():
    rows = [(10, 22), (20, 4), (35, 8)]
    assert answers(read("fis"), rows)[:, 0] == pytest.approx([brake_by_hand(*row) for row in rows], abs=1e-12)
    assert answers(read("fis"), [(27, 15)]) == 5, "the middle of the range, where no rule fires"


def test_octaves_operator_names_bring_its_trapezoids_and_no_default():
    model = read("fis", "'prod'", "'algebraic_product'")
    assert answers(model, [(10, 22)]) == pytest.approx(brake_by_hand(10, 22, np.r_[0.5, np.ones(99), 0.5]))
    assert np.isnan(answers(model, [(27, 15)]))


def test_sugeno_fis_averages_per_rule_whatever_aggmethod_says():
    changes = "'gaussmf',[1.5 2]", "'constant',[2]", "'sigmf',[2 7]", "'linear',[-0.1 0.5 1]"
    model = read("fis", *changes, "centroid", "wtaver", "1 -2, -1", "1 -2, 1")
    close, slow, fast = 0.75, 0.2, 1 / (1 + (22 / 8) ** 4)
    weights = [close * fast, 0.5 * slow, 0.25 * close * (1 - fast)]
    assert answers(model, [(10, 8)]) == pytest.approx(np.average([4, 2, 2], weights=weights))


FOR_OCTAVE = (
    "'linzmf'",
    "'zmf'",
    "'far away'",
    "'far'",
    "50 50]",
    "50 60]",
    "[0 0 10 0]",
    "[-1 0 10]",
    "'probor'",
    "'einstein_sum'",
)
CONSTANTS = ("'mamdani'", "'sugeno'", "centroid", "wtaver", "'gaussmf',[1.5 2]", "'constant',[2]")


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
@pytest.mark.parametrize(
    "changes",
    [
        ("1 2, 2 (1)", "1.05 2.3, 2.2 (1)"),
        (*CONSTANTS, "'sigmf',[2 7]", "'linear',[-0.1 0.5 1]", "-2, -1", "-2.2, 1"),
        (*CONSTANTS, "'sigmf',[2 7]", "'constant',[9]", "2, 2 (1)", "2, 2.3 (1)", "-2, -1", "-2, 1.05"),
    ],
)
def test_octaves_files_give_octaves_numbers(changes):
    text, rows = edited("fis", *FOR_OCTAVE, *changes), np.array([(10, 22), (20, 4), (8, 8)])
    np.testing.assert_allclose(answers(read_model(text, "x.fis"), rows)[:, :1], in_octave(text, rows))


@pytest.mark.parametrize(("method", "expected"), [("som", -2), ("lom", -6)])
def test_matlabs_som_and_lom_go_by_magnitude(method, expected):
    output = "Range=[0 10]", "Range=[-10 10]", "'gaussmf',[1.5 2]", "'trapmf',[-6.1 -6.05 -1.95 -1.9]"
    model = read("fis", *output, "centroid", method)
    assert answers(model, [(45, 0)]) == pytest.approx(expected)
    assert run_python(model, [{"gap (m)": 45, "speed": 0}])[0]["force_predicted"] == pytest.approx(expected)


def test_a_bell_that_training_turned_over():
    model = read("fis", *CONSTANTS, "'sigmf',[2 7]", "'constant',[9]", "-2, -1", "-2, 1", "[8 2", "[8 -2")
    fast = 1 / (1 + (22 / 8) ** -4)
    weights = [0.75 * fast, 0.5 * 0.2, 0.25 * 0.75 * (1 - fast)]
    assert answers(model, [(10, 8)]) == pytest.approx(np.average([9, 2, 2], weights=weights))


def test_version_8_is_known_by_the_resolution_that_it_leaves_out():
    assert [
        (options.samples, options.cutoff)
        for model in (
            read("fll", "Centroid 60", "Centroid"),
            read("fll", "  defuzzifier: Centroid 60", "defuzzifier: Centroid"),
        )
        for options in [model.options(model.outputs[0])]
    ] == [(1000, 0), (100, 1e-6)]


def test_old_fuzzylites_brackets():
    ranged = "METHOD : COG;", "METHOD : COG; RANGE := (0 .. 100);"
    old, new = (
        read("fcl", *ranged, "TRIAN -5 0 5", term) for term in ("Triangle (-5, 0, 5)", "Triangle -5 0 5")
    )
    assert old == new
    assert old.inputs[1].terms[0].shape == Shape("triangle", (-5, 0, 5))


def test_one_outputs_method_may_stand_under_any_name():
    text = """FUNCTION_BLOCK VAR_INPUT x REAL; END_VAR VAR_OUTPUT y REAL; END_VAR
    FUZZIFY x TERM a := (0, 1) (4, 0); TERM b := (0, 0) (4, 1); END_FUZZIFY
    FUZZIFY y TERM p := 1; TERM q := 7; END_FUZZIFY DEFUZZIFY valve METHOD: MoM; END_DEFUZZIFY
    RULEBLOCK ACCUM: MAX; RULE 0: IF a THEN p; RULE 1: IF b THEN q; END_RULEBLOCK END_FUNCTION_BLOCK"""
    assert answers(read_model(text, "x.fcl"), [(1,), (3,)]).tolist() == [[1], [7]]


@pytest.mark.parametrize(
    ("changes", "remark"),
    [
        (("(0, 1) (2, 1)", "(0, 0) (0, 1) (2, 1)"), "At exactly 0, jFuzzyLogic takes the foot of low"),
        (("END_FUNCTION_BLOCK", "END_FUNCTION_BLOCK\nto do"), "from line 39 on, is left out"),
    ],
)
def test_what_is_not_copied_is_said(changes, remark):
    assert remark in write_model(read("fcl", *changes), "fuzz").text


def valve_by_hand(level, flow):
    y = 110 * np.arange(1000) / 1000
    low, high = np.interp(level, [2, 6], [1, 0]), np.interp(level, [4, 8], [0, 1])
    weak, strong = np.interp(flow, [-5, 0, 5], [0, 1, 0]), 1 / (1 + np.exp(-2 * (flow - 5)))
    first, second = (low + weak - low * weak) * (1 - high), 0.8 * high
    large, small = np.exp(-((y - 70) ** 2) / 200), np.interp(y, [0, 20, 50], [0, 1, 0])
    heights, loud = (
        np.maximum(np.minimum(first, large), np.minimum(second, small)),
        max(second, (1 - weak) * strong),
    )
    return heights @ y / heights.sum(), 10 * loud / (first + loud)


def test_fcl_is_read_as_jfuzzylogic_reads_it():
    rows = [(1, 1), (5, 4), (7, 4.5)]
    np.testing.assert_allclose(answers(read("fcl"), rows), [valve_by_hand(*row) for row in rows], atol=1e-12)


@pytest.mark.parametrize(("accumulation", "joined"), [("ACCU : MAX;", max), ("", sum)])
def test_fcl_joins_the_rules_of_one_formula_first(accumulation, joined):
    model = read(
        "fcl", "loud := 10", "loud := FUNCTION (level * 2) - flow / 4 + 1", "ACCU : MAX;", accumulation
    )
    quiet, loud = (0.25 + 0.2 - 0.05) * 0.75, joined([0.2, 0.8 / (1 + np.exp(2))])
    assert answers(model, [(5, 4)])[0, 1] == pytest.approx(10 * loud / (quiet + loud))


def test_function_blocks_stand_side_by_side_and_share_columns():
    model = read_model(FILES["fcl"] + edited("fcl", "BLOCK valve", "BLOCK spare"), "two.fcl")
    assert [each.name for each in model.outputs][::2] == ["valve_opening", "spare_opening"]
    assert answers(model, [(5, 4, 5, 4)])[0] == pytest.approx([*valve_by_hand(5, 4)] * 2)


def test_a_file_without_outputs_gives_its_degrees():
    text = "FUNCTION_BLOCK FUZZIFY x TERM t := COSINE 4 1; END_FUZZIFY END_FUNCTION_BLOCK"
    assert answers(read_model(text, "x.fcl"), [(3,)]) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("term", "shape"),
    [
        ("'gaussmf',[-2 5]", Shape("gaussian", (5, 2))),
        ("'gauss2mf', [1, 2, 3, 4]", Shape("gaussian_pair", (2, 1, 4, 3))),
        ("'trapmf',[-Inf -Inf 1 2]", Shape("falling", (1, 2))),
        ("'trapmf',[0 4 0 4]", Shape("triangle", (0, 2, 4), 0.5)),
        ("'trimf',[-pi pi/2 2*pi]", Shape("triangle", (-np.pi, np.pi / 2, 2 * np.pi))),
        ("'dsigmf',[1 2 3 4]", Shape("sigmoid_distance", (2, 1, 4, 3))),
        ("'pimf',[4 2 6 9]", Shape("pi_curve", (3, 3, 6, 9))),
        ("'smf',[4 2]", Shape("s_curve", (3, 3))),
    ],
)
def test_matlabs_shapes(term, shape):
    assert read("fis", "'linzmf',[5 25]", term).inputs[0].terms[0].shape == shape


@pytest.mark.parametrize(
    ("suffix", "changes"),
    [
        (
            "fis",
            (
                "MF1='close':'linzmf',",
                "  MF1 = 'close' : 'linzmf' , ",
                "1 2, 2 (1) : 1",
                "1.000 2.000 , 2.000 (1.000):1",
            ),
        ),
        ("fis", ("% Model", "\ufeff## Model", "Range=[0 30]", "Range=[0, 30];", "[Rules]", "[rules]\n% why")),
        ("fis", ("'prod'", "'prod' % or 'min'", "'speed'", "'speed'; # it's in m/s")),
        (
            "fcl",
            ("FUZZIFY level", "FUZZIFY LEVEL", "level IS low", "Level IS Low", "flow : REAL", "flow : UINT"),
        ),
        ("fcl", ("level IS low", "low", "THEN alarm IS loud", "THEN loud")),
        ("fcl", ("opening IS small, alarm IS loud", "(opening IS small AND alarm IS loud)")),
        ("fcl", ("TERM low := (0, 1) (2, 1)", "term low:=(0,1),(2.0,+1e0),", "DEFAULT := 0;", "DEFAULT = 0")),
        (
            "fcl",
            (
                "RULEBLOCK first",
                "RULEBLOCK",
                "RULE 2 :",
                "Rule two:",
                "level, flow : REAL",
                "level REAL; flow : INT",
            ),
        ),
        (
            "fcl",
            (
                "TRIAN -5 0 5",
                "trian(-5, 0, 5)",
                "RANGE := (0..10);",
                "",
                "level, flow : REAL;",
                "level : REAL; (* RANGE(0 .. 10) *) flow : REAL;",
            ),
        ),
        (
            "fcl",
            (
                "DEFUZZIFY alarm",
                "FUZZIFY alarm",
                "METHOD : COGS;",
                "END_FUZZIFY DEFUZZIFY alarm METHOD: CoGS;",
            ),
        ),
        (
            "fcl",
            (
                "AND : PROD",
                "OR : ASUM",
                "alarm IS loud;",
                "(alarm IS loud)",
                "BLOCK valve",
                "BLOCK main valve-2",
            ),
        ),
        (
            "fll",
            (
                "implication: Minimum\n  activation: General",
                "activation: Minimum",
                "aggregation",
                "accumulation",
            ),
        ),
    ],
)
def test_other_spellings_mean_the_same(suffix, changes):
    assert read(suffix, *changes) == read(suffix)


@pytest.mark.parametrize("suffix", FILES)
def test_conversion_keeps_the_model_and_shows_the_programs_habits(suffix):
    text = write_model(read(suffix), "fuzz").text
    assert read_model(text, "x.fuzz") == read(suffix)
    assert {"fll": "cutoff = 1e-06", "fis": "DEFAULT 5", "fcl": "samples = 1000, grid = left"}[suffix] in text


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        ("fll", "lock-previous: false", "lock-previous: true", "previous value"),
        ("fll", "0.3*heat", "sin(heat)", "never runs code"),
        ("fll", "0.3*heat", "heat*damp", "not linear"),
        ("fll", "activation: General", "activation: Highest 2", "no counterpart"),
        ("fll", "if heat is cold", "if vent is open or heat is cold", "rules' order"),
        ("fll", "Ramp", "Rampe", 'did you mean "Ramp"'),
        ("fll", "range: 0.000 40", "range: 0,5 40", "expected a number"),
        ("fll", "heat is cold", "heat is clod", 'no term "clod"'),
        ("fll", "heat is cold", "(" * (MAX_NESTING + 1) + "heat is cold", "levels deep"),
        ("fis", "2 1, 1 (0.5)", "3 1, 1 (0.5)", "none is number 3"),
        ("fis", "2 1, 1 (0.5)", "2.15 1, 1 (0.5)", "unknown hedge"),
        ("fis", "2 1, 1 (0.5)", "2, 1 (0.5)", "each of 2 inputs"),
        ("fis", "NumRules=3", "NumRules=4", "cut short"),
        ("fis", "'linzmf'", "'my_own_function'", "not a known shape"),
        ("fis", "[5 25]", "[5 25],[0.8],[0.1]", "type-2"),
        ("fis", "[5 25]", "[25 5]", "a ≤ b"),
        ("fcl", "IF level IS high", "IF huge", "a term of no variable"),
        ("fcl", "DEFAULT := 0", "DEFAULT := NC", "previous value"),
        ("fcl", "TRIAN -5 0 5", "TRIAN -5 level 5", "moves with"),
        ("fcl", "IF level IS high", "IF opening IS small", "before it has been computed"),
        ("fcl", "IF level IS high THEN", "IF level IS high", 'expected "THEN"'),
    ],
)
def test_refusals_name_the_file_the_line_and_the_reason(suffix, old, new, message):
    line = FILES[suffix].partition(old)[0].count("\n") + 1
    with pytest.raises(FuzzError, match=rf"(?s)^model\.{suffix}:{line}:.*{re.escape(message)}"):
        read(suffix, old, new)


def test_limits_apply():
    with pytest.raises(FuzzError, match="which is the limit"):
        read("fll", "  term: cold", "term: t Ramp 0 1\n" * MAX_TERMS + "term: cold")


ODD_WORDS = [
    "0",
    "-1",
    "1e308",
    "1e-320",
    "nan",
    "inf",
    "-inf",
    "99999999999999999999",
    "(",
    ")",
    "'",
    "",
    "\n",
    "é",
    "\0",
    "not",
]


def mutated(text, rng):
    words = re.findall(r"[\w.]+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        at, kind = rng.randrange(len(words)), rng.random()
        if kind < 0.4:
            at = rng.choice([place for place, word in enumerate(words) if word[:1].isdigit()] or [at])
        if kind < 0.9:
            words[at] = rng.choice(ODD_WORDS if kind < 0.6 else words)
        else:
            del words[at + 1 : at + rng.randint(1, 60)]
    return "".join(words)


def check_mutant(suffix, seed, text=None):
    """It is refused by name, or it runs, survives conversion, and is written or refused in every format."""
    try:
        model = read_model(mutated(text or FILES[suffix], random.Random(seed)), f"model.{suffix}")
    except FuzzError as refusal:
        assert str(refusal).startswith(f"model.{suffix}")
        return False
    answers(model, np.ones((1, len(model.inputs))))
    assert read_model(write_model(model, "fuzz").text, "x.fuzz") == model
    for target in FILES:
        try:
            written = write_model(model, target).text
        except FuzzError:
            continue
        read_model(written, f"again.{target}")
    return True


@pytest.mark.parametrize("suffix", FILES)
def test_damaged_files_never_give_a_traceback(suffix):
    assert 5 < sum(check_mutant(suffix, seed) for seed in range(150)) < 145
