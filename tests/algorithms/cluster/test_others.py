"""EM, hierarchical clustering and DBSCAN, against scikit-learn and scipy."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import galaxy_gui as gx
from galaxy_gui.algorithms.cluster import dbscan
from galaxy_gui.core.errors import LimitError
from tests.algorithms.brute_force import distances
from tests.helpers import mixed, table

IRIS = gx.sample("iris")


@pytest.mark.parametrize(("shape", "peers_shape"), [("full", "full"), ("diagonal", "diag")])
def test_em_reaches_scikit_learns_mixture(shape, peers_shape):
    values, result = np.column_stack(IRIS.columns[:4]), gx.cluster(IRIS, f"em covariance={shape}")
    found = result.to_dict()
    peer = GaussianMixture(3, covariance_type=peers_shape, tol=1e-6, n_init=3, random_state=0).fit(values)
    order = [np.abs(peer.means_ - centre).sum(axis=1).argmin() for centre in found["centres"]]
    assert found["log_likelihood"] == pytest.approx(peer.score(values), abs=1e-3)
    assert found["bic"] == pytest.approx(peer.bic(values), abs=0.3)
    memberships = result.model.predict(IRIS).filter(like="p(").to_numpy()
    np.testing.assert_allclose(memberships, peer.predict_proba(values)[:, order], atol=0.05)


def test_em_chooses_the_number_of_clusters():
    values = np.random.default_rng(0).normal(size=400) + np.arange(400) % 4 * 12
    assert gx.cluster(table(None, x=values), "em k=none max_iterations=20").to_dict()["sizes"] == [100] * 4


def test_em_on_labels_finds_the_parties():
    assert gx.cluster(gx.sample("vote"), "EM -N 2").to_dict()["classes_to_clusters"]["accuracy"] > 0.85


def test_em_on_many_rows_finds_the_means_that_made_them():
    values = np.random.default_rng(0).normal(size=60_000) + (np.arange(60_000) % 3 == 0) * 4
    found = gx.cluster(table(None, x=values), "em k=2").to_dict()
    np.testing.assert_allclose(sorted(np.ravel(found["centres"])), [0, 4], atol=0.03)


@pytest.mark.parametrize("linkage", ["ward", "average", "complete", "single"])
def test_the_hierarchy_is_scipys(linkage):
    random = np.random.default_rng(0)
    data = table(None, x=random.random(300), y=random.random(300), c=list(random.choice(["a", "b"], 300)))
    expected = hierarchy.linkage(squareform(distances(data, data), checks=False), linkage)
    result = gx.cluster(data, f"hierarchical linkage={linkage} k=5")
    np.testing.assert_allclose(result.view("dendrogram").merges, expected)
    assert (
        adjusted_rand_score(result.labels, hierarchy.fcluster(expected, result.view("dendrogram").cut, "distance")) == 1
    )
    assert list(dict.fromkeys(result.labels)) == [0, 1, 2, 3, 4]


def test_a_hierarchy_full_of_ties_is_a_valid_tree():
    merges = gx.cluster(mixed(200, numeric=0, nominal=4), "hierarchical linkage=average").view("dendrogram").merges
    assert hierarchy.is_valid_linkage(merges)
    assert merges[-1, 3] == 200


def test_a_new_cut_equals_a_new_run():
    assert gx.cluster(IRIS, "hierarchical").with_count(6).to_dict() == gx.cluster(IRIS, "hierarchical k=6").to_dict()


@pytest.mark.parametrize(
    ("distance", "eps", "least"), [("euclidean", 0.041, 5), ("manhattan", 0.093, 9), ("euclidean", 0.02, 1)]
)
def test_dbscan_finds_scikit_learns_cores_and_noise(distance, eps, least):
    data = mixed(900, numeric=2, nominal=1).take([*range(900), *range(100)])
    labels = gx.cluster(data, f"dbscan eps={eps} min_points={least} distance={distance}").labels
    peer = DBSCAN(eps, min_samples=least, metric="precomputed").fit(distances(data, data, distance))
    np.testing.assert_array_equal(labels[peer.core_sample_indices_], peer.labels_[peer.core_sample_indices_])
    np.testing.assert_array_equal(labels < 0, peer.labels_ < 0)
    assert labels.max() >= 2


def test_dbscan_finds_a_radius_that_parts_rings():
    angles, radii = np.linspace(0, 2 * np.pi, 600), np.arange(600) % 2 + np.random.default_rng(0).normal(1, 0.03, 600)
    result = gx.cluster(table(x=radii * np.cos(angles), y=radii * np.sin(angles), ring=["in", "out"] * 300), "dbscan")
    assert result.to_dict()["classes_to_clusters"]["accuracy"] > 0.95
    assert result.view("k-distance").layers[1].y == result.to_dict()["eps"]
    assert result.model.predict(table(None, x=[0.0, 2], y=[0.0, 0]))["cluster"].tolist() == ["noise", "cluster2"]


def test_all_noise_is_explained():
    result = gx.cluster(IRIS, "dbscan eps=0.001")
    assert (result.to_dict()["sizes"], result.to_dict()["noise"]) == ([], 150)
    assert "Raise eps" in str(result)
    assert all(page.views() for page in result.pages())


@pytest.mark.parametrize(("spec", "rows"), [("hierarchical", 15_001), ("dbscan", 400_000)])
def test_data_that_is_too_large_is_refused_beforehand_with_a_fix(spec, rows):
    data = mixed(1000, numeric=6).take(np.arange(rows) % 1000)
    with pytest.raises(LimitError, match="at most") as caught:
        gx.cluster(data, spec)
    assert len(gx.apply_filters(data, [caught.value.fix.step])) == 5000


def test_a_radius_that_links_everything_is_refused(monkeypatch):
    monkeypatch.setattr(dbscan, "MAX_LINKS", 10_000)
    with pytest.raises(LimitError, match="Lower eps"):
        gx.cluster(IRIS, "dbscan eps=5")
