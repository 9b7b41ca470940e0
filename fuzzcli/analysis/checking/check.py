"""Everything that `fuzz check` can find in a valid model."""

from collections.abc import Iterable, Iterator

from fuzzcli.analysis.checking.data import check_data
from fuzzcli.analysis.checking.expectations import check_expectations
from fuzzcli.analysis.checking.findings import Finding, declarations, unsilenced
from fuzzcli.analysis.checking.gaps import check_gaps
from fuzzcli.analysis.checking.regions import Regions
from fuzzcli.analysis.checking.rules import check_rules
from fuzzcli.analysis.checking.terms import check_terms
from fuzzcli.analysis.checking.usage import check_usage
from fuzzcli.analysis.trials import Trials
from fuzzcli.model.model import Model
from fuzzcli.tables.table import Table


def check(model: Model, data: Table | Iterable[Table] | None = None, *, max_gaps: int = 5) -> list[Finding]:
    """The findings that the file does not silence, in the order of its lines.

    `data` is a table or its batches. It need not have the outputs' columns.
    """
    trials = Trials(model)
    findings = [*_check_file(trials, max_gaps)]
    if data is not None:
        dead = {id(each.subject) for each in findings if each.code == "never-fires"}
        on_data = check_data(trials.program, [data] if isinstance(data, Table) else data)
        findings += (each for each in on_data if id(each.subject) not in dead)
    # A rule about two outputs is checked for each.
    distinct = {(each.code, each.span or id(each.subject), each.message): each for each in findings}
    return sorted(unsilenced(model, distinct.values()), key=lambda each: each.span or ())


def _check_file(trials: Trials, max_gaps: int) -> Iterator[Finding]:
    model = trials.model
    yield from check_usage(model)
    for group in declarations(model):
        yield from check_terms(group[0])
    for output in model.outputs:
        if model.links(output):
            regions = Regions(trials, output)
            yield from check_gaps(trials, output, regions, max_gaps)
            yield from check_rules(model, output, regions)
    yield from check_expectations(trials)
