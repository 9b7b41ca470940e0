"""From a reader's Draft to a valid Model that gives the source program's numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from fuzzcli.formats.importing.draft import Draft, DraftRule, DraftVariable
from fuzzcli.formats.importing.terms import turn_bells_upright
from fuzzcli.formats.naming import unused_name
from fuzzcli.formats.rewriting import connectives
from fuzzcli.formats.tools import OCTAVE
from fuzzcli.language.validation import refuse_oversized, validate
from fuzzcli.model.conditions import Always, Is
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.model.model import Model
from fuzzcli.model.norms import Operator
from fuzzcli.model.options import MAX, MIN, SUM, WEIGHTED_DEFUZZIFIERS, Options
from fuzzcli.model.shapes import Shape
from fuzzcli.model.statements import Conclusion, Input, Linear, Output, Part, Rule, Setting, Term

_FOR_THE_FILE = ("and_", "or_", "samples", "grid", "extremely", "hedge", "cutoff")
_HABITS = {"samples", "grid", "extremely", "hedge", "cutoff"}


def import_model(read: Callable[[str], Draft], text: str, path: str) -> Model:
    """Runs a reader, and gives its errors their file."""
    try:
        refuse_oversized(text)
        model = _assemble(read(text.removeprefix("\ufeff")), PurePath(path).name)
        if problems := validate(model):
            raise FuzzError(*problems)
    except FuzzError as refusal:
        raise FuzzError(*refusal.diagnostics, path=path, text=text) from None
    return model


def _assemble(draft: Draft, file_name: str) -> Model:
    if not draft.outputs and not draft.rules:
        _give_degrees(draft)
    turn_bells_upright(draft)
    rules_about: dict[str, list[DraftRule]] = {}
    for each in draft.rules:
        for name in {conclusion.output for conclusion in each.rule.conclusions}:
            rules_about.setdefault(name, []).append(each)
    for output in draft.outputs:
        output.options = _options(draft, output, rules_about.get(output.name, []))
    for output in list(draft.outputs):
        if _has_formulas(output) and (combine := output.options.pop("combine", SUM)) != SUM:
            _join_terms_first(draft, output, rules_about.get(output.name, []), combine)
    settings = _hoist(draft)
    with_formulas = {output.name: output for output in draft.outputs if _has_formulas(output)}
    header = [f"Converted from {file_name or 'a file'}, to give the numbers that {draft.tool.name} gives."]
    return Model(
        tuple(Input(**_declared(each)) for each in draft.inputs),
        tuple(map(_output, draft.outputs)),
        tuple(_with_formulas(each.rule, with_formulas) for each in draft.rules),
        settings=settings,
        header=_comments([*header, *draft.comments]),
    )


def _give_degrees(draft: Draft) -> None:
    """All that a file without outputs computes is its terms' degrees."""
    draft.comments.append("The file has no output, so each term's degree is made one.")
    taken = {each.name for each in draft.inputs}
    for variable in draft.inputs:
        for term, (_, span) in variable.terms.items():
            taken.add(name := unused_name(f"{variable.name}_{term}", taken))
            output = draft.add_variable(name, span, output=True)
            output.add_term(term, Linear(0.0, (Part(1.0, variable.name, term),)), span)
            output.options["defuzzify"] = "average"
            draft.add_rule(Rule(Always(), (Conclusion(name, term),), span=span), Options())


def _comments(lines: list[str]) -> tuple[str, ...]:
    return tuple(f" {' '.join(line.split())}".rstrip() for line in lines)


def _has_formulas(output: DraftVariable) -> bool:
    return any(isinstance(value, Linear) and value.parts for value, _ in output.terms.values())


def _options(draft: Draft, output: DraftVariable, rules: list[DraftRule]) -> dict[str, Any]:
    """Only what makes a difference to this output, from its own lines, its rules' blocks and the program."""
    options = draft.tool.habits.given() | output.options
    said = [each for rule, _ in rules for each in rule.conclusions if each.output == output.name]
    used = {name for rule, _ in rules for name in connectives(rule.condition)}
    weighted = options.get("defuzzify") in WEIGHTED_DEFUZZIFIERS
    options |= _block_operators(output, rules, weighted=weighted)
    if weighted:
        options["hedge"] = "roots" if draft.tool is OCTAVE else "strength"
    sampled = not weighted and any(isinstance(value, Shape) for value, _ in output.terms.values())
    needless = {
        "extremely": "extremely" not in used and not any("extremely" in each.hedges for each in said),
        "hedge": not any(each.hedges for each in said),
        "cutoff": not options.get("cutoff"),
        "samples": not sampled,
        "grid": not sampled,
        "and_": options.get("and_") == MIN,
        "or_": options.get("or_") == (MAX if options.get("and_", MIN) == MIN else options["and_"]),
        "implication": options.get("implication") == MIN,
        "combine": options.get("combine") == (SUM if weighted else MAX),
        "defuzzify": options.get("defuzzify") == ("average" if _has_formulas(output) else "centroid"),
    }
    return {name: value for name, value in options.items() if not needless.get(name)}


def _block_operators(output: DraftVariable, rules: list[DraftRule], *, weighted: bool) -> dict[str, Any]:
    """Other formats set operators for a block of rules, and we for an output, so the blocks must agree."""
    found: dict[str, Any] = {}
    for rule, operators in rules:
        needed = {*connectives(rule.condition), "combine", "cutoff", *(() if weighted else ["implication"])}
        for name, value in operators.given().items():
            if name in needed and found.setdefault(name, value) != value:
                word = name.rstrip("_")
                message = f"the rules about {output.name} use both {found[name]} and {value} as their {word}"
                raise error("unsupported", message, f"an output has one {word}", span=rule.span)
    return found


def _join_terms_first(draft: Draft, output: DraftVariable, rules: list[DraftRule], combine: Operator) -> None:
    """A formula counts once however many rules conclude it, so a hidden output joins those rules."""
    concluded = [each.value for rule, _ in rules for each in rule.conclusions if each.output == output.name]
    if len(concluded) == len(set(concluded)):
        return
    name = unused_name(f"{output.name}_terms", {each.name for each in (*draft.inputs, *draft.outputs)})
    joined = draft.add_variable(name, output.span, output=True)
    joined.hidden, joined.default = True, 0.0
    joined.options = output.options | {"combine": combine, "defuzzify": "average"}
    joined.comments.append(f"Joins the rules for each formula of {output.name}. Its own value is not used.")
    draft.rules = [DraftRule(_redirected(rule, output.name, name), rest) for rule, rest in draft.rules]
    for position, (term, (_, span)) in enumerate(output.terms.items(), 1):
        if term in concluded:
            joined.add_term(term, Linear(float(position)), span)
            condition = Is(name, (term,), reading="concluded", span=span)
            draft.add_rule(Rule(condition, (Conclusion(output.name, term, span=span),), span=span), Options())


def _redirected(rule: Rule, old: str, new: str) -> Rule:
    conclusions = (replace(each, output=new) if each.output == old else each for each in rule.conclusions)
    return replace(rule, conclusions=tuple(conclusions))


def _hoist(draft: Draft) -> tuple[Setting, ...]:
    """Moves the options that all outputs share to `SET` lines, the program's habits to one of their own."""
    shared: dict[str, Any] = {}
    for name in _FOR_THE_FILE:
        values = {output.options.get(name) for output in draft.outputs}
        if len(values) == 1 and None not in values:
            shared[name] = values.pop()
            for output in draft.outputs:
                del output.options[name]
    operators = Options(**{name: value for name, value in shared.items() if name not in _HABITS})
    habits = Options(**{name: value for name, value in shared.items() if name in _HABITS})
    remark = _comments(
        [f"This is how {draft.tool.name} computes. Delete the line for the usual, exact meanings."]
    )
    return tuple(
        each for each in (Setting(operators), Setting(habits, comments=remark)) if each.options.given()
    )


def _declared(variable: DraftVariable) -> dict[str, Any]:
    limits = variable.finite_range
    return {
        "name": variable.name,
        "terms": () if _has_formulas(variable) else tuple(_terms(variable)),
        "range": limits,
        "clamped": variable.clamped and limits is not None,
        "column": variable.column,
        "comments": _comments(variable.comments),
        "span": variable.span,
    }


def _terms(variable: DraftVariable) -> Iterator[Term]:
    for name, (value, span) in variable.terms.items():
        yield Term(
            name, value if isinstance(value, Shape) else Shape("singleton", (value.constant,)), span=span
        )


def _output(output: DraftVariable) -> Output:
    options = Options(**output.options)
    return Output(**_declared(output), default=output.default, hidden=output.hidden, options=options)


def _with_formulas(rule: Rule, outputs: dict[str, DraftVariable]) -> Rule:
    """The rule with each term that names a formula replaced by the formula."""

    def resolved(conclusion: Conclusion) -> Conclusion:
        if (output := outputs.get(conclusion.output)) is None:
            return conclusion
        formula, span = output.linear_term(str(conclusion.value)), conclusion.value_span or conclusion.span
        if formula is None:
            raise error("unknown-term", f'{output.name} has no formula "{conclusion.value}"', span=span)
        if conclusion.hedges:
            raise error(
                "unsupported", "a conclusion that is a formula cannot be hedged or negated", span=span
            )
        return replace(conclusion, value=formula)

    return replace(rule, conclusions=tuple(map(resolved, rule.conclusions))) if outputs else rule
