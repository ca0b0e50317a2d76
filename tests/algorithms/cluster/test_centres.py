"""k-means and k-medoids."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.reports.plain import view_text
from tests.algorithms.brute_force import distances
from tests.helpers import mixed, table, weka_reference

COURSE = "kmeans centres=1,1;2.5,2.5"


def noise(rows, columns):
    values = np.random.default_rng(0).normal(size=(rows, columns))
    return table(None, **{f"x{number}": column for number, column in enumerate(values.T)}), values


def notes(result):
    return " ".join(map(str, result.notes))


@pytest.mark.parametrize("normalize", [True, False])
def test_the_courses_example(normalize):
    result = gx.cluster(gx.sample("kmeans-points"), f"{COURSE} normalize={normalize}")
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert result.to_dict()["centres"] == [[1, 1.5], [5, 5]]
    (working,) = result.working()
    centres = [[column.values for column in step.views[-1].columns[1:3]] for step in working.steps]
    assert [[*zip(*each, strict=True)] for each in centres] == [
        [("1", "1"), ("2.5", "2.5")],
        [("0", "0.5"), ("3.8", "4")],
        [("0.6667", "1"), ("4.25", "4.5")],
        *[[("1", "1.5"), ("5", "5")]] * 2,
    ]
    trail = working.steps[-1].views[0].layers[2]
    assert (trail.x.tolist(), working.playable) == ([2.5, 3.8, 4.25, 5, 5], True)


def test_the_working_puts_the_numbers_in():
    text = view_text(gx.cluster(gx.sample("kmeans-points"), f"{COURSE} normalize=false").working()[0])
    assert "A to cluster2: √((0 − 2.5)² + (0 − 2.5)²) = √(2.5² + 2.5²) = √12.5 = 3.5355" in text
    assert "cluster2, x: (2 + 2 + 4 + 5 + 6) / 5 = 3.8" in text
    spec = "kmedoids centres=0,0;6,6 distance=manhattan normalize=false"
    assert "cluster2, F: 2 + 0 + 2 = 4" in view_text(gx.cluster(gx.sample("kmeans-points"), spec).working()[0])


@given(
    spec=st.sampled_from(["kmeans", "kmeans distance=manhattan", "kmedoids", "kmeans max_iterations=2"]),
    k=st.integers(1, 6),
    seed=st.integers(0, 99),
)
def test_the_working_ends_at_the_models_centres(spec, k, seed):
    result = gx.cluster(mixed(40, missing=0.1, seed=seed), f"{spec} k={k} restarts=2")
    (working,) = result.working()
    assert working.answer == tuple(np.ravel(result.partition.centres.columns, "F"))
    assert len(working.steps) == result.partition.iterations + 1


def test_the_working_is_bounded_and_says_so():
    result = gx.cluster(noise(6000, 6)[0], "SimpleKMeans -N 12")
    (working,) = result.working()
    assert len(working.steps) == 31 < result.partition.iterations
    assert working.steps[-1].heading == f"Iteration {result.partition.iterations}"
    assert "first 20 of 6000 rows" in working.caption
    assert len(working.steps[1].views[0].layers[0].x) == 2000


def test_it_gives_wekas_clusters(shared):
    for name, entry in weka_reference(shared).items():
        data = gx.load(shared / "data" / "arff" / name)
        expected = entry["kmeans_k3_seed10_without_class"]
        found = gx.cluster(gx.load(data, ignore=data.schema.target.name), "SimpleKMeans -N 3").to_dict()
        assert (found["sizes"], found["sse"]) == (expected["sizes"], pytest.approx(expected["sse"], rel=1e-12)), name


def test_the_explorers_line_can_be_pasted():
    line = (
        "weka.clusterers.SimpleKMeans -init 0 -max-candidates 100 -periodic-pruning 10000 -min-density 2.0 -t1 -1.25 "
        '-t2 -1.0 -N 3 -A "weka.core.EuclideanDistance -R first-last" -I 500 -num-slots 1 -S 10'
    )
    found = gx.cluster(gx.sample("iris"), line).to_dict()
    assert (found["sizes"], found["iterations"]) == ([61, 50, 39], 6)


def test_skipping_rows_changes_nothing_on_large_data():
    data, values = noise(20_000, 5)
    partition = registry.parse("SimpleKMeans -N 7 normalize=false").fit(data)
    peer = KMeans(7, init=partition.model.start, tol=0, max_iter=500).fit(values)
    np.testing.assert_array_equal(partition.labels, peer.labels_)
    np.testing.assert_allclose(partition.model.centres, peer.cluster_centers_, atol=1e-12)
    assert partition.sse == pytest.approx(peer.inertia_)


def test_restarts_on_a_sample_end_settled_on_all_rows():
    data, values = noise(60_000, 2)
    result = gx.cluster(data, "kmeans normalize=false restarts=2")
    means = [values[result.labels == cluster].mean(axis=0) for cluster in range(3)]
    np.testing.assert_allclose(result.to_dict()["centres"], means)
    assert "sample of 25000 rows" in notes(result)


def test_restarts_find_what_one_random_start_misses():
    corners = np.array([(x, y) for x in range(4) for y in range(4)]).repeat(10, axis=0)
    values = corners + np.random.default_rng(0).normal(0, 0.03, corners.shape)
    data = table(None, x=values[:, 0], y=values[:, 1])
    assert gx.cluster(data, "kmeans k=16").to_dict()["sizes"] == [10] * 16
    assert gx.cluster(data, "SimpleKMeans -N 16").to_dict()["sizes"] != [10] * 16


def test_manhattan_centres_are_medians():
    data, values = noise(301, 3)
    result = gx.cluster(data, "kmeans distance=manhattan")
    medians = [np.median(values[result.labels == cluster], axis=0) for cluster in range(3)]
    np.testing.assert_allclose(result.to_dict()["centres"], medians)


@pytest.mark.parametrize("name", ["kmeans", "kmedoids"])
def test_a_weight_counts_as_that_many_rows(name):
    data, counts = mixed(60, nominal=0), np.arange(60) % 4
    spec = f"{name} centres=-1,-1,-1;1,1,1"
    weighted = gx.cluster(data.replace(weights=counts * 1.0), spec).to_dict()
    repeated = gx.cluster(data.take(np.arange(60).repeat(counts)), spec).to_dict()
    np.testing.assert_allclose(weighted["centres"], repeated["centres"])
    assert (weighted["sizes"], weighted["sse"]) == (repeated["sizes"], pytest.approx(repeated["sse"]))


@given(k=st.integers(1, 5), distance=st.sampled_from(["euclidean", "manhattan"]), seed=st.integers(0, 99))
def test_each_medoid_is_the_member_with_the_least_summed_distance(k, distance, seed):
    data = Dataset.of(mixed(70, seed=seed).items()[:-1])
    result = gx.cluster(data, f"kmedoids k={k} distance={distance} restarts=1")
    between, to_centres = distances(data, data, distance), distances(result.partition.centres, data, distance)
    np.testing.assert_allclose(to_centres.min(axis=1), 0, atol=1e-9)
    np.testing.assert_allclose(to_centres[result.labels, range(70)], to_centres.min(axis=0), atol=1e-9)
    for cluster, members in enumerate(result.labels == np.arange(k)[:, np.newaxis]):
        assert to_centres[cluster, members].sum() == pytest.approx(between[members][:, members].sum(axis=1).min())


def test_the_shortlist_holds_the_medoid_of_a_large_cluster():
    data, values = noise(7000, 4)
    result = gx.cluster(data, "kmedoids k=1 normalize=false restarts=1")
    sums = np.concatenate([cdist(part, values).sum(axis=1) for part in np.split(values, 14)])
    assert result.to_dict()["centres"] == [values[sums.argmin()].tolist()]
    assert "shortlist" in notes(result)


def test_medoids_of_50000_rows_need_no_square_matrix():
    data, _ = noise(50_000, 3)
    gx.cluster(data.take(range(50)), "kmedoids")
    tracemalloc.start()
    sizes = gx.cluster(data, "kmedoids restarts=1").to_dict()["sizes"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (sum(sizes), peak < 30e6) == (50_000, True)


@pytest.mark.parametrize("spec", ["kmeans k=5", "SimpleKMeans -N 5", "kmedoids k=5"])
def test_more_clusters_than_different_rows(spec):
    result = gx.cluster(table(None, x=[1.0] * 99 + [0.0, -0.0]), spec)
    assert sorted(result.to_dict()["sizes"]) == [2, 99]
    assert "only 2 different rows" in notes(result)


@pytest.mark.parametrize("name", ["kmeans", "kmedoids"])
def test_an_empty_cluster_is_dropped_and_explained(name):
    result = gx.cluster(gx.sample("kmeans-points"), f"{name} centres=90,90;1,1;5,5")
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert "1 centre was left with no rows" in notes(result)
    assert "dropped" in result.working()[0].steps[1].text


def test_stopping_short_is_noted():
    assert "after 1 iteration." in notes(gx.cluster(gx.sample("kmeans-points"), f"{COURSE} max_iterations=1"))


def test_typed_centres_take_labels():
    data = table(None, x=[0, 1, 0, 1], colour=["red", "red", "blue", "blue"])
    assert gx.cluster(data, "kmeans centres=0.5,blue;0.5,red").to_dict()["centres"] == [[0.5, "blue"], [0.5, "red"]]
    for centres, reason in {"1": "needs 2 values", "a,red": "“a”, which is no value of “x”", "1,pink": "pink"}.items():
        with pytest.raises(gx.GalaxyError, match=reason):
            gx.cluster(data, f"kmeans centres={centres}")
