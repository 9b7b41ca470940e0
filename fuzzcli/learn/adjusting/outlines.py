"""What each argument of a shape means to a learner that moves it."""

from typing import Literal, NamedTuple

from fuzzcli.model.shapes import Shape

Role = Literal["position", "width", "slope", "degree"]


class Outline(NamedTuple):
    """Which arguments say where a shape leaves 0, reaches its top, leaves it and is 0 again."""

    left_foot: int | None
    core_start: int | None
    core_end: int | None
    right_foot: int | None


_RISING, _FALLING = Outline(0, 1, None, None), Outline(None, None, 0, 1)
_HUMP, _PLATEAU = Outline(0, 1, 1, 2), Outline(0, 1, 2, 3)
_OUTLINES = {
    "triangle": _HUMP,
    "trapezoid": _PLATEAU,
    "pi_curve": _PLATEAU,
    "rising": _RISING,
    "s_curve": _RISING,
    "falling": _FALLING,
    "z_curve": _FALLING,
}


def roles_of(shape: Shape) -> list[Role]:
    if not shape.kind.parameters:
        return ["degree" if at % 2 else "position" for at in range(len(shape.arguments))]
    return [
        "width" if name.endswith(("sigma", "width")) else "slope" if name.endswith("slope") else "position"
        for name in shape.kind.parameters
    ]


def outline_of(shape: Shape) -> Outline:
    if shape.name in _OUTLINES:
        return _OUTLINES[shape.name]
    positions = [at for at, role in enumerate(roles_of(shape)) if role == "position"]
    positions.sort(key=shape.arguments.__getitem__)
    if shape.name != "points":
        return Outline(None, positions[0], positions[-1], None)
    heights = shape.arguments[1::2]
    top = [at for at in positions if shape.arguments[at + 1] == max(heights)]
    rises, falls = top[0] != positions[0], top[-1] != positions[-1]
    left = (positions[0], top[0]) if rises else (None, None)
    right = (top[-1], positions[-1]) if falls else (None, None)
    return Outline(*left, *right)
