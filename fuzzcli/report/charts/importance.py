"""Which inputs move the answer."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from fuzzcli.report.charts.canvas import LETTER, Chart, Frame, label
from fuzzcli.report.charts.palette import BLUE, INK, MUTED

_MOST_BARS = 16


def importance_chart(importance: Mapping[str, float]) -> Chart:
    bars = [(label(name, 32), share) for name, share in list(importance.items())[:_MOST_BARS]]
    names, shares = zip(*bars, strict=True)

    def draw(axes: Axes) -> None:
        drawn = axes.barh(range(len(bars)), shares, height=0.62, color=BLUE)
        texts = [f"{share:.0%}" if share >= 0.005 or not share else "<1%" for share in shares]
        axes.bar_label(drawn, texts, padding=3, color=MUTED, fontsize=8)
        axes.set_yticks(range(len(bars)), names)
        axes.set(xticks=[], ylim=(len(bars) - 0.4, -0.6), xlabel="Share of the movement")
        axes.spines.bottom.set_visible(False)
        axes.tick_params(length=0, labelcolor=INK)

    caption = (
        "How far the answer moves when one input is shuffled among the rows. "
        "This is what the model leans on, not what causes the outcome."
    )
    if rest := list(importance.values())[_MOST_BARS:]:
        caption += f" The other {len(rest):,} have {sum(rest):.0%} together."
    height, left = min(3.3, 0.7 + 0.3 * len(bars)), 0.15 + LETTER * max(map(len, names))
    frame = Frame(height=height, left=left, bottom=0.25, right=0.4, top=0.05)
    return Chart("importance", "Input importance", caption, draw, frame)
