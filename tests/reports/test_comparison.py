"""Runs side by side."""

import pytest

import galaxy_gui as gx
from galaxy_gui.api.reporting import document_of
from galaxy_gui.api.result import list_scores
from galaxy_gui.evaluation.costs import loss_matrices
from galaxy_gui.registry import parse
from galaxy_gui.reports.comparison import distinguishing_names
from tests.helpers import table


@pytest.mark.parametrize(
    ("specs", "names"),
    [
        (["c45 min_leaf=5", "knn"], ["c45 min_leaf=5", "knn"]),
        (["knn k=1 normalize=false", "knn k=3 normalize=false"], ["knn k=1", "knn k=3"]),
        (["kmeans seed=2", "kmeans seed=2 centres=1;2"], ["kmeans", "kmeans centres=1;2"]),
        (["kmeans k=2 ignore=a", "kmeans k=4"], ["kmeans k=2 ignore=a", "kmeans k=4"]),
    ],
)
def test_names_have_the_options_that_differ_and_no_empty_lists(specs, names):
    assert distinguishing_names([parse(spec) for spec in specs]) == names


def ranked(*results):
    """The table of scores, by column."""
    names = [str(number) for number in range(len(results))]
    view, _ = type(results[0]).comparison(names, results)[0].views()
    return {column.heading: list(column.values) for column in view.columns}, view.caption


def test_regressions_are_ranked_by_error_and_not_by_correlation():
    train = table(x=[0, 1, 2, 3], y=[0, 10, 20, 30])
    test = table(x=[4, 5, 6, 7], y=[28, 29, 30, 31])
    line, near = (gx.evaluate(train, spec, test=test) for spec in ("linear", "knn"))
    assert line.scores.correlation == pytest.approx(1)
    columns, caption = ranked(line, near)
    assert columns["Run"] == ["1", "0"] and caption == "Ranked by: Root mean squared error."
    assert near.headline()[0].value == list_scores([line, near])[1].value == pytest.approx(1.5**0.5)


def test_regressions_in_different_units_are_ranked_by_r_squared():
    small, large = table(x=[0, 1, 2, 3], y=[0, 1, 0, 1]), table(x=[0, 1, 2, 3], z=[0, 1000, 2100, 3000])
    columns, _ = ranked(*(gx.evaluate(data, "linear", test="train") for data in (small, large)))
    assert columns["Run"] == ["1", "0"] and list(columns)[1] == "R squared"


SICK = table(x=[0] * 10, y=["well"] * 8 + ["ill"] * 2)


def careful(loss):
    return f"min-cost learner=zeror losses=0,1;{loss},0"


def on_sick(*specs):
    assert SICK.schema.target.labels == ("well", "ill")
    return [gx.evaluate(SICK, spec, test="train") for spec in specs]


def test_every_run_is_priced_by_the_loss_matrix_and_the_cheapest_comes_first():
    plain, cheap = on_sick("zeror", careful(10))
    columns, _ = ranked(plain, cheap)
    assert (columns["Run"], columns["Mean cost"], columns["Accuracy"]) == (["1", "0"], [0.8, 2], [0.2, 0.8])
    assert "Weighted F-measure" in columns
    assert [figure.value for figure in list_scores([plain, cheap])] == [2, 0.8]
    assert (plain.headline()[0].label, cheap.headline()[0].label) == ("Accuracy", "Mean cost")
    tables = [block for block in document_of([plain, cheap]).blocks if "Run" in getattr(block, "headings", ())]
    assert [row[1] for row in tables[0].rows] == ["0.8", "2"]


def test_different_matrices_each_price_every_run_and_the_first_ranks():
    columns, caption = ranked(*on_sick("zeror", careful(10), careful(2)))
    assert columns["Mean cost by 0,1;10,0"] == [0.8, 2, 2]
    assert columns["Mean cost by 0,1;2,0"] == [0.8, 0.4, 0.4]
    assert "loss matrix 0,1;10,0" in caption


def test_a_matrix_is_matched_by_label_and_prices_no_other_class():
    (cheap,) = on_sick(careful(10))
    turned = gx.evaluate(table(x=[0] * 10, y=["ill"] * 2 + ["well"] * 8), "zeror", test="train")
    assert ranked(turned, cheap)[0]["Mean cost"] == [0.8, 2]
    other = gx.evaluate(table(x=[0, 0], z=["p", "q"]), "zeror", test="train")
    assert list(ranked(cheap, other)[0])[1] == "Accuracy"


def test_a_matrix_is_found_inside_a_wrapper_unless_every_mistake_costs_1():
    specs = ("min-cost losses=0,1;1,0", f'min-cost learner="{careful(5)}"', careful(5), "zeror")
    assert loss_matrices(map(parse, specs)) == [((0, 1), (5, 0))]


def test_a_run_is_named_from_the_nearest_defaults():
    specs = ["FPGrowth", "SMO", "SMO -C 2", "svm", "RandomForest -I 10", "J48", "bagging learner=SMO"]
    names = ["FPGrowth", "SMO cost=1", "SMO cost=2", "svm", "RandomForest trees=10", "c45", "bagging learner=SMO"]
    assert distinguishing_names([parse(spec) for spec in specs]) == names
