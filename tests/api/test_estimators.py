import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import fuzzcli
from fuzzcli import FuzzyClassifier, FuzzyRegressor
from fuzzcli.learn.method import METHOD_NAMES

IRIS = load_iris(as_frame=True)


@parametrize_with_checks([FuzzyClassifier(), FuzzyRegressor()])
@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_the_rule_text_is_the_model_and_keeps_the_names(method):
    classifier = FuzzyClassifier(method).fit(IRIS.data, IRIS.target * 10)
    assert '"petal ' in classifier.rules_
    assert classifier.score(IRIS.data, IRIS.target * 10) > 0.9
    from_text = fuzzcli.parse(classifier.rules_).predict(IRIS.data)
    copy = pickle.loads(pickle.dumps(classifier))
    assert [None if each is None else str(each) for each in copy.predict(IRIS.data)] == from_text.tolist()
    assert hasattr(classifier, "predict_proba") != hasattr(classifier, "decision_function")


def test_a_pipeline_can_be_searched():
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), FuzzyClassifier())
    search = GridSearchCV(pipeline, {"fuzzyclassifier__max_rules": [1, 6]}, cv=3).fit(IRIS.data, IRIS.target)
    assert search.best_params_ == {"fuzzyclassifier__max_rules": 6}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_an_unseen_category_is_undecided_and_counts_as_wrong(frame):
    classifier = FuzzyClassifier().fit(frame({"colour": ["red", "blue"] * 30}), [True, False] * 30)
    new = frame({"colour": ["Red", "blue", "green"]})
    assert classifier.predict(new).tolist() == [True, False, None]
    assert classifier.status(new).tolist() == ["ok", "ok", "bad_value: colour"]
    assert classifier.score(new, [True, False, False]) == pytest.approx(2 / 3)


def test_probabilities_follow_the_order_of_classes():
    x, labels = np.arange(90.0)[:, None] / 7, np.repeat(["b", "10", "Z"], 30)
    classifier = FuzzyClassifier().fit(x, labels)
    assert classifier.classes_[classifier.predict_proba(x[15::30]).argmax(axis=1)].tolist() == [
        "b",
        "10",
        "Z",
    ]
