"""Standard learners to compare rules with. Fills, coding and scaling come from the training rows alone."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from fuzzcli.learn.dataset import Dataset, indicators
from fuzzcli.learn.parts.scaling import Scale
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import error, suggest
from fuzzcli.model.labels import NUMBER


class Kind(NamedTuple):
    """Where the estimators are, and the settings in which they depart from scikit-learn's defaults."""

    classifier: str | None
    regressor: str | None
    settings: Mapping[str, Any] = {}
    most_rows: int | None = None
    """For methods whose cost grows with the square of the rows."""


_KERNELS = "fuzzcli.learn.baselines.kernels"
_SVM = Kind("sklearn.svm.SVC", "sklearn.svm.SVR", most_rows=50_000)
BASELINES = {
    "logistic": Kind("sklearn.linear_model.LogisticRegression", None, {"max_iter": 1000}),
    "linear": Kind("sklearn.linear_model.RidgeClassifier", "sklearn.linear_model.Ridge"),
    "mlp": Kind(
        "sklearn.neural_network.MLPClassifier", "sklearn.neural_network.MLPRegressor", {"max_iter": 500}
    ),
    "svm": _SVM,
    "svm-rbf": _SVM,
    "svm-linear": _SVM._replace(settings={"kernel": "linear"}),
    "kernel-ridge": Kind(
        f"{_KERNELS}.KernelRidgeClassifier", "sklearn.kernel_ridge.KernelRidge", {"kernel": "rbf"}, 10_000
    ),
    "naive-bayes": Kind("sklearn.naive_bayes.GaussianNB", None),
    "tree": Kind(
        "sklearn.tree.DecisionTreeClassifier", "sklearn.tree.DecisionTreeRegressor", {"max_leaf_nodes": 8}
    ),
    "forest": Kind("sklearn.ensemble.RandomForestClassifier", "sklearn.ensemble.RandomForestRegressor"),
    "boosting": Kind(
        "sklearn.ensemble.HistGradientBoostingClassifier", "sklearn.ensemble.HistGradientBoostingRegressor"
    ),
    "grnn": Kind(f"{_KERNELS}.GrnnClassifier", f"{_KERNELS}.Grnn", most_rows=100_000),
    "constant": Kind("sklearn.dummy.DummyClassifier", "sklearn.dummy.DummyRegressor"),
}
_WORDS = {"true": True, "false": False, "none": None}


def make_estimator(name: str, data: Dataset, seed: int, given: Mapping[str, Any]) -> Any:
    """An unfitted estimator for this table's task; `given` holds scikit-learn's own parameters."""
    kind = BASELINES[name]
    place = kind.classifier if data.output.classes else kind.regressor
    if place is None:
        raise error("wrong-task", f"{name} does not do {data.task}")
    if kind.most_rows is not None and len(data) > kind.most_rows:
        raise error("too-many-rows", f"{name} takes at most {kind.most_rows:,} rows, not {len(data):,}")
    module, _, maker = place.rpartition(".")
    estimator = getattr(import_module(module), maker)(**kind.settings)
    known = estimator.get_params()
    spelled = {key.lower(): key for key in known}
    for key in given:
        if key.lower() not in spelled:
            raise error("unused-option", f"{name} has no option {key}", suggest(key, known))
    if "random_state" in known:
        estimator.set_params(random_state=seed % 2**32)
    if name == "tree":
        estimator.set_params(max_leaf_nodes=max(known["max_leaf_nodes"], len(data.output.classes)))
    return estimator.set_params(**{spelled[key.lower()]: _parameter(value) for key, value in given.items()})


def _parameter(given: Any) -> Any:
    if isinstance(given, list):
        return tuple(map(_parameter, given))
    text = str(given).strip()
    if NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return _WORDS.get(text.lower(), text)


@dataclass(frozen=True)
class Baseline:
    """A fitted estimator, with what was fitted to prepare its rows."""

    estimator: Any
    fills: Floats
    scales: tuple[Scale, ...]
    target_scale: Scale

    @classmethod
    def fit(cls, estimator: Any, data: Dataset) -> "Baseline":
        scales = tuple(_standard(column) for column in data.filled.T)
        fitted = cls(estimator, data.fills, scales, _standard(data.target))
        target = data.class_indices if data.output.classes else fitted.target_scale.apply(data.target)
        with warnings.catch_warnings(action="ignore"):  # Chiefly that a network was still improving.
            estimator.fit(fitted._features(data), target)
        return fitted

    def _features(self, data: Dataset) -> Floats:
        """Numbers with mean 0 and deviation 1 on the training rows, and one 0/1 column for each category."""
        filled = np.where(np.isnan(data.values), self.fills, data.values)
        return np.column_stack(
            [
                indicators(column, len(each.categories)).T if each.categories else scale.apply(column)
                for each, column, scale in zip(data.inputs, filled.T, self.scales, strict=True)
            ]
        )

    def predict(self, data: Dataset) -> tuple[Floats, Floats]:
        """Each row's number or class index, and its score for each class."""
        features, estimator = self._features(data), self.estimator
        predicted = estimator.predict(features).astype(float)
        scores = np.zeros((len(data), len(data.output.classes)))
        if not data.output.classes:
            return self.target_scale.centre + self.target_scale.spread * predicted, scores
        if hasattr(estimator, "predict_proba"):
            own = estimator.predict_proba(features)
        else:
            own = estimator.decision_function(features)
            own = np.column_stack([-own, own]) if own.ndim == 1 else own
            scores += own.min()
        scores[:, estimator.classes_] = own
        return predicted, scores

    def size(self) -> tuple[int, int] | None:
        """For a tree, its leaves and the tests on the way to each: its rules and conditions."""
        tree = getattr(self.estimator, "tree_", None)
        if tree is None:
            return None
        depths = tree.compute_node_depths()[tree.children_left < 0] - 1
        return len(depths), int(depths.sum())


def _standard(values: Floats) -> Scale:
    if values.min() == values.max():
        return Scale(float(values[0]))
    wide = Scale.of(values)
    return Scale(wide.centre, wide.spread / 4)
