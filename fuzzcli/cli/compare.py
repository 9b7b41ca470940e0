"""`fuzz compare`."""

from pathlib import Path
from typing import Annotated, Any

from fuzzcli.analysis.comparing.comparison import Comparison
from fuzzcli.analysis.comparing.experiment import read_experiment, read_experiment_file
from fuzzcli.analysis.comparing.setup import set_up
from fuzzcli.api.sources import load_model, load_table, locate
from fuzzcli.cli.console import progress, say, show
from fuzzcli.cli.files.compare import TABLE_FORMATS, choose_formats, comparison_text
from fuzzcli.cli.files.destinations import check_destination
from fuzzcli.cli.options.columns import (
    CategoricalOption,
    FeaturesOption,
    GroupOption,
    IgnoreOption,
    MissingOption,
    PositiveOption,
    Repeated,
    TargetOption,
    TaskOption,
)
from fuzzcli.cli.options.common import (
    ConfigOption,
    JsonOption,
    OptionalDataArgument,
    destination,
    given_flags,
    option,
)
from fuzzcli.cli.options.reading import with_reading
from fuzzcli.learn.baselines.estimators import BASELINES
from fuzzcli.learn.method import METHOD_NAMES
from fuzzcli.model.diagnostics import error
from fuzzcli.model.notices import warning
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.writing import write_text

_METHODS = (
    f"{', '.join(METHOD_NAMES)}; or a baseline: {', '.join(BASELINES)}. With options: nefclass:max_rules=4."
)


@with_reading
def command(
    data: OptionalDataArgument = None,
    config: ConfigOption = None,
    metric: Annotated[
        str | None, option("NAME", "The figure to test differences on. Default: accuracy, or rmse.")
    ] = None,
    against: Annotated[
        str | None, option("NAME", "Test the others against this one. Default: the best.")
    ] = None,
    jobs: Annotated[
        int | None, option("N", "Fits to run at once; -1 is one a core. Results are the same.")
    ] = None,
    style: Annotated[
        str | None, option("FORMAT", f"terminal, {', '.join(TABLE_FORMATS)}.", "--format")
    ] = None,
    output: Annotated[
        str | None, destination("OUT", "Also write the table to a .json, .csv, .md or .tex file.")
    ] = None,
    as_json: JsonOption = False,
    method: Annotated[Repeated, option("NAME,…", _METHODS, "--method", "--baseline")] = None,
    model: Annotated[Repeated, option("MODEL", "A rule file as it stands.", "--model")] = None,
    start: Annotated[Repeated, option("MODEL", "A rule file, tuned afresh in each fold.", "--from")] = None,
    tnorm: Annotated[Repeated, option("T,…", "Try each file, and each method that can, with these.")] = None,
    max_rules: Annotated[int | None, option("N", "For every fuzzy method that has this option.")] = None,
    epochs: Annotated[int | None, option("N", "For every fuzzy method that has this option.")] = None,
    cv: Annotated[int | None, option("K", "Stratified folds. Default: 5.")] = None,
    holdout: Annotated[float | None, option("SHARE", "One test set of this share, as in 0.3.")] = None,
    repeats: Annotated[int | None, option("N", "Split this many times over. Default: 1.")] = None,
    folds: Annotated[str | None, option("FILE", "Each row's fold, one a line; -1 is never tested.")] = None,
    group: GroupOption = None,
    seed: Annotated[int | None, option("N", "For the splits and the methods. Default: 0.")] = None,
    target: TargetOption = None,
    task: TaskOption = None,
    positive: PositiveOption = None,
    features: FeaturesOption = None,
    ignore: IgnoreOption = None,
    categorical: CategoricalOption = None,
    missing: MissingOption = None,
    reading: Reading = AUTOMATIC,
) -> None:
    """Compare methods, rule files and baselines on identical folds, and say whether they differ.

    With nothing named, the default method meets a linear model, a tree and a forest. A method that fails is
    reported, and the rest go on. --method, --model, --from and --tnorm may each be given many times.

    Example: fuzz compare wdbc --method compact,nefclass,logistic --repeats 2
    """
    if config is None and data is not None and Path(data).suffix in (".yaml", ".yml"):
        config, data = data, None
    lists = {"features": features, "ignore": ignore, "categorical": categorical, "missing": missing}
    flags = {
        **{"data": data, "method": method, "model": model, "from": start, "tnorm": tnorm},
        **{"metric": metric, "against": against, "jobs": jobs, "max_rules": max_rules, "epochs": epochs},
        **{"cv": cv, "holdout": holdout, "repeats": repeats, "folds": folds, "group": group, "seed": seed},
        **{"target": target, "task": task, "positive": positive},
        **given_flags(lists),
    }
    given = _over(read_experiment_file(config) if config else {}, flags)
    if not isinstance(source := given.pop("data", None), str):
        raise error(
            "no-data", "there is no table to compare on", "give DATA, or `data:` in the --config file"
        )
    output = None if output == "-" else output
    printed, written = choose_formats("json" if as_json else style, output)
    experiment = read_experiment(given, load_model)
    if output is not None:
        read = filter(None, [config, experiment.folds, *(model or ()), *(start or ())])
        check_destination(output, locate(source, "dataset"), *read)
    setup = set_up(experiment, load_table(source, reading))
    show(setup.notices)
    with progress("Comparing") as report:
        comparison = setup.run(report)
    _deliver(comparison, printed, written, output)


def _over(file: dict[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    """The flags over the file. A flag that says how to split replaces the file's way."""
    given = {name: value for name, value in flags.items() if value is not None}
    ways = {"cv", "holdout", "folds"}
    replaced = ways | ({"repeats"} if "folds" in given else set()) if ways & given.keys() else set()
    return {name: value for name, value in file.items() if name not in replaced} | given


def _deliver(comparison: Comparison, printed: str, written: str, output: str | None) -> None:
    failures = [
        warning("method-failed", f"{each.name}: {each.failure}")
        for each in comparison.results
        if each.failure
    ]
    if comparison.reference is None:
        show(failures)
        raise error("all-failed", "nothing that was to be compared could be run")
    if printed == "terminal":
        from fuzzcli.cli.views.compare import show_comparison

        show_comparison(comparison)
    else:
        print(comparison_text(comparison, printed), end="", flush=True)
        show(failures)
    if output is not None:
        write_text(output, comparison_text(comparison, written))
        say(f"Wrote {output}")
