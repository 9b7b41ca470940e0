"""Model → one SELECT, built as a chain of subqueries that each add a round of columns."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from fuzzcli.formats.export import Export, Objections
from fuzzcli.formats.naming import unused_name
from fuzzcli.formats.scalar.expression import Expression
from fuzzcli.formats.scalar.printing import WIDTH, one_line
from fuzzcli.formats.scalar.program import record
from fuzzcli.formats.sql.cells import as_text, cell_lines
from fuzzcli.formats.sql.syntax import Sql, identifier
from fuzzcli.model.diagnostics import error
from fuzzcli.model.model import Model

MAX_COLUMNS = 1600
"""PostgreSQL's limit, which is the lowest of the three."""
_NEW_COLUMNS = 400
# Without it, a planner copies each column's formula to wherever it is used, and the copies multiply.
_FENCE = "LIMIT 9223372036854775807 OFFSET 0"


class _Column(NamedTuple):
    name: str
    lines: list[str]
    comments: tuple[str, ...] = ()


def write_sql(model: Model, table: str = "data") -> Export:
    objections = Objections("SQL")
    results = record(model, objections, underflow_fails=True)
    printer = Sql(results.values(), ())
    row = unused_name("fuzz_row", {each.header.lower() for each in model.inputs})
    cells = [step for step in printer.kept if step.operation == "cell"]
    lines = [
        "-- A fuzzy model, written out by `fuzz export`, for SQLite, DuckDB and PostgreSQL.",
        "-- It gives the table's rows, their numbers, and each output's prediction, class scores and status.",
        "WITH fuzz_rows AS MATERIALIZED (",
        f"  SELECT *, ROW_NUMBER() OVER () AS {row} FROM {'.'.join(map(identifier, table.split('.')))}",
    ]
    source = "fuzz_rows"
    for number, (carried, columns) in enumerate(
        [([], _texts(cells, printer)), *_rounds(printer, results.values())]
    ):
        if 1 + len(carried) + len(columns) > MAX_COLUMNS:
            message = f"SQL cannot express this model in {MAX_COLUMNS:,} columns at a time"
            raise error("cannot-export", message, "--to python can")
        lines += [f"), fuzz_{number} AS (", *_select([row, *carried], columns), f"  FROM {source} {_FENCE}"]
        source = f"fuzz_{number}"
    added = [
        _Column(identifier(name), [printer.name(step)] if printer.has_name(step) else printer.lines(step))
        for name, step in results.items()
    ]
    lines += ["), fuzz_results AS MATERIALIZED (", *_select([row], added), f"  FROM {source}"]
    lines += [
        "  -- This adds no row. Without it SQLite expects almost none, and joins without an index.",
        f"  UNION ALL SELECT {row}{', NULL' * len(added)} FROM fuzz_rows WHERE 1 = 0",
        ")",
        f"SELECT {', '.join(['fuzz_rows.*', *(f'fuzz_results.{each.name}' for each in added)])}",
        f"FROM fuzz_rows LEFT JOIN fuzz_results ON fuzz_results.{row} = fuzz_rows.{row}",
        f"ORDER BY fuzz_rows.{row}",
    ]
    return objections.finish(lines)


def _texts(cells: Sequence[Expression], printer: Sql) -> list[_Column]:
    columns = []
    for cell in cells:
        # The table's name makes SQLite report an absent column, which it would otherwise take for a text.
        column, name = f"fuzz_rows.{identifier(cell.value.header)}", printer.name(cell)
        columns += [_Column(f"raw{name}", [column]), _Column(f"text{name}", [as_text(column)])]
    return columns


def _reads(step: Expression, printer: Sql) -> Iterator[Expression]:
    """The columns in a step's formula."""
    for operand in step.operands:
        yield from [operand] if printer.has_name(operand) else _reads(operand, printer)


def _rounds(printer: Sql, results: Collection[Expression]) -> Iterator[tuple[list[str], list[_Column]]]:
    """For each subquery, the columns that it hands on and those that it computes."""
    born, last_read = _schedule(printer)
    count = 1 + max(born.values(), default=-1)
    for result in results:
        for read in [result] if printer.has_name(result) else _reads(result, printer):
            last_read[read.index] = count
    rounds: list[list[Expression]] = [[] for _ in range(count)]
    for step in printer.kept:
        rounds[born[step.index]].append(step)
    alive: list[Expression] = []
    for number, steps in enumerate(rounds):
        alive = [step for step in alive if last_read[step.index] > number]
        yield [printer.name(step) for step in alive], [_column(step, printer) for step in steps]
        alive += steps


def _schedule(printer: Sql) -> tuple[dict[int, int], dict[int, int]]:
    """The round in which each column is computed, and the last in which it is read.

    A column comes as early as it can, but only after the batch before it, so that few are alive at once.
    """
    born = {step.index: 0 for step in printer.kept if step.operation == "cell"}
    last_read: dict[int, int] = {}
    floor = 0
    for position, step in enumerate((each for each in printer.kept if each.operation != "cell"), 1):
        reads = [each.index for each in _reads(step, printer)]
        born[step.index] = max([floor, *(born[index] + 1 for index in reads)])
        for index in reads:
            last_read[index] = max(last_read.get(index, 0), born[step.index])
        if position % _NEW_COLUMNS == 0:
            floor = max(born.values())
    return born, last_read


def _column(step: Expression, printer: Sql) -> _Column:
    name = printer.name(step)
    if step.operation == "cell":
        return _Column(name, cell_lines(step.value, f"raw{name}", f"text{name}"))
    return _Column(name, printer.lines(step), step.comments)


def _select(carried: list[str], columns: list[_Column]) -> Iterator[str]:
    line = "  SELECT"
    for position, name in enumerate(carried, 1):
        if len(line) + len(name) > WIDTH:
            yield line
            line = "   "
        line += f" {name}{',' * (position < len(carried) + len(columns))}"
    yield line
    for position, (name, (*lines, last), comments) in enumerate(columns, 1):
        yield from (f"    -- {one_line(comment)}" for comment in comments)
        yield from (f"    {each}" for each in (*lines, f"{last} AS {name}{',' * (position < len(columns))}"))
