"""`fuzz eval`."""

import math
import sys
from dataclasses import replace
from typing import Annotated

import typer

from fuzzcli.analysis.assessing.as_json import assessment_json
from fuzzcli.analysis.assessing.assessment import assess
from fuzzcli.analysis.assessing.gates import Gate
from fuzzcli.analysis.assessing.request import Request
from fuzzcli.api.sources import load_model, table_batches
from fuzzcli.cli.console import print_json, progress, say, show
from fuzzcli.cli.options.columns import (
    GroupOption,
    MissingOption,
    PositiveOption,
    SubgroupsOption,
    TargetOption,
)
from fuzzcli.cli.options.common import (
    DataArgument,
    JsonOption,
    ModelArgument,
    OutputNameOption,
    TnormOption,
    apply_tnorm,
    comma_list,
    option,
    switch,
)
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import NUMBER
from fuzzcli.tables.options import AUTOMATIC, Reading


@with_reading
def command(
    model: ModelArgument,
    data: DataArgument,
    target: TargetOption = None,
    output: OutputNameOption = None,
    positive: PositiveOption = None,
    group: GroupOption = None,
    missing: MissingOption = None,
    require: Annotated[
        list[str] | None, option("TEST", "Exit 1 unless it holds: 'sensitivity>=0.95', 'auc.low>0.8'.")
    ] = None,
    tnorm: TnormOption = None,
    as_json: JsonOption = False,
    by: SubgroupsOption = None,
    rules: Annotated[
        bool, switch("--rules", "How many rows each rule covers, and how often it is right.")
    ] = False,
    thresholds: Annotated[
        bool, switch("--thresholds", "What other thresholds on the positive score would give.")
    ] = False,
    at: Annotated[str | None, option("T,…", "The thresholds to try, in place of round ones.")] = None,
    calibration: Annotated[
        bool, switch("--calibration", "Whether probabilities come true as often as they say.")
    ] = False,
    curves: Annotated[
        bool, switch("--curves", "Print JSON with ROC, precision-recall and net-benefit points.")
    ] = False,
    reading: Reading = AUTOMATIC,
) -> None:
    """Measure a model against known answers, with 95% intervals.

    An undecided row counts as wrong. Rows without a label are counted and left out. --json has every detail.

    Example: fuzz eval epilepsy epilepsy --rules --require 'sensitivity>=0.7'
    """
    gates, cutoffs, as_json = Gate.parse_all(require or ()), _numbers(at), as_json or curves
    loaded = apply_tnorm(load_model(model), tnorm)
    request = Request.of(loaded, target, output, positive, group, by or (), missing or ())
    thresholds = thresholds or bool(cutoffs)
    request.target.require(positive=thresholds, probabilities=calibration)
    with progress("Evaluating") as report:
        batches = table_batches(data, reading, request.headers, report)
        assessment = assess(replace(request, rules=rules or as_json), batches)
    failed = [gate for gate in gates if not gate.passes(assessment.evaluation)]
    if as_json:
        print_json(assessment_json(assessment, gates, cutoffs, curves))
    else:
        from fuzzcli.cli.views.eval import show_assessment

        show_assessment(assessment, gates, cutoffs if thresholds else None, calibration)
    sys.stdout.flush()
    show(assessment.notices)
    for gate in failed:
        say(f"Failed --require {gate.outcome(assessment.evaluation)}")
    if failed:
        raise typer.Exit(1)


def _numbers(listed: str | None) -> list[float]:
    items = comma_list(listed)
    if not all(NUMBER.fullmatch(item) and math.isfinite(float(item)) for item in items):
        raise error("bad-option", f'--at must be numbers such as 0.2,0.5, not "{listed}"')
    return [float(item) for item in items]
