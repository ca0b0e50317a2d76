"""EM, hierarchical clustering and DBSCAN, against worked examples, definitions and direct library calls."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from scipy.stats import norm
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import galaxy_gui as gx
from galaxy_gui.algorithms.cluster import density_links as chains
from galaxy_gui.algorithms.cluster import linkage, mixture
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


@pytest.mark.parametrize("shape", ["full", "diag"])
def test_steps_on_blocks_of_counted_rows_equal_scikit_learns_on_all_rows(shape):
    random = np.random.default_rng(0)
    rows, counts, labels = random.normal(size=(300, 3)), random.integers(1, 4, 300), np.arange(300) % 4
    parts = [mixture.Block(rows[part], counts[part] * 1.0) for part in (slice(0, 7), slice(7, 200), slice(200, 300))]
    start = mixture.Mixture.of_clusters(parts, labels, shape == "full")
    found = mixture.fit_mixture(parts, start, 4)
    settings = {"weights_init": start.shares, "means_init": start.means, "precisions_init": start.roots**2}
    with pytest.warns(UserWarning, match="converge"):
        peer = GaussianMixture(4, covariance_type=shape, tol=0, max_iter=5, **settings).fit(rows.repeat(counts, 0))
    np.testing.assert_allclose(found.mixture.means, peer.means_, atol=1e-10)
    np.testing.assert_allclose(found.mixture.roots, peer.precisions_cholesky_, atol=1e-10)
    assert found.log_likelihood == pytest.approx(peer.score(rows.repeat(counts, 0)), abs=1e-10)


def test_em_on_two_far_groups_gives_their_own_means_deviations_and_shares():
    values = np.array([1.0, 2, 3, 100, 104])
    found = gx.cluster(table(None, x=values), "em k=2").to_dict()
    densities = 0.6 * norm.pdf(values, 2, (2 / 3) ** 0.5) + 0.4 * norm.pdf(values, 102, 2)
    np.testing.assert_allclose(sorted(np.ravel(found["centres"])), [2, 102])
    assert found["log_likelihood"] == pytest.approx(np.log(densities).mean(), abs=1e-4)
    assert found["bic"] == pytest.approx(5 * np.log(5) - 2 * np.log(densities).sum(), abs=1e-3)


@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_a_label_that_a_cluster_never_saw_does_not_outweigh_the_numbers(shape):
    values = np.random.default_rng(0).normal(size=200) + np.arange(200) % 2 * 12
    model = gx.cluster(table(None, x=values, c=["a", "b"] * 100), f"em k=2 covariance={shape}").model
    typical_of_a, typical_of_b, odd = model.predict(table(None, x=[0.0, 12, 0], c=["a", "b", "b"]))["cluster"]
    assert odd == typical_of_a != typical_of_b


def test_em_says_when_it_was_cut_short_and_warns_of_nothing(recwarn):
    result = gx.cluster(IRIS, "em max_iterations=2")
    assert (result.to_dict()["iterations"], "Raise max_iterations" in str(result), len(recwarn)) == (2, True, 0)


def test_em_says_that_it_does_not_tell_rare_labels_apart():
    result = gx.cluster(table(None, x=np.arange(120.0), town=[f"t{row % 60}" for row in range(120)]), "em k=2")
    assert "50 most frequent labels are told apart in: “town”" in str(result)


def test_a_row_far_from_every_gaussian_still_has_probabilities():
    far = gx.cluster(IRIS, "em").model.predict(IRIS.to_pandas().iloc[:1, :4] * 1e140)
    assert far.filter(like="p(").to_numpy().sum() == pytest.approx(1)


def test_em_chooses_the_number_of_clusters():
    values = np.random.default_rng(0).normal(size=400) + np.arange(400) % 4 * 12
    assert gx.cluster(table(None, x=values), "em k=none max_iterations=20").to_dict()["sizes"] == [100] * 4


def test_em_on_labels_finds_the_parties():
    assert gx.cluster(gx.sample("vote"), "EM -N 2").to_dict()["classes_to_clusters"]["accuracy"] > 0.85


def test_em_on_many_rows_finds_the_means_that_made_them():
    values = np.random.default_rng(0).normal(size=60_000) + (np.arange(60_000) % 3 == 0) * 4
    found = gx.cluster(table(None, x=values), "em k=2").to_dict()
    np.testing.assert_allclose(sorted(np.ravel(found["centres"])), [0, 4], atol=0.03)


@pytest.mark.parametrize("method", ["ward", "average", "complete", "single"])
def test_the_hierarchy_is_built_on_galaxys_distances(method):
    random = np.random.default_rng(0)
    data = table(None, x=random.random(300), y=random.random(300), c=list(random.choice(["a", "b"], 300)))
    expected = hierarchy.linkage(squareform(distances(data, data), checks=False), method)
    result = gx.cluster(data, f"hierarchical linkage={method} k=5")
    np.testing.assert_allclose(result.view("dendrogram").merges, expected)
    assert (
        adjusted_rand_score(result.labels, hierarchy.fcluster(expected, result.view("dendrogram").cut, "distance")) == 1
    )
    assert list(dict.fromkeys(result.labels)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("single", [1, 2, 4]),
        ("complete", [1, 3, 7]),
        ("average", [1, 2.5, 17 / 3]),
        # The root of twice the rise in squared error: 1/2, 25/6 and 289/12.
        ("ward", [1, (25 / 3) ** 0.5, (289 / 6) ** 0.5]),
    ],
)
def test_four_points_merge_at_the_heights_worked_out_on_paper(method, heights):
    result = gx.cluster(table(None, x=[7.0, 0, 1, 3]), f"hierarchical linkage={method} normalize=false")
    np.testing.assert_allclose(result.view("dendrogram").merges[:, 2], heights)
    assert result.labels.tolist() == [0, 1, 1, 2]


def test_tied_merges_are_cut_into_as_many_clusters_as_asked():
    result = gx.cluster(table(None, x=np.arange(9.0)), "hierarchical linkage=single")
    assert [len(set(result.with_count(count).labels)) for count in range(1, 10)] == list(range(1, 10))


@pytest.mark.parametrize(
    ("spec", "module", "limit"),
    [("hierarchical", linkage, "_MOST_IN_THREAD"), ("dbscan", chains, "_MOST_IN_THREAD")],
)
def test_a_worker_process_finds_the_same_clusters(spec, module, limit, monkeypatch):
    expected = gx.cluster(IRIS, spec).to_dict()
    monkeypatch.setattr(module, limit, 0)
    assert gx.cluster(IRIS, spec).to_dict() == expected


def test_a_hierarchy_full_of_ties_is_a_valid_tree():
    merges = gx.cluster(mixed(200, numeric=0, nominal=4), "hierarchical linkage=average").view("dendrogram").merges
    assert hierarchy.is_valid_linkage(merges)
    assert merges[-1, 3] == 200


def test_a_new_cut_equals_a_new_run():
    assert gx.cluster(IRIS, "hierarchical").with_count(6).to_dict() == gx.cluster(IRIS, "hierarchical k=6").to_dict()


@pytest.mark.parametrize(
    ("distance", "eps", "least"),
    [("euclidean", 0.041, 5), ("manhattan", 0.093, 9), ("euclidean", 0.02, 1), ("euclidean", 0.3, 40)],
)
def test_dbscan_meets_its_definition(distance, eps, least):
    data = mixed(900, numeric=2, nominal=1).take([*range(900), *range(100)])
    labels = gx.cluster(data, f"dbscan eps={eps} min_points={least} distance={distance}").labels
    near = distances(data, data, distance) <= eps
    cores = np.flatnonzero(near.sum(axis=1) >= least)
    firsts, links = cores, near[np.ix_(cores, cores)]
    while not np.array_equal(firsts, earlier := np.where(links, firsts, len(data)).min(axis=1)):
        firsts = earlier
    np.testing.assert_array_equal(labels[cores], np.unique(firsts, return_inverse=True)[1])
    np.testing.assert_array_equal(labels < 0, ~near[:, cores].any(axis=1))
    assert labels.max() >= 2


def test_a_row_between_two_clusters_joins_the_nearer_core_and_does_not_chain_them():
    values = [0.0, 1, 2, 3, 7, 10, 11.5, 12, 13, 30]
    result = gx.cluster(table(None, x=values), "dbscan eps=4 min_points=4 normalize=false")
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 1, -1]


def test_dbscan_leaves_the_crumbs_of_many_rows_as_noise():
    points, truth = make_blobs(20_000, centers=5, random_state=3)
    data = table(None, x=points[:, 0], y=points[:, 1])
    tidy, whole = gx.cluster(data, "dbscan"), gx.cluster(data, "dbscan min_cores=1")
    found = tidy.labels >= 0
    assert (tidy.partition.model.count, whole.partition.model.count > 10) == (5, True)
    assert adjusted_rand_score(truth[found], tidy.labels[found]) > 0.95
    assert any("min_cores=1" in str(note) for note in tidy.notes)
    np.testing.assert_array_equal(tidy.partition.model.assign(data), tidy.labels)
    np.testing.assert_array_equal(gx.cluster(data, f"dbscan eps={tidy.partition.model.reach}").labels, whole.labels)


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


@pytest.mark.parametrize(("spec", "rows"), [("hierarchical", 15_001), ("dbscan", 400_000), ("em k=100", 600_000)])
def test_data_that_is_too_large_is_refused_beforehand_with_a_fix(spec, rows):
    data = mixed(1000, numeric=6).take(np.arange(rows) % 1000)
    with pytest.raises(LimitError, match="at most") as caught:
        gx.cluster(data, spec)
    assert len(gx.apply_filters(data, [caught.value.fix.step])) == 5000


@pytest.mark.parametrize("limit", ["MAX_LINKS", "MAX_KEPT_LINKS"])
def test_a_radius_that_leaves_too_many_links_is_refused(limit, monkeypatch):
    monkeypatch.setattr(chains, limit, 100)
    with pytest.raises(LimitError, match="Lower eps"):
        gx.cluster(IRIS, "dbscan eps=0.4")


@pytest.mark.parametrize("eps", [0.006, 0.011, 0.015, 0.03, 2])
def test_dbscan_chains_the_cores_as_scikit_learn_does(eps):
    values = np.random.default_rng(3).random((8000 if eps < 1 else 500, 2))
    values[:, 0] += values[:, 0] // 0.3
    labels = gx.cluster(table(None, x=values[:, 0], y=values[:, 1]), f"dbscan eps={eps} normalize=false").labels
    peer = DBSCAN(eps).fit(values)
    np.testing.assert_array_equal(labels[peer.core_sample_indices_], peer.labels_[peer.core_sample_indices_])
    np.testing.assert_array_equal(labels < 0, peer.labels_ < 0)


def test_a_note_with_a_fix_survives_a_test_on_held_out_rows():
    random = np.random.default_rng(0)
    data = table(None, sex=["f", "m"] * 50, age=random.normal(size=100), pay=random.normal(size=100))
    fixes = [note.fix for note in gx.cluster(data, "kmeans k=2", test="split:66").notes if note.fix]
    assert [fix.options for fix in fixes] == [
        note.fix.options for note in gx.cluster(data, "kmeans k=2").notes if note.fix
    ]
    assert fixes
