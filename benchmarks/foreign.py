"""How well other people's model files are read and written.

    python benchmarks/foreign.py FOLDER

FOLDER holds `.fis`, `.fcl` and `.fll` files at any depth. Beside an `.fll`, an `.fld` of the same name holds
inputs and expected outputs; beside an `.fcl`, a `.txt` holds the values of jFuzzyLogic's tests. It needs
`fuzzylite`, and Octave with its fuzzy-logic-toolkit. Single files are reported on standard error.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from foreign_programs import answers, in_fuzzylite, in_octave
from measuring import show, start_table

from fuzzcli.api.sources import load_model
from fuzzcli.formats.registry import read_model, write_model
from fuzzcli.formats.tools import FUZZYLITE
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import FuzzError
from fuzzcli.model.model import Model

TOLERANCE = 1e-6
ROWS, OCTAVE_ROWS = 50, 3
AGREE = "agree"
MATLAB_TIPS = {(2, 1): 7.0169, (4, 5): 14.4585, (7, 8): 20.3414}
remark = partial(print, file=sys.stderr)


def gap(ours: Floats, theirs: Floats) -> float:
    """The largest difference. Only no answer agrees with no answer."""
    neither = np.isnan(ours) & np.isnan(theirs)
    return float(np.nan_to_num(np.abs(ours - theirs), nan=np.inf, posinf=np.inf)[~neither].max(initial=0))


def random_rows(model: Model) -> Floats:
    ends = [
        each.range or (min(knots := [x for term in each.terms for x in term.shape.knots] or [0]), max(knots))
        for each in model.inputs
    ]
    return np.random.default_rng(0).uniform(*np.array(ends).reshape(-1, 2).T, (ROWS, len(ends)))


def open_all(folder: Path) -> dict[Path, Model]:
    models, counts = {}, Counter[str]()
    for path in sorted(each for each in folder.rglob("*") if each.suffix in (".fis", ".fcl", ".fll")):
        counts[path.suffix] += 1
        try:
            model = load_model(path)
        except FuzzError as refusal:
            remark(f"refused {refusal.diagnostics[0].render(str(path.relative_to(folder))).splitlines()[0]}")
            continue
        rows, converted = random_rows(model), read_model(write_model(model, "fuzz").text, "converted.fuzz")
        if gap(answers(model, rows), answers(converted, rows)) == 0:
            models[path] = model
    for suffix, count in counts.items():
        same = sum(path.suffix == suffix for path in models)
        show(f"`{suffix}` files that open, and give the same answers as `.fuzz`", f"{same} of {count}")
    return models


def check_fld(folder: Path, models: dict[Path, Model]) -> None:
    tables, matching = sorted(folder.rglob("*.fld")), 0
    for path in tables:
        if model := models.get(path.with_suffix(".fll")):
            rows, expected = np.hsplit(np.loadtxt(path, skiprows=1), [len(model.inputs)])
            matching += (worst := gap(answers(model, rows), expected)) <= TOLERANCE
            if worst > TOLERANCE:
                wrong = sum(
                    gap(*pair) > TOLERANCE for pair in zip(answers(model, rows), expected, strict=True)
                )
                remark(
                    f"{path.relative_to(folder)}: {wrong} of {len(rows)} rows differ, by up to {worst:.2g}"
                )
    show(f"fuzzylite's `.fld` tables, to {TOLERANCE:g}", f"{matching} of {len(tables)}")


def check_jfuzzylogic(models: dict[Path, Model]) -> None:
    """A table with a header holds hundredths, rounded; one without holds the numbers themselves."""
    matches = []
    for path, model in models.items():
        if path.suffix == ".fcl" and (values := path.with_suffix(".txt")).exists():
            rounded = values.read_text()[:1].isalpha()
            table = np.loadtxt(values, skiprows=int(rounded)) / (100 if rounded else 1)
            rows, expected = np.hsplit(table, [len(model.inputs)])
            worst = gap(answers(model, rows), expected)
            matches.append(worst <= (0.005 if rounded else 0) + 1e-9)
    show("jFuzzyLogic's tables, for the files that open", f"{sum(matches)} of {len(matches)}")


def check_matlab(models: dict[Path, Model]) -> None:
    for path, model in models.items():
        if path.parts[-2:] == ("matlab", "tipper.fis"):
            tips = answers(model, np.array(list(MATLAB_TIPS), dtype=float))[:, 0].round(4).tolist()
            show("MATLAB's tipper", f"{tips}, and MATLAB gives {list(MATLAB_TIPS.values())}")


def on_fuzzylites_terms(model: Model, suffix: str) -> Model:
    """With its cutoff and grid; a `.fis` cannot tell it the number of samples."""
    outputs = []
    for output in model.outputs:
        options = replace(output.options, cutoff=FUZZYLITE.habits.cutoff)
        if samples := model.options(output).samples:
            options = replace(
                options, grid="midpoints", samples=samples if suffix == "fll" else FUZZYLITE.habits.samples
            )
        outputs.append(replace(output, options=options, default=None if suffix == "fis" else output.default))
    return replace(model, outputs=tuple(outputs))


def check_writer(models: dict[Path, Model], suffix: str) -> Iterator[str]:
    for path, original in models.items():
        if not original.inputs or not original.rules:
            continue
        model = on_fuzzylites_terms(original, suffix)
        try:
            text, warnings = write_model(model, suffix)
        except FuzzError:
            yield "refused"
            continue
        rows = random_rows(model)
        worst = gap(answers(model, rows), in_fuzzylite(text, suffix, rows))
        warned = any("fuzzylite differs" in each.message for each in warnings)
        if worst > TOLERANCE:
            remark(f"{path.name} as .{suffix} in fuzzylite: off by {worst:.2g}")
        yield AGREE if worst <= TOLERANCE else "differ, as export warns" if warned else "differ"


def check_octave(models: dict[Path, Model]) -> Iterator[str]:
    """Each `.fis` that is taken for Octave's, as it stands."""
    for path, model in models.items():
        if "Octave" in model.header[0]:
            yield against_octave(path.name, path.read_text(), model)


def check_writer_in_octave(models: dict[Path, Model]) -> Iterator[str]:
    for path, original in models.items():
        try:
            text, warnings = write_model(original, "fis")
        except FuzzError:
            yield "refused"
            continue
        if any("Octave" in each.message and "grid" not in each.message for each in warnings):
            yield "have a warning about Octave"
        elif original.inputs and original.rules:
            outputs = (
                replace(
                    each,
                    default=None,
                    options=replace(each.options, samples=101, grid="trapezoids", cutoff=0),
                )
                if original.options(each).samples
                else replace(each, default=None, options=replace(each.options, cutoff=0))
                for each in original.outputs
            )
            yield against_octave(f"{path.name} as .fis", text, replace(original, outputs=tuple(outputs)))


def against_octave(name: str, fis: str, model: Model) -> str:
    rows = random_rows(read_model(fis, "model.fis"))[:OCTAVE_ROWS]
    theirs = in_octave(fis, rows)
    outcome = (
        "do not run"
        if theirs is None
        else "differ"
        if gap(answers(model, rows), theirs) > TOLERANCE
        else AGREE
    )
    if outcome != AGREE:
        remark(f"{name} in Octave: {outcome}")
    return outcome


def tally(outcomes: Iterator[str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in Counter(outcomes).most_common())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    start_table("Other people's files", "Check", "Result")
    models = open_all(folder)
    check_fld(folder, models)
    check_jfuzzylogic(models)
    check_matlab(models)
    show("Octave's files, against Octave", tally(check_octave(models)))
    for suffix in ("fll", "fis"):
        show(f"Written as `.{suffix}`, in fuzzylite on its grid", tally(check_writer(models, suffix)))
    show("Written as `.fis`, in Octave on its grid", tally(check_writer_in_octave(models)))


if __name__ == "__main__":
    main()
