"""Intervals and paired tests, against statsmodels, scipy and brute force."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import galaxy_gui as gx
from galaxy_gui.evaluation.influence import influences
from galaxy_gui.evaluation.measures import MEASURES, Scorer
from galaxy_gui.reports.differences import holm

COSTS = ((0, 1, 2), (3, 0, 1), (5, 2, -1))


def noisy(rows, classes=2, seed=0, **more):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows))
    y = x + random.normal(size=rows)
    labels = pd.qcut(y, classes, list("abc"[:classes])) if classes else y
    return gx.load(pd.DataFrame({"x": x.round(1), "z": z, **more, "y": labels}), target="y")


@pytest.mark.parametrize("name", MEASURES)
def test_an_influence_is_the_scores_slope_along_the_rows_weight(name):
    cases = [(3, None), (3, 1), (2, None)] * MEASURES[name].for_classes + [(0, None)] * MEASURES[name].for_numbers
    for classes, code in cases:
        answers = gx.evaluate(noisy(40, classes), "knn k=7", test="cv:2").predictions
        answers = replace(answers, weights=np.random.default_rng(1).uniform(0.5, 2, 40))
        losses = tuple(row[:classes] for row in COSTS[:classes])
        scorer = Scorer(name, answers.target.labels, 0 if MEASURES[name].needs_label and not code else code, losses)
        scores = [
            [scorer.of(replace(answers, weights=answers.weights * (1 + step * row))) for row in np.eye(40)[:12]]
            for step in (1e-5, -1e-5)
        ]
        assert influences(scorer, answers)[:12] == pytest.approx(np.subtract(*scores) / 2e-5, abs=1e-7)


@pytest.mark.parametrize("rows", [30, 400])
def test_on_a_test_file_the_intervals_are_the_textbooks(rows):
    result = gx.evaluate(noisy(200), "naive-bayes", test=noisy(rows, seed=1))
    right = int(result.scores.confusion.correct)
    wilson = stats.binomtest(right, rows).proportion_ci(method="wilson")
    assert result.to_dict()["intervals"]["accuracy"] == pytest.approx(list(wilson))
    result = gx.evaluate(noisy(200, 0), "linear", test=noisy(rows, 0, seed=1))
    errors = abs(result.predictions.predicted - result.predictions.actual)
    expected = stats.ttest_1samp(errors, 0).confidence_interval()
    assert result.to_dict()["intervals"]["mae"] == pytest.approx(list(expected))


def test_a_perfect_score_is_not_certain_and_a_training_score_has_no_interval():
    data = gx.load(pd.DataFrame({"x": ["p", "q"] * 10, "y": ["a", "b"] * 10}))
    wilson = stats.binomtest(20, 20).proportion_ci(method="wilson")
    assert gx.evaluate(data, "oner").headline()[0].interval == pytest.approx(tuple(wilson))
    assert gx.evaluate(data, "oner", test="train").headline()[0].interval is None


def test_groups_count_once_each_and_folds_widen_the_interval():
    random = np.random.default_rng(0)
    patients = np.repeat(np.arange(12), 25)
    frame = pd.DataFrame({"x": random.normal(size=300), "patient": patients})
    frame["y"] = random.normal(size=12)[patients] * 3 + random.normal(size=300)
    result = gx.evaluate(gx.load(frame, target="y"), "zeror", test="cv:4", groups="patient", measure="mae")
    errors = abs(result.predictions.predicted - result.predictions.actual)
    low, high = stats.ttest_1samp(errors.reshape(12, 25).mean(axis=1), 0).confidence_interval()
    figure = result.headline()[0]
    assert figure.interval[1] - figure.value == pytest.approx((high - low) / 2 * np.sqrt(1 + 4 / 3))


def test_the_paired_test_is_scipys():
    train, test = noisy(200), noisy(300, seed=1)
    runs = [gx.evaluate(train, learner, test=test) for learner in ("naive-bayes", "knn")]
    expected = stats.ttest_rel(*(1.0 * (run.predictions.predicted == run.predictions.actual) for run in runs))
    found = runs[0].against(runs[1])
    assert found.p == pytest.approx(expected.pvalue)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()), abs=1e-6)
    with pytest.raises(gx.GalaxyError, match="same held-out rows"):
        runs[0].against(gx.evaluate(train, "knn"))


def test_ticked_runs_say_whether_they_differ():
    data = noisy(400)
    tests = {"zeror": "cv:5", "naive-bayes": "cv:5", "naive-bayes laplace=2": "cv:5", "knn": "split:50"}
    runs = [gx.evaluate(data, learner, test=test) for learner, test in tests.items()]
    table = type(runs[0]).comparison(list(tests), runs)[0].views()[1]
    assert dict(zip(table.columns[0].values, table.columns[1].values, strict=True)) == {
        "naive-bayes": "best",
        "naive-bayes laplace=2": "no clear difference",
        "knn": "not held out on the same rows",
        "zeror": "really worse",
    }


def test_holm():
    assert holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)
