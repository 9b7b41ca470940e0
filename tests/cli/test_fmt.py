import random
import re
from pathlib import Path

import pytest

from fuzzcli.analysis.diffing.models import diff_models
from fuzzcli.language.parser import parse
from tests.support.random_models import random_text

UNTIDY = "input x low=falling(1.0,2) # why\noutput y classes a,b if x is low then y is a"
TIDY = "FUZZ 1\n\nINPUT x\n  low = falling(1, 2)  # why\n\nOUTPUT y CLASSES a, b\n\nIF x IS low THEN y IS a\n"


def test_check_changes_nothing_and_fmt_satisfies_it(fuzz):
    Path("m.fuzz").write_text(UNTIDY)
    assert fuzz("fmt", "--check", "m.fuzz").code == 1
    assert "+  low = falling(1, 2)  # why\n" in fuzz("fmt", "--diff", "m.fuzz").out
    assert Path("m.fuzz").read_text() == UNTIDY
    assert fuzz("fmt", "m.fuzz").code == 0
    assert Path("m.fuzz").read_text() == TIDY
    assert fuzz("fmt", "--check", "m.fuzz").code == 0


def test_a_broken_file_is_left_alone_and_stops_no_other(fuzz):
    Path("rules").mkdir()
    Path("rules/a.fuzz").write_text("INPUT (")
    Path("rules/b.fuzz").write_bytes(UNTIDY.replace("\n", "\r\n").encode())
    result = fuzz("fmt", "absent.fuzz", "other.fis", "rules")
    assert result.code == 2
    assert all(part in result.err for part in ("absent.fuzz", "fuzz export other.fis", "a.fuzz:1:7"))
    assert Path("rules/a.fuzz").read_text() == "INPUT ("
    assert Path("rules/b.fuzz").read_bytes() == TIDY.replace("\n", "\r\n").encode()


@pytest.mark.parametrize("seed", range(10))
def test_comments_anywhere_survive_with_the_meaning_and_once_is_enough(fuzz, seed):
    rng = random.Random(seed)
    breaks = [" "] * 20 + ["\n", " #c{}\n", "\n#c{}\n", "\n\n#c{}\n\n"]
    text = "".join(rng.choice(breaks).format(at) + word for at, word in enumerate(random_text(seed).split()))
    Path("m.fuzz").write_text(text)
    fuzz("fmt", "m.fuzz")
    formatted = Path("m.fuzz").read_text()
    assert re.findall(r"#c\d+", formatted) == re.findall(r"#c\d+", text)
    assert diff_models(parse(text), parse(formatted)) == []
    assert fuzz("fmt", "--check", "m.fuzz").code == 0
