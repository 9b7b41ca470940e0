"""Fuzzy IF-THEN models that people can read, edit and defend."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fuzzcli.api.estimators import FuzzyClassifier, FuzzyRegressor
    from fuzzcli.api.model import FuzzyModel, load, parse
    from fuzzcli.model.diagnostics import FuzzError

__all__ = ["FuzzError", "FuzzyClassifier", "FuzzyModel", "FuzzyRegressor", "load", "parse"]

_HOMES = {
    "FuzzError": "model.diagnostics",
    "FuzzyClassifier": "api.estimators",
    "FuzzyRegressor": "api.estimators",
}


def __getattr__(name: str) -> object:
    """Each name is imported when it is first used, which keeps `import fuzzcli` light."""
    if name not in __all__:
        raise AttributeError(f"module 'fuzzcli' has no attribute {name!r}")
    return getattr(import_module(f"fuzzcli.{_HOMES.get(name, 'api.model')}"), name)


def __dir__() -> list[str]:
    return __all__
