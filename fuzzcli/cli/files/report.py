"""The files that `fuzz report` writes."""

import sys
from collections.abc import Collection
from pathlib import Path

from fuzzcli.cli.files.destinations import check_destination
from fuzzcli.model.diagnostics import Diagnostic, error
from fuzzcli.model.notices import warning
from fuzzcli.report.charts.canvas import figure_file
from fuzzcli.report.contents import Report
from fuzzcli.report.page import page_html
from fuzzcli.tables.writing import atomic_file, write_text


def check_destinations(page: str, figures: str | None, inputs: Collection[str]) -> None:
    check_destination(page, *inputs)
    if Path(page).suffix.lower() not in (".html", ".htm", ""):
        advice = "end its name in .html; a browser prints it to PDF, and --figures writes pictures"
        raise error("bad-output", "the report is an HTML page", advice, path=page)
    if figures is not None and Path(figures).exists() and not Path(figures).is_dir():
        raise error("bad-output", "--figures takes a folder, and this is a file", path=figures)


def write_report(
    report: Report, page: str, figures: str | None, kind: str
) -> tuple[list[str], list[Diagnostic]]:
    """Gives the figures' paths, and any doubts."""
    html, written, notices = page_html(report), [], []
    if page == "-":
        sys.stdout.write(html)
    else:
        write_text(page, html)
    if figures is not None:
        charts = [chart for part in report.charts.values() for chart in part]
        files = {f"{chart.name}.{kind}": figure_file(chart, kind) for chart in charts}
        Path(figures).mkdir(parents=True, exist_ok=True)
        for name, (content, _) in files.items():
            with atomic_file(Path(figures, name)) as file:
                file.write(content)
            written.append(str(Path(figures, name)))
        if not all(lettered for _, lettered in files.values()):
            message = "the PNG files' font lacks some letters of your names"
            notices.append(warning("no-glyph", message, "use --format svg"))
    return written, notices
