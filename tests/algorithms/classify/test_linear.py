import numpy as np
import pytest
from scipy.stats import linregress

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.errors import DataError
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table

RANDOM = np.random.default_rng(0)
A, B, NOISE = RANDOM.normal(size=(3, 40)).round(3)
Y = 2 * A - B + 5 + NOISE


def test_the_line_is_on_the_best_attribute_and_passes_over_labels():
    data = table(label=["p", "q"] * 20, b=B, a=A, y=Y)
    model, truth = fit("simple-linear", data), linregress(A, Y)
    assert model.facts() == {
        "attribute": "a",
        "slope": pytest.approx(truth.slope),
        "intercept": pytest.approx(truth.intercept),
    }
    assert "“label”" in model.notes[0].text
    line = view(model, data, "line").layers[1]
    np.testing.assert_allclose(line.y, truth.intercept + truth.slope * np.array([A.min(), A.max()]))
    assert fit("simple-linear attribute=b", data).facts()["attribute"] == "b"
    with pytest.raises(DataError, match="not a numeric input"):
        fit("simple-linear attribute=label", data)


def test_the_lines_working_and_its_answer_for_a_missing_value():
    data = table(x=[1, 2, 3], y=[2, 4, 9])
    model = fit("simple-linear", data)
    assert "a = Sxy / Sxx = 7 / 2 = 3.5 b = ȳ − a × x̄ = 5 − 3.5 × 2 = -2" in board(model.explain(data))
    assert "3.5 × 3 + (-2) = 8.5" in board(model.explain_row(data.take([2])))
    assert model.scores(table(x=[None], y=[0])).tolist() == [5]


def test_coefficients_and_standard_errors_equal_the_textbook_formulas():
    codes = np.arange(40) % 3
    data = table(a=A, c=["pqr"[code] for code in codes], b=B, y=Y - codes)
    x = np.column_stack([A, codes == 1, codes == 2, B, np.ones(40)])
    inverse = np.linalg.inv(x.T @ x)
    coefficients = inverse @ x.T @ data.target
    variance = ((data.target - x @ coefficients) ** 2).sum() / 35
    terms, values, errors, *_ = view(fit("linear", data), data, "coefficients").columns
    assert terms.values == ["a", "[c = q]", "[c = r]", "b", "(intercept)"]
    np.testing.assert_allclose(values.values, coefficients)
    np.testing.assert_allclose(errors.values, np.sqrt(variance * inverse.diagonal()))


def test_p_equals_scipys():
    data = table(b=B, y=Y)
    assert view(fit("linear", data), data, "coefficients").columns[4].values[0] == pytest.approx(
        linregress(B, Y).pvalue
    )


@pytest.mark.parametrize("twin", [A, 3 * A + 1, A * 1e-12, A + 1e9], ids=["same", "scaled", "tiny", "offset"])
def test_collinear_columns_share_their_effect(twin):
    plain, doubled = table(a=A, b=B, y=Y), table(a=A, b=B, twin=twin, constant=[7] * 40, y=Y)
    alone, model = fit("linear", plain), fit("linear", doubled)
    np.testing.assert_allclose(model.scores(doubled), alone.scores(plain), atol=1e-5)
    assert model.facts()["coefficients"]["a"] == pytest.approx(alone.facts()["coefficients"]["a"] / 2)
    errors = {"a": None, "b": pytest.approx(alone.facts()["standard_errors"]["b"]), "twin": None}
    assert model.facts()["standard_errors"] == errors
    assert "“a”, “twin”" in model.notes[0].text


def test_nearly_collinear_columns_keep_their_digits():
    year = np.arange(1990.0, 2021)
    data = table(x=year, x2=year**2, x3=year**3, y=(year - 2000) ** 3)
    assert fit("linear", data).facts()["coefficients"] == pytest.approx({"x": 1.2e7, "x2": -6000, "x3": 1}, rel=1e-6)


@pytest.mark.parametrize("spec", ["simple-linear", "linear"])
@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_units_and_offsets_change_nothing(spec, unit, offset):
    plain, moved = table(a=A, b=B, y=Y), table(a=A * unit + offset, b=B, y=Y * unit + offset)
    np.testing.assert_allclose(
        (fit(spec, moved).scores(moved) - offset) / unit, fit(spec, plain).scores(plain), atol=1e-5
    )


@pytest.mark.parametrize(("rows", "columns"), [(8, 30), (140_000, 2)])
def test_wide_and_long_data_get_the_least_error(rows, columns):
    data = mixed(rows, numeric=columns, nominal=0, classes=0)
    x = np.column_stack([*data.columns[:-1], np.ones(rows)])
    np.testing.assert_allclose(fit("linear", data).scores(data), x @ np.linalg.lstsq(x, data.target)[0], atol=1e-9)


@pytest.mark.parametrize("name", ["two-clouds", "iris"])
def test_it_classifies_by_fitting_zeros_and_ones(name):
    data = gx.sample(name)
    x = np.column_stack([*data.columns[:-1], np.ones(len(data))])
    fitted = x @ np.linalg.lstsq(x, np.eye(data.target.max() + 1)[data.target])[0]
    assert fit("linear", data).scores(data).argmax(axis=1).tolist() == fitted.argmax(axis=1).tolist()


def test_a_rows_terms_add_up():
    data = table(a=[0, 1, 0, 2], b=[0, 0, 1, 3], y=[1, 3, 0, 2])
    working = board(fit("linear", data).explain_row(data.take([3])))
    assert "a: 2 × 2 = 4 b: -1 × 3 = -3 4 + (-3) + 1 = 2" in working


def left_out_one_by_one(data, spec):
    rows = np.arange(len(data))
    return np.concatenate([fit(spec, data.take(rows[rows != row])).scores(data.take([row])) for row in rows])


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(("spec", "missing"), [("linear", 0), ("linear", 0.1), ("linear ridge=5", 0)])
def test_leave_one_out_is_that_of_fitting_again(spec, missing, classes):
    data = mixed(30, classes=classes, missing=missing)
    lone = table(None, lone=["only", *["common"] * 29]).items()
    data = data.with_columns([*lone, *data.items()]).replace(weights=np.arange(1, 31) % 4)
    scores = gx.evaluate(data, spec, test="loo").predictions.scores
    np.testing.assert_allclose(scores, left_out_one_by_one(data, spec), atol=1e-9)


def test_leaving_out_needs_a_fit_only_for_a_row_that_alone_has_a_label():
    data = table(c=["only", *["common"] * 39], a=A, y=Y)
    assert registry.parse("linear").left_out_scores(data)[0].tolist() == list(range(1, 40))


@pytest.mark.parametrize("closeness", [1, 1e-7])
@pytest.mark.parametrize(("rows", "labels"), [(140_000, 5), (3000, 45)])
def test_long_data_with_labels_gets_the_plain_solution(rows, labels, closeness):
    random = np.random.default_rng(3)
    a, noise, apart = random.normal(size=(3, rows))
    b, codes, weights = a + closeness * apart, random.integers(labels, size=(3, rows)), random.random(rows)
    y = a - 2 * b + np.sin(codes).sum(axis=0) + noise
    data = table(weights=weights, a=a, b=b, **{f"c{n}": list(map(str, c)) for n, c in enumerate(codes)}, y=y)
    x, roots = np.column_stack([a, b, *np.eye(labels)[codes]]), np.sqrt(weights)
    slopes = np.linalg.lstsq(x * roots[:, np.newaxis], y * roots, rcond=1e-12)[0]
    np.testing.assert_allclose(fit("linear", data).scores(data), x @ slopes, atol=1e-6)


def test_every_minus_in_an_equation_is_the_same_sign():
    text = fit("linear", table(a=A, b=B, y=-2 * A - 3 * B - 1)).text()
    assert "y =\n    −2 × a\n    − 3 × b\n    − 1\n" in text
