"""Errors in how rules, baselines, scores and expectations use what the file declares."""

import math
from collections.abc import Collection, Iterator

from fuzzcli.language.limits import MAX_NUMBER
from fuzzcli.model.conditions import Atom, Compare, Is, Missing, atoms
from fuzzcli.model.diagnostics import Diagnostic, Span, suggest
from fuzzcli.model.labels import number_text
from fuzzcli.model.model import Model
from fuzzcli.model.options import POINTS, SUM, WEIGHTED_DEFUZZIFIERS
from fuzzcli.model.statements import Conclusion, Expectation, Input, Linear, Output

Problems = Iterator[Diagnostic]


def _wrong_kind(message: str, span: Span | None, advice: str = "") -> Diagnostic:
    return Diagnostic("wrong-kind", message, span, advice)


def _use_is(variable: Input | Output, number: float) -> str:
    label = number_text(number)
    return f"write {variable.name} IS {label if label in variable.places else variable.labels[0]}"


class UseChecks:
    def __init__(self, model: Model, ignore: Collection[str]) -> None:
        self._model = model
        self._ignore = ignore
        self._known = {name: each for name, each in model.variables.items() if name not in ignore}
        self._labels = {name: set(each.labels) for name, each in self._known.items()}
        self._kinds = {output.name: model.kind(output) for output in model.outputs}
        self._options = {output.name: model.options(output) for output in model.outputs}

    def problems(self) -> Problems:
        for output in self._model.outputs:
            for linear in output.scores:
                yield from self._linear(linear, output.span)
        for baseline in self._model.baselines:
            yield from self._conclusion(baseline.conclusion, baseline=True)
        for rule in self._model.rules:
            for atom in atoms(rule.condition):
                if not self._is_plainly_right(atom):
                    yield from self._atom(atom)
            for conclusion in rule.conclusions:
                yield from self._conclusion(conclusion, baseline=False)
        for expectation in self._model.expectations:
            yield from self._expectation(expectation)

    def _is_plainly_right(self, atom: Atom) -> bool:
        labels = self._labels.get(atom.variable)
        return (
            isinstance(atom, Is) and not atom.reading and labels is not None and labels.issuperset(atom.terms)
        )

    def _unknown(self, name: str, span: Span | None, role: type[Input | Output] | None = None) -> Problems:
        if name in self._ignore:
            return
        word = role.__name__.lower() if role else "input"
        if name in self._known:
            yield _wrong_kind(f"{name} is not an {word}", span)
        else:
            fitting = (other for other, each in self._known.items() if isinstance(each, role or Input))
            advice = suggest(name, fitting) or f"declare it with {word.upper()}"
            yield Diagnostic(f"unknown-{word}", f'there is no {word} "{name}"', span, advice)

    def _label(self, variable: Input | Output, label: str, span: Span | None) -> Problems:
        if label not in self._labels[variable.name]:
            word = "term" if variable.is_numeric else "category" if isinstance(variable, Input) else "class"
            advice = (
                suggest(label, variable.labels)
                or f"define it under {variable.name}, as in {label} = rising(0, 1)"
            )
            yield Diagnostic(f"unknown-{word}", f'{variable.name} has no {word} "{label}"', span, advice)

    def _atom(self, atom: Atom) -> Problems:
        name = atom.variable
        if (variable := self._known.get(name)) is None:
            yield from self._unknown(name, atom.span)
        elif isinstance(atom, Missing) and isinstance(variable, Output):
            yield _wrong_kind(f"{name} is an output, and only an input can be MISSING", atom.span)
        elif isinstance(atom, Compare) and not variable.is_numeric:
            yield _wrong_kind(f"{name} is not a number", atom.span, _use_is(variable, atom.value))
        elif isinstance(atom, Is):
            for position, term in enumerate(atom.terms):
                yield from self._label(
                    variable, term, atom.term_spans[position] if atom.term_spans else atom.span
                )
            if atom.reading == "concluded" and self._kinds.get(name) != "mamdani":
                yield _wrong_kind("CONCLUDED is for an output that is concluded through terms", atom.span)
            elif atom.reading and not variable.is_numeric:
                advice = "list the values, as in IS (a OR b)"
                yield _wrong_kind(f"the values of {name} have no order", atom.span, advice)

    def _linear(self, linear: Linear, span: Span | None) -> Problems:
        if not math.isfinite(linear.constant):
            yield Diagnostic("not-a-number", "the constants add up to more than a number can hold", span)
        for part in linear.parts:
            if (variable := self._known.get(part.variable)) is None:
                yield from self._unknown(part.variable, part.span)
            elif part.term is not None:
                yield from self._label(variable, part.term, part.span)
            elif not variable.is_numeric:
                advice = f"write ({variable.name} IS {variable.labels[0]})"
                yield _wrong_kind(f"{variable.name} is not a number", part.span, advice)

    def _conclusion(self, conclusion: Conclusion, *, baseline: bool) -> Problems:
        name, span, value = conclusion.output, conclusion.span, conclusion.value
        if not isinstance(output := self._known.get(name), Output):
            yield from self._unknown(name, span, Output)
            return
        kind, options = self._kinds[name], self._options[name]
        if kind == "scores":
            yield _wrong_kind(f"{name} comes from its SCORES, so nothing may conclude it", span)
        elif isinstance(value, Linear) and kind == "class":
            yield _wrong_kind(f"{name} has classes", span, _use_is(output, value.constant))
        elif isinstance(value, Linear):
            yield from self._linear(value, span)
        elif kind == "sugeno" and value in self._labels[name]:
            yield _wrong_kind(f"{name} is concluded through both terms and expressions", span, "use one kind")
        else:
            yield from self._label(output, value, conclusion.value_span or span)
        by_area = kind == "mamdani" and options.defuzzify not in WEIGHTED_DEFUZZIFIERS
        if conclusion.hedges and (baseline or not (by_area or options.hedge != "term")):
            yield _wrong_kind(f"a conclusion about {name} cannot be hedged or negated", span)
        adds_up = (
            options.combine in (SUM, POINTS)
            if kind == "class"
            else kind == "sugeno" and options.defuzzify == "sum"
        )
        if not abs(conclusion.weight) <= MAX_NUMBER:
            yield Diagnostic("bad-weight", f"a weight must lie within ±{MAX_NUMBER:g}", span)
        elif baseline and not adds_up:
            advice = "add USING combine = points, or use DEFAULT" if output.classes else "use DEFAULT"
            yield _wrong_kind(
                f"BASELINE is for outputs that add up their rules, and {name} does not", span, advice
            )
        elif not adds_up and kind != "scores":
            yield from self._weight(conclusion, unbounded=kind == "sugeno" or options.combine == SUM)

    def _weight(self, conclusion: Conclusion, *, unbounded: bool) -> Problems:
        if conclusion.weight < 0 or (conclusion.weight > 1 and not unbounded):
            allowed = "0 or more" if unbounded else "from 0 to 1"
            has_classes = self._kinds[conclusion.output] == "class"
            advice = "any weight is allowed with combine = sum or points" if has_classes else ""
            yield Diagnostic(
                "bad-weight", f"a weight for {conclusion.output} must be {allowed}", conclusion.span, advice
            )

    def _expectation(self, expectation: Expectation) -> Problems:
        span, value = expectation.span, expectation.value
        if not isinstance(output := self._known.get(expectation.output), Output):
            yield from self._unknown(expectation.output, span, Output)
        elif isinstance(value, str):
            yield from self._label(output, value, span)
        elif value is not None and output.classes:
            yield _wrong_kind(f"{output.name} has classes", span, _use_is(output, value))
        if (expectation.within or 0) < 0:
            yield _wrong_kind("WITHIN cannot be negative", span)
        seen = set()
        for name, _ in expectation.given:
            if not isinstance(self._known.get(name), Input):
                yield from self._unknown(name, span, Input)
            elif name in seen:
                yield Diagnostic("duplicate", f"{name} is given twice", span)
            seen.add(name)
