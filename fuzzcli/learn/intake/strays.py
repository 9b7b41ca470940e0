"""What to say about cells that are not what their column holds."""

from fuzzcli.learn.intake.columns import LARGEST
from fuzzcli.learn.settings import typed
from fuzzcli.model.arrays import Bools
from fuzzcli.model.diagnostics import Diagnostic, Span
from fuzzcli.model.labels import NUMBER
from fuzzcli.model.notices import warning
from fuzzcli.tables.table import Table

_MOST_STRAYS = 6


def bad_cells(table: Table, header: str, bad: Bools, cause: str, advice: str = "") -> Diagnostic:
    """An error at the first bad cell of a column. The default advice is for training."""
    row, others = int(bad.argmax()), int(bad.sum()) - 1
    cell = table.column(header).text(row)
    if NUMBER.fullmatch(cell) and abs(float(cell)) > LARGEST:
        cause = "is too large to learn from"
    span = None if table.lines is None else Span(int(table.lines[row]))
    place = f'column "{header}"' if span else f'row {row + 1} of column "{header}"'
    advice = advice or _remedy(header, table.column(header).take(bad).labels())
    more = f" (and {others:,} more)" if others else ""
    return Diagnostic("bad-cell", f'"{cell}" in {place} {cause}{more}', span, advice)


def _remedy(header: str, strays: tuple[str, ...]) -> str:
    if len(strays) > _MOST_STRAYS:
        return f"correct the {len(strays):,} different words, or leave the column out"
    # A result beyond what a laboratory can measure is the opposite of unknown.
    if limits := [stray for stray in strays if stray[0] in "<>≤≥"]:
        return f"write a number in place of a limit such as {limits[0]}, which an empty cell would lose"
    missing = typed("missing", (f"{header}={stray}" for stray in strays))
    return f"correct it, or read it as empty with {missing}"


def mixed_column(header: str, labels: tuple[str, ...], kind: str) -> Diagnostic:
    message = f'column "{header}" mixes numbers and words, so it is read as {kind}'
    advice = f"if a word stands for an empty cell, add {typed('missing', [f'{header}={labels[-1]}'])}"
    return warning("mixed-column", message, advice)
