"""`fuzz train`."""

from dataclasses import replace
from typing import Annotated, Any

from fuzzcli.analysis.training.as_json import study_json
from fuzzcli.analysis.training.doubts import doubts
from fuzzcli.analysis.training.estimate import Validation
from fuzzcli.analysis.training.study import study
from fuzzcli.api.sources import load_model, load_table, locate
from fuzzcli.cli.console import print_json, progress, show
from fuzzcli.cli.files.train import check_destinations, default_output, history_text
from fuzzcli.cli.options.columns import (
    CategoricalOption,
    FeaturesOption,
    GroupOption,
    IgnoreOption,
    MissingOption,
    PositiveOption,
    TargetOption,
    TaskOption,
)
from fuzzcli.cli.options.common import (
    ConfigOption,
    DataArgument,
    ForceOption,
    JsonOption,
    destination,
    given_flags,
    option,
    switch,
)
from fuzzcli.cli.options.methods import with_method_flags
from fuzzcli.cli.options.reading import reading_flags, with_reading
from fuzzcli.language.printer import print_model
from fuzzcli.learn.intake.preparation import prepare
from fuzzcli.learn.intake.screening import screen
from fuzzcli.learn.learner import learner_of
from fuzzcli.learn.method import METHOD_NAMES
from fuzzcli.learn.recipe import Recipe, read_config, read_recipe
from fuzzcli.learn.settings import bad_option, coerce
from fuzzcli.model.diagnostics import error
from fuzzcli.model.notices import note
from fuzzcli.tables.options import AUTOMATIC, Reading
from fuzzcli.tables.writing import write_text

_PATHS = ("output", "from", "history")
_NO_EPOCHS = "this run had no epochs, so the history is empty"


@with_reading
@with_method_flags
def command(
    data: DataArgument,
    output: Annotated[
        str | None, destination("MODEL", "The file to write. Default: DATA's name with .fuzz.")
    ] = None,
    method: Annotated[
        str | None, option("NAME", f"{', '.join(METHOD_NAMES)}. Default: {METHOD_NAMES[0]}.")
    ] = None,
    start: Annotated[
        str | None, option("MODEL", "Keep this file's rules and tune its numbers.", "--from")
    ] = None,
    cv: Annotated[
        int | None,
        option(
            "K", "Folds for the estimate; 0 skips it. Default: 5, or one held-out fifth above 100,000 rows."
        ),
    ] = None,
    sizes: Annotated[bool, switch("--sizes", "Also show the estimate against the number of rules.")] = False,
    seed: Annotated[int | None, option("N", "The same data and seed give the same file. Default: 0.")] = None,
    config: ConfigOption = None,
    history: Annotated[str | None, option("CSV", "Write the error and step size of each epoch.")] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    target: TargetOption = None,
    task: TaskOption = None,
    features: FeaturesOption = None,
    ignore: IgnoreOption = None,
    categorical: CategoricalOption = None,
    missing: MissingOption = None,
    group: GroupOption = None,
    positive: PositiveOption = None,
    min_sensitivity: Annotated[
        float | None,
        option("P", "Set the threshold that finds this share of the positive class, as in 0.95."),
    ] = None,
    class_weights: Annotated[list[str] | None, option("WEIGHTS", "balanced, or CLASS=WEIGHT,…")] = None,
    reading: Reading = AUTOMATIC,
    **options: Any,
) -> None:
    """Learn rules from a table, write them to a file, and estimate how well they do on new rows.

    An option with names in brackets belongs to those methods only.

    Example:
        fuzz train wdbc
        fuzz train pima --missing glucose=0,bmi=0 --positive positive --min-sensitivity 0.9
        fuzz train wbc --method nefclass --max-rules 4 -o four.fuzz
    """
    flags = {
        "output": output,
        "from": start,
        "history": history,
        "method": method,
        "cv": cv,
        "seed": seed,
        "target": target,
        "task": task,
        "features": features,
        "ignore": ignore,
        "categorical": categorical,
        "missing": missing,
        "group": group,
        "positive": positive,
        "min_sensitivity": min_sensitivity,
        "class_weights": class_weights,
        **options,
    }
    given = (read_config(config) if config else {}) | given_flags(flags)
    paths = {name: coerce(name, given.pop(name), str) for name in _PATHS if name in given}
    recipe, folds = _settle(given, paths.get("from"), sizes)
    output, history = paths.get("output") or default_output(data, paths.get("from")), paths.get("history")
    inputs = [str(locate(data, "dataset")), *filter(None, [config])]
    check_destinations(output, history, inputs, force)

    dataset = prepare(load_table(data, reading), recipe)
    notices = [*dataset.notices, *screen(dataset, from_file=recipe.start is not None)]
    show(notices)
    validation = None if folds == 0 else Validation.of(dataset, folds, learner_of(recipe).options.seed)
    with progress("Learning") as report:
        result = study(dataset, recipe, validation, sizes=sizes, progress=report)

    # Someone may have saved an edit while the rules were being learned.
    check_destinations(output, history, inputs, force)
    later = list(doubts(result))
    if history is not None:
        write_text(history, history_text(result.fitted.history))
        later += [] if result.fitted.history else [note("no-history", _NO_EPOCHS)]
    write_text(output, print_model(result.fitted.model))
    if as_json:
        print_json(study_json(result, output, notices + later))
    else:
        from fuzzcli.cli.views.train import show_study

        show_study(result, output, ["DATA" if data == "-" else data, *reading_flags(reading)])
    show(later)


def _settle(given: dict[str, Any], start: str | None, sizes: bool) -> tuple[Recipe, int | None]:
    """The Recipe and the number of folds, checked before any table is read."""
    folds = coerce("cv", given.pop("cv"), int) if "cv" in given else None
    if folds is not None and (folds < 0 or folds == 1):
        raise bad_option("cv", "0 or at least 2", folds)
    recipe = replace(read_recipe(given), start=None if start is None else load_model(start))
    learner = learner_of(recipe)
    if sizes and (folds == 0 or start is not None or not hasattr(learner.options, "max_rules")):
        raise error(
            "unused-option", "--sizes needs cross-validation, no --from, and a method with --max-rules"
        )
    return recipe, folds
