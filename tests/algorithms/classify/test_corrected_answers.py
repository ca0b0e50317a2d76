"""log-class and calibrated, which correct another learner's answers."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import galaxy_gui as gx


def prices(rows=3000, noise=0.8, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 3, rows)
    return pd.DataFrame({"x": x, "price": np.exp(1 + x + random.normal(0, noise, rows))})


def answers(spec, frame, asked=None):
    return gx.train(frame, spec).predict(frame if asked is None else asked)["predicted"].to_numpy()


def test_the_median_is_the_plain_fit_of_the_logarithm_undone():
    frame = prices()
    line = np.polyfit(frame.x, np.log(frame.price), 1)
    np.testing.assert_allclose(answers("log-class aim=median", frame), np.exp(np.polyval(line, frame.x)))


def test_the_mean_of_a_lognormal_class_is_found():
    middle = pd.DataFrame({"x": [1.5]})
    assert answers("log-class", prices(), middle)[0] == pytest.approx(np.exp(2.5 + 0.8**2 / 2), rel=0.06)


def test_the_correction_comes_from_rows_that_a_flexible_learner_has_not_seen():
    fresh = prices(seed=1)
    found = answers("log-class learner=(regression-tree min_leaf=3 max_depth=none)", prices(), fresh)
    assert found.mean() == pytest.approx(fresh.price.mean(), rel=0.08)


@pytest.mark.parametrize("change", [lambda y: (y - 8).clip(lower=0), lambda y: y - 30, lambda y: -y])
def test_zeros_and_negatives_are_learned_in_any_unit(change):
    frame = prices().assign(price=lambda rows: change(rows.price))
    found = answers("log-class", frame)
    assert found.min() >= frame.price.min()
    assert abs(found.mean() - frame.price.mean()) < 0.05 * frame.price.std()
    np.testing.assert_allclose(answers("log-class", frame.assign(price=frame.price / 1000)), found / 1000, atol=1e-9)


def test_one_odd_input_gives_no_huge_answer_unless_a_trend_is_asked_for():
    frame, far = prices(noise=0), pd.DataFrame({"x": [30.0]})
    assert answers("log-class", frame, far)[0] < 1.1 * frame.price.max()
    assert answers("log-class bounded=false", frame, far)[0] == pytest.approx(np.exp(31))
    assert gx.evaluate(frame, "log-class", test="cv:3").to_dict()["r2"] == pytest.approx(1)


def overconfident(rows, seed):
    """Naive Bayes counts the one input four times."""
    random = np.random.default_rng(seed)
    is_yes = random.random(rows) < 0.5
    x = random.normal(is_yes - 0.5)
    return pd.DataFrame(dict.fromkeys("abcd", x) | {"class": pd.Categorical(np.where(is_yes, "yes", "no"))})


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_calibration_finds_the_true_probabilities(method):
    train, test = overconfident(4000, 0), overconfident(500, 1)
    plain, mended = (
        gx.train(train, spec).predict(test)["p(yes)"] for spec in ("naive-bayes", f"calibrated method={method}")
    )
    assert abs(plain - expit(test.a)).mean() > 0.15
    assert abs(mended - expit(test.a)).mean() < 0.03
    assert (np.diff(logit(mended[np.argsort(plain)])) >= 0).all()


def test_calibration_keeps_a_subjects_rows_together():
    """Each subject's class is a coin toss, which only its own rows give away."""
    random = np.random.default_rng(0)
    subjects = pd.DataFrame({"who": [f"s{n}" for n in range(200)], "x": random.random(200)})
    frame = subjects.assign(label=random.choice(["a", "b"], 200)).loc[np.repeat(range(200), 4)]
    model = gx.train(gx.load(frame, target="label", ignore=["who"]), "calibrated learner=(knn k=1)", groups="who")
    assert abs(model.predict(frame)["p(a)"] - 0.5).max() < 0.15
