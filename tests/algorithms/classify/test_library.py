import itertools
import subprocess
import sys
import threading

import lightgbm
import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeRegressor

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.library import adapter, openmp
from galaxy_gui.algorithms.classify.library.model import input_matrix
from galaxy_gui.core.errors import LimitError, Stopped
from galaxy_gui.core.runtime import memory
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table

QUICK = ["logistic", "svm", "random-forest trees=5", "boosting rounds=5 rate=0.5"]


def standardised(data):
    return (data.target - data.target.mean()) / data.target.std()


def in_own_units(outputs, data):
    return data.target.mean() + data.target.std() * outputs


def test_logistic_regression_equals_the_librarys_and_its_table():
    data = mixed(nominal=0, classes=2).replace(weights=np.ones(60))
    x = np.column_stack(data.columns[:-1])
    model, truth = fit("logistic", data), LogisticRegression().fit(scale(x), data.target)
    np.testing.assert_allclose(model.scores(data), truth.predict_proba(scale(x)), atol=1e-9)
    *slopes, intercept = view(model, data, "coefficients").columns[2].values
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
    rows, settings = input_matrix(model.encoding, data), {"kernel": kernel.removesuffix("nomial"), "coef0": 1}
    if not classes:
        wanted = (data.target - model.mean) / model.scale
        expected = in_own_units(SVR(**settings).fit(rows, wanted).predict(rows), data)
    else:
        margins = SVC(**settings).fit(rows, data.target).decision_function(rows)
        expected = softmax(np.column_stack([-margins, margins]) if classes == 2 else margins, axis=1)
    np.testing.assert_allclose(model.scores(data), expected, atol=1e-9)


def test_an_svm_without_support_vectors_answers_with_a_constant():
    data = mixed(classes=0)
    assert len(set(fit("svm epsilon=100", data).scores(data))) == 1


@pytest.mark.parametrize(("offset", "unit"), [(0, 0.1), (-3, 0.1), (1e9, 1), (0, 1e-9), (-1e200, 1e199)])
def test_values_on_and_beside_a_threshold_go_the_librarys_way(offset, unit):
    data = table(x=offset + unit * np.arange(0, 80, 2), y=np.arange(40) % 7)
    model = fit("regression-tree max_depth=none min_leaf=1", data)
    cuts = model.trees.thresholds[model.trees.attributes == 0]
    x = np.concatenate([offset + unit * np.arange(80), cuts, np.nextafter(cuts, np.inf)])
    new = table(x=x, y=np.zeros(len(x)))
    truth = DecisionTreeRegressor(random_state=0).fit(input_matrix(model.encoding, data), standardised(data))
    expected = in_own_units(truth.predict(input_matrix(model.encoding, new)), data)
    np.testing.assert_allclose(model.scores(new), expected, atol=1e-9)


@pytest.mark.parametrize(("classes", "objective"), [(0, "regression"), (2, "binary"), (4, "multiclass")])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_boosting_answers_as_lightgbm_does_with_labels_as_categories(classes, objective, missing):
    random = np.random.default_rng(0)
    x = np.column_stack([random.normal(size=1200), *(random.integers(size, size=1200) for size in (2, 5, 40))])
    y = x[:, 0] + x[:, 1] + x[:, 2] % 2 + random.normal(size=40)[x[:, 3].astype(int)]
    x[random.random(x.shape) < missing] = np.nan
    y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)) if classes else y + np.isnan(x[:, 2])
    labels = {f"c{n}": [None if np.isnan(code) else f"{code:02.0f}" for code in x[:, n]] for n in (1, 2, 3)}
    everything = table(x=x[:, 0], **labels, y=list(map(str, y)) if classes else y)
    data, new = everything.part(slice(900)), everything.part(slice(900, None))
    model = fit("boosting rounds=20 min_leaf=10", data)
    assert max(np.diff(model.trees.subset_starts)) > 1

    x = np.column_stack(everything.columns[:-1])
    x[:, 1:] = np.where(x[:, 1:] < 0, [np.nan, 5, 40], x[:, 1:])
    settings = {"objective": objective, "num_class": 4 if classes == 4 else 1, "min_data_in_leaf": 10, "lambda_l2": 1}
    settings |= {"learning_rate": 0.4 / 3, "lambda_l2": 4 / 3} if classes == 4 else {}
    settings |= {"min_data_in_bin": 1, "max_cat_to_onehot": 16, "min_data_per_group": 10, "num_threads": 1}
    rows = lightgbm.Dataset(x[:900], data.target if classes else standardised(data), categorical_feature=[2, 3])
    expected = lightgbm.train(settings | {"verbosity": -1}, rows, 20).predict(x[900:])
    found = model.scores(new)[:, 1] if classes == 2 else model.scores(new)
    np.testing.assert_allclose(found, expected if classes else in_own_units(expected, data), atol=1e-6)


def test_boosting_gives_the_same_trees_as_its_threads_change(monkeypatch):
    data, shares = mixed(8000, classes=2), itertools.cycle([2, 2, 1])
    monkeypatch.setattr(openmp, "own_share", lambda: 1)
    alone = fit("boosting rounds=4", data).scores(data)
    monkeypatch.setattr(openmp, "own_share", shares.__next__)
    np.testing.assert_array_equal(fit("boosting rounds=4", data).scores(data), alone)


def test_boosting_tells_apart_the_labels_of_a_small_table():
    data = table(c=list("abcdef") * 5, y=list("ynynny") * 5)
    np.testing.assert_array_equal(fit("boosting", data).scores(data).argmax(axis=1), data.target)


def test_early_stopping_finds_the_best_round_and_then_fits_all_rows():
    data, learner = mixed(150, classes=0), registry.parse("boosting rounds=25 rate=0.7 min_leaf=2 patience=25")
    train, test = np.arange(100), data.take(np.arange(100, 150))
    models = (fit(f"boosting rounds={rounds} rate=0.7 min_leaf=2", data.take(train)) for rounds in range(1, 26))
    best = 1 + np.argmin([np.square(model.scores(test) - test.target).sum() for model in models])
    assert learner.stopped_early(data, train, np.arange(100, 150))[0].rounds == best < 25
    model = learner.fit(data)
    plain = fit(f"boosting rounds={model.facts()['trees']} rate=0.7 min_leaf=2", data)
    assert f"kept {model.facts()['trees']} of at most 25" in model.notes[0].text
    np.testing.assert_array_equal(model.scores(data), plain.scores(data))


@pytest.mark.parametrize("classes", [2, 4])
def test_boostings_first_step_is_the_rate_times_newtons(classes):
    data = table(x=np.arange(40 * classes) // 40, y=[str(row // 40) for row in range(40 * classes)])
    tree, share = fit("boosting rounds=1 rate=0.3", data).trees.member(0), 1 / classes
    start, newton = (0 if classes == 2 else np.log(share)), 40 * (1 - share) / (40 * share * (1 - share) + 1)
    assert tree.values.max() == pytest.approx(start + 0.3 * newton)


def test_boosting_sends_a_missing_value_that_training_never_had_to_the_larger_branch():
    model = fit("boosting", table(x=[0] * 10 + [1] * 30, y=["a"] * 10 + ["b"] * 30))
    assert model.scores(table(x=[None, None], y=["a", "b"]))[0, 1] > 0.9


def test_boosting_stops_between_rounds(monkeypatch):
    job, rounds, update = gx.Job(), [], lightgbm.Booster.update

    def stop_at_the_third(booster):
        rounds.append(threading.current_thread())
        if len(rounds) == 3:
            job.stop()
        return update(booster)

    monkeypatch.setattr(lightgbm.Booster, "update", stop_at_the_third)
    with job.running(), pytest.raises(Stopped):
        fit("boosting", mixed())
    rounds[0].join()
    assert len(rounds) == 3


def test_boosting_says_what_a_mac_lacks(monkeypatch):
    class Broken:
        def find_spec(self, name, *arguments):
            if name == "lightgbm":
                raise OSError("Library not loaded: libomp.dylib")

    monkeypatch.delitem(sys.modules, "lightgbm")
    monkeypatch.setattr(sys, "meta_path", [Broken(), *sys.meta_path])
    with pytest.raises(gx.GalaxyError, match="brew install libomp"):
        fit("boosting", mixed())


@pytest.mark.parametrize("spec", ["random-forest trees=3 max_depth=2", "boosting rounds=3 max_leaves=3"])
def test_an_ensemble_shows_its_trees_and_each_ones_answer(spec):
    data = mixed(classes=0)
    model = fit(spec, data)
    _, answers, places = model.explain_row(data.take([7])).steps[0].views[0].columns
    parts = [float(answer.removeprefix("y: ")) for answer in answers.values]
    assert (np.mean if "forest" in spec else np.sum)(parts) == pytest.approx(model.scores(data)[7], abs=1e-3)
    for number, place in enumerate(places.values):
        rules = model.member(number).rules_view(data)
        assert [rules.select(n).title for n in range(len(rules)) if 7 in rules.select(n).row_ids] == [place]
    assert view(model, data, "tree").title == "Tree 1 of 3" in model.text()


def test_the_gains_are_the_librarys_importances():
    data = mixed(nominal=0, classes=0)
    truth = DecisionTreeRegressor(max_depth=2).fit(np.column_stack(data.columns[:-1]), data.target)
    gains = fit("regression-tree max_depth=2 min_leaf=1", data).gains[:-1]
    np.testing.assert_allclose(gains / gains.sum(), truth.feature_importances_)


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
    assert "x is known 2 1 x > 1.5 2 1 c = q q 1" in board(model.explain_row(data.take([3])))


@pytest.mark.parametrize("spec", ["svm", "logistic"])
def test_a_worker_process_gives_the_same_model(spec, monkeypatch):
    data = mixed(missing=0.1)
    here = fit(spec, data).scores(data)
    monkeypatch.setattr(adapter, "_LONG_SECONDS", 0)
    np.testing.assert_array_equal(fit(spec, data).scores(data), here)


def test_listing_the_learners_does_not_import_the_library():
    code = "import sys; from galaxy_gui import registry; registry.parse('svm'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
