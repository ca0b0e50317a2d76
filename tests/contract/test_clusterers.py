"""What every clusterer owes its users."""

import dataclasses
import json

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Stopped
from galaxy_gui.core.schema import Attribute, Kind, Role
from tests.contract.awkward import awkward_data
from tests.helpers import mixed, table

CLUSTERERS = [cls() for cls in registry.algorithms(Family.CLUSTERER)]
EACH = pytest.mark.parametrize("clusterer", CLUSTERERS, ids=str)
DATA = mixed(90, missing=0.1)


@EACH
def test_it_finds_clusters_that_are_plain_to_see(clusterer):
    random, truth = np.random.default_rng(0), np.arange(150) % 3
    data = table(x=truth * 20 + random.random(150), z=truth % 2 * 20 + random.random(150), y=list("abc") * 50)
    result = gx.cluster(data, clusterer)
    found = result.labels >= 0
    assert found.mean() > 0.9
    assert len(set(zip(result.labels[found], truth[found], strict=True))) == result.partition.model.count == 3


@EACH
def test_refitting_and_assigning_give_the_same_clusters(clusterer):
    partition = clusterer.fit(DATA)
    np.testing.assert_array_equal(clusterer.fit(DATA).labels, partition.labels)
    np.testing.assert_array_equal(partition.model.assign(DATA), partition.labels)


@EACH
def test_a_row_gets_the_same_cluster_alone_or_in_a_batch(clusterer):
    model = clusterer.fit(DATA.take(range(60))).model
    alone = [model.assign(DATA.take([row]).replace())[0] for row in range(55, 75)]
    assert alone == model.assign(DATA)[55:75].tolist()
    assert len(model.assign(DATA.take([]))) == 0


@EACH
def test_it_sees_neither_identifiers_nor_a_class_of_labels(clusterer):
    names = Attribute("id", Kind.NOMINAL, tuple(map(str, range(len(DATA)))), Role.IDENTIFIER)
    bare = Dataset.of(DATA.items()[:-1])
    wide = Dataset.of([(names, np.arange(len(DATA))), *DATA.items()])
    np.testing.assert_array_equal(clusterer.fit(wide).labels, clusterer.fit(bare).labels)


@EACH
def test_a_saved_model_assigns_identically(clusterer, tmp_path):
    result = gx.cluster(DATA, clusterer, filters=["standardize"])
    result.model.save(tmp_path / "m.gxmodel")
    answers = gx.load_model(tmp_path / "m.gxmodel").predict(DATA.to_pandas().iloc[:, ::-1].drop(columns="y"))
    assert answers["cluster"].equals(result.rows().data.to_pandas()["cluster"])


@EACH
def test_a_model_with_an_array_cut_short_is_refused(clusterer):
    model = clusterer.fit(DATA).model
    for part in (model, model.ground, model.ground.space):
        for name, value in vars(part).items():
            if isinstance(value, np.ndarray) and name != "curve":
                with pytest.raises(ValueError, match=r"\w"):
                    dataclasses.replace(part, **{name: value[..., :-1]})


@EACH
def test_an_infinite_new_value_gets_a_reason(clusterer):
    row = DATA.take([0]).with_columns((a, [0 if a.is_coded else np.inf]) for a in DATA.schema)
    with pytest.raises(gx.GalaxyError, match="x0"):
        clusterer.fit(DATA).model.assign(row)


@EACH
def test_it_heeds_stop(clusterer):
    job = gx.Job()
    job.stop()
    with job.running(), pytest.raises(Stopped):
        clusterer.fit(DATA)


@EACH
@pytest.mark.filterwarnings("error")
def test_awkward_data_gets_a_sound_answer_or_a_reason(clusterer):
    refused = set()
    for name, data in awkward_data().items():
        if clusterer.refusal(data) is not None:
            with pytest.raises(gx.GalaxyError):
                gx.cluster(data, clusterer)
            refused.add(name)
            continue
        result = gx.cluster(data, clusterer)
        figures = json.loads(json.dumps(result.to_dict(), allow_nan=False))
        assert sum(figures["sizes"]) + figures["noise"] == data.weights.sum(), name
        assert len(figures["centres"]) == len(figures["sizes"]), name
        assert all(page.views() for page in result.pages() if page.key != "sweep" or len(data) < 3), name
    assert refused - {"weighted"} == {"no rows", "only a class", "infinite"}


@EACH
@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_units_do_not_change_the_clusters(clusterer, factor, offset):
    other = DATA.with_columns((a, c if a.is_coded else c * factor + offset) for a, c in DATA.items())
    np.testing.assert_array_equal(clusterer.fit(other).labels, clusterer.fit(DATA).labels)
