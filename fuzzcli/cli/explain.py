"""`fuzz explain`."""

from collections.abc import Sequence
from typing import Annotated

from fuzzcli.analysis.explaining.accounts import account_for
from fuzzcli.analysis.explaining.as_json import case_json, model_json
from fuzzcli.analysis.explaining.importance import input_importance
from fuzzcli.analysis.rows import find_row
from fuzzcli.analysis.trials import table_of
from fuzzcli.analysis.variables import asked_outputs
from fuzzcli.api.sources import load_model, load_table, table_batches
from fuzzcli.cli.console import print_json
from fuzzcli.cli.options.cells import read_cells
from fuzzcli.cli.options.common import (
    AllOption,
    JsonOption,
    ModelArgument,
    OptionalDataArgument,
    OutputNameOption,
    TnormOption,
    apply_tnorm,
    option,
)
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.table import Table


@with_reading
def command(
    model: ModelArgument,
    data: OptionalDataArgument = None,
    row: Annotated[int | None, option("N", "The row of DATA to explain, counted from 1.", least=1)] = None,
    given: Annotated[
        list[str] | None, option("NAME=VALUE,…", "An input's value; others are empty, or the row's.", "--set")
    ] = None,
    goal: Annotated[
        str | None, option("ANSWER", "Seek the smallest change to this class, term or number.")
    ] = None,
    output: OutputNameOption = None,
    everything: AllOption = False,
    tnorm: TnormOption = None,
    as_json: JsonOption = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Show why one case got its answer, and what would change it.

    With no case, describe the whole model: its rules in sentences, its terms drawn, and its inputs
    ranked, on DATA's rows if given.

    Examples:
    fuzz explain tipper --set service=3 --set food=8
    fuzz explain epilepsy epilepsy --row 7
    fuzz explain tipper
    """
    loaded = apply_tnorm(load_model(model), tnorm)
    if row is None and not given:
        if goal is not None:
            raise error("no-case", "--goal needs a case", "give DATA with --row, or --set")
        table = None if data is None else load_table(data, reading, loaded.read_headers)
        return _explain_model(loaded, table, output, as_json=as_json, everything=everything)
    accounts = account_for(loaded, _case(loaded, data, row, given or (), reading), output=output, goal=goal)
    if as_json:
        return print_json(case_json(loaded, accounts))
    from fuzzcli.cli.views.explain_case import show_case

    show_case(loaded, accounts, everything)


def _explain_model(
    model: Model, table: Table | None, name: str | None, *, as_json: bool, everything: bool
) -> None:
    importance = {each.name: input_importance(model, each, table) for each in asked_outputs(model, name)}
    if as_json:
        return print_json(model_json(model, importance))
    from fuzzcli.cli.views.explain_model import show_model

    show_model(model, importance, table, everything)


def _case(model: Model, data: str | None, row: int | None, given: Sequence[str], reading: Reading) -> Table:
    if (data is None) != (row is None):
        raise error("no-case", "DATA and --row go together", "as in: fuzz explain MODEL DATA --row 1")
    cells = read_cells(model, given)
    if data is not None and row is not None:
        inputs = [each for each in model.inputs if each.name not in cells]
        wanted = [header for header in model.read_headers if any(each.header == header for each in inputs)]
        found = find_row(table_batches(data, reading, wanted), row)
        cells |= {each.name: found.column(each.header).text(0) for each in inputs if each.header in wanted}
    return table_of(model, [cells])
