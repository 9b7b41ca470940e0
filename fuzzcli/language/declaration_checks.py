"""Errors within a declaration: an input, an output, a term or an option."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from fuzzcli.language.limits import MAX_NUMBER, MAX_SAMPLES
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span, suggest
from fuzzcli.model.labels import label_key
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator, find_norm
from fuzzcli.model.options import AREA_DEFUZZIFIERS, CHOICES, POINTS, SUM, WEIGHTED_DEFUZZIFIERS, Options
from fuzzcli.model.statements import Input, Output, Term

_OPERATOR_OPTIONS = ("and_", "or_", "combine", "implication")
_APPLY_TO = {
    "positive": ("class", "scores"),
    "threshold": ("class", "scores"),
    "combine": ("class", "mamdani"),
    "defuzzify": ("mamdani", "sugeno"),
    "implication": ("mamdani",),
    "samples": ("mamdani",),
    "grid": ("mamdani",),
}
_KIND_WORDS = {
    "class": "has classes",
    "scores": "has SCORES",
    "mamdani": "is concluded through terms",
    "sugeno": "is concluded through expressions",
}


def repeated(
    what: str, names: Iterable[tuple[str, Span | None]], key: Callable[[str], str] = str
) -> Iterator[Diagnostic]:
    seen: dict[str, Span | None] = {}
    for name, span in names:
        if key(name) in seen:
            first = seen[key(name)]
            advice = f"first on line {first.line}" if first and first != span else ""
            yield Diagnostic("duplicate", f'{what} "{name}" is used twice', span, advice)
        seen.setdefault(key(name), span)


def check_variable(variable: Input | Output) -> Iterator[Diagnostic]:
    name, span = variable.name, variable.span
    listed, single = variable.listed, variable.fill if isinstance(variable, Input) else variable.default
    if variable.range and not variable.range[0] < variable.range[1]:
        yield Diagnostic("bad-range", f"the RANGE of {name} must go from low to high", span)
    if listed and (variable.terms or variable.range):
        yield Diagnostic("wrong-kind", f"{name} is a list of values, so it takes no terms or RANGE", span)
    if listed and single is not None and single not in listed:
        yield Diagnostic(
            "unknown-term", f'{name} has no value "{single}"', span, suggest(str(single), listed)
        )
    yield from repeated("the value", ((label, span) for label in listed), label_key)
    yield from repeated("the term", ((term.name, term.span) for term in variable.terms))
    for term in variable.terms:
        yield from check_term(term)


def check_term(term: Term) -> Iterator[Diagnostic]:
    if problem := _shape_problem(term):
        yield Diagnostic("bad-shape", problem, term.span)


def _shape_problem(term: Term) -> str:
    shape, kind = term.shape, term.shape.kind
    call = f"{shape.name}({', '.join(kind.parameters)})" if kind.parameters else shape.name
    if kind.parameters and len(shape.arguments) != len(kind.parameters):
        return f"{call} takes {len(kind.parameters)} numbers, and {term.name} gives {len(shape.arguments)}"
    if not all(abs(argument) <= MAX_NUMBER for argument in shape.arguments):
        return f"the numbers of {term.name} must lie within ±{MAX_NUMBER:g}"
    if not kind.valid(*shape.arguments):
        return f"{call} needs {kind.requirement}"
    return "" if 0 < shape.height <= 1 else "height must be above 0 and at most 1"


def check_options(options: Options, fallback: Span | None) -> Iterator[Diagnostic]:
    """Errors in the options' values, whichever output they are for."""
    for name, value in options.given().items():
        span = dict(options.spans).get(name, fallback)
        if name in _OPERATOR_OPTIONS:
            yield from _check_operator(name, value, span)
        elif name in CHOICES and value not in CHOICES[name]:
            yield Diagnostic("bad-option", f'{name} cannot be "{value}"', span, suggest(value, CHOICES[name]))
        elif name == "samples" and not (isinstance(value, int) and 2 <= value <= MAX_SAMPLES):
            yield Diagnostic("bad-option", f"samples must be a whole number from 2 to {MAX_SAMPLES:,}", span)
        elif name == "cutoff" and not 0 <= value <= 1:
            yield Diagnostic("bad-option", "cutoff must be from 0 to 1", span)


def _check_operator(name: str, operator: Operator, span: Span | None) -> Iterator[Diagnostic]:
    if name == "combine" and operator in (SUM, POINTS):
        return
    if operator.name == "max" and name in ("and_", "implication"):
        yield Diagnostic("bad-option", f"{name.rstrip('_')} cannot be max", span, "did you mean min?")
    try:
        find_norm(operator)
    except FuzzError as refusal:
        problem = refusal.diagnostics[0]
        extra = suggest(operator.name, ["sum", "points", "max"]) if name == "combine" else ""
        yield Diagnostic(
            problem.code, problem.message, span, extra if extra.startswith("did") else problem.help
        )


def check_output(model: Model, output: Output) -> Iterator[Diagnostic]:
    name, kind, options = output.name, model.kind(output), model.options(output)
    spans = dict(model.written_options(output).spans)

    def problem(option: str, message: str, advice: str = "") -> Diagnostic:
        return Diagnostic("bad-option", message, spans.get(option, output.span), advice)

    yield from check_options(output.options, output.span)
    for option in output.options.given():
        if kind not in _APPLY_TO.get(option, (kind,)) and (model.links(output) or output.classes):
            yield problem(option, f"{option} does not apply to {name}, which {_KIND_WORDS[kind]}")
    if output.scores and len(output.scores) != len(output.classes):
        message = f"{name} has {len(output.classes)} classes and {len(output.scores)} SCORES"
        yield Diagnostic("wrong-kind", message, output.span, "give one expression per class")
    if output.classes and options.positive is not None and options.positive not in output.classes:
        advice = suggest(options.positive, output.classes)
        yield problem("positive", f'{name} has no class "{options.positive}"', advice)
    if output.classes and options.threshold is not None:
        if options.positive is None:
            yield problem("threshold", "threshold needs a class to apply to", "add positive = CLASS")
        if len(output.classes) < 2:
            yield problem("threshold", f"a threshold needs a second class, and {name} has one")
        if not math.isfinite(options.threshold) or (
            kind == "class" and options.combine != SUM and not 0 <= options.threshold <= 1
        ):
            yield problem("threshold", f"the scores of {name} run from 0 to 1, and so must its threshold")
    if kind == "sugeno" and model.links(output) and output.options.defuzzify in AREA_DEFUZZIFIERS:
        yield problem("defuzzify", f"{name} {_KIND_WORDS[kind]}", "choose from average, sum")
    if kind == "mamdani":
        if output.options.combine == POINTS:
            yield problem("combine", f"points are for classes, and {name} is a number")
        yield from _check_concluded_terms(model, output)


def _check_concluded_terms(model: Model, output: Output) -> Iterator[Diagnostic]:
    concluded = {link.conclusion.value for link in model.links(output)}
    terms = [term for term in output.terms if term.name in concluded and not _shape_problem(term)]
    spread = [term for term in terms if term.shape.name != "singleton"]
    if model.options(output).defuzzify in WEIGHTED_DEFUZZIFIERS:
        for term in spread:
            if not _is_monotone(term):
                message = f"{term.name} has no one position to weigh"
                yield Diagnostic(
                    "wrong-kind", message, term.span, "use a singleton, or a term that only rises or falls"
                )
    elif spread and output.range is None:
        yield Diagnostic("bad-range", f"{output.name} needs a RANGE to be defuzzified over", output.span)
    elif 0 < len(spread) < len(terms):
        message = f"a singleton has no area, so {output.name} cannot mix singletons with other terms"
        yield Diagnostic("wrong-kind", message, output.span)


def _is_monotone(term: Term) -> bool:
    knots = term.shape.knots
    margin = knots[-1] - knots[0]
    steps = np.diff(term.shape.degree(np.array([knots[0] - margin, *knots, knots[-1] + margin])))
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))
