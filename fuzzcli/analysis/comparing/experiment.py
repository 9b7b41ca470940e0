"""A comparison as flags or a YAML file describe it, checked before any table is read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fuzzcli.analysis.comparing.contenders import Contender, Fixed, Learned, Standard
from fuzzcli.learn.baselines.estimators import BASELINES
from fuzzcli.learn.learner import learner_of
from fuzzcli.learn.method import METHOD_NAMES, find_method
from fuzzcli.learn.recipe import Recipe, read_config, read_recipe
from fuzzcli.learn.settings import bad_option, coerce, flag, items_of, settings_of
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.model import Model
from fuzzcli.model.norms import parse_operator

DEFAULT_METHODS = (METHOD_NAMES[0], "logistic", "linear", "tree", "forest")
_ALIASES = {"methods": "method", "baseline": "method", "models": "model", "tnorms": "tnorm"}
_PATHS = ("data", "model", "from", "folds")
_SHARED_ONLY = ("target", "task", "group", "missing", "positive")
"""These decide which rows are tested and what counts as right, so they cannot differ between methods."""


@dataclass(frozen=True)
class Experiment:
    contenders: dict[str, Contender]
    recipe: Recipe
    """How the table is read."""
    cv: int | None = None
    holdout: float | None = None
    folds: str | None = None
    repeats: int = 1
    seed: int = 0
    jobs: int = 1
    metric: str | None = None
    against: str | None = None
    by_default: bool = False
    """Nothing was named, so the contenders include both linear models, of which the task will leave one."""


def read_experiment_file(path: str) -> dict[str, Any]:
    """Its settings, under the names of the flags. A file that it names is looked for beside it first."""

    def beside(name: object) -> object:
        near = Path(path).parent / str(name)
        return str(near) if near.is_file() else name

    given = {_ALIASES.get(key, key): value for key, value in read_config(path).items()}
    for key in given.keys() & _PATHS:
        given[key] = list(map(beside, given[key])) if isinstance(given[key], list) else beside(given[key])
    return given


def read_experiment(settings: Mapping[str, Any], load: Callable[[str], Model]) -> Experiment:
    """From keys spelled like the flags of `fuzz compare`. Others go to the methods that have them."""
    given = dict(settings)
    # A count of folds, where no file has that name, can only mean --cv.
    if (count := str(given.get("folds"))).isdecimal() and "cv" not in given and not Path(count).exists():
        given["cv"] = given.pop("folds")
    kinds = {"cv": int, "holdout": float, "folds": str, "repeats": int, "seed": int, "jobs": int}
    kinds |= {"metric": str, "against": str}
    own = {key: coerce(key, given.pop(key), kind) for key, kind in kinds.items() if key in given}
    _check_splitting(own)
    entries = [entry for each in _many(given.pop("method", [])) for entry in _entries(each)]
    models, starts = (
        [coerce(key, each, str) for each in _many(given.pop(key, []))] for key in ("model", "from")
    )
    tnorms = [
        str(parse_operator(name)) for each in _many(given.pop("tnorm", [])) for name in items_of(str(each))
    ]
    if by_default := not (entries or models or starts):
        entries = [{"method": name} for name in DEFAULT_METHODS]
    shared = _Shared(given, tnorms, own.get("seed", 0))
    named = [pair for entry in entries for pair in shared.method(entry)]
    named += (pair for path in models for pair in shared.fixed(Path(path).name, load(path)))
    named += (pair for path in starts for pair in shared.tuned(Path(path).name, load(path)))
    shared.require_all_used()
    return Experiment(_distinct(named), shared.recipe, **own, by_default=by_default)


def _check_splitting(own: Mapping[str, Any]) -> None:
    for key, least in (("cv", 2), ("repeats", 1), ("seed", 0)):
        if own.get(key, least) < least:
            raise bad_option(key, f"at least {least}", own[key])
    if own.get("repeats", 1) > 1000:
        raise bad_option("repeats", "at most 1000", own["repeats"])
    if not -1 <= own.get("jobs", 1) <= 256 or own.get("jobs") == 0:
        raise bad_option("jobs", "from 1 to 256, or -1 for every core", own["jobs"])
    chosen = [flag(key) for key in ("cv", "holdout", "folds") if key in own]
    if len(chosen) > 1 or ("folds" in own and "repeats" in own):
        raise error("bad-option", f"{' and '.join([*chosen, '--repeats'][:2])} do not go together")


def _many(given: object) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _entries(given: object) -> list[dict[str, Any]]:
    """From `a,b`, from `a:option=1,other=2`, or from a mapping with the key `method`."""
    if isinstance(given, Mapping):
        if "method" not in given:
            raise error(
                "bad-config", "an entry of `methods` has no `method`", "write it like `- method: nefclass`"
            )
        return [{str(key).replace("-", "_"): value for key, value in given.items()}]
    names, _, options = coerce("method", given, str).partition(":")
    pairs = [each.partition("=") for each in items_of(options)]
    if not all(value for _, _, value in pairs):
        raise bad_option("method", "like nefclass:max_rules=4,epochs=50", given)
    values = {key.strip().replace("-", "_"): value for key, _, value in pairs}
    return [{"method": name, **values} for name in items_of(names)]


class _Shared:
    """Makes contenders from what all of them share."""

    def __init__(self, given: Mapping[str, Any], tnorms: list[str], seed: int) -> None:
        recipe = read_recipe(given)
        self.recipe, self._options = replace(recipe, options={}), recipe.options
        self._tnorms, self._seed = tnorms, seed
        self._unused = {*self._options, *(["tnorm"] if tnorms else [])}

    def method(self, entry: Mapping[str, Any]) -> Iterator[tuple[str, Contender]]:
        given = {key: value for key, value in entry.items() if key not in ("method", "name")}
        method = coerce("method", entry["method"], str).lower().replace("_", "-")
        if method not in (known := (*METHOD_NAMES, *BASELINES)):
            raise error("unknown-method", f'there is no method "{method}"', suggest(method, known, most=30))
        for key in given.keys() & _SHARED_ONLY:
            raise error("bad-option", f"{flag(key)} is for the whole comparison, not for {method} alone")
        name = str(
            entry.get("name")
            or " ".join([method, *(f"{k}={','.join(map(str, _many(v)))}" for k, v in given.items())])
        )
        own = read_recipe(given)
        recipe = replace(self.recipe, **{key: getattr(own, key) for key in given if key not in own.options})
        if method in BASELINES:
            for key in given.keys() & ("class_weights", "min_sensitivity"):
                raise error("unused-option", f"{method} does not use {flag(key)}")
            yield name, Standard(method, replace(recipe, options=own.options), self._seed)
        else:
            yield from self._learned(name, replace(recipe, method=method), own.options)

    def _learned(self, name: str, recipe: Recipe, own: Mapping[str, Any]) -> Iterator[tuple[str, Contender]]:
        settings = settings_of(learner_of(recipe).method.options)
        self._unused -= settings.keys()
        options = {
            "seed": self._seed,
            **{key: self._options[key] for key in self._options if key in settings},
        }
        varied = "tnorm" in settings and "tnorm" not in own and recipe.start is None
        for tnorm in (self._tnorms if varied else []) or [""]:
            each = replace(recipe, options={**options, **({"tnorm": tnorm} if tnorm else {}), **own})
            learner_of(each)
            yield f"{name} {tnorm}".strip(), Learned(each)

    def _variants(self, name: str, model: Model) -> list[tuple[str, Model]]:
        self._unused.discard("tnorm")
        varied = [(f"{name} {tnorm}", model.with_tnorm(parse_operator(tnorm))) for tnorm in self._tnorms]
        return varied or [(name, model)]

    def fixed(self, name: str, model: Model) -> list[tuple[str, Contender]]:
        return [(label, Fixed(each)) for label, each in self._variants(name, model)]

    def tuned(self, name: str, model: Model) -> Iterator[tuple[str, Contender]]:
        for label, each in self._variants(name, model):
            recipe = replace(self.recipe, start=each, task=None, features=(), ignore=(), categorical=())
            yield from self._learned(f"{label} tuned", recipe, {})

    def require_all_used(self) -> None:
        for key in sorted(self._unused):
            users = [name for name in METHOD_NAMES if key in settings_of(find_method(name).options)]
            advice = f"add a --method that does: {', '.join(users)}" if users else ""
            raise error("unused-option", f"nothing that is compared uses {flag(key)}", advice)


def _distinct(named: list[tuple[str, Contender]]) -> dict[str, Contender]:
    contenders: dict[str, Contender] = {}
    for name, contender in named:
        choices = (f"{name} ({count})" if count > 1 else name for count in range(1, len(named) + 1))
        contenders[next(choice for choice in choices if choice not in contenders)] = contender
    return contenders
