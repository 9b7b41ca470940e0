"""The learners as scikit-learn estimators."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from fuzzcli.api.model import FuzzyModel
from fuzzcli.engine.inference import Answer
from fuzzcli.learn.method import METHOD_NAMES
from fuzzcli.learn.recipe import read_recipe
from fuzzcli.learn.training import train
from fuzzcli.model.arrays import Floats
from fuzzcli.model.diagnostics import error
from fuzzcli.model.labels import label_key
from fuzzcli.tables.columns import column_of_array, value_text
from fuzzcli.tables.frames import as_table
from fuzzcli.tables.table import Column, Table


class _FuzzyEstimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        method: str = METHOD_NAMES[0],
        *,
        max_rules: int | None = None,
        options: Mapping[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method = method
        self.max_rules = max_rules
        self.options = options
        self.random_state = random_state

    @property
    def rules_(self) -> str:
        """The rule file."""
        check_is_fitted(self)
        return self.model_.text

    def status(self, X: Any) -> NDArray[Any]:
        """Each row's status, such as `ok` or `bad_value: smoker`."""
        return self._answer(X).statuses

    def _table(self, X: Any, *, reset: bool) -> Table:
        # A frame keeps its columns' own types, which one array could not.
        named = hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns)
        by_name = named and (reset or hasattr(self, "feature_names_in_"))
        finite = "allow-nan" if reset else False
        X = validate_data(
            self, X, reset=reset, skip_check_array=by_name, dtype=None, ensure_all_finite=finite
        )
        if by_name:
            return as_table(X, None if reset else self.model_.inputs)
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(self.n_features_in_)])
        return as_table(X, list(names))

    def _learn(self, X: Any, y: Any, target: Column, groups: Any, **settings: Any) -> Self:
        table = self._table(X, reset=True)
        check_consistent_length(np.empty(table.rows), target.numbers, groups)
        if table.rows < 2:
            raise error("empty-table", f"there is nothing to learn from {table.rows} sample(s)")
        name = _unused(y.name if isinstance(getattr(y, "name", None), str) and y.name else "y", table)
        extra = {name: target}
        if groups is not None:
            settings["group"] = _unused(f"{name}_group", table)
            extra[settings["group"]] = column_of_array(column_or_1d(groups))
        seed = self.random_state
        seed = seed if isinstance(seed, int | np.integer) else check_random_state(seed).randint(2**31 - 1)
        settings |= {"method": self.method, "target": name, "seed": int(seed), "max_rules": self.max_rules}
        # Without names there is no telling an id from a measurement, so every column is used.
        unnamed = {} if hasattr(self, "feature_names_in_") else {"features": list(table.columns)}
        given = {key: value for key, value in settings.items() if value is not None}
        recipe = read_recipe({**unnamed, **(self.options or {}), **given})
        fitted = train(replace(table, columns={**table.columns, **extra}), recipe)
        for notice in fitted.notices:
            warnings.warn(notice.message, stacklevel=3)
        self.model_ = FuzzyModel(fitted.model)
        return self

    def _answer(self, X: Any) -> Answer:
        check_is_fitted(self, "model_")
        return self.model_.answers(self._table(X, reset=False))[0]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _unused(name: str, table: Table) -> str:
    return next(each for each in (name + "_" * extra for extra in count()) if table.find(each) is None)


def _gives_probabilities(classifier: "FuzzyClassifier") -> bool:
    if not hasattr(classifier, "model_"):
        return classifier.method == "compact"
    model = classifier.model_.definition
    return model.gives_probabilities(model.visible_outputs[0])


class FuzzyClassifier(ClassifierMixin, _FuzzyEstimator):  # type: ignore[misc]
    """Learns a rule file that chooses among classes.

    `method` and `max_rules` are those of `fuzz train`, and `options` holds any of its other settings, as in
    `{"tnorm": "einstein", "class_weights": "balanced"}`. After `fit`, `model_` is the FuzzyModel and `rules_`
    its text.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows that share a value of `groups` stay together in the method's own splits."""
        labels = _target(y, dtype=None)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        texts = [value_text(each) for each in self.classes_.tolist()]
        if len(set(map(label_key, texts)) - {""}) < len(texts):
            raise error(
                "bad-labels", "class labels must not be blank, or differ only in letter case or spaces"
            )
        self._learn(X, y, Column.of(texts).take(codes), groups, task="classification")
        self._places = Column.of(texts).match(self.model_.definition.visible_outputs[0].classes)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class. If any row is undecided, the array holds objects, with None there."""
        answer = self._answer(X)
        labels = self.classes_[np.argsort(self._places)][answer.class_indices]
        return np.asarray(
            labels if answer.decided.all() else np.where(answer.decided, labels, np.array(None))
        )

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Row by `classes_`, for rules that add points; NaN where a cell leaves it open."""
        return self._scores(X)

    @available_if(lambda classifier: not _gives_probabilities(classifier))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """Scores that are not probabilities: row by `classes_`, or the second class's lead over the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, with an undecided row counted as wrong."""
        check_consistent_length(X, y, sample_weight)
        return float(np.average(self.predict(X) == column_or_1d(y), weights=sample_weight))

    def _scores(self, X: Any) -> Floats:
        return np.asarray(self._answer(X).scores)[:, self._places]


class FuzzyRegressor(RegressorMixin, _FuzzyEstimator):  # type: ignore[misc]
    """Learns a rule file that gives a number. Its parameters and attributes are as for FuzzyClassifier."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows that share a value of `groups` stay together in the method's own splits."""
        return self._learn(X, y, Column(_target(y, dtype=np.float64)), groups, task="regression")

    def predict(self, X: Any) -> Floats:
        """Each row's number, or NaN if it is undecided."""
        return self._answer(X).values


def _target(y: Any, dtype: type | None) -> NDArray[Any]:
    return np.asarray(check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=dtype, input_name="y"))
