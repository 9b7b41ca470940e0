"""The formats that `fuzz compare` prints and writes."""

from pathlib import Path

from fuzzcli.analysis.comparing.as_json import comparison_json
from fuzzcli.analysis.comparing.comparison import Comparison
from fuzzcli.analysis.comparing.tables import as_csv, as_latex, as_markdown
from fuzzcli.cli.console import json_text
from fuzzcli.model.diagnostics import error, suggest

TABLE_FORMATS = {"json": ".json", "csv": ".csv", "markdown": ".md", "latex": ".tex"}


def choose_formats(style: str | None, output: str | None) -> tuple[str, str]:
    """What is printed and what is written. A known suffix settles the latter."""
    style = {"md": "markdown", "tex": "latex"}.get(str(style).lower(), style and style.lower())
    if style not in (None, "terminal", *TABLE_FORMATS):
        advice = suggest(str(style), ("terminal", *TABLE_FORMATS))
        raise error("bad-option", f'there is no format "{style}"', advice)
    if output is None:
        return style or "terminal", ""
    by_suffix = {suffix: name for name, suffix in TABLE_FORMATS.items()}
    written = by_suffix.get(Path(output).suffix.lower(), style)
    if written not in TABLE_FORMATS:
        advice = f"end it in {', '.join(by_suffix)}"
        raise error("bad-option", f'cannot tell the format of "{output}"', advice)
    return style or "terminal", str(written)


def comparison_text(comparison: Comparison, style: str) -> str:
    if style == "json":
        return json_text(comparison_json(comparison)) + "\n"
    return {"csv": as_csv, "markdown": as_markdown, "latex": as_latex}[style](comparison)
