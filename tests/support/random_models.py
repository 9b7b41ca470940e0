"""Seeded random models and tables, and a short way to make a table."""

import random

from fuzzcli.language.parser import parse
from fuzzcli.model.norms import NORMS, Norm, Operator
from fuzzcli.tables.table import Column, Table

OPERATORS = [Operator(name) for name, entry in NORMS.items() if isinstance(entry, Norm)]
OPERATORS += [
    Operator(name, p) for name, entry in NORMS.items() if not isinstance(entry, Norm) for p in (0.5, 3.0)
]
OPERATORS += [Operator("hamacher")]
STRAIGHT = ("triangle", "trapezoid", "rising", "falling", "points")
CURVED = ("gaussian", "bell", "sigmoid")
NUMBERS, TERMS, COLOURS = ("a", "b", "c"), ("low", "mid", "high"), ("red", "green", "blue")


def table_of(**columns):
    return Table(
        {name: Column.of(cells) for name, cells in columns.items()}, len(next(iter(columns.values())))
    )


def random_shape(rng, names=STRAIGHT + CURVED):
    name, at = rng.choice(names), sorted(round(rng.uniform(0, 10), 2) for _ in range(4))
    arguments = {
        "triangle": at[:2] + at[3:],
        "trapezoid": at,
        "rising": at[::3],
        "falling": at[::3],
        "points": [value for x in at for value in (x, rng.choice([0, 1, round(rng.random(), 2)]))],
        "gaussian": [at[1], rng.uniform(3, 5)],
        "bell": [at[1], rng.uniform(2, 4), rng.choice([1, 1.5])],
        "sigmoid": [at[2], rng.choice([-1, 1]) * rng.uniform(0.3, 1)],
    }[name]
    return f"{name}({', '.join(map(str, arguments))})"


def random_condition(rng, depth=2, numbers=NUMBERS):
    if depth and rng.random() < 0.6:
        operands = [random_condition(rng, depth - 1, numbers) for _ in range(rng.randint(2, 4))]
        return f"{rng.choice(['', '', 'NOT '])}({rng.choice([' AND ', ' OR ']).join(operands)})"
    x, term = rng.choice(numbers), rng.choice(TERMS)
    return rng.choice(
        [
            *[f"{x} IS {term}"] * 4,
            f"{x} IS {rng.choice(['NOT', 'VERY', 'SOMEWHAT', 'EXTREMELY', 'NOT VERY'])} {term}",
            f"{x} IS {rng.choice(['AT LEAST', 'AT MOST'])} {term}",
            f"{x} IS (low OR high)",
            f"{x} {rng.choice(['<', '<=', '>', '>=', '=', '!='])} {rng.randint(2, 8)}",
            rng.choice(["a IS MISSING", "colour IS NOT MISSING", "TRUE"]),
            rng.choice(["colour IS red", "colour IS NOT green", "colour IS (red OR blue)"]),
        ]
    )


def random_text(seed, operator="min", fill=True):
    """Every kind of output but Mamdani's, one of them reading two others."""
    rng = random.Random(seed)
    lines = [f"SET and = {operator}"]

    def terms():
        return [f"{term} = {random_shape(rng)}" for term in TERMS]

    def weight(low, high):
        return round(rng.uniform(low, high), 3)

    def expression():
        return f"{weight(-2, 2)} * a - {weight(0, 2)} * (colour IS red) + {weight(0, 9)}"

    for name in NUMBERS:
        lines += [f"INPUT {name} RANGE 0 TO 10 {'FILL 4.321' * fill}", *terms()]
    lines += [
        f"INPUT colour CATEGORIES {', '.join(COLOURS)} {'FILL green' * fill}",
        "OUTPUT vote CLASSES x, y, z",
        "OUTPUT tally CLASSES x, y, z USING combine = sum",
        rng.choice(["", ", positive = y, threshold = 0.4"]),
        "OUTPUT odds CLASSES x, y, z USING combine = points",
        rng.choice(["", ", positive = x, threshold = 0.3"]),
        "OUTPUT mean",
        *terms(),
        "OUTPUT total USING defuzzify = sum",
        "OUTPUT scored CLASSES x, y SCORES mean - 1, 0.5 * total + 2 * (odds IS y)",
        "OUTPUT chained CLASSES x, y",
        f"BASELINE odds IS z WITH {weight(0, 1)} BASELINE total = 3",
        f"IF odds IS x AND {random_condition(rng, 1, ['mean'])} THEN chained IS x",
        f"IF odds IS NOT x OR {random_condition(rng, 0)} THEN chained IS y WITH 0.61",
    ]
    for _ in range(rng.randint(3, 7)):
        label = rng.choice("xyz")
        lines += [
            f"IF {random_condition(rng)} THEN vote IS {label} WITH {weight(0.1, 1)}",
            f"AND tally IS {label} WITH {weight(-1, 2)} AND odds IS {label} WITH {weight(-3, 3)}",
            f"AND mean = {expression()} WITH {weight(0.1, 2)} AND total = {expression()}",
        ]
    return "\n".join(lines)


def random_model(seed, operator="min", fill=True):
    return parse(random_text(seed, operator, fill))


def random_rows(seed, count, empty=0.1):
    rng = random.Random(seed)
    rows = [
        {name: rng.uniform(-1, 11) for name in NUMBERS} | {"colour": rng.choice(COLOURS)}
        for _ in range(count)
    ]
    return [row | ({rng.choice(list(row)): None} if rng.random() < empty else {}) for row in rows]


def rows_table(rows):
    return table_of(**{name: [row[name] for row in rows] for name in rows[0]})
