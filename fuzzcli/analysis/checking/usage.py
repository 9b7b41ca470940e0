"""Things that are declared and never used."""

from collections.abc import Iterator

from fuzzcli.analysis.checking.findings import Finding, as_note, declarations, finding, written_together
from fuzzcli.model.conditions import Is, atoms
from fuzzcli.model.model import Model
from fuzzcli.model.statements import Output
from fuzzcli.model.wording import listed


def check_usage(model: Model) -> Iterator[Finding]:
    silent = [each for each in model.outputs if not _is_concluded(model, each)]
    for output in silent:
        yield finding("no-rules", output, f"no rule concludes anything about {output.name}", "write one")
    if len(silent) == len(model.outputs):
        return
    read = {name for output in model.outputs for name in model.reads(output)}
    for source in model.inputs:
        if source.name not in read:
            yield finding("unused-input", source, f"no rule reads {source.name}", "use it or remove it")
    for output in model.outputs:
        if output.hidden and output.name not in read:
            yield finding("unused-output", output, f"{output.name} is HIDDEN, and nothing reads it")
        if model.kind(output) == "class" and model.links(output):
            yield from _unconcluded_classes(model, output)
    yield from _unused_terms(model, read | {each.name for each in model.outputs if model.links(each)})


def _is_concluded(model: Model, output: Output) -> bool:
    return bool(model.links(output) or model.baselines_of(output) or output.scores)


def _unconcluded_classes(model: Model, output: Output) -> Iterator[Finding]:
    options = model.options(output)
    conclusions = [*(link.conclusion for link in model.links(output)), *model.baselines_of(output)]
    reached = {output.default, *(each.value for each in conclusions if each.weight > 0)}
    opposed = {each.value for each in conclusions if each.weight < 0}
    if options.threshold is not None:
        opposed.add(str(options.positive))
    for name in output.classes:
        # A class with no rule of its own still wins where every other class falls short.
        if name not in reached and not opposed >= set(output.classes) - {name}:
            message = f"nothing concludes that {output.name} is {name}"
            yield finding("unconcluded-class", output, message, "so it is never the answer")


def _unused_terms(model: Model, in_use: set[str]) -> Iterator[Finding]:
    """Inputs that one statement declares share its terms, so a term is used if any of them uses it."""
    used = _used_terms(model)
    for group in declarations(model):
        variables = [each for each in group if each.name in in_use]
        for run in written_together(variables[0].terms) if variables else ():
            for term in run:
                if not any((variable.name, term.name) in used for variable in variables):
                    names = listed([variable.name for variable in variables], "or")
                    found = finding("unused-term", term, f"no rule uses the term {term.name} of {names}")
                    # In a partition, a term also sets where its neighbours end.
                    yield as_note(found) if len(run) > 1 else found


def _used_terms(model: Model) -> set[tuple[str, str]]:
    tests = {atom for rule in model.rules for atom in atoms(rule.condition) if isinstance(atom, Is)}
    used = {(test.variable, name) for test in tests for name in _terms_covered(model, test)}
    for output in model.outputs:
        conclusions = (*(link.conclusion for link in model.links(output)), *model.baselines_of(output))
        used |= {(output.name, each.value) for each in conclusions if isinstance(each.value, str)}
        parts = (part for linear in model.expressions(output) for part in linear.parts)
        used |= {(part.variable, part.term) for part in parts if part.term}
    return used


def _terms_covered(model: Model, test: Is) -> tuple[str, ...]:
    """`AT LEAST` and `AT MOST` read the terms as the steps of one scale, so they use them all."""
    return model.variables[test.variable].labels if test.reading in ("at least", "at most") else test.terms
