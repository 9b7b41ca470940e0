"""Cases that no rule covers. Every witness is scored by the engine before it is reported."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fuzzcli.analysis.axes import Axis, Cell
from fuzzcli.analysis.checking.cover import Cover, TooHardError
from fuzzcli.analysis.checking.findings import Finding, finding
from fuzzcli.analysis.checking.regions import Regions
from fuzzcli.analysis.checking.sampling import sample_for_gap, uncovered
from fuzzcli.analysis.sentences import case_text
from fuzzcli.analysis.trials import Trials
from fuzzcli.analysis.variables import inputs_behind
from fuzzcli.language.phrases import condition_text
from fuzzcli.model.arrays import Floats
from fuzzcli.model.conditions import Compare, Condition, Is, all_of
from fuzzcli.model.model import Model
from fuzzcli.model.norms import find_norm
from fuzzcli.model.statements import Output


@dataclass(frozen=True)
class Gap:
    witness: dict[str, Cell]
    region: tuple[Condition, ...] | None
    """Tests that hold, all together, only for cases in the gap. None for a gap that sampling found."""


def check_gaps(trials: Trials, output: Output, regions: Regions, most: int) -> Iterator[Finding]:
    if output.default is not None or trials.model.baselines_of(output):
        return
    try:
        for count, gap in enumerate(_find_gaps(trials, output, regions)):
            if count == most:
                yield finding("more-gaps", output, f"{output.name} has more gaps", "see them with --max-gaps")
                return
            yield _gap_finding(trials, output, gap)
    except TooHardError:
        message = f"the search for gaps in {output.name} was stopped, so there may be some that it missed"
        yield finding("gap-search-stopped", output, message)


def _find_gaps(trials: Trials, output: Output, regions: Regions) -> Iterator[Gap]:
    """Gaps that between them hold every case outside the rules' boxes. Raises TooHardError."""
    axes, behind = list(trials.axes.values()), inputs_behind(trials.model, output.name)
    weighted = zip(trials.model.links(output), regions.of_links, strict=True)
    boxes = [box for link, own in weighted if link.conclusion.weight for box in own]
    cover = Cover([len(axis.probes) for axis in axes], boxes)
    unordered = {at for at, axis in enumerate(axes) if axis.input.categories}
    found: set[bytes] = set()
    doubted = False

    def witness(case: Floats) -> dict[str, Cell]:
        return {name: cell for name, cell in trials.cells(case).items() if name in behind}

    while (point := cover.find_outside()) is not None:
        area = cover.widen(point, len(boxes), unordered)
        case = np.array([_middle(axis, area.get(at)) for at, axis in enumerate(axes)])
        if case.tobytes() in found:
            # Gaps may overlap, but the search's own point lies in none of the earlier ones.
            case[list(point)] = [axes[at].probes[probe] for at, probe in point.items()]
        if uncovered(trials.model, output, trials.run(case[None]))[0]:
            found.add(case.tobytes())
            yield Gap(witness(case), tuple(test for at in area for test in _bounds(axes[at], area[at])))
        else:
            doubted = True
        cover.add([{at: sum(1 << probe for probe in probes) for at, probes in area.items()}])
    proved = regions.exact and not doubted and _zero_only_from_zero(trials.model, output)
    if not (found or proved) and (sampled := sample_for_gap(trials, output)) is not None:
        yield Gap(witness(sampled), None)


def _zero_only_from_zero(model: Model, output: Output) -> bool:
    """Whether degrees above 0 always make a strength above 0, which Łukasiewicz's AND does not."""
    options, tiny = model.options(output), np.array([1e-9])
    with np.errstate(all="ignore"):
        strict = all(find_norm(each).conjoin(tiny, tiny)[0] > 0 for each in (options.and_, options.or_))
    return strict and not options.cutoff and options.hedge == "term"


def _middle(axis: Axis, probes: list[int] | None) -> float:
    values = axis.probes if probes is None else axis.probes[probes]
    return float(values[(len(values) - 1) // 2])


def _bounds(axis: Axis, probes: list[int]) -> Iterator[Condition]:
    name, knots = axis.input.name, axis.knots
    if axis.input.categories:
        yield Is(name, tuple(axis.input.categories[probe] for probe in probes))
        return
    first, last = float(axis.probes[probes[0]]), float(axis.probes[probes[-1]])
    below, above = knots[bisect_right(knots, first) - 1], knots[bisect_left(knots, last)]
    if below == above:
        yield Compare(name, "=", below)
        return
    if probes[0] > 0:
        yield Compare(name, ">=" if below == first else ">", below)
    if probes[-1] < len(axis.probes) - 1:
        yield Compare(name, "<=" if above == last else "<", above)


def _gap_finding(trials: Trials, output: Output, gap: Gap) -> Finding:
    advice, details = "add a rule, widen a term, or give it a DEFAULT", []
    if gap.region:
        details.append(f"The gap: {condition_text(all_of(gap.region))}")
    if beyond := [name for name, cell in gap.witness.items() if _is_beyond_terms(trials.axes[name], cell)]:
        details.append(f"If such values cannot occur, give {', '.join(beyond)} a RANGE.")
    where = f"at {case_text(gap.witness)}" if gap.witness else "at all"
    found = finding("gap", output, f"no rule for {output.name} fires {where}", advice, *details)
    return replace(found, witness=gap.witness)


def _is_beyond_terms(axis: Axis, cell: Cell) -> bool:
    if axis.input.range or isinstance(cell, str) or len(axis.knots) < 4:
        return False
    return not axis.knots[1] <= cell <= axis.knots[-2]
