"""The curves of a class's score: ROC, precision and recall, calibration and net benefit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fuzzcli.analysis.evaluating.evaluation import Evaluation
from fuzzcli.analysis.evaluating.metrics import METRICS, RATE
from fuzzcli.report.charts.canvas import Chart, Entry
from fuzzcli.report.charts.palette import GREY, INK, MUTED, class_colours
from fuzzcli.report.pooling import pooled_bands
from fuzzcli.stats import curves
from fuzzcli.stats.curves import Band, Curve
from fuzzcli.stats.ranking import Ranking

_MOST_CURVES = 40
_RESOLUTION = 500


def curve_charts(evaluation: Evaluation, least: int) -> Iterator[Chart]:
    """For the positive class or, where none is named, for each that the table has."""
    target = evaluation.target
    names = target.classes[:_MOST_CURVES] if target.positive is None else (target.positive,)
    rankings = {name: evaluation.rankings[name] for name in names if all(evaluation.rankings[name].sizes)}
    if not rankings:
        return
    plots = _Plots(evaluation, rankings)
    yield from (plots.roc(), plots.precision_recall())
    if target.probabilities:
        # Of two classes, one's calibration is the other's upside down.
        shown = list(rankings)[-1:] if len(target.classes) == 2 else list(rankings)
        bands = {name: pooled_bands(curves.calibration(rankings[name]), least) for name in shown}
        if any(bands.values()):
            yield _Plots(evaluation, {name: rankings[name] for name in shown}).calibration(bands)
        yield plots.net_benefit()


def thinned(curve: Curve) -> Curve:
    """Without the points that lie too close to the one before them to be seen."""
    cells = np.floor(np.array(curve) * _RESOLUTION)
    kept = np.append(True, np.diff(cells).any(axis=0))
    kept[-1] = True
    return Curve(curve.x[kept], curve.y[kept])


class _Plots:
    def __init__(self, evaluation: Evaluation, rankings: Mapping[str, Ranking]) -> None:
        self._figures, self._rankings = evaluation.per_class, rankings
        self._colours = class_colours(evaluation.target)
        self._against = " Each class is set against the rest." * (len(evaluation.target.classes) > 2)
        if evaluation.target.positive is None and len(evaluation.target.classes) > _MOST_CURVES:
            self._against += f" Only the first {_MOST_CURVES} classes are drawn."

    def _key(self, note: Callable[[str], str] | None, *more: Entry) -> tuple[Entry, ...]:
        named = [name for name in self._rankings if self._colours[name] != GREY or len(self._rankings) == 1]
        key = [Entry(f"{name}: {note(name)}" if note else name, self._colours[name]) for name in named]
        return (*key, *[Entry("other classes", GREY)] * (len(named) < len(self._rankings)), *more)

    def _pen(self, name: str) -> dict[str, Any]:
        """Classes without a colour of their own recede behind the others."""
        faint = self._colours[name] == GREY and len(self._rankings) > 1
        return {"color": self._colours[name], **({"linewidth": 0.6, "zorder": 1.9} if faint else {})}

    def _mark(self, axes: Axes, name: str, x: float | None, y: float | None) -> None:
        if x is not None and y is not None:
            axes.plot(x, y, "o", color=self._colours[name], mec="white", ms=6.5, clip_on=False, zorder=4)

    def roc(self) -> Chart:
        def draw(axes: Axes) -> None:
            _unit_square(axes, "1 − specificity", "Sensitivity", diagonal=True)
            for name, ranking in self._rankings.items():
                axes.plot(*thinned(curves.roc_curve(ranking)), **self._pen(name))
                false_alarms = self._figures[name]["specificity"].mapped(lambda rate: 1 - rate)
                self._mark(axes, name, false_alarms.value, self._figures[name]["sensitivity"].value)

        key = self._key(lambda name: f"AUC {METRICS['auc'].figure_text(self._figures[name]['auc'])}")
        caption = f"What every threshold would give. A dot marks the model's own answers.{self._against}"
        return Chart("roc", "ROC curve", caption, draw, key=key)

    def precision_recall(self) -> Chart:
        def draw(axes: Axes) -> None:
            _unit_square(axes, "Recall (sensitivity)", "Precision (PPV)")
            for name, ranking in self._rankings.items():
                recall, precision = thinned(curves.precision_recall_curve(ranking))
                colour, figures = self._colours[name], self._figures[name]
                axes.step([0, *recall], [precision[0], *precision], **self._pen(name))
                axes.axhline(ranking.sizes[0] / sum(ranking.sizes), color=colour, ls="dashed", lw=0.7)
                self._mark(axes, name, figures["sensitivity"].value, figures["ppv"].value)

        key = self._key(
            lambda name: f"AP {METRICS['auc'].value_text(curves.average_precision(self._rankings[name]))}"
        )
        caption = (
            "AP is the average precision. A dashed line is the class's share of the rows: a guess's level."
        )
        return Chart("precision-recall", "Precision and recall", caption, draw, key=key)

    def calibration(self, bands: Mapping[str, Sequence[Band]]) -> Chart:
        def draw(axes: Axes) -> None:
            _unit_square(axes, "Predicted probability", "Observed frequency", diagonal=True)
            for name, own in bands.items():
                x, colour = [band.predicted for band in own], self._colours[name]
                y, low, high = np.array([band.observed for band in own], dtype=float).reshape(-1, 3).T
                axes.vlines(x, low, high, color=colour, linewidth=0.9, alpha=0.5)
                axes.plot(x, y, "o-", color=colour, markersize=4, linewidth=1.2)

        def gap(name: str) -> str:
            error = curves.calibration_error(curves.calibration(self._rankings[name]))
            return f"mean gap {RATE.value_text(error)}"

        caption = "How often each probability came true, with 95% intervals. The diagonal is perfect."
        return Chart("calibration", "Calibration", caption, draw, key=self._key(gap))

    def net_benefit(self) -> Chart:
        def draw(axes: Axes) -> None:
            best = max(ranking.sizes[0] / sum(ranking.sizes) for ranking in self._rankings.values())
            for name, ranking in self._rankings.items():
                model, everyone = curves.net_benefit_curves(ranking)
                axes.plot(*model, **self._pen(name))
                axes.plot(*everyone, color=self._colours[name], linestyle="dashed", linewidth=0.7)
            axes.axhline(0, color=INK, linewidth=0.8)
            axes.set(xlim=(0, 1), ylim=(-0.15 * best, 1.08 * best))
            axes.set(xlabel="Probability from which one would act", ylabel="Net benefit")
            axes.grid()

        key = self._key(None, Entry("act on all", MUTED, "dashed"), Entry("act on none", INK))
        caption = (
            "True positives per row, less the false ones weighted by the threshold's odds. "
            "The model helps where it lies above acting on all and on none."
        )
        return Chart("net-benefit", "Net benefit", caption, draw, key=key)


def _unit_square(axes: Axes, across: str, up: str, *, diagonal: bool = False) -> None:
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up)
    axes.grid()
    if diagonal:
        axes.plot([0, 1], [0, 1], color=GREY, linestyle="dashed", linewidth=0.8)
