"""Other people's learners, at their default settings, for `accuracy.py`."""

from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np
from accuracy_folds import Guess, Learner, spread
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from fuzzcli.learn.dataset import Dataset
from fuzzcli.stats.folds import Split


def _encoder(data: Dataset) -> Any:
    categorical = np.array([bool(each.categories) for each in data.inputs])
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ~categorical),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categorical),
    )


def _peer(classifier: Callable[[], Any], regressor: Callable[[], Any]) -> Learner:
    def learn(data: Dataset, split: Split) -> Guess:
        training, test = split
        encoder, estimator = _encoder(data), (classifier if data.output.classes else regressor)()
        inputs = encoder.fit_transform(data.values[training])
        target = data.class_indices if data.output.classes else data.target
        start = process_time()
        estimator.fit(inputs, target[training])
        seconds = process_time() - start
        unseen = encoder.transform(data.values[test])
        if not hasattr(estimator, "predict_proba"):
            return Guess(estimator.predict(unseen), None, seconds)
        probabilities = spread(estimator.predict_proba(unseen), estimator.classes_, data)
        return Guess(estimator.predict(unseen), probabilities, seconds)

    return learn


def _ex_fuzzy() -> Any:
    from ex_fuzzy.classifiers import FuzzyRulesClassifier

    return FuzzyRulesClassifier(random_state=0)


PEERS = {
    "linear": _peer(lambda: LogisticRegression(max_iter=2000), LinearRegression),
    "forest": _peer(
        lambda: RandomForestClassifier(random_state=0), lambda: RandomForestRegressor(random_state=0)
    ),
    "ex-fuzzy": _peer(_ex_fuzzy, LinearRegression),
}
