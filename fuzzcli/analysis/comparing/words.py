"""What is said about a comparison, wherever its table is shown."""

import math

from fuzzcli.analysis.comparing.comparison import Comparison, Result
from fuzzcli.analysis.comparing.contrasts import LEVEL, Contrast
from fuzzcli.analysis.evaluating.caveats import undecided_text
from fuzzcli.analysis.evaluating.metrics import METRICS, UNDEFINED, p_text
from fuzzcli.model.wording import counted

_TEST_NAMES = {
    "corrected_t": "the corrected resampled t-test",
    "mcnemar": "McNemar's exact test",
    "delong": "DeLong's test",
    "paired_t": "the paired t-test",
    "proportions": "the test for proportions",
}


def shown_metrics(comparison: Comparison) -> tuple[str, ...]:
    if comparison.target.classes:
        return "accuracy", "balanced_error_rate", "auc", "sensitivity", "specificity"
    return "rmse", "mae", "r2"


def caption(comparison: Comparison) -> list[str]:
    target = comparison.target
    lines = [f"{target.name} on {counted(comparison.rows, 'row')}, by {comparison.plan.description}."]
    if target.positive is not None:
        return [*lines, f"Positive class: {target.positive}. Intervals are 95%."]
    means = "AUC, sensitivity and specificity are means over the classes. " if target.classes else ""
    return [*lines, f"{means}Intervals are 95%."]


def size_texts(result: Result) -> list[str]:
    """Rules, conditions and seconds."""
    sizes = (
        UNDEFINED if size is None else f"{round(size, 1):g}" for size in (result.rules, result.conditions)
    )
    seconds = result.seconds
    return [*sizes, UNDEFINED if seconds is None else f"{seconds:.{3 if seconds < 1 else 1}f}"]


def remarks(comparison: Comparison) -> list[str]:
    """Failures, and what a reader of the table must know."""
    return [
        *(f"{each.name} failed: {each.failure}" for each in comparison.results if each.failure),
        *(
            f"{each.name} left {undecided_text(math.ceil(each.undecided), comparison.target)}."
            for each in comparison.results
            if each.undecided
        ),
        *(f"{name} was trained on these rows, so its figures are flattered." for name in comparison.seen),
    ]


def verdicts(comparison: Comparison) -> list[str]:
    """A line on how the differences were tested, then one for each."""
    contrasts, pairs = comparison.against_reference(), len(comparison.contrasts)
    if not contrasts:
        return []
    test = _TEST_NAMES.get(contrasts[0].deciding.test)
    adjusted = f", Holm-adjusted for {pairs} pairs" if pairs > 1 else ""
    heading = METRICS[comparison.metric].label + (f", by {test}{adjusted}:" if test else ":")
    return [heading, *(verdict(each) for each in contrasts)]


def verdict(contrast: Contrast) -> str:
    _, metric, difference, alone = contrast.deciding
    if difference.value is None:
        return f"{contrast.first} and {contrast.second} cannot be tested on this figure."
    if abs(difference.value) < 1e-12:
        return f"{contrast.first} and {contrast.second} are level."
    better = (difference.value < 0) == METRICS[metric].smaller_is_better
    gap = METRICS[metric].value_text(abs(difference.value)).replace("%", " points")
    claim = f"{contrast.first} {'leads' if better else 'trails'} {contrast.second} by {gap}"
    if contrast.adjusted_p is None or alone is None:
        return f"{claim}: the gap never varies, so the test cannot judge it."
    p = f"p {'= ' if contrast.adjusted_p >= 0.001 else ''}{p_text(contrast.adjusted_p)}"
    if contrast.significant:
        return f"{claim}: more than noise ({p})."
    return f"{claim}: could be noise ({p}{f'; alone {p_text(alone)}' if alone < LEVEL else ''})."
