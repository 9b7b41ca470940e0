"""Gap search against dense sampling, brute force and the engine."""

import random
from itertools import product

import numpy as np
import pytest

from fuzzcli.analysis.checking import cover
from fuzzcli.analysis.checking.check import check
from fuzzcli.analysis.checking.cover import Cover
from fuzzcli.engine.inference import Status
from fuzzcli.engine.program import infer
from fuzzcli.language.parser import parse
from fuzzcli.tables.table import Column, Table
from tests.support.random_models import COLOURS, STRAIGHT, TERMS, random_condition, random_shape, table_of

STRICT = ("min", "product", "einstein", "hamacher")
NILPOTENT = ("lukasiewicz", "yager(2)", "drastic", "nilpotent")
_A, _B, _COLOUR = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 10, 41)] * 2, range(3)))
GRID = Table(
    {"a": Column(_A), "b": Column(_B), "colour": Column(np.full(len(_A), np.nan), _COLOUR, COLOURS)}, len(_A)
)


def small_text(seed, operator):
    rng = random.Random(seed)
    lines = [f"SET and = {operator}", f"INPUT colour CATEGORIES {', '.join(COLOURS)}"]
    for name in "ab":
        lines.append(f"INPUT {name} RANGE 0 TO 10")
        if rng.random() < 0.5:
            lines.append(f"{', '.join(TERMS)} = partition(1, {rng.randint(2, 7)}, 8.5)")
        else:
            lines += (f"{term} = {random_shape(rng, (*STRAIGHT * 3, 'gaussian'))}" for term in TERMS)
    lines.append("OUTPUT y CLASSES p, q")
    for _ in range(rng.randint(2, 7)):
        lines.append(f"IF {random_condition(rng, numbers=('a', 'b'))} THEN y IS {rng.choice('pq')}")
    return "\n".join(lines)


def gaps(model, **options):
    return [each for each in check(model, **options) if each.code == "gap"]


def status_at(model, witness, output="y"):
    cells = {each.name: [witness.get(each.name)] for each in model.inputs}
    return infer(model, table_of(**cells)).answers[output].status[0]


@pytest.mark.parametrize("operator", STRICT + NILPOTENT)
def test_witnesses_are_gaps_and_no_sampled_gap_is_missed(operator):
    seen = set()
    for seed in range(10):
        model = parse(small_text(f"{operator} {seed}", operator))
        found = gaps(model)
        assert all(status_at(model, each.witness) == Status.NO_RULE for each in found), seed
        sampled = (infer(model, GRID).answers["y"].status == Status.NO_RULE).any()
        assert found or not sampled, seed
        seen.add(bool(found))
    assert seen == {True, False}


def test_the_reported_regions_are_exactly_the_uncovered_cases():
    compared = 0
    for seed in range(30):
        text = small_text(seed, STRICT[seed % 4])
        model = parse(text)
        regions = [
            each.details[0].removeprefix("The gap: ") for each in gaps(model, max_gaps=500) if each.details
        ]
        if regions:
            marked = parse(
                f"{text}\nOUTPUT z CLASSES u, v\n" + "\n".join(f"IF {r} THEN z IS u" for r in regions)
            )
            answers = infer(marked, GRID).answers
            assert np.array_equal(answers["z"].decided, answers["y"].status == Status.NO_RULE), seed
            compared += 1
    assert compared >= 8


def test_rules_called_dead_never_fire_on_a_dense_grid():
    dead = 0
    for seed in range(25):
        model = parse(small_text(seed, "min"))
        lines = {each.span.line for each in check(model) if each.code == "never-fires"}
        strongest = infer(model, GRID, detail=True).answers["y"].strengths.max(axis=0)
        assert not any(
            top for rule, top in zip(model.rules, strongest, strict=True) if rule.span.line in lines
        )
        dead += len(lines)
    assert dead


def test_cover_agrees_with_brute_force():
    rng, outcomes = random.Random(0), set()
    for _ in range(300):
        sizes = [rng.randint(1, 4) for _ in range(4)]
        boxes = [
            {at: rng.randrange(1, 2 ** sizes[at]) for at in rng.sample(range(4), rng.randint(2, 4))}
            for _ in range(rng.randint(0, 12))
        ]
        outside = {
            point
            for point in product(*map(range, sizes))
            if not any(all(mask >> point[at] & 1 for at, mask in box.items()) for box in boxes)
        }
        point = Cover(sizes, boxes).find_outside()
        assert (point is None) == (not outside)
        assert point is None or tuple(point.get(at, 0) for at in range(4)) in outside
        outcomes.add(point is None)
    assert outcomes == {True, False}


def full_grid(inputs, without=()):
    names = [f"x{at}" for at in range(inputs)]
    rules = (
        f"IF {' AND '.join(f'{name} IS {term}' for name, term in zip(names, terms, strict=True))} THEN y IS p"
        for terms in product(TERMS, repeat=inputs)
        if terms != without
    )
    head = (
        f"INPUT {', '.join(names)} RANGE 0 TO 2 low, mid, high = partition(0, 1, 2) OUTPUT y CLASSES p, q\n"
    )
    return parse(head + "\n".join(rules))


def test_one_absent_rule_leaves_a_single_point():
    assert not gaps(full_grid(5))
    (gap,) = gaps(full_grid(5, without=("low", "mid", "high", "mid", "low")))
    assert gap.witness == {"x0": 0, "x1": 1, "x2": 2, "x3": 1, "x4": 0}


def test_a_search_that_is_stopped_says_so(monkeypatch):
    monkeypatch.setattr(cover, "_PATIENCE", 10)
    assert "gap-search-stopped" in [each.code for each in check(full_grid(3))]


def test_a_narrow_gap_of_lukasiewicz_is_found():
    # Each rule is 0 once its term falls to ½: from 4.9999 up, and from 5.0001 down.
    model = parse("""SET and = lukasiewicz
        INPUT x RANGE 0 TO 11.3 low = falling(0.3, 9.6998) high = rising(1, 9.0002)
        OUTPUT y CLASSES p, q IF x IS low AND x IS low THEN y IS p IF x IS high AND x IS high THEN y IS q""")
    (gap,) = gaps(model)
    assert gap.witness["x"] == pytest.approx(5, abs=2e-4)


def test_a_gap_behind_a_chain_belongs_to_the_output_whose_rules_fail():
    model = parse("""INPUT x RANGE 0 TO 10 OUTPUT twice HIDDEN small = falling(2, 6) big = rising(9, 12)
        OUTPUT y CLASSES p, q IF x < 9 THEN twice = 2 * x
        IF twice IS small THEN y IS p IF twice IS big THEN y IS q""")
    first, second = gaps(model)
    assert "twice" in first.message and first.witness["x"] >= 9
    assert 3 <= second.witness["x"] <= 4.5


@pytest.mark.parametrize(
    "text",
    [
        "INPUT x RANGE 0 TO 1000 a = gaussian(0, 0.1) OUTPUT y CLASSES p, q IF x IS a THEN y IS p",
        "INPUT x a = rising(1, 2) OUTPUT y CLASSES p, q DEFAULT q IF x IS a THEN y IS p",
        "INPUT x RANGE 0 TO 9 MISSING WHEN 0 a = rising(0, 2) OUTPUT y CLASSES p, q IF x IS a THEN y IS p",
        "INPUT x OUTPUT y CLASSES p, q IF x < 3 THEN y IS p IF x >= 3 THEN y IS q",
    ],
)
def test_these_are_not_gaps(text):
    assert not gaps(parse(text))
