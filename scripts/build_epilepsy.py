"""Write datasets/epilepsy.csv: 244 synthetic cases on the 14 inputs of Carvalho et al. (2008).

Only the names of the signs and the sizes of the two classes come from the paper. The kinds of case and
their rates are model-written, and the labels come from those kinds, not from any rule file.

python scripts/build_epilepsy.py
"""

import csv
import io
import random
from pathlib import Path

PATH = Path(__file__).parent.parent / "datasets" / "epilepsy.csv"
TITLE = "SYNTHETIC: drawn at random by a script. These are not patients and this table is not for diagnosis."
SEED = 2008
SIGNS = """conversion sensory_loss emotional_trigger dissociation swoons other_disorder focal_signs
generalised_signs typical_duration after_effects saw_something heard_something tongue_biting injury"""

# For each kind of case: its class, its number of rows, and the chance that a case has each usual sign.
KINDS: list[tuple[str, int, dict[str, float]]] = [
    (
        "epileptic",
        60,
        {
            "generalised_signs": 0.9,
            "after_effects": 0.85,
            "typical_duration": 0.8,
            "tongue_biting": 0.4,
            "injury": 0.45,
            "swoons": 0.35,
            "emotional_trigger": 0.25,
        },
    ),
    (
        "epileptic",
        45,
        {
            "focal_signs": 0.9,
            "typical_duration": 0.85,
            "saw_something": 0.4,
            "heard_something": 0.3,
            "after_effects": 0.5,
            "sensory_loss": 0.3,
            "emotional_trigger": 0.25,
        },
    ),
    (
        "non_epileptic",
        70,
        {
            "emotional_trigger": 0.8,
            "dissociation": 0.7,
            "conversion": 0.65,
            "sensory_loss": 0.4,
            "generalised_signs": 0.4,
            "focal_signs": 0.2,
            "after_effects": 0.25,
        },
    ),
    (
        "non_epileptic",
        45,
        {
            "swoons": 0.9,
            "typical_duration": 0.7,
            "saw_something": 0.4,
            "heard_something": 0.3,
            "emotional_trigger": 0.35,
            "injury": 0.25,
            "generalised_signs": 0.15,
        },
    ),
    (
        "non_epileptic",
        24,
        {
            "other_disorder": 0.9,
            "swoons": 0.4,
            "typical_duration": 0.4,
            "after_effects": 0.25,
            "focal_signs": 0.15,
        },
    ),
]
UNUSUAL = 0.04
"""The chance that a case has a sign that is not usual for its kind."""


def draw_count(chance: float, draw: random.Random) -> int:
    """In how many of ten events a sign shows. Only `random()` gives the same numbers in every Python."""
    rate = 0.35 + 0.6 * draw.random() if draw.random() < chance else 0.2 * draw.random() ** 3
    return sum(draw.random() < rate for _ in range(10))


def table_text() -> str:
    draw, signs = random.Random(SEED), SIGNS.split()
    rows = [
        [*(draw_count(usual.get(sign, UNUSUAL), draw) for sign in signs), label]
        for label, count, usual in KINDS
        for _ in range(count)
    ]
    rows.sort(key=lambda _: draw.random())
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([[TITLE], [*signs, "event"], *rows])
    return text.getvalue()


if __name__ == "__main__":
    PATH.write_text(table_text(), encoding="utf-8", newline="")
