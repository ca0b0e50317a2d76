import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import galaxy_gui as gx
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.curves import calibration, sweep
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import score
from tests.helpers import table, weka_reference


def predictions(actual, scores, weights):
    classes = scores.shape[1] if scores.ndim == 2 else 0
    return Predictions(
        target=Attribute("y", Kind.NOMINAL if classes else Kind.NUMERIC, tuple("abcdef"[:classes])),
        rows=np.arange(len(actual)),
        actual=actual,
        scores=scores,
        predicted=scores.argmax(axis=1) if classes else scores,
        weights=weights,
        folds=np.zeros(len(actual), np.int32),
        priors=np.full((1, classes or 1), 1 / (classes or 1)),
    )


def tied_predictions(seed, classes=3, rows=60):
    random = np.random.default_rng(seed)
    votes = random.integers(0, 3, (rows, classes)) + np.eye(classes)[np.arange(rows) % classes] * 3
    actual = random.permutation(np.arange(rows) % classes)
    return predictions(actual, votes / votes.sum(axis=1, keepdims=True), random.choice([0.5, 1, 2], rows))


def test_the_courses_three_class_matrix():
    confusion = Confusion(np.array([[10.0, 2, 3], [0, 8, 5], [1, 1, 8]]))
    assert confusion.accuracy == 26 / 38
    assert [cell[0] for cell in (confusion.tp, confusion.fn, confusion.fp, confusion.tn)] == [10, 5, 1, 22]


def test_the_courses_kappa():
    confusion = Confusion(np.array([[25.0, 35], [5, 35]]))
    assert (confusion.accuracy, confusion.chance, confusion.kappa) == pytest.approx((0.6, 0.46, 0.2593), abs=5e-5)


def test_always_healthy_has_undefined_precision_not_zero():
    result = gx.evaluate(table(state=["healthy"] * 99 + ["ill"]), "zeror", test="train")
    figures = result.to_dict()
    ill = figures["per_class"][1]
    assert (figures["accuracy"], figures["kappa"]) == (0.99, 0)
    assert (ill["tp_rate"], ill["fp_rate"], ill["precision"], ill["f1"], ill["mcc"]) == (0, 0, None, None, None)
    assert "undefined" in str(result)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_class_scores_equal_scikit_learns(seed, classes):
    tested = tied_predictions(seed, classes)
    scores, weighted = score(tested), {"sample_weight": tested.weights}
    assert scores.confusion.kappa == pytest.approx(
        metrics.cohen_kappa_score(tested.actual, tested.predicted, **weighted)
    )
    for code in range(classes):
        truth, called, sureness = tested.actual == code, tested.predicted == code, tested.scores[:, code]
        expected = {
            "precision": metrics.precision_score(truth, called, **weighted),
            "recall": metrics.recall_score(truth, called, **weighted),
            "fp_rate": 1 - metrics.recall_score(~truth, ~called, **weighted),
            "f1": metrics.f1_score(truth, called, **weighted),
            "mcc": metrics.matthews_corrcoef(truth, called, **weighted),
            "roc_area": metrics.roc_auc_score(truth, sureness, **weighted),
            "prc_area": metrics.average_precision_score(truth, sureness, **weighted),
        }
        assert {name: scores.per_class()[name][code] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_regression_scores_equal_scikit_learns_at_any_offset(offset):
    random = np.random.default_rng(0)
    actual, weights = random.normal(size=50), random.random(50)
    answers = actual + random.normal(size=50)
    scores = score(predictions(actual + offset, answers + offset, weights))
    covariance = np.cov(actual, answers, aweights=weights)
    assert scores.correlation == pytest.approx(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))
    assert scores.r2 == pytest.approx(metrics.r2_score(actual, answers, sample_weight=weights), abs=1e-6)
    assert scores.errors.mae == pytest.approx(metrics.mean_absolute_error(actual, answers, sample_weight=weights))


def test_a_crisp_classifier_is_one_point_between_the_corners():
    tested = predictions(np.array([0, 0, 0, 0, 1, 1]), np.eye(2)[[0, 0, 0, 1, 0, 1]], np.ones(6))
    curve = sweep(tested, 0)
    assert (curve.fp_rate.tolist(), curve.tp_rate.tolist()) == ([0, 0.5, 1], [0, 0.75, 1])


def test_calibration_pairs_promise_with_outcome():
    sureness = np.array([0.12, 0.18, 0.95, 1.0])
    promised, delivered = calibration(predictions(np.array([0, 1, 0, 0]), np.c_[sureness, 1 - sureness], np.ones(4)), 0)
    assert (promised.tolist(), delivered.tolist()) == (pytest.approx([0.15, 0.975]), [0.5, 1])


@pytest.mark.parametrize(("test", "key"), [("train", "train"), ("cv:10", "cv10"), ("split:66", "split66")])
def test_zeror_gives_wekas_numbers(shared, test, key):
    for name, entry in weka_reference(shared).items():
        expected = entry["learners"]["zeror"][key]
        figures = gx.evaluate(shared / "data" / "arff" / name, "zeror", test=test).to_dict()
        assert figures.get("confusion") == expected.get("confusion")
        for measure in ("mae", "rmse", "rae", "rrse"):
            assert figures[measure] == pytest.approx(expected[measure], rel=1e-9)


def test_the_curves_drawn_have_the_areas_reported():
    result = gx.evaluate(gx.sample("breast-cancer"), "c45")
    reported = result.to_dict()["per_class"][1]
    for key, measure in (("roc", "roc_area"), ("precision-recall", "prc_area")):
        line = result.view(key).layers[-1]
        assert np.trapezoid(line.y, line.x) == pytest.approx(reported[measure])
        assert f"{reported[measure]:.3f}" in line.name
