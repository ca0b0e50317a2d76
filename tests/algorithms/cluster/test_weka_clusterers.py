"""The figures here were printed by WEKA 3.9.7."""

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from tests.helpers import table

# The file, which is clustered without its last attribute; the scheme; the sizes; the log-likelihood.
CASES = [
    ("labor", "EM", [6, 8, 9, 34], -12.3886),
    ("diabetes", "EM", [149, 250, 369], -23.10594),
    ("autompg", "EM -S 3 -X 5", [21, 31, 40, 53, 58, 88, 107], -21.90529),
    ("vote", "EM -N 2 -S 5 -K 3", [203, 232], -7.69067),
    ("labor", "EM -N 4 -I 2 -M 0.01", [6, 7, 15, 29], -16.743),
    ("labor", "Cobweb", [1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 9], None),
    ("labor", "FarthestFirst -N 3 -S 7", [6, 7, 44], None),
    ("labor", "Canopy", [2, 2, 2, 3, 7, 8, 8, 9, 16], None),
    ("cpu", "Canopy -N 8 -S 4", [2, 2, 4, 9, 13, 19, 49, 111], None),
    (
        "autompg",
        "Canopy -t2 0.6 -max-candidates 10 -periodic-pruning 40",
        [18, 32, 34, 36, 36, 39, 46, 48, 51, 58],
        None,
    ),
    ("labor", "MakeDensityBasedClusterer -W weka.clusterers.FarthestFirst -- -N 4", [6, 12, 18, 21], -16.8701),
    ("vote", "SimpleKMeans -N 4 -init 1", [69, 89, 138, 139], None),
    ("cpu", "SimpleKMeans -N 3 -init 3", [11, 29, 169], None),
    ("labor", "HierarchicalClusterer -N 4 -L AVERAGE", [1, 56], None),
    ("labor", "HierarchicalClusterer -N 4 -L MEAN", [4, 13, 14, 26], None),
    ("labor", "HierarchicalClusterer -N 4 -L CENTROID", [3, 5, 12, 37], None),
    ("labor", "HierarchicalClusterer -N 4 -L WARD", [10, 14, 14, 19], None),
    ("labor", "HierarchicalClusterer -N 4 -L ADJCOMPLETE", [1, 1, 55], None),
]
WEATHER = "weather.numeric.arff"


@pytest.mark.parametrize(("file", "scheme", "sizes", "likelihood"), CASES, ids=[f"{c[0]} {c[1]}" for c in CASES])
def test_it_gives_wekas_clusters(shared, file, scheme, sizes, likelihood):
    partition = registry.parse(scheme.replace(" ", " use_class=no ", 1) if " " in scheme else scheme).fit(
        gx.load(shared / "data" / "arff" / f"{file}.arff")
    )
    assert sorted(size for size in np.bincount(partition.labels) if size) == sizes
    assert partition.facts.get("log_likelihood") == (likelihood and pytest.approx(likelihood, abs=1e-5))


@pytest.fixture
def weather(shared):
    return gx.load(shared / "data" / "arff" / WEATHER)


def test_the_report_has_wekas_figures_of_em(weather):
    result = gx.cluster(weather, "EM -N 2 use_class=yes")
    assert result.partition.iterations == 7
    assert all(figure in result.text() for figure in ("3.8732", "12.1632", "76.9173", "5.8302", "8.8773"))


def test_cross_validation_scores_each_number_of_clusters_as_weka_does():
    model = gx.cluster(gx.sample("iris"), "EM -max 3").partition.model
    assert model.trials == pytest.approx((-4.9853460, -2.7321086, -2.2809138))


@pytest.mark.parametrize("spec", ["EM -N 2", "em k=2"])
def test_ems_working_ends_at_the_model(spec):
    result = gx.cluster(gx.sample("iris"), spec)
    (working,), (figures,) = result.working(), result.partition.model.tables()
    assert [step.heading for step in working.steps[:3]] == ["Start", "Iteration 1: E step", "Iteration 1: M step"]
    for shown, kept in zip(working.steps[-1].views[0].columns[2:], figures.columns[2:], strict=True):
        np.testing.assert_allclose(shown.values, kept.values)


def test_an_e_step_is_worked_out_as_on_paper():
    # k-means gives 0, 2 and 4, 6: the means are 1 and 5, and both deviations are the root of 2.
    (working,) = gx.cluster(table(x=[0.0, 2, 4, 6], y=list("abab")), "EM -N 2").working()
    assert any(formula.endswith("0.5 × 0.2197 / 0.1101 = 0.9975") for formula in working.steps[1].formulas)


def test_cobwebs_tree_is_wekas(weather):
    result = gx.cluster(weather, "Cobweb use_class=yes")
    assert result.partition.facts == {"nodes": 21, "merges": 1, "splits": 0}
    tree = result.view("tree")
    assert sorted(tree.counts[tree.parents == 0].sum(axis=1)) == [3, 5, 6]


def test_a_percentage_split_tests_clusters_that_never_saw_its_rows():
    data, spec = gx.sample("iris"), "EM -N 3"
    result = gx.cluster(data, spec, test="split:66")
    fold = result.test.plan.folds(data, in_weka_order=True)[0]
    by_hand = gx.cluster(data.take(fold.train), spec, test=data.take(fold.test))
    assert result.to_dict()["test"] == by_hand.to_dict()["test"]
    assert (sum(result.test.sizes), sum(result.to_dict()["sizes"])) == (51, 150)


@pytest.mark.parametrize("spec", ["EM -N 3", "em"])
def test_the_training_rows_as_a_test_set_give_the_runs_own_figures(spec):
    figures = gx.cluster(gx.sample("iris"), spec, test=gx.sample("iris")).to_dict()
    assert figures["test"]["sizes"] == figures["sizes"]
    assert figures["test"]["log_likelihood"] == pytest.approx(figures["log_likelihood"])
