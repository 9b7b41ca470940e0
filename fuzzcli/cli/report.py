"""`fuzz report`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fuzzcli.cli.arguments import (
    DataArgument,
    ModelArgument,
    TnormOption,
    apply_tnorm,
    comma_list,
    with_reading,
)
from fuzzcli.cli.console import progress, show
from fuzzcli.cli.eval_options import (
    GroupOption,
    JudgedOutputOption,
    LabelsOption,
    PositiveOption,
    SubgroupsOption,
)
from fuzzcli.model.diagnostics import Diagnostic, FuzzError, error
from fuzzcli.tables.options import AUTOMATIC, Reading

if TYPE_CHECKING:
    from fuzzcli.report.history import Run


@with_reading
def command(
    model: ModelArgument,
    data: DataArgument,
    page: Annotated[
        str, typer.Option("-o", "--out", metavar="HTML", help="The page to write, or - for standard output.")
    ] = "report.html",
    figures: Annotated[
        str | None, typer.Option(metavar="DIR", help="Also write each figure as a file in this folder.")
    ] = None,
    kind: Annotated[Literal["svg", "png"], typer.Option("--format", help="The kind of those files.")] = "svg",
    start: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="The file before training, to compare with.")
    ] = None,
    history: Annotated[
        str | None, typer.Option(metavar="CSV", help="The file that fuzz train --history wrote.")
    ] = None,
    surface: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The surface's inputs. Default: the two that matter most."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every rule and input, however many.")
    ] = False,
    min_rows: Annotated[
        int, typer.Option(metavar="N", min=3, help="The fewest rows that a bar, band or case may stand for.")
    ] = 5,
    show_rows: Annotated[
        bool, typer.Option("--show-rows", help="Give up privacy: real cases, dots and every small count.")
    ] = False,
    rows: Annotated[
        list[int] | None,
        typer.Option("--row", metavar="N", min=1, help="Explain this real row, counted from 1."),
    ] = None,
    identifier: Annotated[
        str | None, typer.Option("--id", metavar="COL", help="Name real rows by this column.")
    ] = None,
    target: LabelsOption = None,
    output: JudgedOutputOption = None,
    positive: PositiveOption = None,
    group: GroupOption = None,
    by: SubgroupsOption = None,
    tnorm: TnormOption = None,
    reading: Reading = AUTOMATIC,
) -> None:
    """Write one self-contained HTML page about a model: rules, terms, curves and explained cases.

    The page works offline, prints well, and holds none of DATA's rows or identifiers unless you ask.

    Example: fuzz report epilepsy epilepsy -o report.html --figures figures
    """
    from fuzzcli.analysis.assess.assessment import Request
    from fuzzcli.analysis.outcomes import output_for, pick_output
    from fuzzcli.api.sources import load_model, load_table
    from fuzzcli.cli.report_files import check_destinations, write_report
    from fuzzcli.engine.program import Program
    from fuzzcli.report.page import Wishes, gather
    from fuzzcli.report.subject import Subject

    if identifier is not None and not (show_rows or rows):
        raise error("bad-option", "--id names real rows, and none is shown", "add --show-rows or --row N")
    given = {"Model": model, "Data": data, "Started from": start, "History": history}
    files = {part: name for part, name in given.items() if name is not None}
    check_destinations(page, figures, files.values())
    loaded = apply_tnorm(load_model(model), tnorm)
    earlier = None if start is None else apply_tnorm(load_model(start), tnorm)
    judged = pick_output(loaded, output) if output else output_for(loaded, target)
    request = Request(Program(loaded), judged, target or judged.header, positive, group, tuple(by or ()))
    headers = [*request.headers, *(earlier.read_headers if earlier else ()), *filter(None, [identifier])]
    # A folder's name can tell whose machine or whose data this is.
    sources = {part: "standard input" if name == "-" else Path(name).name for part, name in files.items()}
    sources |= {"AND replaced by": tnorm} if tnorm else {}
    runs = () if history is None else _read_history(history)
    wishes = Wishes(
        title, sources, earlier, runs, comma_list(surface), tuple(rows or ()), identifier, everything
    )
    with progress("Reporting") as report_progress:
        table = load_table(data, reading, list(dict.fromkeys(headers)))
        report = gather(Subject(request, table, 1 if show_rows else min_rows), wishes, report_progress)
        written, notices = write_report(report, page, figures, kind)
    show([*report.assessment.notices, *notices])
    print(written, file=sys.stderr)


def _read_history(name: str) -> "tuple[Run, ...]":
    from fuzzcli.api.sources import load_table
    from fuzzcli.report.history import read_runs

    try:
        return tuple(read_runs(load_table(name)))
    except FuzzError as refusal:
        if refusal.diagnostics[0].code != "empty-table":
            raise
    message = "the history has no epochs, so the page has no training curves"
    show([Diagnostic("no-history", message, severity="note")], name)
    return ()
