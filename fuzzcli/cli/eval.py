"""`fuzz eval`."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from fuzzcli.cli.arguments import (
    DataArgument,
    JsonOption,
    MissingOption,
    ModelArgument,
    TnormOption,
    apply_tnorm,
    comma_list,
    with_reading,
)
from fuzzcli.cli.console import print_json, progress, show
from fuzzcli.cli.eval_options import (
    GroupOption,
    JudgedOutputOption,
    LabelsOption,
    PositiveOption,
    SubgroupsOption,
)
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.tables.options import AUTOMATIC, Reading

if TYPE_CHECKING:
    from fuzzcli.analysis.assess.assessment import Assessment, Request
    from fuzzcli.analysis.assess.gates import Gate
    from fuzzcli.learn.recipe import Recipe
    from fuzzcli.tables.reader import TableFile
    from fuzzcli.tables.table import Table


@with_reading
def command(
    model: ModelArgument,
    data: DataArgument,
    target: LabelsOption = None,
    output: JudgedOutputOption = None,
    positive: PositiveOption = None,
    group: GroupOption = None,
    missing: MissingOption = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="TEST", help="Exit 1 unless it holds: 'sensitivity>=0.95', 'auc.low>0.8'."),
    ] = None,
    tnorm: TnormOption = None,
    as_json: JsonOption = False,
    by: SubgroupsOption = None,
    rules: Annotated[
        bool, typer.Option("--rules", help="How many rows each rule covers, and how often it is right.")
    ] = False,
    thresholds: Annotated[
        bool, typer.Option("--thresholds", help="What other thresholds on the positive score would give.")
    ] = False,
    at: Annotated[
        str | None, typer.Option("--at", help="The thresholds to try, in place of round ones.", metavar="T,…")
    ] = None,
    calibration: Annotated[
        bool, typer.Option("--calibration", help="Whether probabilities come true as often as they say.")
    ] = False,
    curves: Annotated[
        bool, typer.Option("--curves", help="Print JSON with ROC, precision-recall and net-benefit points.")
    ] = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Measure a model against known answers, with 95% intervals.

    An undecided row counts as wrong. Rows without a label are counted and left out. --json has every detail.

    Example: fuzz eval epilepsy epilepsy --rules --require 'sensitivity>=0.7'
    """
    from fuzzcli.analysis.assess.assessment import Request
    from fuzzcli.analysis.assess.gates import Gate
    from fuzzcli.analysis.outcomes import Target, output_for, pick_output
    from fuzzcli.api.sources import load_model
    from fuzzcli.engine.program import Program
    from fuzzcli.learn.preparation import missing_values, with_missing
    from fuzzcli.learn.recipe import read_recipe

    gates, cutoffs, as_json = [Gate.parse(text) for text in require or ()], _numbers(at), as_json or curves
    gaps = read_recipe({"missing": ",".join(missing or ())})
    loaded = with_missing(apply_tnorm(load_model(model), tnorm), gaps)
    judged = pick_output(loaded, output) if output else output_for(loaded, target)
    thresholds = thresholds or bool(cutoffs)
    Target.of(loaded, judged, positive).require(positive=thresholds, probabilities=calibration)
    labels = target or judged.header
    _require_read(gaps, [labels, *loaded.read_headers])
    request = Request(
        Program(loaded),
        judged,
        labels,
        positive,
        group,
        tuple(by or ()),
        rules or as_json,
        missing_values(gaps, labels),
    )
    assessment = _assess(request, data, reading)
    passed = [gate.passes(assessment.evaluation) for gate in gates]
    if as_json:
        from fuzzcli.analysis.assess.assessment_json import assessment_json

        print_json(assessment_json(assessment, gates, cutoffs, curves))
    else:
        from fuzzcli.cli.eval_text import show_assessment

        show_assessment(assessment, gates, cutoffs if thresholds else None, calibration)
    sys.stdout.flush()
    show(assessment.notices)
    if not all(passed):
        _fail(assessment, gates)


def _require_read(gaps: "Recipe", headers: Sequence[str]) -> None:
    from fuzzcli.learn.recipe import EVERY_COLUMN
    from fuzzcli.model.labels import label_key

    for name, _ in gaps.missing:
        if label_key(name) not in map(label_key, (*headers, EVERY_COLUMN)):
            raise error(
                "bad-option", f'--missing: the model reads no column "{name}"', suggest(name, headers)
            )


def _numbers(listed: str | None) -> list[float]:
    from fuzzcli.model.labels import NUMBER

    items = comma_list(listed)
    if not all(NUMBER.fullmatch(item) and math.isfinite(float(item)) for item in items):
        raise error("bad-option", f'--at must be numbers such as 0.2,0.5, not "{listed}"')
    return [float(item) for item in items]


def _assess(request: "Request", data: str, reading: Reading) -> "Assessment":
    from fuzzcli.analysis.assess.assessment import assess
    from fuzzcli.api.sources import locate
    from fuzzcli.tables.reader import open_table

    with (
        open_table(locate(data, "dataset"), reading, request.headers, name=data) as file,
        progress("Evaluating") as report,
    ):
        return assess(request, _tables(file, report))


def _tables(file: "TableFile", report: Callable[[float], None]) -> Iterator["Table"]:
    for batch in file.batches():
        yield batch.table
        report(batch.done or 0.0)


def _fail(assessment: "Assessment", gates: Sequence["Gate"]) -> None:
    for gate in gates:
        if not gate.passes(assessment.evaluation):
            print(f"Failed --require {gate.outcome(assessment.evaluation)}", file=sys.stderr)
    raise typer.Exit(1)
