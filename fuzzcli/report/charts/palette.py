"""Colours that stay apart under the common kinds of colour blindness."""

from fuzzcli.analysis.evaluating.outcomes import Target

INK, MUTED, GREY, FAINT = "#1c2430", "#5d6775", "#a3abb5", "#e8ebef"
# Okabe and Ito's colours, then Tol's indigo.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#332288", "#f0e442")
BLUE, ORANGE = COLOURS[:2]


def colour(index: int) -> str:
    """More colours could not be told apart, so the rest share grey."""
    return COLOURS[index] if index < len(COLOURS) else GREY


def class_colours(target: Target) -> dict[str, str]:
    """Of two classes, the positive one is the warm one."""
    classes = target.classes
    if len(classes) == 2 and target.positive == classes[0]:
        return {classes[0]: ORANGE, classes[1]: BLUE}
    return {name: colour(index) for index, name in enumerate(classes)}
