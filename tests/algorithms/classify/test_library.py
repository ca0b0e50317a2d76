import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import skops.io
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import FunctionTransformer, scale
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeRegressor

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.library import adapter, random_forest
from galaxy_gui.algorithms.classify.library.estimator import Estimator
from galaxy_gui.core import memory
from galaxy_gui.core.errors import FileError, LimitError
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table

QUICK = ["logistic", "svm", "random-forest trees=5", "boosting rounds=5 rate=0.5"]


def test_logistic_regression_equals_the_librarys_and_its_table():
    data = mixed(nominal=0, classes=2).replace(weights=np.ones(60))
    x = np.column_stack(data.columns[:-1])
    model, truth = fit("logistic", data), LogisticRegression().fit(scale(x), data.target)
    np.testing.assert_allclose(model.scores(data), truth.predict_proba(scale(x)), atol=1e-9)
    *slopes, intercept = view(model, data, "coefficients").columns[1].values
    np.testing.assert_allclose(x @ slopes + intercept, truth.decision_function(scale(x)), atol=1e-9)


def test_logistic_regression_on_merged_copies_equals_the_librarys_on_all_rows():
    data = mixed(nominal=0).take(np.random.default_rng(0).integers(60, size=5000))
    x = scale(np.column_stack(data.columns[:-1]))
    truth = LogisticRegression().fit(x, data.target).predict_proba(x)
    np.testing.assert_allclose(fit("logistic", data).scores(data), truth, atol=1e-9)


def test_the_svm_decides_as_the_librarys():
    data = mixed(nominal=0)
    x = scale(np.column_stack(data.columns[:-1]))
    assert (
        fit("svm", data).scores(data).argmax(1).tolist() == SVC(break_ties=True).fit(x, data.target).predict(x).tolist()
    )


@pytest.mark.parametrize("classes", [0, 2, 5])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "polynomial"])
def test_the_svms_scores_come_from_the_librarys_margins(kernel, classes):
    data = mixed(200, classes=classes)
    model = fit(f"svm kernel={kernel} degree=3", data)
    live, rows = model.estimator.live, model.rows(data)
    if isinstance(live, SVR):
        expected = model.constant + model.scale * live.predict(rows)
    else:
        margins = live.decision_function(rows)
        expected = softmax(np.column_stack([-margins, margins]) if classes == 2 else margins, axis=1)
    np.testing.assert_allclose(model.scores(data), expected, atol=1e-9)


def test_an_svm_without_support_vectors_answers_with_a_constant():
    data = mixed(classes=0)
    assert len(set(fit("svm epsilon=100", data).scores(data))) == 1


@pytest.mark.parametrize("classes", [0, 2, 5])
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 5, 60)], ids=["even", "weighted"])
@pytest.mark.parametrize(("depth", "leaf"), [(None, 1), (3, 4)])
def test_a_forest_grown_in_groves_is_the_librarys_whole_forest(classes, missing, weights, depth, leaf, monkeypatch):
    monkeypatch.setattr(random_forest, "_GROVE_SECONDS", 0.0008)
    data = mixed(classes=classes, missing=missing).replace(weights=weights).weighty()
    model = fit(f"random-forest trees=10 tried=2 seed=7 max_depth={depth} min_leaf={leaf}".lower(), data)
    kind = RandomForestClassifier if classes else RandomForestRegressor
    whole, rows = kind(10, max_features=2, random_state=7, max_depth=depth, min_samples_leaf=leaf), model.rows(data)
    whole.fit(rows, data.target if classes else (data.target - model.constant) / model.scale, data.given_weights)
    expected = whole.predict_proba(rows) if classes else whole.predict(rows)[:, np.newaxis]
    np.testing.assert_array_equal(model.estimator.outputs(rows), expected)


def test_a_fit_of_many_hours_is_refused_with_a_sample_that_is_accepted():
    data, learner = mixed(1000).take(np.arange(1_000_000) % 1000), registry.parse("svm")
    with pytest.raises(LimitError, match=r"about \d+ hours") as caught:
        learner.check(data)
    assert learner.refusal(gx.apply_filters(data, [caught.value.fix.step])) is None


@pytest.mark.parametrize("spec", ["logistic", "svm", "boosting", "random-forest trees=5000"])
def test_a_fit_that_would_not_fit_in_memory_is_refused_beforehand(spec, monkeypatch):
    data = mixed(20_000, classes=100)
    monkeypatch.setattr(memory, "room", lambda reusable=0: memory.RESERVE + (20 << 20))
    with pytest.raises(LimitError, match="needs at least"):
        fit(spec, data)


@pytest.mark.parametrize("spec", QUICK)
def test_a_class_absent_from_training_keeps_its_place(spec):
    data = table(x=[0] * 10 + [5] * 10 + [9] * 10, y=["a"] * 10 + ["b"] * 10 + ["c"] * 10)
    scores = fit(spec, data.take([*range(10), *range(20, 30)])).scores(data)
    assert (scores[0].argmax(), scores[-1].argmax(), scores[:, 1].max()) == (0, 2, 0)


@pytest.mark.parametrize("spec", QUICK)
def test_weights_are_heeded(spec):
    data = table(x=[0, 0, 1, 1] * 10, y=list("abab") * 10, weights=np.tile([9, 1, 1, 9], 10))
    assert fit(spec, data).scores(data)[:4].argmax(axis=1).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "x",
    [
        np.arange(20) * 1e-12,
        np.arange(20) / 10 + 1e9,
        [*range(19), 1e12],
        [0, 1e-300, *range(18)],
        np.logspace(-12, 6, 20),
    ],
    ids=["tiny", "offset", "outlier", "near 0", "many sizes"],
)
def test_trees_split_values_that_float32_would_merge(x):
    data = table(x=x, y=[1e9] * 10 + [1e9 + 1] * 10)
    np.testing.assert_allclose(fit("regression-tree", data).scores(data) - 1e9, [0] * 10 + [1] * 10, atol=1e-6)


def test_the_regression_tree_in_words():
    data = table(x=[1, 2, 1, 2, None, None], c=list("pppqpp"), y=[0, 4, 0, 6, 50, 50])
    model = fit("regression-tree min_leaf=1", data)
    lines = [
        "x is known",
        "|   x <= 1.5: 0 (2)",
        "|   x > 1.5",
        "|   |   c = p: 4 (1)",
        "|   |   c = q: 6 (1)",
        "x is missing: 50 (2)",
    ]
    assert "\n".join(lines) in model.text()
    assert view(model, data, "tree").select(3).row_ids.tolist() == [1, 3]
    assert "x > 1.5, for the value 2 c = q" in board(model.explain_row(data.take([3])))


@pytest.mark.parametrize("spec", ["random-forest trees=5", "boosting rounds=5"])
def test_a_worker_process_gives_the_same_model(spec, monkeypatch):
    data = mixed(missing=0.1)
    here = fit(spec, data).scores(data)
    monkeypatch.setattr(adapter, "_LONG_SECONDS", 0)
    np.testing.assert_array_equal(fit(spec, data).scores(data), here)


def looping_tree(live):
    tree = DecisionTreeRegressor().fit(np.eye(live.n_features_in_), np.arange(live.n_features_in_))
    tree.tree_.children_left[0] = 0
    return skops.io.dumps(tree)


@pytest.mark.parametrize(
    "damage",
    [
        lambda live: {"packed": b"not an archive"},
        lambda live: {"packed": skops.io.dumps(FunctionTransformer(print))},
        lambda live: {"packed": looping_tree(live)},
        lambda live: {"probe": np.full((4, 1), 9.0)},
    ],
    ids=["garbage", "untrusted", "unsound", "other answers"],
)
def test_an_estimator_that_cannot_be_loaded_gives_its_spec(damage, tmp_path):
    data = mixed(classes=0)
    trained = gx.train(data, "regression-tree min_leaf=7")
    good = trained.model.estimator
    parts = {"packed": good.packed, "probe": good.probe} | damage(good.live)
    parts["packed"] = np.frombuffer(parts["packed"], np.uint8)
    bad = Estimator(spec=good.spec, version="0.1", width=good.width, **parts)
    replace(trained, model=replace(trained.model, estimator=bad)).save(tmp_path / "m.gxmodel")
    with pytest.raises(FileError, match=r"scikit-learn 0\.1.*regression-tree max_depth=8 min_leaf=7"):
        gx.load_model(tmp_path / "m.gxmodel").predict(data)


def test_listing_the_learners_does_not_import_the_library():
    code = "import sys; from galaxy_gui import registry; registry.parse('svm'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
