"""`fuzz compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fuzzcli.cli.arguments import JsonOption, OptionalDataArgument, with_reading
from fuzzcli.cli.console import progress, show
from fuzzcli.learn.baselines import BASELINES
from fuzzcli.learn.method import METHOD_NAMES
from fuzzcli.model.diagnostics import Diagnostic, error, suggest
from fuzzcli.tables.options import AUTOMATIC, Reading

if TYPE_CHECKING:
    from fuzzcli.analysis.compare.comparison import Comparison

_FORMATS = {"json": ".json", "csv": ".csv", "markdown": ".md", "latex": ".tex"}
_METHODS = (
    f"{', '.join(METHOD_NAMES)}; or a baseline: {', '.join(BASELINES)}. With options: nefclass:max_rules=4."
)


def _flag(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


Texts = list[str] | None


@with_reading
def command(
    data: OptionalDataArgument = None,
    config: Annotated[str | None, _flag("YAML", "The experiment from a file; flags override it.")] = None,
    metric: Annotated[
        str | None, _flag("NAME", "The figure to test differences on. Default: accuracy, or rmse.")
    ] = None,
    against: Annotated[
        str | None, _flag("NAME", "Test the others against this one. Default: the best.")
    ] = None,
    jobs: Annotated[
        int | None, _flag("N", "Fits to run at once; -1 is one a core. Results are the same.")
    ] = None,
    style: Annotated[str | None, _flag("FORMAT", f"terminal, {', '.join(_FORMATS)}.", "--format")] = None,
    output: Annotated[
        str | None,
        _flag("FILE", "Also write the table to a .json, .csv, .md or .tex file.", "--output", "-o"),
    ] = None,
    as_json: JsonOption = False,
    method: Annotated[Texts, _flag("NAME,…", _METHODS, "--method", "--baseline")] = None,
    model: Annotated[Texts, _flag("MODEL", "A rule file as it stands.", "--model")] = None,
    start: Annotated[Texts, _flag("MODEL", "A rule file, tuned afresh in each fold.", "--from")] = None,
    tnorm: Annotated[Texts, _flag("T,…", "Try each file, and each method that can, with these.")] = None,
    max_rules: Annotated[int | None, _flag("N", "For every fuzzy method that has this option.")] = None,
    epochs: Annotated[int | None, _flag("N", "For every fuzzy method that has this option.")] = None,
    cv: Annotated[int | None, _flag("K", "Stratified folds. Default: 5.")] = None,
    holdout: Annotated[float | None, _flag("SHARE", "One test set of this share, as in 0.3.")] = None,
    repeats: Annotated[int | None, _flag("N", "Split this many times over. Default: 1.")] = None,
    folds: Annotated[str | None, _flag("FILE", "Each row's fold, one a line; -1 is never tested.")] = None,
    group: Annotated[str | None, _flag("COL", "Keep rows that share a patient in one fold.")] = None,
    seed: Annotated[int | None, _flag("N", "For the splits and the methods. Default: 0.")] = None,
    target: Annotated[
        str | None,
        _flag("COL", "The column to predict. Default: the first file's output, or the last."),
    ] = None,
    task: Annotated[str | None, _flag("KIND", "classification or regression.")] = None,
    positive: Annotated[str | None, _flag("CLASS", "The class that sensitivity is about.")] = None,
    features: Annotated[Texts, _flag("COL,…", "Learn from these columns only.")] = None,
    ignore: Annotated[Texts, _flag("COL,…", "Leave these columns out.")] = None,
    categorical: Annotated[Texts, _flag("COL,…", "Read these numbers as categories.")] = None,
    missing: Annotated[Texts, _flag("COL=VALUE,…", "Read this value as an empty cell.")] = None,
    reading: Reading = AUTOMATIC,
) -> None:
    """Compare methods, rule files and baselines on identical folds, and say whether they differ.

    With nothing named, the default method meets a linear model, a tree and a forest. A method that fails is
    reported, and the rest go on. --method, --model, --from and --tnorm may each be given many times.

    Example: fuzz compare wdbc --method compact,nefclass,logistic --repeats 2
    """
    from fuzzcli.analysis.compare.experiment import read_experiment, read_experiment_file
    from fuzzcli.analysis.compare.setup import set_up
    from fuzzcli.api.sources import load_model, load_table, locate
    from fuzzcli.tables.writing import refuse_overwriting

    if config is None and data is not None and Path(data).suffix in (".yaml", ".yml"):
        config, data = data, None
    lists = {"features": features, "ignore": ignore, "categorical": categorical, "missing": missing}
    flags = {
        **{"data": data, "method": method, "model": model, "from": start, "tnorm": tnorm},
        **{"metric": metric, "against": against, "jobs": jobs, "max_rules": max_rules, "epochs": epochs},
        **{"cv": cv, "holdout": holdout, "repeats": repeats, "folds": folds, "group": group, "seed": seed},
        **{"target": target, "task": task, "positive": positive},
        **{name: ",".join(items) for name, items in lists.items() if items},
    }
    given = _over(read_experiment_file(config) if config else {}, flags)
    if not isinstance(source := given.pop("data", None), str):
        raise error(
            "no-data", "there is no table to compare on", "give DATA, or `data:` in the --config file"
        )
    printed, written = _formats("json" if as_json else style, output)
    experiment = read_experiment(given, load_model)
    if output is not None:
        refuse_overwriting(
            output,
            locate(source, "dataset"),
            *filter(None, [config, experiment.folds]),
            *model or (),
            *start or (),
        )
    setup = set_up(experiment, load_table(source, reading))
    show(setup.notices)
    with progress("Comparing") as report:
        comparison = setup.run(report)
    _deliver(comparison, setup.notices, printed, written, output)


def _over(file: dict[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    """The flags over the file. A flag that says how to split replaces the file's way."""
    given = {name: value for name, value in flags.items() if value is not None}
    ways = {"cv", "holdout", "folds"}
    replaced = ways | ({"repeats"} if "folds" in given else set()) if ways & given.keys() else set()
    return {name: value for name, value in file.items() if name not in replaced} | given


def _formats(style: str | None, output: str | None) -> tuple[str, str]:
    """What is printed and what is written. A known suffix settles the latter."""
    style = {"md": "markdown", "tex": "latex"}.get(str(style).lower(), style and style.lower())
    if style not in (None, "terminal", *_FORMATS):
        raise error(
            "bad-option", f'there is no format "{style}"', suggest(str(style), ("terminal", *_FORMATS))
        )
    if output is None:
        return style or "terminal", ""
    by_suffix = {suffix: name for name, suffix in _FORMATS.items()}
    written = by_suffix.get(Path(output).suffix.lower(), style)
    if written not in _FORMATS:
        raise error(
            "bad-option", f'cannot tell the format of "{output}"', f"end it in {', '.join(by_suffix)}"
        )
    if not Path(output).parent.is_dir():
        raise error("no-folder", "there is no such folder to write to", path=output)
    return style or "terminal", str(written)


def _deliver(
    comparison: "Comparison", notices: list[Diagnostic], printed: str, written: str, output: str | None
) -> None:
    from fuzzcli.tables.writing import write_text

    failures = [
        Diagnostic("method-failed", f"{each.name}: {each.failure}", severity="warning")
        for each in comparison.results
        if each.failure
    ]
    if comparison.reference is None:
        show(failures)
        raise error("all-failed", "nothing that was to be compared could be run")
    if printed == "terminal":
        from fuzzcli.cli.compare_text import show_comparison

        show_comparison(comparison)
    else:
        print(_rendered(comparison, notices, printed), end="", flush=True)
        show(failures)
    if output is not None:
        write_text(output, _rendered(comparison, notices, written))


def _rendered(comparison: "Comparison", notices: list[Diagnostic], style: str) -> str:
    from fuzzcli.analysis.compare import tables
    from fuzzcli.analysis.evaluation_json import notices_json

    if style == "json":
        content = {**tables.comparison_json(comparison), "warnings": notices_json(notices)}
        return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    return {"csv": tables.as_csv, "markdown": tables.as_markdown, "latex": tables.as_latex}[style](comparison)
