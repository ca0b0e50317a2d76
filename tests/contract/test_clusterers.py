"""What Galaxy's own clusterers promise beyond the contract suite."""

import dataclasses

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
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


# The least deviation of with-probabilities is in the data's own units.
@pytest.mark.parametrize("clusterer", [each for each in CLUSTERERS if each.name != "with-probabilities"], ids=str)
@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_units_do_not_change_the_clusters(clusterer, factor, offset):
    other = DATA.with_columns((a, c if a.is_coded else c * factor + offset) for a, c in DATA.items())
    np.testing.assert_array_equal(clusterer.fit(other).labels, clusterer.fit(DATA).labels)
