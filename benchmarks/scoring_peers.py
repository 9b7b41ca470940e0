"""Time pyfuzzylite and ferrifuzz in memory. `scoring.py` runs this in the peers' own environment.

Arguments: an .fll file, and an .npy file of rows. Prints each peer's rows per CPU second and first answers.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import ferrifuzz
import fuzzylite
import numpy as np

# The peers sample the output's range. This is C++ fuzzylite's default, and faster than either's own.
RESOLUTION = 100
BLOCK_ROWS = 2000
"""pyfuzzylite is fastest while its arrays stay in cache."""
NORMS = {"Minimum": "min", "AlgebraicProduct": "product", "EinsteinProduct": "einstein"}

Scorer = Callable[[np.ndarray], np.ndarray]


def pyfuzzylite_scorer(engine: Any) -> Scorer:
    (output,) = engine.output_variables
    output.defuzzifier.resolution = RESOLUTION

    def score_block(rows: np.ndarray) -> np.ndarray:
        engine.input_values = rows
        engine.process()
        return np.array(output.value)

    return lambda rows: np.hstack(
        [score_block(rows[at : at + BLOCK_ROWS]) for at in range(0, len(rows), BLOCK_ROWS)]
    )


def ferrifuzz_variable(variable: Any) -> Any:
    made = ferrifuzz.Variable(variable.name, variable.minimum, variable.maximum)
    for term in variable.terms:
        if isinstance(term, fuzzylite.Triangle):
            made[term.name] = ferrifuzz.mf.triangle(term.left, term.top, term.right)
        elif isinstance(term, fuzzylite.Gaussian):
            made[term.name] = ferrifuzz.mf.gaussian(term.mean, term.standard_deviation)
        elif isinstance(term, fuzzylite.Bell):
            made[term.name] = ferrifuzz.mf.bell(term.center, term.width, term.slope)
    return made


def ferrifuzz_scorer(engine: Any) -> Scorer:
    (output,), (block,) = engine.output_variables, engine.rule_blocks
    names = [each.name for each in engine.input_variables]
    linear = [term for term in output.terms if isinstance(term, fuzzylite.Linear)]
    system = ferrifuzz.FuzzySystem(
        and_method=NORMS[type(block.conjunction).__name__],
        defuzz_method="weighted_average" if linear else "centroid",
        resolution=RESOLUTION,
    )
    for variable in engine.input_variables:
        system.add_input(ferrifuzz_variable(variable))
    system.add_output(ferrifuzz_variable(output))
    for term in linear:
        *slopes, bias = term.coefficients
        system.add_consequent(output.name, term.name, dict(zip(names, slopes, strict=True)), bias=bias)
    for rule in block.rules:
        system += rule.text
    return lambda rows: system.compute_batch(dict(zip(names, rows.T, strict=True)))[output.name]


def measure(score: Scorer, rows: np.ndarray) -> dict[str, Any]:
    answers = score(rows[:1000])
    start = time.process_time()
    score(rows)
    return {"speed": len(rows) / (time.process_time() - start), "answers": answers.tolist()}


def main() -> None:
    engine, rows = fuzzylite.FllImporter().from_file(sys.argv[1]), np.load(sys.argv[2])
    scorers = {"pyfuzzylite": pyfuzzylite_scorer(engine), "ferrifuzz": ferrifuzz_scorer(engine)}
    print(json.dumps({name: measure(score, rows) for name, score in scorers.items()}))


if __name__ == "__main__":
    main()
