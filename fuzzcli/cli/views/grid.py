"""Tables and lists in the house style."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text


class _Grid(Table):
    """Its lines end where their text does."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        segments = (each for each in super().__rich_console__(console, options) if isinstance(each, Segment))
        for line in Segment.split_lines(segments):
            text = "".join(segment.text for segment in line)
            yield from Segment.adjust_line_length(line, Segment(text.rstrip()).cell_length)
            yield Segment.line()


def grid(*headers: str) -> Table:
    """A table with no box: a dim header over plain columns."""
    table = _Grid(box=None, pad_edge=False, header_style="dim", show_header=any(headers))
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


def numbers_grid(label: str, *headers: str) -> Table:
    """A column of names, then columns aligned to the right."""
    table = grid(label, *headers)
    for column in table.columns[1:]:
        column.justify, column.no_wrap = "right", True
    return table


def more_text(count: int, how: str = "--all shows them") -> Text:
    """The line that ends a list which was cut short."""
    return Text(f"… and {count:,} more; {how}", style="dim")
