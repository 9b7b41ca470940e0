"""`fuzz report`."""

from pathlib import Path
from typing import Annotated, Literal

from fuzzcli.analysis.as_json import diagnostics_json
from fuzzcli.analysis.assessing.request import Request
from fuzzcli.analysis.evaluating.as_json import evaluation_json
from fuzzcli.api.sources import load_model, load_table
from fuzzcli.cli.console import print_json, progress, say, show
from fuzzcli.cli.options.columns import (
    GroupOption,
    MissingOption,
    PositiveOption,
    SubgroupsOption,
    TargetOption,
)
from fuzzcli.cli.options.common import (
    AllOption,
    DataArgument,
    JsonOption,
    ModelArgument,
    OutputNameOption,
    TnormOption,
    apply_tnorm,
    comma_list,
    destination,
    option,
    switch,
)
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.learn.intake.missing import with_missing
from fuzzcli.model.diagnostics import FuzzError, error
from fuzzcli.model.notices import note
from fuzzcli.model.wording import counted
from fuzzcli.report.history import Run, read_runs
from fuzzcli.report.subject import Subject
from fuzzcli.tables.options import AUTOMATIC, Reading


@with_reading
def command(
    model: ModelArgument,
    data: DataArgument,
    page: Annotated[str, destination("HTML", "The page to write; - is standard output.")] = "report.html",
    figures: Annotated[str | None, option("DIR", "Also write each figure as a file in this folder.")] = None,
    kind: Annotated[
        Literal["svg", "png"], option("FORMAT", "The kind of those files: svg or png.", "--format")
    ] = "svg",
    start: Annotated[
        str | None, option("MODEL", "The file before training, to compare with.", "--from")
    ] = None,
    history: Annotated[str | None, option("CSV", "The file that fuzz train --history wrote.")] = None,
    surface: Annotated[
        str | None, option("A,B", "The surface's inputs. Default: the two that matter most.")
    ] = None,
    title: Annotated[str | None, option("TEXT", "The page's heading.")] = None,
    everything: AllOption = False,
    min_rows: Annotated[
        int, option("N", "The fewest rows that a bar, band or case may stand for.", least=3)
    ] = 5,
    show_rows: Annotated[
        bool, switch("--show-rows", "Give up privacy: real cases, dots and every small count.")
    ] = False,
    rows: Annotated[
        list[int] | None, option("N", "Explain this real row, counted from 1.", "--row", least=1)
    ] = None,
    identifier: Annotated[str | None, option("COL", "Name real rows by this column.", "--id")] = None,
    target: TargetOption = None,
    output: OutputNameOption = None,
    positive: PositiveOption = None,
    group: GroupOption = None,
    missing: MissingOption = None,
    by: SubgroupsOption = None,
    tnorm: TnormOption = None,
    as_json: JsonOption = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Write one self-contained HTML page about a model: rules, terms, curves and explained cases.

    The page works offline, prints well, and holds none of DATA's rows or identifiers unless you ask.

    Example: fuzz report epilepsy epilepsy -o report.html --figures figures
    """
    # These import matplotlib, which --help should not wait for.
    from fuzzcli.cli.files.report import check_destinations, write_report
    from fuzzcli.report.contents import Wishes, gather

    if identifier is not None and not (show_rows or rows):
        raise error("bad-option", "--id names real rows, and none is shown", "add --show-rows or --row N")
    if as_json and page == "-":
        raise error("bad-option", "--json cannot share standard output with the page", "give -o a name")
    given = {"Model": model, "Data": data, "Started from": start, "History": history}
    files = {part: name for part, name in given.items() if name is not None}
    check_destinations(page, figures, files.values())
    loaded = apply_tnorm(load_model(model), tnorm)
    request = Request.of(loaded, target, output, positive, group, by or (), missing or ())
    earlier = None if start is None else with_missing(apply_tnorm(load_model(start), tnorm), request.gaps)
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
    notices = [*report.assessment.notices, *notices]
    show(notices)
    if as_json:
        # The figures are those of the whole table, since the page pools small subgroups for privacy.
        whole = evaluation_json(report.assessment.evaluation)
        print_json({"path": page, "figures": written, **whole, "diagnostics": diagnostics_json(notices)})
    else:
        beside = "" if figures is None else f", and {counted(len(written), 'figure')} in {figures}"
        say(f"Wrote {'the page' if page == '-' else page}{beside}")


def _read_history(name: str) -> tuple[Run, ...]:
    try:
        return tuple(read_runs(load_table(name)))
    except FuzzError as refusal:
        if refusal.diagnostics[0].code != "empty-table":
            raise
    message = "the history has no epochs, so the page has no training curves"
    show([note("no-history", message)], name)
    return ()
