"""Least squares on missing, rare and very many labels."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import galaxy_gui as gx
from galaxy_gui import registry
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import table


def houses(seed, rows=1460):
    """Labels with long tails that go missing together, parts that add up to a total, and a class with a skew."""
    random = np.random.default_rng(seed)
    columns = {f"area{n}": random.gamma(2, 200, rows).round() for n in range(12)}
    columns["total"] = columns["area0"] + columns["area1"] + (random.random(rows) < 0.002)
    worth = sum(columns[f"area{n}"] for n in range(6)) / 4000
    columns["area0"] = np.where(random.random(rows) < 0.002, np.nan, columns["area0"])
    for group in range(6):
        luck, is_absent = random.random(rows), random.random(rows) < (0.001, 0.03, 0.9)[group % 3]
        worth -= 0.2 * is_absent
        for member in range(4):
            # Members share their rarest labels' rows.
            codes = np.log(np.where(luck < 0.004, luck, random.uniform(0.004, 1, rows))) // -1.3
            worth += random.normal(0, 0.04, 20)[codes.astype(int)]
            is_lost = is_absent | (random.random(rows) < 0.0005)
            columns[f"kind{group}{member}"] = pd.Series([f"k{code:.0f}" for code in codes]).mask(is_lost)
    return pd.DataFrame(columns).assign(price=1e5 * np.exp(worth + random.normal(0, 0.1, rows)))


def ridge_by_scikit_learn(train, new):
    """The same penalties: 1 for a label, and 0.1 for a standardised number."""
    both = pd.concat([train, new]).drop(columns="price")
    numbers = both.select_dtypes("number")
    known = numbers[: len(train)]
    scaled = ((numbers - known.mean()) / known.std(ddof=0)).fillna(0) * 10**0.5
    x = np.hstack([scaled, pd.get_dummies(both.drop(columns=numbers.columns).fillna("none"))]).astype(float)
    return Ridge(alpha=1).fit(x[: len(train)], train.price).predict(x[len(train) :])


@pytest.mark.parametrize("seed", range(3))
def test_rare_and_missing_labels_score_well(seed):
    """scikit-learn's Ridge scores 0.73 to 0.76 here, and ridge=0 from -85 to 0.55."""
    assert gx.evaluate(houses(seed), "linear", seed=seed + 1).to_dict()["r2"] > 0.7


def test_one_missing_label_does_not_throw_new_rows_far_out():
    train = table(
        cellar=["ok"] * 29 + ["poor"], wiring=["new"] * 28 + [None, "mixed"], price=[98, 99, 101, 102] * 7 + [120, 90]
    )
    new = pd.DataFrame({"cellar": ["poor", "ok", "ok"], "wiring": ["new", "mixed", "new"]})
    assert all(90 < answer < 120 for answer in gx.train(train, "linear").predict(new).iloc[:, -1])
    assert min(gx.train(train, "linear ridge=0").predict(new).iloc[:, -1]) < 0


@pytest.mark.parametrize("streets", [30, 900], ids=["inverse", "conjugate gradients"])
def test_the_answers_are_those_of_ridge_regression(streets, tmp_path):
    frame = houses(0, 1200)
    frame.insert(0, "street", pd.Categorical([f"s{n % streets}" for n in range(1200)]).add_categories("none"))
    gx.train(frame, "linear").save(tmp_path / "m.gxmodel")
    answers = gx.load_model(tmp_path / "m.gxmodel").predict(frame[:200]).iloc[:, -1]
    np.testing.assert_allclose(answers, ridge_by_scikit_learn(frame, frame[:200]), rtol=1e-5)


def test_with_many_rows_the_table_is_close_to_the_plain_one_with_a_label_for_missing():
    random = np.random.default_rng(0)
    x, codes = random.normal(50, 3, 6000), random.integers(3, size=6000)
    y = 2 * x + codes + random.normal(size=6000)
    gappy, named = (table(x=x, c=[("p", "q", last)[code] for code in codes], y=y) for last in (None, "r"))
    ours, plain = (view(fit("linear", data), data, "coefficients").columns for data in (gappy, named))
    assert ours[0].values == ["x", "[c = q]", "[c is missing]", "(intercept)"]
    for column in (1, 2):
        np.testing.assert_allclose(ours[column].values, plain[column].values, rtol=2e-3, atol=4e-3 * (column == 1))
    assert "(XᵀX + Λ)⁻¹" in board(fit("linear", gappy).explain(gappy))


@pytest.mark.parametrize("unit", [1, 1e-200])
def test_more_labels_than_a_dense_matrix_allows_are_fitted(unit):
    codes = np.arange(24_000) % 6000
    data = table(c=[f"c{code}" for code in codes], y=np.sin(codes) * unit)
    np.testing.assert_allclose(fit("linear", data).scores(data), 0.8 * data.target, atol=1e-3 * unit)


def test_a_ridge_of_0_and_specs_stored_by_version_1_have_no_penalty():
    for spec in ("LinearRegression -S 1 -C -R 0", "linear ridge=0 selection=none drop_collinear=false"):
        assert registry.parse(spec) == registry.parse("linear ridge=0") != registry.parse("linear")
