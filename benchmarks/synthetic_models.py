"""Seeded, synthetic rule files of unusual shapes, all on inputs from 0 to 1."""

import random
from collections.abc import Callable, Iterator

Lines = Iterator[str]
TRIANGLES = "t0, t1, t2 = partition(0, 0.5, 1)"
GAUSSIANS = "t0 = gaussian(0, 0.25) t1 = gaussian(0.5, 0.25) t2 = gaussian(1, 0.25)"
CURVES = "t0 = gaussian(0.1, 0.1) t1 = bell(0.5, 0.15, 2) t2 = sigmoid(0.8, 25)"


def _declarations(
    inputs: int, terms: str = TRIANGLES, output_terms: str = TRIANGLES, using: str = ""
) -> Lines:
    yield f"INPUT {', '.join(f'x{index}' for index in range(inputs))} RANGE 0 TO 1 {terms}"
    yield f"OUTPUT y RANGE 0 TO 1 {using and f'USING {using}'} {output_terms}"


def _tests(rng: random.Random, inputs: int, count: int) -> list[str]:
    return [f"x{index} IS t{rng.randrange(3)}" for index in sorted(rng.sample(range(inputs), count))]


def _rules(rng: random.Random, count: int, inputs: int, width: int, output: str = "y") -> Lines:
    for _ in range(count):
        yield f"IF {' AND '.join(_tests(rng, inputs, width))} THEN {output} IS t{rng.randrange(3)}"


def _mamdani(rules: int, inputs: int, width: int, **declared: str) -> Callable[[random.Random], Lines]:
    def lines(rng: random.Random) -> Lines:
        yield from _declarations(inputs, **declared)
        yield from _rules(rng, rules, inputs, width)

    return lines


def _nested(rng: random.Random) -> Lines:
    yield from _declarations(12)
    for _ in range(100):
        a, b, c, d, e, f = _tests(rng, 12, 6)
        c, f = c.replace("IS", "IS NOT"), f.replace("IS", "IS NOT")
        yield f"IF ({a} OR {b} AND {c}) AND ({d} OR {e}) AND {f} THEN y IS t{rng.randrange(3)}"


def _chain(rng: random.Random) -> Lines:
    yield from _declarations(8)
    for earlier, later in (("", "u"), ("u", "v"), ("v", "y")):
        if later != "y":
            yield f"OUTPUT {later} RANGE 0 TO 1 {TRIANGLES}"
        for rule in _rules(rng, 30, 8, 2, later):
            yield (
                rule.replace("IF", f"IF {earlier} IS CONCLUDED t{rng.randrange(3)} AND") if earlier else rule
            )


def _wide_sugeno(rng: random.Random) -> Lines:
    yield "SET and = product"
    yield from _declarations(200, GAUSSIANS, "")
    for _ in range(20):
        expression = " + ".join(f"{rng.random():.3f} * x{index}" for index in range(200))
        yield f"IF {' AND '.join(_tests(rng, 200, 5))} THEN y = {expression}"


MODELS = {
    "5,000 rules": _mamdani(5000, 20, 6),
    "200 inputs": _mamdani(300, 200, 4),
    "200 inputs, Sugeno": _wide_sugeno,
    "Nested OR and NOT": _nested,
    "Chain of three outputs": _chain,
    "Curved terms": _mamdani(25, 4, 2, terms=GAUSSIANS, output_terms=CURVES),
    "Curved terms, 100 samples": _mamdani(
        25, 4, 2, terms=GAUSSIANS, output_terms=CURVES, using="samples = 100"
    ),
    "Curved terms, summed": _mamdani(25, 4, 2, terms=GAUSSIANS, output_terms=CURVES, using="combine = sum"),
    "Product implication": _mamdani(25, 4, 2, using="implication = product"),
    "Probabilistic sum": _mamdani(25, 4, 2, using="implication = product, combine = product"),
    "Bisector": _mamdani(25, 4, 2, using="defuzzify = bisector"),
    "Mean of maxima": _mamdani(25, 4, 2, using="defuzzify = mom"),
}


def model_text(name: str) -> str:
    return "\n".join(MODELS[name](random.Random(name)))
