"""Learners as scikit-learn estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import galaxy_gui as gx


def inputs_and_class(name):
    data = gx.sample(name)
    table, target = data.to_pandas(), data.schema.target.name
    return table.drop(columns=target), table[target]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("spec", "task"), [("c45", None), ("id3", None), ("knn", "regression")])
def test_scikit_learns_own_checks_pass(spec, task):
    check_estimator(gx.as_estimator(spec, task=task))
    check_dataframe_column_names_consistency(spec, gx.as_estimator(spec, task=task))


@pytest.mark.parametrize("name", ["labor", "soybean"])
def test_labels_and_gaps_get_the_answers_that_galaxy_gives(name):
    X, y = inputs_and_class(name)
    expected = gx.train(gx.sample(name), "J48 -C 0.1").predict(X)
    fitted = pickle.loads(pickle.dumps(gx.as_estimator("J48 -C 0.1").fit(X, y)))
    assert fitted.predict(X).tolist() == expected["predicted"].tolist()
    assert np.array_equal(fitted.predict_proba(X), expected[[f"p({label})" for label in fitted.classes_]])


def test_a_regressor_in_a_pipeline_finds_the_least_squares_line():
    X, y = inputs_and_class("cpu")
    pipeline = make_pipeline(StandardScaler(), gx.as_estimator("LinearRegression -S 1 -C", task="regression"))
    assert pipeline.fit(X, y).predict(X) == pytest.approx(LinearRegression().fit(X, y).predict(X), abs=1e-4)


def test_no_column_is_taken_for_an_identifier_or_the_class():
    X = pd.DataFrame({"id": range(1, 41), "y": 0.5}, index=[f"row {n}" for n in range(40)])
    y = (X["id"] > 20).to_numpy()
    assert gx.as_estimator("c45").fit(X, y).predict(X).tolist() == y.tolist()


def test_rows_may_be_lists_of_labels_and_numbers():
    X = [["red", 1.5], ["blue", None], ["red", 2.5], ["blue", 1.0]]
    assert gx.as_estimator("knn").fit(X, [7, 3, 7, 3]).predict([["blue", 1.0], ["red", 2.0]]).tolist() == [3, 7]


def test_steps_are_added_only_for_a_learner_that_needs_them():
    X, y = inputs_and_class("labor")
    assert [step.name for step in gx.as_estimator("c45", filters="normalize").fit(X, y).model_.steps] == ["normalize"]
    assert {step.name for step in gx.as_estimator("id3").fit(X, y).model_.steps} == {"discretize"}


def test_a_search_reaches_members_and_their_options():
    X, y = inputs_and_class("iris")
    grid = {"learner": ["knn"], "learner__k": np.array([3, 120])}
    search = GridSearchCV(gx.as_estimator("bagging bags=2"), grid, error_score="raise").fit(X, y)
    assert search.best_estimator_.model_.algorithm.learner.spec == "knn k=3"
    assert clone(search.best_estimator_).get_params()["learner__k"] == 3
    assert search.best_estimator_.set_params(learner="c45").get_params()["learner__min_leaf"] == 2


def test_all_parameters_can_be_handed_back():
    estimator = gx.as_estimator("vote").set_params(learners__3__k=4)
    copy = gx.as_estimator("c45").set_params(**estimator.get_params())
    assert copy.fit(*inputs_and_class("iris")).model_.algorithm.learners[2].k == 4


def test_the_task_goes_by_what_the_learner_can_do():
    assert is_classifier(gx.as_estimator("knn")) and is_regressor(gx.as_estimator("simple-linear"))
    with pytest.raises(gx.SpecError, match="Choose from: classification"):
        gx.as_estimator("c45", task="regression")
    with pytest.raises(gx.GalaxyError, match='task="regression"'):
        gx.as_estimator("knn").fit([[1], [2]], [0.5, 1.7])


def test_a_mistake_is_both_galaxys_error_and_scikit_learns():
    with pytest.raises(ValueError, match="min_leaf"):
        gx.as_estimator("c45").set_params(min_lief=3)
    with pytest.raises(gx.GalaxyError, match="k must be"):
        gx.as_estimator("knn").set_params(k=0).fit([[1], [2]], [0, 1])
