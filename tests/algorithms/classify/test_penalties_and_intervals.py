"""The lasso and the elastic net against scikit-learn, and logistic intervals against worked examples."""

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx


def inputs(rows=300, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 8)) * np.arange(1, 9), columns=list("abcdefgh"))
    return table, 2 * table.a - table.b / 2 + random.logistic(size=rows)


def standardised(values):
    return (values - values.mean()) / values.std(ddof=0)


@pytest.mark.parametrize(("spec", "share"), [("lasso", 1), ("elastic-net lasso_share=0.3", 0.3)])
def test_a_number_is_fitted_as_by_coordinate_descent(spec, share):
    from sklearn.linear_model import ElasticNet

    table, y = inputs()
    theirs = ElasticNet(alpha=0.1, l1_ratio=share, tol=1e-12).fit(standardised(table), standardised(y))
    model = gx.train(table.assign(y=y), f"{spec} penalty=0.1")
    wanted = y.mean() + y.std(ddof=0) * theirs.predict(standardised(table))
    np.testing.assert_allclose(model.predict(table)["predicted"], wanted, atol=1e-5)
    assert model.to_dict()["dropped"] == list(table.columns[theirs.coef_ == 0]) != []


@pytest.mark.parametrize("classes", [2, 3])
def test_a_logistic_fit_meets_the_conditions_of_the_optimum(classes):
    """The loss's slope in a term equals the penalty's where the term is kept, and is smaller where it is dropped."""
    table, y = inputs()
    labels = pd.qcut(y, classes, labels=list("xyz")[:classes])
    model = gx.train(table.assign(y=labels), "elastic-net penalty=0.05")
    misses = pd.get_dummies(labels).to_numpy() - model.predict(table).iloc[:, -classes:].to_numpy()
    weights = model.model.inner.weights
    pulls = (standardised(table).to_numpy().T @ misses / len(y))[:, -weights.shape[1] :]
    kept = weights != 0
    assert kept.any() and not kept.all()
    np.testing.assert_allclose(pulls[kept], 0.025 * (np.sign(weights) + weights)[kept], atol=1e-6)
    assert (abs(pulls[~kept]) <= 0.025 + 1e-6).all()


def test_the_automatic_penalty_beats_least_squares_among_many_useless_inputs():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(1080, 60))).add_prefix("x")
    table["y"] = 2 * table.x0 - table.x1 + random.normal(size=1080)
    lasso, plain = (gx.evaluate(table[:80], spec, test=table[80:]).to_dict() for spec in ("lasso", "linear"))
    assert lasso["rmse"] < 1.25 < 1.6 < plain["rmse"]
    assert len(lasso["model"]["dropped"]) > 35 and not {"x0", "x1"} & set(lasso["model"]["dropped"])


def counted(cells):
    """Rows from {(label, class): count}."""
    rows = [pair for pair, count in cells.items() for _ in range(count)]
    return pd.DataFrame(rows, columns=["group", "y"]).astype("category")


def terms(table, spec="logistic", **options):
    return {
        (each["attribute"], each["label"], each["class"]): each
        for each in gx.train(table, spec, **options).to_dict()["odds_ratios"]
    }


TWO_BY_TWO = {("a", "no"): 30, ("a", "yes"): 10, ("b", "no"): 15, ("b", "yes"): 25}


@pytest.mark.parametrize("spec", ["logistic", "logistic ridge=50", "logistic ridge=0"])
def test_a_two_by_two_table_has_woolfs_interval_whatever_the_ridge(spec):
    found = terms(counted(TWO_BY_TWO), spec)["group", "b", "yes"]
    error = np.sqrt(sum(1 / count for count in TWO_BY_TWO.values()))
    assert found["standard_error"] == pytest.approx(error)
    assert found["odds_ratio_interval"] == pytest.approx(5 * np.exp(np.array([-1.959964, 1.959964]) * error))


def test_each_of_three_classes_has_its_own_interval():
    found = terms(counted(TWO_BY_TWO | {("a", "zed"): 8, ("b", "zed"): 4}))["group", "b", "zed"]
    assert found["unpenalised_coefficient"] == pytest.approx(0, abs=1e-9)
    assert found["standard_error"] == pytest.approx(np.sqrt(1 / 30 + 1 / 15 + 1 / 8 + 1 / 4))


def test_a_label_that_separates_has_no_interval_and_spoils_no_other():
    table = counted(TWO_BY_TWO | {("c", "yes"): 6})
    found = terms(table)
    assert found["group", "c", "yes"]["odds_ratio_interval"] is None
    assert found["group", "b", "yes"]["standard_error"] == pytest.approx(
        terms(counted(TWO_BY_TWO))["group", "b", "yes"]["standard_error"]
    )
    assert "without error, have none: “group”" in " ".join(str(gx.train(table, "logistic")).split())


def test_collinear_and_wholly_separating_numbers_have_no_interval():
    table, y = inputs()
    twice = terms(table.assign(twin=2 * table.a, y=pd.Categorical(y > 0)))
    assert [name for (name, _, _), each in twice.items() if each["p"] is None] == ["a", "twin"]
    assert all(each["p"] is None for each in terms(table.assign(y=pd.Categorical(table.a > 0))).values())


def test_copies_of_a_subjects_row_do_not_narrow_the_interval():
    table = counted(TWO_BY_TWO).assign(who=[f"s{n}" for n in range(80)])
    copies = gx.load(pd.concat([table] * 9), target="y", ignore=["who"])
    single = terms(counted(TWO_BY_TWO))["group", "b", "yes"]["standard_error"]
    assert terms(copies, groups="who")["group", "b", "yes"]["standard_error"] == pytest.approx(single, rel=0.01)
    assert terms(copies, groups=False)["group", "b", "yes"]["standard_error"] == pytest.approx(single / 3)
