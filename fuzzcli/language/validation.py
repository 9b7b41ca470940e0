"""Whether a Model makes sense: the errors that no grammar can find, for any source of models."""

import re
from collections.abc import Collection, Iterable, Iterator
from graphlib import CycleError

from fuzzcli.language.declaration_checks import check_options, check_output, check_variable, repeated
from fuzzcli.language.limits import (
    MAX_ALL_TERMS,
    MAX_BYTES,
    MAX_ERRORS,
    MAX_LINES,
    MAX_NESTING,
    MAX_RULES,
    MAX_TERMS,
    MAX_VARIABLES,
)
from fuzzcli.language.use_checks import UseChecks
from fuzzcli.model.conditions import And, Condition, Is, Not, Or
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, Span
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Input, Output

_THEN = re.compile(r'#.*|"(?:[^"\\\n]++|\\.)*+"?|\b(then)\b', re.IGNORECASE)


def refuse_oversized(text: str) -> None:
    """Refuses a file that is plainly past a limit, without the time that parsing it would take."""
    if len(text) > MAX_BYTES:
        raise FuzzError(too_many("characters", MAX_BYTES))
    if text.count("\n") > MAX_LINES:
        raise FuzzError(too_many("lines", MAX_LINES))
    if text.lower().count("then") > MAX_RULES and sum(map(bool, _THEN.findall(text))) > MAX_RULES:
        raise FuzzError(too_many("rules", MAX_RULES))


def validate(model: Model, *, ignore: Collection[str] = (), whole: bool = True) -> list[Diagnostic]:
    """Every error in the model. After a syntax error it is not `whole`, and `ignore` has what was lost."""
    if excess := next(_excesses(model), None):
        return [excess]
    problems: dict[Diagnostic, None] = {}
    for problem in _problems(model, ignore, whole):
        problems[problem] = None
        if len(problems) == MAX_ERRORS:
            break
    return list(problems)


def too_many(what: str, limit: int, span: Span | None = None) -> Diagnostic:
    return Diagnostic("too-large", f"there are more than {limit:,} {what}, which is the limit", span)


def too_deep(span: Span | None) -> Diagnostic:
    return Diagnostic(
        "too-deep", f"this is nested more than {MAX_NESTING} levels deep, which is the limit", span
    )


def _excesses(model: Model) -> Iterator[Diagnostic]:
    if len(model.rules) > MAX_RULES:
        yield too_many("rules", MAX_RULES)
    if len(model.inputs) + len(model.outputs) > MAX_VARIABLES:
        yield too_many("inputs and outputs", MAX_VARIABLES)
    if sum(len(each.listed or each.terms) for each in model.variables.values()) > MAX_ALL_TERMS:
        yield too_many("terms, categories and classes in all", MAX_ALL_TERMS)
    for variable in model.variables.values():
        if len(variable.labels) > MAX_TERMS:
            yield too_many(f"terms, categories or classes of {variable.name}", MAX_TERMS, variable.span)
    for rule in model.rules:
        if _is_too_deep(rule.condition) or any(len(each.hedges) > MAX_NESTING for each in rule.conclusions):
            yield too_deep(rule.span)


def _is_too_deep(condition: Condition) -> bool:
    level = [condition]
    for _ in range(MAX_NESTING + 1):
        if any(isinstance(each, Is) and len(each.hedges) > MAX_NESTING for each in level):
            return True
        joined = [operand for each in level if isinstance(each, And | Or) for operand in each.operands]
        if not (level := joined + [each.operand for each in level if isinstance(each, Not)]):
            return False
    return True


def _problems(model: Model, ignore: Collection[str], whole: bool) -> Iterable[Diagnostic]:
    variables: list[Input | Output] = [*model.inputs, *model.outputs]
    if whole and not model.outputs:
        yield Diagnostic(
            "no-output", "the file has no OUTPUT", help="declare one, as in OUTPUT risk CLASSES low, high"
        )
    elif whole and not model.visible_outputs:
        yield Diagnostic("no-output", "every OUTPUT is HIDDEN", model.outputs[0].span)
    yield from repeated("the name", [(each.name, each.span) for each in variables if each.name not in ignore])
    yield from repeated("the rule name", [(rule.name, rule.span) for rule in model.rules if rule.name])
    settings = model.settings
    yield from repeated(
        "the option", [(name.rstrip("_"), each.span) for each in settings for name in each.options.given()]
    )
    for setting in settings:
        yield from check_options(setting.options, setting.span)
    for variable in variables:
        yield from check_variable(variable)
    for output in model.outputs:
        if output.name not in ignore:
            yield from check_output(model, output)
    yield from UseChecks(model, ignore).problems()
    try:
        model.evaluation_order()
    except CycleError as cycle:
        names = cycle.args[1]
        shown = names if len(names) < 12 else [*names[:10], "…", names[-1]]
        message = f"outputs depend on each other: {' → '.join(shown)}"
        yield Diagnostic("cycle", message, model.variables[names[0]].span)
