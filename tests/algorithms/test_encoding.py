import numpy as np
import pytest

from galaxy_gui.algorithms.encoding import Encoding, check_cells
from galaxy_gui.core.errors import LimitError
from tests.helpers import mixed, table

DATA = table(x=[1, 2, None, 9], colour=["r", "g", "b", None], on=["no", "yes", "yes", "yes"], y=[0, 0, 0, 0])


def test_labels_get_columns_and_gaps_get_means():
    encoding = Encoding.of(DATA, "none")
    assert encoding.names(DATA.schema) == ("x", "colour = r", "colour = g", "colour = b", "on = yes")
    third = 1 / 3
    expected = [[1, 1, 0, 0, 0], [2, 0, 1, 0, 1], [4, 0, 0, 1, 1], [9, third, third, third, 1]]
    np.testing.assert_allclose(encoding.matrix(DATA), expected)
    assert np.argwhere(np.isnan(encoding.matrix(DATA, fill=False))).tolist() == [[2, 0], [3, 1], [3, 2], [3, 3]]


def test_only_the_commonest_labels_get_columns():
    data = table(c=list("abbccc"), y=[0] * 6)
    assert Encoding.of(data, "none", most_labels=2).names(data.schema) == ("c = b", "c = c")


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-12, 0), (1e300, 0), (1, 1e9)])
def test_scaling_does_not_depend_on_unit_or_offset(unit, offset):
    x = np.array([0.0, 1, 2, 9])
    data = table(x=x * unit + offset, y=x)
    for scaling, expected in {"range": x / 4.5 - 1, "standard": (x - 3) / x.std(), "spacing": x}.items():
        np.testing.assert_allclose(Encoding.of(data, scaling).matrix(data)[:, 0], expected, atol=1e-12)


def test_weights_count_as_repeated_rows():
    data, weights = mixed(30, missing=0.2), np.arange(30) % 3
    weighted, repeated = data.replace(weights=weights), data.take(np.repeat(np.arange(30), weights))
    np.testing.assert_allclose(
        *(Encoding.of(part, "standard").matrix(data) for part in (weighted, repeated)), atol=1e-12
    )


def test_a_matrix_too_large_for_memory_is_refused():
    with pytest.raises(LimitError, match="1000000 rows by 10000 columns"):
        check_cells(1_000_000, 10_000)


@pytest.mark.parametrize("scaling", ["none", "centre", "standard", "range", "spacing"])
def test_columns_are_encoded_together_as_they_are_alone(scaling):
    odd = table(None, constant=[7.0] * 50, empty=[None] * 50, pair=["a", "b"] * 25, far=1e9 + np.arange(50) // 3)
    data = mixed(50, missing=0.2)
    data = data.with_columns([*data.items()[::-1], *odd.items()]).take(range(3, 50))
    alone = (data.with_columns([data.items()[index]]) for index in data.schema.inputs)
    expected = np.hstack([Encoding.of(each, scaling, most_labels=2).matrix(each) for each in alone])
    np.testing.assert_array_equal(Encoding.of(data, scaling, most_labels=2).matrix(data, order="F"), expected)


@pytest.mark.parametrize("own_column", [False, True])
@pytest.mark.parametrize(("numeric", "nominal"), [(2, 3), (0, 2), (2, 0)])
def test_the_sparse_matrix_equals_the_dense_one(numeric, nominal, own_column):
    data = mixed(40, numeric=numeric, nominal=nominal, missing=0.2)
    encoding = Encoding.of(data, "none", most_labels=2)
    encoding = encoding.with_missing_labels(data) if own_column else encoding
    np.testing.assert_allclose(encoding.sparse(data).toarray(), encoding.matrix(data))
