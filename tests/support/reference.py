"""A plain row-by-row reading of the language in 60-digit decimals, sharing no arithmetic with the engine."""

from decimal import Decimal, localcontext
from functools import reduce
from itertools import pairwise

from fuzzcli.model.conditions import Always, And, Compare, Is, Missing, Not
from fuzzcli.model.statements import Output

ZERO, ONE = Decimal(0), Decimal(1)


def tnorm(operator, a, b):
    name, p = operator.name, Decimal(operator.parameter or 0)
    if min(a, b) == 0 or max(a, b) == 1 or name in ("min", "max"):
        return min(a, b)
    excess = a + b - 1 if abs(a + b - 1) > 1e-50 else ZERO
    formulas = {
        "product": lambda: a * b,
        "einstein": lambda: a * b / (2 - (a + b - a * b)),
        "lukasiewicz": lambda: max(ZERO, excess),
        "hamacher": lambda: a * b / (p + (1 - p) * (a + b - a * b)),
        "drastic": lambda: ZERO,
        "nilpotent": lambda: min(a, b) if excess > 0 else ZERO,
        "yager": lambda: max(ZERO, 1 - ((1 - a) ** p + (1 - b) ** p) ** (1 / p)),
        "frank": lambda: (1 + (p**a - 1) * (p**b - 1) / (p - 1)).ln() / p.ln(),
        "dombi": lambda: 1 / (1 + ((1 / a - 1) ** p + (1 / b - 1) ** p) ** (1 / p)),
    }
    return formulas[name]()


def conorm(operator, a, b):
    return max(a, b) if min(a, b) == 0 else 1 - tnorm(operator, 1 - a, 1 - b)


def ramp(x, a, b):
    return ONE if x >= b else ZERO if x <= a else (x - a) / (b - a)


def polyline(x, *pairs):
    points = list(zip(pairs[::2], pairs[1::2], strict=True))
    inside = (y0 + (y1 - y0) * ramp(x, x0, x1) for (x0, y0), (x1, y1) in pairwise(points) if x <= x1)
    return next(inside, points[-1][1])


SHAPES = {
    "rising": ramp,
    "falling": lambda x, a, b: ramp(-x, -b, -a),
    "triangle": lambda x, a, b, c: min(ramp(x, a, b), ramp(-x, -c, -b)),
    "trapezoid": lambda x, a, b, c, d: min(ramp(x, a, b), ramp(-x, -d, -c)),
    "gaussian": lambda x, centre, sigma: (-((x - centre) ** 2) / (2 * sigma**2)).exp(),
    "bell": lambda x, centre, width, slope: 1 / (1 + abs((x - centre) / width) ** (2 * slope)),
    "sigmoid": lambda x, centre, slope: 1 / (1 + (-slope * (x - centre)).exp()),
    "points": polyline,
}
HEDGES = {
    "not": lambda m: 1 - m,
    "very": lambda m: m * m,
    "somewhat": Decimal.sqrt,
    "extremely": lambda m: m**3,
}


def membership(shape, x, reading=""):
    arguments = [Decimal(each) for each in shape.arguments]
    places = [x]
    if reading:
        corners = arguments[:1] if shape.name in ("gaussian", "bell", "sigmoid") else arguments
        corners = corners[::2] if shape.name == "points" else corners
        far = 1000 if shape.name == "sigmoid" else 20
        places += [at for at in [-far, *corners, far] if (at <= x if reading == "at least" else at >= x)]
    return max(SHAPES[shape.name](Decimal(at), *arguments) for at in places)


def degree(model, options, condition, row):
    if isinstance(condition, Always):
        return ONE
    if isinstance(condition, Missing):
        return Decimal(row[condition.variable, "empty"])
    if isinstance(condition, Compare):
        x, limit = row[condition.variable], Decimal(condition.value)
        holds = {
            "<": x < limit,
            "<=": x <= limit,
            ">": x > limit,
            ">=": x >= limit,
            "=": x == limit,
            "!=": x != limit,
        }
        return Decimal(holds[condition.comparison])
    if isinstance(condition, Not):
        return 1 - degree(model, options, condition.operand, row)
    if isinstance(condition, Is):
        degrees = [label_degree(model, condition, label, row) for label in condition.terms]
        result = reduce(lambda a, b: conorm(options.or_, a, b), degrees)
        return reduce(lambda m, hedge: HEDGES[hedge](m), reversed(condition.hedges), result)
    degrees = [degree(model, options, operand, row) for operand in condition.operands]
    join, operator = (tnorm, options.and_) if isinstance(condition, And) else (conorm, options.or_)
    return reduce(lambda a, b: join(operator, a, b), degrees)


def label_degree(model, test, label, row):
    variable = model.variables[test.variable]
    if isinstance(variable, Output) and variable.classes:
        return min(max(row[variable.name, label], ZERO), ONE)
    if variable.listed:
        return Decimal(row[variable.name] == label)
    return membership(variable.term(label).shape, row[variable.name], test.reading)


def linear(model, expression, row):
    def factor(part):
        return (
            row[part.variable]
            if part.term is None
            else label_degree(model, Is(part.variable, ()), part.term, row)
        )

    return Decimal(expression.constant) + sum(
        Decimal(part.coefficient) * factor(part) for part in expression.parts
    )


def class_scores(model, output, fired, row):
    options = model.options(output)
    if output.scores:
        return [linear(model, expression, row) for expression in output.scores]
    fired = fired + [(each.value, Decimal(each.weight)) for each in model.baselines_of(output)]
    by_class = [[strength for label, strength in fired if label == name] for name in output.classes]
    if options.combine.name not in ("sum", "points"):
        return [reduce(lambda a, b: conorm(options.combine, a, b), each, ZERO) for each in by_class]
    sums = [sum(each, ZERO) for each in by_class]
    return (
        sums if options.combine.name == "sum" else [each.exp() / sum(s.exp() for s in sums) for each in sums]
    )


def answer(model, output, row):
    """The prediction, or None, and the class scores. Chained outputs' results are added to the row."""
    options = model.options(output)
    fired = [
        (
            link.conclusion.value,
            degree(model, options, link.rule.condition, row) * Decimal(link.conclusion.weight),
        )
        for link in model.links(output)
    ]
    if not (any(strength for _, strength in fired) or model.baselines_of(output) or output.scores):
        return None, None
    if not output.classes:
        result = sum(strength * linear(model, expression, row) for expression, strength in fired)
        result += sum(linear(model, each.value, row) for each in model.baselines_of(output))
        row[output.name] = result / (sum(s for _, s in fired) if options.defuzzify == "average" else 1)
        return float(row[output.name]), None
    scores = dict(zip(output.classes, class_scores(model, output, fired, row), strict=True))
    row |= {(output.name, label): score for label, score in scores.items()}
    listed = [float(score) for score in scores.values()]
    if options.threshold is not None and scores.pop(options.positive) >= options.threshold:
        return options.positive, listed
    best = max(scores.values())
    winners = [label for label, score in scores.items() if best - score <= abs(best) / 10**9]
    return winners[0] if len(winners) == 1 else None, listed


def answers(model, cells):
    """For one row whose empty cells all have a FILL. Each output comes after those that it reads."""
    row, results = {}, {}
    for each in model.inputs:
        cell = each.fill if cells[each.name] is None else cells[each.name]
        row |= {
            each.name: cell if each.categories else Decimal(cell),
            (each.name, "empty"): cells[each.name] is None,
        }
    with localcontext(prec=60):
        for output in model.outputs:
            blocked = any(results[name][0] is None for name in model.reads(output) if name in results)
            results[output.name] = (None, None) if blocked else answer(model, output, row)
    return results
