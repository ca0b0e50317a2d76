"""Properties that hold for many of the learners' models."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from galaxy_gui.core.errors import DataError
from tests.algorithms.classify.reading import board, fit
from tests.helpers import mixed, table

FOR_CLASSES = ["oner", "naive-bayes", "naive-bayes laplace=0", "min-cost", "perceptron activation=step epochs=3"]
FOR_NUMBERS = ["simple-linear"]
FOR_BOTH = ["linear", "LinearRegression", "perceptron epochs=3", "mlp hidden=3,2 epochs=3"]


@pytest.mark.parametrize("spec", FOR_CLASSES + FOR_NUMBERS + FOR_BOTH)
@settings(max_examples=15)
@given(st.integers(1, 30), st.sampled_from([0, 1, 2, 4]), st.sampled_from([0, 0.3, 1]), st.integers(0, 99))
def test_the_working_reaches_the_models_answer(spec, rows, classes, missing, seed):
    classes = 0 if spec in FOR_NUMBERS else classes or 3 * (spec in FOR_CLASSES)
    data = mixed(rows + 1, classes=classes, missing=missing, seed=seed)
    training, row = data.take(range(rows)), data.take([rows])
    model = fit(spec, training)
    working, scores = model.explain_row(row), model.scores(row)
    np.testing.assert_allclose(working.answer, scores.ravel())
    if classes:
        assert working.steps[-1 if "epochs" not in spec else -3].heading.endswith(f"class{model.decide(scores)[0]}")
    assert "nan" not in (board(working) + board(model.explain(training)) + model.text()).split()


@pytest.mark.parametrize(
    ("spec", "damage"),
    [
        ("oner", lambda m: {"rule": replace(m.rule, answers=m.rule.answers + 3)}),
        ("oner", lambda m: {"rule": replace(m.rule, attribute=99)}),
        ("naive-bayes", lambda m: {"estimates": m.estimates[::-1]}),
        ("naive-bayes", lambda m: {"estimates": (replace(m.estimates[0], deviations=np.ones(1)), *m.estimates[1:])}),
        ("linear", lambda m: {"encoding": replace(m.encoding, sources=m.encoding.sources + 9)}),
        ("mlp epochs=0", lambda m: {"network": replace(m.network, weights=m.network.weights[1:])}),
        ("mlp epochs=0", lambda m: {"network": replace(m.network, sizes=(1, 3), weights=np.ones(6))}),
        ("min-cost", lambda m: {"matrix": np.eye(2)}),
    ],
)
def test_a_damaged_model_is_refused_before_a_kernel_sees_it(spec, damage):
    model = fit(spec, mixed())
    with pytest.raises(ValueError, match=r"not|outside"):
        replace(model, **damage(model))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1e-200, 1e200, 1.7e308])
@pytest.mark.parametrize("spec", ["oner", "naive-bayes", "c45", "knn", "simple-linear", "linear", "mlp epochs=50"])
def test_extreme_units_give_the_usual_answers_or_a_reason(spec, unit):
    x = np.sin(np.arange(30)) ** 3
    y = x if "linear" in spec else ["ab"[int(value > 0)] for value in x]
    usual, extreme = table(x=x, y=y), table(x=x * unit, y=y)
    if (spec, unit) == ("knn", 1.7e308) or spec == "simple-linear" or (spec == "naive-bayes" and unit > 1):
        with pytest.raises(DataError, match="The values of “x”"):
            fit(spec, extreme).scores(extreme)
        return
    model = fit(spec, extreme)
    np.testing.assert_allclose(model.scores(extreme), fit(spec, usual).scores(usual), atol=1e-6)
    assert board(model.explain_row(extreme.take([2])))


@pytest.mark.parametrize("spec", ["oner", "id3", "part", "linear", "perceptron epochs=1"])
def test_a_label_that_is_an_interval_follows_its_name_directly(spec):
    text = fit(spec, table(age=["> 28.5", "<= 28.5"] * 4 + ["> 28.5"], y=list("ababababa"))).text()
    assert "age <= 28.5" in text or "age > 28.5" in text
    assert "age =" not in text
