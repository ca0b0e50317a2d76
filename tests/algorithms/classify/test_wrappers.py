import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.errors import DataError, LimitError, SpecError
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table

PATIENTS = table(y=["healthy"] * 9 + ["ill"])
UNSMOOTHED = 'min-cost learner="naive-bayes laplace=0"'


@pytest.mark.parametrize(("missed", "answer"), [(8, 0), (9, 0), (10, 1)])
def test_the_least_expected_loss_wins_and_ties_go_to_the_first(missed, answer):
    model = fit(f"{UNSMOOTHED} losses=0,1;{missed},0", PATIENTS)
    assert set(model.decide(model.scores(PATIENTS))) == {answer}
    assert f"loss(healthy) = 0.9 × 0 + 0.1 × {missed} = {missed / 10:g}" in board(model.explain_row(PATIENTS.take([0])))


def test_with_0_1_loss_it_is_the_bayes_classifier():
    data = gx.sample("iris")
    assert (
        gx.evaluate(data, "min-cost").to_dict()["confusion"] == gx.evaluate(data, "naive-bayes").to_dict()["confusion"]
    )


def test_wekas_name_reweights_unless_told_to_decide():
    spec = 'CostSensitiveClassifier -cost-matrix "[0.0 1.0; 27.0 0.0]" -W "naive-bayes laplace=0"'
    np.testing.assert_allclose(fit(spec, PATIENTS).scores(PATIENTS)[0], [0.25, 0.75])
    deciding = f"{UNSMOOTHED} losses=0,1;27,0 all_or_nothing=true resample=as-weka"
    assert registry.parse(f"{spec} -M") == registry.parse(deciding)
    assert fit(deciding, PATIENTS).scores(PATIENTS)[0].tolist() == [0, 1]


def test_a_matrix_of_the_wrong_shape_is_refused():
    with pytest.raises(SpecError, match="as many cells"):
        registry.parse("min-cost losses=0,1;5")
    with pytest.raises(DataError, match="2 by 2, and the class has 3 labels"):
        fit("min-cost losses=0,1;5,0", mixed())


@pytest.mark.parametrize(
    ("learner", "option", "values", "classes"),
    [("oner", "min_bucket", (1, 6, 30), 3), ("linear", "ridge", (0, 5, 500), 0)],
)
def test_tuning_scores_equal_a_cross_validation_of_each_setting(learner, option, values, classes):
    data = mixed(90, classes=classes)
    model = fit(f"tune learner={learner} search={option}={','.join(map(str, values))}", data)
    results = [gx.evaluate(data, f"{learner} {option}={value}", test="cv:5").to_dict() for value in values]
    expected = [1 - result["accuracy"] if classes else result["rmse"] for result in results]
    np.testing.assert_allclose(view(model, data, "settings").columns[-1].values, expected)
    best = f"{option}={values[np.argmin(expected)]}"
    assert model.facts()["tuned"] == best
    np.testing.assert_array_equal(model.scores(data), fit(f"{learner} {best}", data).scores(data))


def test_a_search_is_a_grid_with_ranges():
    data = mixed()
    model = fit('tune search="min_leaf=1..3,9 pruning=none,error-based" measure=log-loss', data)
    plot = view(model, data, "tuning")
    assert plot.x.labels == ("1", "2", "3", "9")
    assert [layer.name for layer in plot.layers] == ["pruning=none", "pruning=error-based", "Chosen"]
    np.testing.assert_array_equal(plot.layers[1].y, model.results[1::2])


def test_a_setting_that_fails_is_passed_over():
    model = fit('tune learner="perceptron restart=false" search=rate=50,0.01', mixed(classes=0))
    assert model.facts()["tuned"] == "rate=0.01"
    assert "diverged" in model.notes[0].text


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ("search=min_laef=1,2", SpecError, "min_leaf"),
        ("search=min_leaf", SpecError, "values to try"),
        ("search=min_leaf=0,1", SpecError, "min_leaf must be"),
        ("search=min_leaf=5..1", SpecError, "5..1"),
        ("search=min_leaf=1..999999999999", LimitError, "1000"),
        ("learner=zeror", SpecError, "which options"),
    ],
)
def test_a_bad_search_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        fit(f"tune {options}", mixed())
