"""`fuzz diff`."""

from typing import Annotated

import typer

from fuzzcli.analysis.diffing.models import diff_models
from fuzzcli.api.sources import load_model, load_table
from fuzzcli.cli.console import print_json
from fuzzcli.cli.options.columns import TargetOption
from fuzzcli.cli.options.common import JsonOption, OptionalDataArgument, option, switch
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.model.diagnostics import error
from fuzzcli.tables.options import AUTOMATIC, Reading


@with_reading
def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The earlier model: a file or a bundled name.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The later model, in any format.")],
    data: OptionalDataArgument = None,
    target: TargetOption = None,
    rows: Annotated[int, option("N", "How many changed rows to list.", least=0)] = 10,
    check: Annotated[bool, switch("--check", "Exit 1 if the models differ in meaning.")] = False,
    as_json: JsonOption = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Show how two models differ in meaning, and with DATA in their answers.

    Order, layout, spelling and comments are no difference.

    Example: fuzz diff tipper my_tipper.fuzz
    """
    if target is not None and data is None:
        raise error("unused-option", "--target needs DATA", "fuzz diff OLD NEW DATA --target COL")
    before, after = load_model(old), load_model(new)
    changes = diff_models(before, after)
    answers = []
    if data is not None:
        # The files alone are compared without importing the engine and the statistics.
        from fuzzcli.analysis.diffing.answers import diff_answers

        answers = diff_answers(before, after, load_table(data, reading), target)
    if as_json:
        from fuzzcli.analysis.diffing.as_json import diff_json

        print_json(diff_json(changes, answers))
    else:
        from fuzzcli.cli.views.diff import show_changes

        show_changes(changes)
        for each in answers:
            from fuzzcli.cli.views.diff_answers import show_answers

            show_answers(each, rows)
    if check and changes:
        raise typer.Exit(1)
