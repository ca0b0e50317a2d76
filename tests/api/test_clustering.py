import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import minmax_scale

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.cli.app import run_command
from galaxy_gui.core.schema import Role
from galaxy_gui.evaluation.agreement import agreement
from galaxy_gui.formats.archive import ArchiveFormat, read_archive, write_archive
from galaxy_gui.reports.plain import view_text
from tests.algorithms.brute_force import distances
from tests.helpers import mixed, table

IRIS = gx.sample("iris")


def page(result, key):
    return next(page for page in result.pages() if page.key == key)


def test_a_class_of_labels_is_compared_as_weka_compares_it():
    result = gx.cluster(IRIS, "SimpleKMeans -N 3")
    compared = result.to_dict()["classes_to_clusters"]
    assert compared["counts"] == [[0, 50, 0], [47, 0, 3], [14, 0, 36]]
    assert "17 (11.33%)" in str(result)
    assert len(result.selected_rows(result.view("classes").select(2, 0)).data) == 14


def test_no_two_clusters_get_the_same_class():
    data = table(x=[0, 0, 0, 5, 5, 5, 9, 9], y=list("aaaaabaa"))
    compared = gx.cluster(data, "kmeans centres=0;5;9").to_dict()["classes_to_clusters"]
    assert (compared["paired"], compared["accuracy"]) == (["a", "b", None], 0.5)


@given(classes=st.integers(1, 9), clusters=st.integers(1, 9), rows=st.integers(1, 200), seed=st.integers(0, 99))
def test_the_pairing_is_as_good_as_scipys(classes, clusters, rows, seed):
    labels = np.random.default_rng(seed).integers(-1, clusters, rows)
    found = agreement(mixed(rows, classes=classes, seed=seed), labels, clusters)
    counts = found.counts[:, :clusters]
    assert found.right == counts[linear_sum_assignment(counts, maximize=True)].sum()
    assert np.bincount(found.classes + 1)[1:].max(initial=0) <= 1


def test_which_attributes_take_part():
    def used(data, options=""):
        return gx.cluster(data, f"kmeans restarts=1 {options}").to_dict()["attributes"]

    numbers, labels = mixed(numeric=2, nominal=0, classes=0), mixed(numeric=2, nominal=0)
    assert used(numbers) == used(labels, "use_class=yes") == ["x0", "x1", "y"]
    assert used(labels) == used(numbers, "use_class=no") == used(numbers, "ignore=y") == ["x0", "x1"]
    with pytest.raises(gx.GalaxyError, match="Did you mean “x0”"):
        used(labels, "ignore=x00")


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_silhouettes_are_scikit_learns(distance):
    data = mixed(200)
    result = gx.cluster(data, f"hierarchical k=12 linkage=single distance={distance}")
    expected = silhouette_samples(distances(data, data, distance), result.labels, metric="precomputed")
    np.testing.assert_allclose(result.silhouettes.values, expected, atol=1e-12)
    assert result.to_dict()["silhouette"] == pytest.approx(expected.mean())


def test_silhouettes_of_many_rows_are_sampled_and_say_so():
    result = gx.cluster(mixed(9000), "kmeans restarts=1")
    assert result.headline()[0].remark == "sampled"
    assert "sample of 4000 rows" in result.view("silhouettes").caption
    assert gx.cluster(IRIS, "kmeans k=1").to_dict()["silhouette"] is None


def test_the_plot_opens_on_principal_components_and_takes_any_attributes():
    result = gx.cluster(IRIS)
    points, centres = result.view("clusters").layers
    expected = PCA(2).fit_transform(minmax_scale(np.column_stack(IRIS.columns[:4])))
    np.testing.assert_allclose(np.column_stack([points.x, points.y]), expected, atol=1e-9)
    np.testing.assert_allclose(centres.x, [points.x[result.labels == number].mean() for number in range(3)])
    (chosen,) = page(result, result.opening_page).views(x=4, y=5)
    assert (chosen.x.title, chosen.layers[0].y.tolist()) == ("petallength", IRIS.column("petalwidth").tolist())
    assert gx.cluster(gx.sample("kmeans-points")).view("clusters").x.title == "x"


def test_the_centres_page_says_what_sets_each_cluster_apart():
    data = table(None, age=[20, 22, 60, 62], flat=[1] * 4, home=["city", "city", "farm", "farm"])
    overview, heatmap, centres, _ = page(gx.cluster(data, "kmeans centres=0,1,city;99,1,farm"), "centres").views()
    assert overview.columns[-1].values == ["home = city (100%), low age", "home = farm (100%), high age"]
    assert view_text(centres).splitlines()[1].split() == ["age", "41", "21", "61"]
    np.testing.assert_allclose(heatmap.values[:, 1], [20 / np.std([20, 22, 60, 62]), 0, -1])


@pytest.mark.parametrize("spec", ["kmeans restarts=2", "hierarchical"])
def test_the_sweep_has_the_figures_of_real_runs(spec):
    _, figures = page(gx.cluster(IRIS, spec), "sweep").views()
    counts, errors, silhouettes = (column.values for column in figures.columns)
    five = gx.cluster(IRIS, f"{spec} k=5").to_dict()
    assert counts.tolist() == list(range(1, 11))
    assert (errors[4], silhouettes[4], figures.emphasised) == (five["sse"], five["silhouette"], (1,))


def test_the_added_column_has_the_runs_clusters():
    result = gx.cluster(IRIS, "em")
    added = gx.apply_filters(IRIS, [result.as_step().spec])
    assert (added.column("cluster").tolist(), added.schema["cluster"].role) == (result.labels.tolist(), Role.INPUT)


def test_the_added_column_never_hands_the_class_to_a_learner():
    random = np.random.default_rng(0)
    data = table(x=random.random(300), y=random.integers(0, 2, 300) * 1.0)
    for step in ("add-cluster", gx.cluster(data, "kmeans k=4").as_step()):
        assert gx.evaluate(data, "knn k=15", filters=[step], test="cv:3").to_dict()["correlation"] < 0.2


def test_the_added_column_is_fitted_without_the_test_rows():
    learned = gx.train(IRIS.take(range(50, 150)), "oner", filters=['add-cluster clusterer="kmeans k=2"'])
    alone = gx.cluster(IRIS.take(range(50, 150)), "kmeans k=2").model
    np.testing.assert_array_equal(learned.transforms[0].apply(IRIS).column("cluster"), alone.model.assign(IRIS))


@pytest.mark.parametrize("spec", ["kmedoids", "em", "hierarchical", "dbscan"])
def test_a_result_survives_in_a_file(spec, tmp_path):
    result, form = gx.cluster(IRIS, spec), ArchiveFormat("test", 1, "test")
    write_archive(tmp_path / "result", form, result)
    assert str(read_archive(tmp_path / "result", form, registry.parse)) == str(result)


def test_the_command_saves_rows_a_chart_and_a_model_for_new_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = ["cluster", "sample:kmeans-points", "--learner", "kmeans centres=1,1;2.5,2.5", "--json", "--explain"]
    assert run_command([*words, "--out", "rows.csv", "--save-model", "m.gxmodel", "--chart", "clusters=c.svg"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["sizes"], printed["iterations"], "Iteration 4" in printed["working"]) == ([4, 3], 4, True)
    assert pd.read_csv("rows.csv")["cluster"].tolist() == ["cluster1"] * 4 + ["cluster2"] * 3
    assert "cluster2" in (tmp_path / "c.svg").read_text(encoding="utf-8")
    (tmp_path / "new.csv").write_text("y,x\n9,9\n0.5,1\n", encoding="utf-8")
    assert run_command(["predict", "m.gxmodel", "new.csv", "--out", "answers.csv"]) == 0
    assert pd.read_csv("answers.csv")["cluster"].tolist() == ["cluster2", "cluster1"]


def test_rows_that_labels_pile_up_are_spread_so_that_they_show():
    random = np.random.default_rng(0)
    labels = {name: random.choice(list("ab"), 600).tolist() for name in ("p", "q")}
    view = gx.cluster(table(target=None, x=random.normal(size=600), **labels)).view("clusters")
    assert "scattered a little" in view.caption
    assert len(set(np.round(view.layers[0].x, 2))) > 30
