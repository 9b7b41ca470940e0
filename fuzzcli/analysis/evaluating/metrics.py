"""What each figure is called, and how it is written."""

import math
from typing import NamedTuple

from fuzzcli.analysis.evaluating.outcomes import Target
from fuzzcli.stats.intervals import Figure

UNDEFINED = "–"


class Metric(NamedTuple):
    label: str
    rate: bool = False
    """Lies between 0 and 1, and is shown as a percentage."""
    decimals: int | None = None
    """None for a figure in the target's units, which gets significant digits."""
    smaller_is_better: bool = False

    def value_text(self, value: float | None) -> str:
        """`95.1%`, `0.987` or `54.32`."""
        return UNDEFINED if value is None else self._digits(value, value) + "%" * self.rate

    def interval_text(self, figure: Figure) -> str:
        """`93.0–96.6`, or nothing where there is no interval."""
        if figure.low is None or figure.high is None:
            return ""
        size = max(abs(figure.value or 0.0), figure.high / 2 - figure.low / 2)
        low, high = (self._digits(end, size) for end in (figure.low, figure.high))
        return f"{low} to {high}" if "-" in low + high else f"{low}–{high}"

    def figure_text(self, figure: Figure) -> str:
        """`95.1% (93.0–96.6)`."""
        value, interval = self.value_text(figure.value), self.interval_text(figure)
        return f"{value} ({interval})" if interval else value

    def _digits(self, value: float, size: float) -> str:
        decimals = self.decimals
        if decimals is None:
            decimals = max(0, 3 - math.floor(math.log10(abs(size) or 1.0)))
        if decimals > 8 or abs(value) >= 1e12:
            return f"{value:.3e}"
        return f"{value * (100 if self.rate else 1):z.{decimals}f}"


RATE, AMOUNT = Metric("", True, 1), Metric("")
"""For any other share, and any other number in the target's units."""


METRICS = {
    "accuracy": Metric("Accuracy", True, 1),
    "error_rate": Metric("Error rate", True, 1, smaller_is_better=True),
    "balanced_accuracy": Metric("Balanced accuracy", True, 1),
    "balanced_error_rate": Metric("Balanced error rate", True, 1, smaller_is_better=True),
    "auc": Metric("AUC", decimals=3),
    "mcc": Metric("MCC", decimals=3),
    "brier": Metric("Brier score", decimals=3, smaller_is_better=True),
    "sensitivity": Metric("Sensitivity", True, 1),
    "specificity": Metric("Specificity", True, 1),
    "ppv": Metric("PPV", True, 1),
    "npv": Metric("NPV", True, 1),
    "f1": Metric("F1", decimals=3),
    "lr_positive": Metric("LR+", decimals=2),
    "lr_negative": Metric("LR−", decimals=2, smaller_is_better=True),
    "rmse": Metric("RMSE", smaller_is_better=True),
    "mae": Metric("MAE", smaller_is_better=True),
    "r2": Metric("R²", decimals=3),
    "bias": Metric("Mean error"),
}


CLASS_RATES = ("sensitivity", "specificity", "ppv", "npv")


def p_text(p: float | None) -> str:
    return UNDEFINED if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def headline_metrics(target: Target) -> tuple[str, ...]:
    """The four figures that sum up a model, or a subgroup."""
    if not target.classes:
        return "rmse", "mae", "r2", "bias"
    middle = ("sensitivity", "specificity") if target.positive else ("balanced_accuracy", "mcc")
    return "accuracy", *middle, "auc"
