"""What `fuzz score` says of its rows. It needs no rich, whose import would add a fifth to a small job."""

from collections.abc import Iterator, Sequence

from fuzzcli.api.scoring import StatusTally
from fuzzcli.cli.console import say
from fuzzcli.model.wording import counted

_MOST_CAUSES = 3


def show_tally(tally: StatusTally, output: str) -> None:
    undecided = f"; {tally.undecided:,} undecided" if tally.undecided else ""
    say(f"Scored {counted(tally.rows, 'row')}{'' if output == '-' else f' into {output}'}{undecided}")
    width = len(f"{tally.rows:,}")
    for name, counts in tally.statuses.items():
        if len(tally.statuses) > 1:
            say(f"{name}:")
        for status, rows in tally.by_status(name).items():
            prefix = f"{status}: "
            causes = [
                (text.removeprefix(prefix), n) for text, n in counts.most_common() if text.startswith(prefix)
            ]
            say(f"  {status:<12} {rows:>{width},}  {_causes(causes)}".rstrip())


def _causes(causes: Sequence[tuple[str, int]]) -> str:
    if len(causes) == 1:
        return causes[0][0]
    listed = ", ".join(f"{name} ({rows:,})" for name, rows in causes[:_MOST_CAUSES])
    return listed + (", …" if causes[_MOST_CAUSES:] else "")


def failures(tally: StatusTally, strict: bool, refused: Sequence[str]) -> Iterator[str]:
    if strict and tally.undecided:
        yield f"Failed --strict: {counted(tally.undecided, 'row')} undecided"
    for name in tally.statuses:
        for status, rows in tally.by_status(name).items():
            if status in refused:
                yield f"Failed --fail-on: {name} is {status} in {counted(rows, 'row')}"
