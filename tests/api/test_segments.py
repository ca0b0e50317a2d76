import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.ensemble import IsolationForest
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score

import galaxy_gui as gx
from galaxy_gui.cli.app import run_command

NAMES = ("Small", "Mid, or so", "Large")


def unlabelled(matrix):
    return gx.Dataset([gx.Attribute(f"x{number}") for number in range(matrix.shape[1])], matrix.T)


@pytest.fixture
def shoppers():
    """Three kinds, each of both sexes."""
    points, kinds = datasets.make_blobs(150, centers=[[30, 20], [40, 80], [60, 50]], cluster_std=8, random_state=0)
    frame = pd.DataFrame({"sex": ["f", "m"] * 75, "age": points[:, 0], "spend": points[:, 1]})
    return frame.assign(member=np.where(kinds == 1, "yes", "no"))


@pytest.mark.parametrize("spec", ["kmeans k=3", "em k=3", "EM -N 3", "hierarchical k=3"])
def test_names_reach_every_view_and_the_saved_model(spec, tmp_path):
    iris = gx.sample("iris")
    result = gx.cluster(iris, spec, test=iris, names=NAMES)
    for view in (view for page in result.pages() for view in page.views()):
        shown = gx.image_bytes(view).decode() if view.is_picture else gx.to_html(view)
        assert "cluster1" not in shown, view.key
    result.model.save(tmp_path / "named.gxmodel")
    answers = gx.load_model(tmp_path / "named.gxmodel").predict(iris)["cluster"]
    assert list(answers) == [NAMES[label] for label in result.labels]
    assert result.as_step().fit(iris).apply(iris).schema["cluster"].labels == NAMES


def test_the_command_takes_names(tmp_path):
    out = str(tmp_path / "rows.csv")
    assert run_command(["cluster", "sample:iris", "--names", 'Small,"Mid, or so"', "--out", out]) == 0
    assert set(pd.read_csv(out)["cluster"]) == {"Small", "Mid, or so", "cluster3"}


@pytest.mark.parametrize("names", [["a", " a"], ["noise"], ["cluster3"], ["", "cluster1"], list("abcd"), "abc"])
def test_names_that_would_be_confused_are_refused(names):
    with pytest.raises(gx.GalaxyError):
        gx.cluster(gx.sample("iris"), "kmeans k=3", names=names)


def test_the_profile_has_what_was_left_out_and_the_shares_of_labels(shoppers):
    result = gx.cluster(gx.load(shoppers, target="member"), "kmeans k=3 ignore=sex")
    lines = {(line["attribute"], line["label"]): line for line in result.to_dict()["profile"]}
    expected = shoppers.assign(sex=shoppers.sex == "m", member=shoppers.member == "yes").groupby(result.labels).mean()
    for name, label, is_left_out in [("sex", "m", True), ("member", "yes", True), ("age", None, False)]:
        assert lines[name, label]["clusters"] == pytest.approx(list(expected[name]))
        assert lines[name, label]["left_out"] == is_left_out
    profile = result.view("profile")
    shares = dict(zip(profile.rows.labels, profile.texts, strict=True))["member = yes *"]
    assert shares == [*(f"{share:.0%}" for share in expected["member"]), "33%"]


def doubts(data, spec):
    return [note for note in gx.cluster(data, spec).notes if note.doubt]


def test_an_attribute_that_decides_the_clusters_is_named_with_its_fix(shoppers):
    data = gx.load(shoppers, target="member")
    (note,) = doubts(data, "kmeans k=4")
    assert ("“sex” decides" in str(note), note.fix.options) == (True, {"ignore": ("sex",)})
    assert not doubts(data, "kmeans k=3 ignore=sex")
    assert not doubts(gx.sample("iris"), "kmeans k=3 use_class=yes")


def test_large_units_that_decide_the_clusters_can_be_scaled():
    data = unlabelled(np.random.default_rng(0).normal(size=(200, 2)) * [1, 1000])
    (note,) = doubts(data, "kmeans k=3 normalize=false")
    assert [fix.options for fix in note.fixes] == [{"normalize": True}, {"ignore": ("x1",)}]
    assert not doubts(data, "kmeans k=3")


def test_outlier_scores_are_scikit_learns():
    points = np.random.default_rng(0).normal(size=(400, 3))
    points[7] = 6
    scaled = 2 * (points - points.min(axis=0)) / np.ptp(points, axis=0) - 1
    result = gx.cluster(unlabelled(points), "kmeans k=2")
    expected = -IsolationForest(random_state=1).fit(scaled).score_samples(scaled)
    np.testing.assert_allclose(result.outlier_scores, expected)
    rows = next(page for page in result.pages() if page.key == "rows").views(outliers=1)[0]
    assert rows.data.row_ids[0] == 7


def test_the_map_keeps_neighbours_together_where_components_cannot():
    points = datasets.make_blobs(120, 10, centers=12, random_state=0)[0]
    result = gx.cluster(unlabelled(points), "kmeans k=3 normalize=false")
    mapped, flat = (result.view(key).layers[0] for key in ("tsne", "clusters"))
    kept = [trustworthiness(points, np.column_stack([layer.x, layer.y])) for layer in (mapped, flat)]
    assert kept[0] > max(kept[1], 0.98)


@pytest.mark.parametrize(
    ("points", "kinds"),
    [
        datasets.make_moons(1000, noise=0.12, random_state=0),
        datasets.make_circles(600, noise=0.06, factor=0.5, random_state=0),
        datasets.make_blobs(1000, 5, centers=5, cluster_std=2.2, random_state=1),
    ],
    ids=["moons that touch", "rings", "blobs that touch"],
)
def test_the_automatic_radius_parts_real_clusters(points, kinds):
    assert adjusted_rand_score(kinds, gx.cluster(unlabelled(points), "dbscan").labels) > 0.9


@pytest.mark.parametrize("spread", ["random", "standard_normal"])
def test_the_automatic_radius_makes_up_no_clusters(spread):
    points = getattr(np.random.default_rng(1), spread)((500, 2))
    assert np.mean(gx.cluster(unlabelled(points), "dbscan").labels == 0) > 0.95
