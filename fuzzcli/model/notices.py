"""Diagnostics that do not stop the work."""

from fuzzcli.model.diagnostics import Diagnostic


def warning(code: str, message: str, help: str = "") -> Diagnostic:
    return Diagnostic(code, message, help=help, severity="warning")


def note(code: str, message: str, help: str = "") -> Diagnostic:
    return Diagnostic(code, message, help=help, severity="note")
