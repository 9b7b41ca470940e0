"""Names for an input's terms that tell their order."""

_BELOW = {
    1: ("low",),
    2: ("very_low", "low"),
    3: ("very_low", "low", "slightly_low"),
    4: ("extremely_low", "very_low", "low", "slightly_low"),
}


def term_names(count: int) -> tuple[str, ...]:
    """Names for any number of terms, from the lowest to the highest."""
    half, odd = divmod(count, 2)
    if half > len(_BELOW):
        return tuple(f"level_{rank}_of_{count}" for rank in range(1, count + 1))
    below = _BELOW.get(half, ())
    above = (name.replace("low", "high") for name in reversed(below))
    return (*below, *["medium"] * odd, *above)
