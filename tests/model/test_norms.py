from decimal import Decimal
from functools import reduce

import numpy as np
import pytest

from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.norms import Operator, find_norm, parse_operator
from tests.support import reference
from tests.support.random_models import OPERATORS, table_of

EXTREME = [Operator("yager", 500), Operator("dombi", 500), Operator("frank", 1e30), Operator("hamacher", 1e6)]
A, B, C = np.random.default_rng(0).random((3, 300))
A[:30], B[20:50], C[40:60] = 0, 1, 0
A[60:70], B[10:20] = 1, 0


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize("operator", OPERATORS + EXTREME, ids=str)
def test_laws(operator):
    norm = find_norm(operator)
    for join, identity in ((norm.conjoin, 1.0), (norm.disjoin, 0.0)):
        assert join(A, np.full_like(A, identity)) == pytest.approx(A, abs=1e-12)
        assert join(A, B) == pytest.approx(join(B, A), abs=1e-12)
        assert join(join(A, B), C) == pytest.approx(join(A, join(B, C)), abs=1e-7)
        assert (join(np.maximum(A, C), B) >= join(A, B) - 1e-12).all()
    assert norm.disjoin(A, B) == pytest.approx(1 - norm.conjoin(1 - A, 1 - B), abs=1e-9)


@pytest.mark.parametrize("operator", OPERATORS + EXTREME, ids=str)
def test_a_tiny_degree_survives(operator):
    norm, tiny = find_norm(operator), np.array([1e-17, 1e-200])
    assert norm.conjoin(tiny, np.ones(2)) == pytest.approx(tiny, rel=1e-9, abs=0)
    assert norm.disjoin(tiny, np.zeros(2)) == pytest.approx(tiny, rel=1e-9, abs=0)


@pytest.mark.parametrize("operator", OPERATORS, ids=str)
def test_textbook_formula_generator_and_slope(operator):
    norm = find_norm(operator)
    expected = [float(reference.tnorm(operator, Decimal(a), Decimal(b))) for a, b in zip(A, B, strict=True)]
    assert norm.conjoin(A, B) == pytest.approx(expected, abs=1e-12)
    if generator := norm.generator:
        joined = generator.decode(reduce(generator.join, map(generator.encode, (A, B, C))))
        assert joined == pytest.approx(norm.conjoin(norm.conjoin(A, B), C), abs=1e-12)
    a, b = A[70:], B[70:]
    difference = (norm.conjoin(a + 1e-7, b) - norm.conjoin(a - 1e-7, b)) / 2e-7
    assert norm.slope(a, b) == pytest.approx(difference, abs=1e-5)
    assert np.isfinite(norm.slope(A, B)).all()


@pytest.mark.parametrize("text", ["prodcut", "yager", "yager(0)", "min(2)", "frank(x)", "dombi(inf)"])
def test_bad_operators_are_refused(text):
    with pytest.raises(FuzzError):
        parse_operator(text)


def test_another_package_can_add_a_norm(tmp_path, monkeypatch):
    (tmp_path / "extra_norms.py").write_text(
        "import numpy as np\nfrom fuzzcli.model.norms import Norm\n"
        "alsina = Norm.from_generator(lambda a: np.log(a) ** 2, lambda t: np.exp(-np.sqrt(t)))\n"
    )
    (info := tmp_path / "extra_norms-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra-norms\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[fuzzcli.norms]\nalsina = extra_norms:alsina\n")
    monkeypatch.syspath_prepend(tmp_path)
    text = """SET and = alsina INPUT a, b, c t = rising(0, 1) OUTPUT y CLASSES p, q
        IF a IS t AND b IS t AND c IS t THEN y IS p"""
    answer = infer(parse(text), table_of(a=[np.exp(-1), 0], b=[np.exp(-2), 1], c=[np.exp(-2), 1])).answers[
        "y"
    ]
    assert answer.scores[:, 0] == pytest.approx([np.exp(-3), 0])
