"""A rich table whose lines end where their text does."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.table import Table


class Grid(Table):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        segments = (each for each in super().__rich_console__(console, options) if isinstance(each, Segment))
        for line in Segment.split_lines(segments):
            text = "".join(segment.text for segment in line)
            yield from Segment.adjust_line_length(line, Segment(text.rstrip()).cell_length)
            yield Segment.line()
