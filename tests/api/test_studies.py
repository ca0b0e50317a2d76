import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.api.studies.ranges import numeric_options, trial_values
from galaxy_gui.api.typed_rows import explain_matrix, typed_value
from tests.helpers import mixed, table


def test_a_sweep_gives_what_separate_runs_give():
    data = gx.sample("two-clouds")
    swept = gx.sweep(gx.evaluate(data, "knn", seed=4), "k", [15, 1]).to_dict()
    separate = [gx.evaluate(data, f"knn k={k}", seed=4).to_dict()["accuracy"] for k in (1, 15)]
    assert swept["Cross-validated"] == pytest.approx(separate)
    assert swept["On training rows"][0] == 1 > swept["On training rows"][1]


def test_studies_refit_the_steps_in_each_fold():
    random = np.random.default_rng(0)
    noise = table(**{f"x{n}": random.normal(size=60) for n in range(600)}, y=["a", "b"] * 30)
    curve = gx.learning_curve(gx.evaluate(noise, "naive-bayes", filters=["select top=20"])).to_dict()
    assert curve["Cross-validated"][-1] < 0.7 < 0.9 < curve["On training rows"][-1]


def test_a_learning_curve_ends_at_the_runs_own_score():
    result = gx.evaluate(gx.sample("cpu"), "linear")
    curve = gx.learning_curve(result).to_dict()
    assert curve["Cross-validated"][-1] == pytest.approx(result.to_dict()["rmse"])
    assert curve["Training rows"][-1] == 188


@pytest.mark.parametrize("cls", registry.algorithms(), ids=lambda cls: cls.name)
def test_suggested_values_are_allowed_and_varied(cls):
    for field in (option.field for option in numeric_options(cls())):
        values = trial_values(field, field.default)
        assert [field.checked(value) for value in values] == sorted(set(values))
        assert len(values) > 1


def test_a_sweep_reaches_a_members_option_unless_it_is_tuned():
    data = gx.sample("iris")
    inside = gx.sweep(gx.evaluate(data, "min-cost learner=c45"), "learner.min_leaf", [2, 60]).to_dict()
    alone = gx.sweep(gx.evaluate(data, "c45"), "min_leaf", [2, 60]).to_dict()
    assert inside["Cross-validated"] == alone["Cross-validated"]
    assert len(set(alone["Cross-validated"])) == 2
    paths = {option.path for option in numeric_options(registry.parse("tune search=min_leaf=1,2"))}
    assert paths & {"learner.confidence", "learner.min_leaf"} == {"learner.confidence"}


def test_importance_is_measured_on_held_out_rows():
    random = np.random.default_rng(0)
    signal, noise = random.normal(size=(2, 400))
    labels = np.where((signal > 0) ^ (random.random(400) < 0.2), "a", "b").tolist()
    # One neighbour learns the noise by heart, so shuffling it on training rows would look harmful.
    found = gx.importance(gx.evaluate(table(noise=noise, signal=signal, y=labels), "knn")).to_dict()
    assert found["Attribute"] == ["signal", "noise"]
    assert found["Accuracy lost when shuffled"] == pytest.approx([0.18, 0], abs=0.06)


def test_importance_of_a_linear_truth_has_its_known_size():
    x, z = np.random.default_rng(0).normal(size=(2, 2000))
    found = gx.importance(gx.evaluate(table(x=x, z=z, y=3 * x + z), "linear", filters=["standardize"])).to_dict()
    assert found["Error added when shuffled"] == pytest.approx([3 * 2**0.5, 2**0.5], rel=0.05)


def cell_centres(view):
    shape = view.layers[0].values.shape
    axes = (
        low + (np.arange(n) + 0.5) / n * (high - low)
        for (low, high), n in zip((view.x.limits, view.y.limits), shape, strict=True)
    )
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)


def test_regions_are_what_scikit_learn_would_draw():
    data = mixed(80, numeric=4, nominal=0, classes=2)
    view = gx.decision_regions(gx.evaluate(data, "knn k=5 normalize=false"), "x3", "x1")
    peer = KNeighborsClassifier(5).fit(np.c_[data.column("x3"), data.column("x1")], data.target)
    assert (view.layers[0].values.ravel() == peer.predict(cell_centres(view))).all()
    assert "the other 2 are left out" in view.caption


def test_a_slice_holds_the_other_attributes_at_their_median():
    a, b, c = np.random.default_rng(0).exponential(size=(3, 31))
    view = gx.decision_regions(gx.evaluate(table(a=a, b=b, c=c, y=a - b + 10 * c), "linear"), "a", "b", refit=False)
    np.testing.assert_allclose(
        view.layers[0].values.ravel(), cell_centres(view) @ [1, -1] + 10 * np.median(c), atol=1e-6
    )
    assert "median" in view.caption


def test_regions_over_categories_and_the_best_pair():
    assert gx.decision_regions(gx.evaluate(gx.sample("weather.nominal"), "c45"), "outlook", "windy").layers[
        0
    ].values.shape == (3, 2)
    view = gx.evaluate(gx.sample("iris"), "c45").view("boundary")
    assert (view.x.title, view.y.title) == ("petallength", "petalwidth")


def test_a_few_far_rows_do_not_squeeze_the_regions():
    a, b = np.random.default_rng(0).random((2, 1000))
    a[:3] = 50, 80, 900
    view = gx.decision_regions(gx.evaluate(table(a=a, b=b, y=np.where(a > b, "p", "q").tolist()), "c45"))
    assert view.x.limits[1] < 1.2
    assert view.caption == "3 far points lie beyond the axes."


def test_scores_that_hardly_differ_are_not_stretched():
    chart = gx.sweep(gx.evaluate(gx.sample("iris"), "c45"), "confidence", [0.2, 0.3]).chart
    assert chart.y.limits == pytest.approx((0.945, 0.995))


@pytest.mark.parametrize(
    "steps", [["discretize"], ["impute", "standardize", "select top=2"], ["balance", "discretize"]]
)
def test_a_models_training_rows_are_those_that_its_steps_make(steps):
    data = mixed(90, missing=0.1)
    rows, wanted = gx.evaluate(data, "c45", filters=steps).training_rows, gx.apply_filters(data, steps)
    assert rows.to_pandas().equals(wanted.to_pandas())


def test_neighbourhoods_grow_as_the_formula_says():
    found = gx.neighbourhoods(repeats=5).to_dict()
    for share in ("1%", "10%"):
        assert found[f"Edge for {share}: measured"] == pytest.approx(found[f"Edge for {share}: r^(1/p)"], abs=0.03)
    # On a line, the nearest tenth of the rows lie evenly within 0.05 of the centre.
    assert found["Distance to the nearest 10%"][0] == pytest.approx(0.025, rel=0.15)


def test_bias_and_variance():
    found = gx.bias_and_variance(rows=300, repeats=40).to_dict()
    peak, line = "1-NN, y = exp(−8|x|²)", "Least squares, y = x₁ + noise"
    assert found[f"{peak}: Mean squared error"] == pytest.approx(
        np.add(found[f"{peak}: Variance"], found[f"{peak}: Squared bias"])
    )
    assert found[f"{peak}: Squared bias"][0] < 0.01 < 0.95 < found[f"{peak}: Squared bias"][-1]
    # Noise of 0.3 at a point 0.5 from the centre on each of p axes, whose variance is 1/3.
    assert found[f"{line}: Variance"] == pytest.approx(0.09 / 300 * (1 + 0.75 * np.arange(1, 11)), rel=0.7)
    assert max(found[f"{line}: Squared bias"]) < 5e-4


@pytest.mark.parametrize(("shape", "line_suffices"), [("and", True), ("or", True), ("xor", False), ("rings", False)])
def test_which_shapes_a_line_can_divide(shape, line_suffices):
    data = gx.generate(shape, noise=0.03)
    assert (gx.evaluate(data, "linear").to_dict()["accuracy"] == 1) == line_suffices
    assert gx.evaluate(data, "knn").to_dict()["accuracy"] == 1


def test_typed_values_and_matrices():
    schema = gx.sample("weather.numeric").schema
    assert [
        typed_value(schema[name], text)[1]
        for name, text in (("humidity", "70,5"), ("outlook", "Rainy"), ("outlook", "?"))
    ] == [70.5, 2, -1]
    with pytest.raises(gx.GalaxyError, match="cannot be “damp”"):
        typed_value(schema["humidity"], "damp")
    assert (
        explain_matrix("[[25,35],[5,35]]").answer
        == explain_matrix("25 35; 5 35").answer
        == pytest.approx((0.6, 7 / 27))
    )
    for text in ("", "1 2; 3", "1 x; 3 4", "0 0; 0 0", "1 -2; 3 4"):
        with pytest.raises(gx.GalaxyError, match="square table"):
            explain_matrix(text)
