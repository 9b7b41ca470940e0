"""Defuzzification on given points, with ties settled as the engine settles them for each grid."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fuzzcli.engine.folding import combiner
from fuzzcli.engine.mamdani.maxima import LEVEL
from fuzzcli.engine.mamdani.sampled import preference
from fuzzcli.formats.scalar.areas import Levels, NoClosedForm, Quotient, Running
from fuzzcli.formats.scalar.arithmetic import Arithmetic
from fuzzcli.formats.scalar.degrees import fold
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.tape import LONGEST_LIST
from fuzzcli.model.arrays import Floats
from fuzzcli.model.norms import find_norm
from fuzzcli.model.options import Resolved


def sampled(tape: Arithmetic, levels: Levels, options: Resolved, points: Floats, grid: str) -> Quotient:
    places: list[float] = points.tolist()
    if options.defuzzify == "centroid":
        running = Running(tape)
        for index, height in enumerate(_heights(tape, levels, options, points)):
            share = 0.5 if grid == "trapezoids" and index in (0, len(places) - 1) else 1.0
            running.add(share * places[index] * height, share * height)
        return running.quotient()
    heights = list(_heights(tape, levels, options, points))
    top = tape.maximum(heights)
    if options.defuzzify != "bisector":
        highest = [height >= LEVEL * top for height in heights]
        return _maximum(tape, highest, places, options.defuzzify, grid), tape.number(top > 0)
    if grid in ("midpoints", "left"):
        raise NoClosedForm(
            f"the bisector on grid = {grid}", "it is a walk of many steps; grid = trapezoids is not"
        )
    return _bisector(tape, heights, places), tape.number(top > 0)


def _heights(tape: Arithmetic, levels: Levels, options: Resolved, points: Floats) -> Iterator[Expression]:
    imply: Any = find_norm(options.implication).conjoin
    for degrees in np.array([each.degree(points) for each, _ in levels]).T.tolist():
        parts = [
            imply(level, tape.of(degree))
            for (_, level), degree in zip(levels, degrees, strict=True)
            if degree
        ]
        yield fold(tape, combiner(options.combine), parts)


def _maximum(
    tape: Arithmetic, highest: list[Expression], places: list[float], method: str, grid: str
) -> Expression:
    pairs = list(zip(highest, places, strict=True))
    if method != "mom":
        preferred = [pairs[index] for index in preference(np.array(places), method, grid)]
        return tape.cases(preferred, preferred[-1][1])
    if grid != "midpoints":
        return tape.total(tape.where(*pair, 0.0) for pair in pairs) / tape.total(highest).within(low=1.0)
    first = tape.cases(pairs, places[-1])
    drops = (
        ((first < place) & ~test, before) for (test, place), before in zip(pairs[1:], places, strict=False)
    )
    return (first + tape.cases(drops, places[-1])) / 2


def _bisector(tape: Arithmetic, heights: list[Expression], places: list[float]) -> Expression:
    """Each running total starts from an earlier one, which keeps the sum's order and bounds its depth."""
    running: list[Expression] = []
    for index in range(len(heights)):
        start = index - index % (LONGEST_LIST - 1)
        running.append(tape.total([*running[start - 1 : start], *heights[start : index + 1]]))
    return tape.cases(
        ((each >= running[-1] / 2, place) for each, place in zip(running, places, strict=True)), places[-1]
    )
