"""Running a file's `EXPECT` cases."""

from collections.abc import Iterator

import numpy as np

from fuzzcli.analysis.checking.findings import Finding, finding
from fuzzcli.analysis.explaining.explanation import Explanation, explain_case, scores_text
from fuzzcli.analysis.explaining.goals import best_terms
from fuzzcli.analysis.explaining.settling import find_near_misses, find_settlers
from fuzzcli.analysis.trials import Trials, table_of
from fuzzcli.engine.inference import Answer, Status
from fuzzcli.language.phrases import condition_text, rule_text
from fuzzcli.model.conditions import all_of
from fuzzcli.model.labels import label_key, number_text
from fuzzcli.model.statements import Expectation, Rule
from fuzzcli.model.wording import rounded_text

_EXPLAINED = 20
_RULES_SHOWN = 3


def check_expectations(trials: Trials) -> Iterator[Finding]:
    model = trials.model
    if not model.expectations:
        return
    table = table_of(model, [{name: cell or "" for name, cell in each.given} for each in model.expectations])
    answers = trials.program.run(table).answers
    cases = enumerate(model.expectations)
    failed = [(row, case) for row, case in cases if not _holds(case, answers[case.output], row)]
    for count, (row, case) in enumerate(failed):
        reasons = _reasons(trials, explain_case(model, table, row)[case.output]) if count < _EXPLAINED else ()
        message = f"expected {_wanted(case)}, but {case.output} is {_got(answers[case.output], row)}"
        yield finding("failed-expect", case, message, "", *reasons)


def _tolerance(case: Expectation, wanted: float) -> float:
    """Without `WITHIN`, the answer must round to the number, at two decimals or as many as it has."""
    if case.within is not None:
        return case.within
    decimals = len(np.format_float_positional(wanted).partition(".")[2])
    return 0.5 * 10.0 ** -max(2, decimals)


def _holds(case: Expectation, answer: Answer, row: int) -> bool:
    got, wanted = answer.prediction(row), case.value
    if got is None or wanted is None:
        return got is wanted
    if isinstance(got, str):
        return label_key(got) == label_key(str(wanted))
    if isinstance(wanted, str):
        return _best_term(answer, row) == wanted
    return abs(got - wanted) <= _tolerance(case, wanted) + 1e-12 * abs(wanted)


def _best_term(answer: Answer, row: int) -> str | None:
    terms = answer.output.terms
    best = int(best_terms(answer.output, answer.values[[row]])[0]) if terms else -1
    return terms[best].name if best >= 0 else None


def _wanted(case: Expectation) -> str:
    if case.value is None or isinstance(case.value, str):
        return case.value or "no answer"
    return f"{number_text(case.value)} ± {_tolerance(case, case.value):g}"


def _got(answer: Answer, row: int) -> str:
    got = answer.prediction(row)
    if got is None:
        return f"undecided ({answer.status_text(row)})"
    if isinstance(got, str):
        return got
    term = _best_term(answer, row)
    return f"{got:.9g} ({term})" if term else f"{got:.9g}"


def _reasons(trials: Trials, explanation: Explanation) -> Iterator[str]:
    if any(explanation.scores.values()):
        yield scores_text(trials.model, explanation)
    for effect in explanation.effects[:_RULES_SHOWN]:
        rule = effect.link.rule
        yield f"{_opening(rule)} fires at {rounded_text(effect.strength)}: {rule_text(rule)}"
    if explanation.status == Status.MISSING:
        names = [each.name for each in find_settlers(trials, explanation)]
        yield f"Give {' or '.join(names)}." if names else f"Not given: {', '.join(explanation.lacking)}."
    elif explanation.status in (Status.NO_RULE, Status.DEFAULT):
        for miss in find_near_misses(trials, explanation):
            fault = f"fails on {condition_text(all_of(miss.failed))}" if miss.failed else "is too weak"
            yield f"{_opening(miss.link.rule)} {fault}"


def _opening(rule: Rule) -> str:
    return f"Line {rule.span.line}" if rule.span else "A rule"
