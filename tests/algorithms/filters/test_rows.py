"""Steps that choose or edit rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.filters.delete_rows import DeleteRows
from galaxy_gui.core.data.priors import class_weights
from tests.helpers import table

PEOPLE = table(n=[0, 1, 2, 3], age=[10, 20, None, 40], size=["S", "L", "M", None], target=None)


@pytest.mark.parametrize(
    ("steps", "kept"),
    [
        ("keep-rows attribute=age test=at-least value=20", [1, 3]),
        ("keep-rows attribute=age test=below value=20", [0]),
        ("keep-rows attribute=age value=10,40", [0, 3]),
        ("keep-rows attribute=age test=missing", [2]),
        ("keep-rows attribute=size test=is-not value=L", [0, 2, 3]),
        ("keep-rows attribute=size test=contains value=s", [0]),
        (["order-labels attribute=size labels=S,M,L", "keep-rows attribute=size test=above value=S"], [1, 2]),
        ("drop-missing", [0, 1]),
        ("drop-missing attributes=age", [0, 1, 3]),
        (["delete-rows rows=1", "delete-rows rows=3-2,2"], [3]),
    ],
)
def test_conditions(steps, kept):
    assert gx.apply_filters(PEOPLE, steps).column("n").tolist() == kept


def test_an_edit_follows_its_row_through_earlier_steps():
    steps = ["delete-rows rows=1", "edit-cell row=3 attribute=age value=7", "edit-cell row=4 attribute=size value=XL"]
    edited = gx.apply_filters(PEOPLE, [*steps, "edit-cell row=2 attribute=age value=?"])
    np.testing.assert_array_equal(edited.column("age"), [np.nan, 7, 40])
    assert edited.to_pandas()["size"].tolist() == ["L", "M", "XL"]


@given(st.lists(st.tuples(st.sampled_from([0.0, -0.0, 1.0, 2.0, None]), st.sampled_from("ab")), min_size=1))
def test_duplicates_are_those_that_a_set_would_drop(rows):
    data = table(x=[x for x, _ in rows], y=[y for _, y in rows])
    kept = registry.parse("drop-duplicates").fit(data).rows
    assert kept.tolist() == [rows.index(row) for row in dict.fromkeys(rows)]


def test_a_sample_repeats_no_row_and_follows_its_seed():
    data = table(n=range(100))
    first, second = (gx.apply_filters(data, f"sample percent=30 seed={seed}").column(0).tolist() for seed in (1, 2))
    assert first == sorted(set(first)) != second
    assert len(first) == 30
    assert len(gx.apply_filters(data, "sample rows=500")) == 100


@pytest.mark.parametrize(("method", "size"), [("oversample", 7), ("undersample", 2), ("weights", 4)])
def test_balancing_makes_the_classes_equal(method, size):
    data = table(n=range(13), y=[*"aaaaaaabbbcc", None])
    balanced = gx.apply_filters(data, f"balance method={method}")
    np.testing.assert_allclose(class_weights(balanced), size)
    assert method == "undersample" or set(balanced.column(0)) == set(range(13))


def test_a_scattered_deletion_is_exact_and_short_to_describe():
    rows = np.random.default_rng(0).permutation(100_000)[:50_000]
    step = DeleteRows.of(rows)
    assert step.spec == 'delete-rows rows="50000 selected"'
    left = gx.apply_filters(table(n=np.arange(100_000)), registry.parse(step.full_spec)).column(0)
    np.testing.assert_array_equal(left, np.setdiff1d(np.arange(100_000), rows))
    assert DeleteRows.of(np.array([4, 0, 5, 6])).rows == "1,5-7"
