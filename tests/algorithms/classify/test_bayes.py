"""Naive Bayes's other settings, the multinomial model and Bayesian networks."""

import tracemalloc

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.data.sparse import SparseColumn
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.testing import check_algorithm
from galaxy_gui.testing.data import a_fold, mixed, sparse_and_plain, table

SEARCH = "BayesNet -Q weka.classifiers.bayes.net.search.local."


@pytest.mark.parametrize(
    ("name", "spec", "rmse"),
    [
        ("glass", "NaiveBayes -K", 0.326659457),
        ("iris", "NaiveBayesUpdateable -K", 0.150272352),
        ("glass", "NaiveBayes -D", 0.248593229),
        ("glass", "NaiveBayesMultinomial", 0.291943857),
        ("glass", SEARCH + "K2 -- -P 3 -N -S MDL", 0.253422890),
        ("glass", SEARCH + "TAN -- -S BDeu", 0.250102304),
        ("vote", SEARCH + "K2 -- -P 3 -S AIC -E SimpleEstimator -- -A 2", 0.190739096),
        ("vote", SEARCH + "TAN", 0.209521829),
    ],
)
def test_five_folds_give_wekas_error(name, spec, rmse):
    assert gx.evaluate(gx.sample(name), spec, test="cv:5", seed=7).to_dict()["rmse"] == pytest.approx(rmse, abs=1e-8)


@pytest.mark.parametrize("spec", ["NaiveBayes -K", "NaiveBayes -D", "bayes-net search=tan"])
def test_other_settings_keep_the_contract(spec, qapp):
    check_algorithm(spec)


def test_tan_has_wekas_network_and_scores(shared):
    model = gx.train(gx.load(shared / "data/arff/weather.nominal.arff"), SEARCH + "TAN").model
    parents = [["play", "temperature"], ["play"], ["play", "temperature"], ["play", "outlook"], []]
    assert list(model.facts()["parents"].values()) == parents
    scores = [-67.412084, -127.335890, -111.247547, -72.981216, -101.981216]
    assert list(model.facts()["log_scores"].values()) == pytest.approx(scores)


def test_a_network_learns_what_naive_bayes_cannot_and_shows_its_table():
    data = table(a=list("ppqq") * 5, b=list("rsrs") * 5, y=list("nyyn") * 5)
    assert gx.evaluate(data, "BayesNet", test="train").to_dict()["accuracy"] == 0.5
    model = gx.train(data, "bayes-net").model
    shown = model.views(data)[0].explain(1)
    assert shown.title == "P(b | y, a)"
    assert [column.text(1) for column in shown.columns] == ["n", "q", "0.083", "0.917", "5"]
    formulas = model.explain_row(data.take([3])).steps[0].formulas
    assert formulas[2] == "P(b = s | y = n, a = q) = (5 + 0.5) / (5 + 2 × 0.5) = 0.9167"


@pytest.mark.parametrize("search", ["k2", "tan"])
def test_a_parent_that_needs_a_huge_table_is_passed_over_with_a_note(search):
    names = [f"n{row}" for row in range(1500)]
    model = gx.train(table(a=names, b=names[::-1], y=["p", "q"] * 750), f"bayes-net search={search}").model
    assert model.facts()["parents"]["b"] == ["y"]
    assert "were not tried" in str(model.notes[0])


@pytest.mark.parametrize("flags", ["-Q weka.classifiers.bayes.net.search.global.K2", "-S BEST", "-E BMAEstimator"])
def test_other_searches_and_estimators_are_refused(flags):
    with pytest.raises(gx.GalaxyError, match="cannot take"):
        registry.parse(f"BayesNet {flags}")


def test_words_are_weighed_as_in_the_textbook():
    """Manning, Raghavan and Schütze's example 13.1, whose prior is not smoothed."""
    words = {"chinese": [2, 2, 1, 1, 3], "beijing": [1, 0, 0, 0, 0], "shanghai": [0, 1, 0, 0, 0]}
    words |= {"macao": [0, 0, 1, 0, 0], "tokyo": [0, 0, 0, 1, 1], "japan": [0, 0, 0, 1, 1]}
    data = table(**words, y=["china"] * 3 + ["other", None])
    model = gx.train(data, "multinomial-bayes").model
    products = np.array([4 / 6 * (3 / 7) ** 3 / 14**2, 2 / 6 * (2 / 9) ** 5])
    working = model.explain_row(data.take([4]))
    assert working.answer == pytest.approx(products / products.sum())
    assert list(working.steps[0].views[0].columns[0].values) == ["chinese", "tokyo", "japan"]
    assert [plot.y.labels[0] for plot in model.views(data)[0].plots] == ["chinese", "tokyo"]


def test_free_text_is_refused_with_a_step_that_counts_its_words(shared):
    texts = gx.load(shared / "data/real/sms.tsv")
    step = registry.parse("multinomial-bayes").refusal(texts).fix.step
    assert gx.evaluate(texts, "multinomial-bayes", filters=[step], test="cv:3").to_dict()["accuracy"] > 0.98


def test_negative_counts_are_refused():
    with pytest.raises(gx.GalaxyError, match="“x” has numbers below 0"):
        gx.train(table(x=[1, -1], y=["a", "b"]), "multinomial-bayes")


@pytest.mark.parametrize("spec", ["naive-bayes", "NaiveBayes -K", "multinomial-bayes", "oner", "bayes-net"])
def test_sparse_columns_give_the_answers_of_plain_ones(spec):
    data = mixed(200, numeric=5, nominal=0, missing=0.1).replace(weights=np.arange(200) % 7 / 3)
    sparse, plain = sparse_and_plain(data.with_values((index, abs(data.column(index))) for index in range(5)))
    sparse = sparse.with_values([(2, plain.column(2))])
    found, wanted = (registry.parse(spec).fit(a_fold(each)).scores(each) for each in (sparse, plain))
    np.testing.assert_allclose(found, wanted, atol=1e-10)


@pytest.mark.parametrize("spec", ["naive-bayes", "multinomial-bayes"])
def test_sparse_columns_are_not_spread_out(spec):
    rows, words, learner = 20_000, 500, registry.parse(spec)
    columns = [SparseColumn(rows, np.arange(word, rows, 1000, dtype=np.int32), np.ones(20)) for word in range(words)]
    attributes = [gx.Attribute(f"w{word}") for word in range(words)]
    data = gx.Dataset(
        [*attributes, gx.Attribute("y", Kind.NOMINAL, ("a", "b"), Role.CLASS)], [*columns, np.arange(rows) % 2]
    )
    learner.fit(data.replace()).scores(data)
    tracemalloc.start()
    try:
        learner.fit(data).scores(data)
        assert tracemalloc.get_traced_memory()[1] < rows * words
    finally:
        tracemalloc.stop()
