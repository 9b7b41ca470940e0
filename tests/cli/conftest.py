from pathlib import Path

import pytest

GAPPED = """INPUT age FROM "Age, years" RANGE 0 TO 100
  young = falling(20, 40)
  old = rising(60, 80)
INPUT "lives in" CATEGORIES "a, b", "[red]c"
OUTPUT risk CLASSES low, high
IF age IS young THEN risk IS low
IF age IS old AND "lives in" IS "a, b" THEN risk IS high
"""


@pytest.fixture
def gapped(fuzz):
    Path("m.fuzz").write_text(GAPPED)
    return "m.fuzz"
