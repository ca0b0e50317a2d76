import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from galaxy_gui.core.data.arrays import numbered
from galaxy_gui.core.data.cells import date_text, exact_number, short_number
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.runtime import parallel
from galaxy_gui.core.schema import Attribute, Role
from tests.helpers import mixed, table


@pytest.fixture
def data():
    return table(x=[10, 20, None, 40], y=["a", "b", "a", None], weights=np.array([1, 2, 3, 4]))


def test_columns_cannot_be_written(data):
    for subset in (data, data.take([1])):
        with pytest.raises(ValueError, match="read-only"):
            subset.column("x")[0] = 1


def test_rows_keep_their_ids_and_weights_through_takes(data):
    inner = data.take([3, 1, 0]).take([1, 1, 0])
    assert (inner.column("x").tolist(), inner.weights.tolist()) == ([20, 20, 40], [2, 2, 4])
    assert FoldCache.of(inner).whole is data
    assert FoldCache.of(inner).rows.tolist() == inner.row_ids.tolist() == [1, 1, 3]
    assert inner.positions_of(np.array([3, 1, 2, -4, 9])).tolist() == [2, 0, -1, -1, -1]


def test_a_new_class_turns_the_old_one_into_an_input_and_shares_the_columns(data):
    changed = data.replace(data.schema.with_role("x", Role.CLASS))
    assert [attribute.role for attribute in changed.schema] == [Role.CLASS, Role.INPUT]
    assert np.shares_memory(changed.column("x"), data.column("x"))


def test_a_wrong_name_suggests_the_right_one():
    with pytest.raises(DataError, match="Did you mean “height”"):
        table(height=[1]).column("hieght")


def test_it_can_be_sent_to_a_worker_process(data):
    assert pickle.loads(pickle.dumps(data.take([2, 0]))).to_pandas().equals(data.take([2, 0]).to_pandas())


def test_pandas_gets_categories_and_missing_values(data):
    frame = data.to_pandas()
    assert frame["y"].cat.categories.tolist() == ["a", "b"]
    assert frame.isna().to_numpy().nonzero()[0].tolist() == [2, 3]


def test_values_as_text():
    assert [exact_number(value) for value in (3.0, -0.0, 0.1, 1e-12)] == ["3", "0", "0.1", "1e-12"]
    assert [short_number(value) for value in (100, 2 / 3, 1.23456e-9, 1e9 + 0.1)] == [
        "100",
        "0.6667",
        "1.235e-09",
        "1000000000.1",
    ]
    assert [date_text(value) for value in (0, 86400 + 600, 0.25)] == [
        "1970-01-01",
        "1970-01-02 00:10:00",
        "1970-01-01 00:00:00.25",
    ]


def test_folds_that_ask_at_once_share_one_value():
    data, meeting, builds = Dataset([Attribute("x")], [[1.0, 2.0]]), threading.Barrier(2), []

    def build(whole):
        builds.append(whole)
        return parallel.parallel_map(float, whole.column("x"))

    def ask(row):
        meeting.wait(10)
        return FoldCache.of(data.take([row])).get(build)

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(ask, [0, 1])) == [[1, 2], [1, 2]]
    assert builds == [data]


@pytest.mark.parametrize("rows", [9, 5000])
@pytest.mark.parametrize("positions", [[0, 1, 2], [2, 0], [1], [], [5, 3], [3, 4]])
def test_a_block_holds_the_taken_rows_of_its_columns(rows, positions):
    data = mixed(rows)
    block = data.take([4, 2, 0]).take([1, 1, 0]).block(positions)
    assert block.tolist() == [data.column(position)[[2, 2, 4]].tolist() for position in positions]
    assert block.flags.c_contiguous
    assert not block.flags.writeable
    assert data.block(positions).shape == (len(positions), rows)


@pytest.mark.parametrize("rows", [9, 5000])
def test_new_values_replace_their_columns_and_leave_the_rest(rows):
    data = mixed(rows)
    changed = data.take([4, 2]).with_values([(2, [1, 2]), (0, [3, 4])])
    expected = [column[[4, 2]].tolist() for column in data.columns]
    expected[2], expected[0] = [1, 2], [3, 4]
    assert [column.tolist() for column in changed.columns] == expected
    assert [column.dtype for column in changed.columns] == [column.dtype for column in data.columns]
    assert changed.row_ids.tolist() == [4, 2]


@pytest.mark.parametrize(
    "values", [[], [np.nan], [3, 1, np.nan, 3, -0.0, 0], [0.5, 1, 0.5], [np.inf, np.inf], [1e308, -1e308, -np.inf]]
)
def test_numbering_gives_each_value_its_place_among_the_distinct_ones(values):
    distinct, places = numbered(np.array(values, float))
    assert distinct.tolist() == sorted({value for value in values if not np.isnan(value)})
    assert places.tolist() == [-1 if np.isnan(value) else distinct.tolist().index(value) for value in values]
