from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.reports.data import data_pages, data_view
from galaxy_gui.reports.data.histograms import histogram
from galaxy_gui.reports.data.scatter import scatter
from galaxy_gui.reports.data.summary import Counts, attribute_table, statistics
from galaxy_gui.testing.data import awkward_data
from tests.helpers import mixed, table


def lines(view):
    return {view.columns[0].text(row): view.columns[1].text(row) for row in range(len(view))}


def test_statistics():
    found = lines(statistics(table(x=[1, 2, 2, 7, None, np.inf]), "x"))
    wanted = {"Missing": "1", "Infinite": "1", "Distinct": "4", "Median": "2", "Mean": "3", "Std. deviation": "2.708"}
    assert found.items() >= wanted.items()
    assert lines(statistics(table(c=["a", None, "a", "b"]), "c")) == {"a": "2", "b": "1", "(missing)": "1"}


def test_counts_follow_a_change():
    data = table(x=[1, 1, None, 2], c=list("aabb"))
    counts = Counts.of(data, Counts.unknown(data.schema))
    filled = Counts.of(gx.apply_filters(data, "impute"), counts)
    assert (counts.missing_shares.tolist(), counts.distinct.tolist()) == ([0.25, 0], [2, 2])
    assert (filled.missing_shares.tolist(), filled.distinct.tolist()) == ([0, 0], [3, 2])


def test_free_text_is_shown_as_unused_and_counted():
    data = Dataset([Attribute("t", Kind.TEXT, ("x", "y", "z")), Attribute("n")], [[0, -1, 2], [-np.inf, 1, np.nan]])
    columns = attribute_table(data.schema, Counts.of(data, Counts.unknown(data.schema))).columns
    assert [[column.text(row) for column in columns[2:]] for row in (0, 1)] == [
        ["unused", "33%", "2"],
        ["input", "33%", "2"],
    ]
    assert lines(statistics(data, "n")).items() >= {"Infinite": "1", "Median": "1"}.items()


@given(st.lists(st.integers(-500, 500), min_size=1), st.sampled_from([1e-12, 0.1, 1, 1e12]), st.sampled_from([0, 1e9]))
def test_each_bar_selects_the_rows_that_it_counts_and_covers_their_values(numbers, unit, offset):
    x = np.array(numbers) * unit + offset
    (bars,) = histogram(table(x=x, y=["ab"[n % 2] for n in numbers]), "x").layers
    assert bars.heights.sum() == len(x)
    assert len(bars.centres) <= 32
    for bar, centre in enumerate(bars.centres):
        rows = bars.select(bar).row_ids
        assert len(rows) == bars.heights[:, bar].sum()
        assert (np.abs(x[rows] - centre) <= bars.width * 0.51).all()


def test_a_long_tail_is_gathered_into_an_end_bar_that_says_so():
    x = np.append(np.linspace(0, 9.9, 995), [-500, 300, 400, 500, 7000])
    view = histogram(table(x=x, y=["a"] * 1000), "x")
    (bars,), last = view.layers, len(view.layers[0].centres) - 1
    assert (bars.heights.sum(), bars.heights.max() < 100) == (1000, True)
    assert view.caption.endswith("down to -500. The last bar gathers a long tail, up to 7000.")
    assert (bars.describe(0), bars.describe(1), bars.describe(last)) == ("x < 0.5", "0.5 ≤ x < 1", "9.5 ≤ x")
    assert set(bars.select(last).row_ids) >= {996, 997, 998, 999}
    assert histogram(table(x=np.random.default_rng(0).normal(size=100_000)), "x").caption == ""


def test_a_scatter_matrix_has_histograms_on_its_diagonal():
    plots = data_view(gx.sample("iris"), "matrix").plots
    assert [at for at, plot in enumerate(plots) if plot.key == "histogram"] == [0, 5, 10, 15]


def test_bars_are_split_by_class_and_keep_rows_without_one():
    (bars,) = histogram(table(c=["p", "p", "q", None], y=["a", "b", None, "a"]), "c").layers
    assert (bars.names, bars.heights.tolist()) == (("a", "b", "no class"), [[1, 0], [1, 0], [0, 1]])


def test_correlations_are_pandas_pairwise_ones():
    data = mixed(200, nominal=0, classes=0, missing=0.3)
    shifted = data.with_columns((a, c + 1e9) for a, c in data.items())
    np.testing.assert_allclose(data_view(shifted, "correlations").values, data.to_pandas().corr(), atol=1e-6)
    assert np.isnan(data_view(table(x=[1, 2], k=[0.1, 0.1]), "correlations").values[0, 1])


def test_correlations_count_weights_as_copies_and_labels_as_codes():
    data = mixed(60_000, numeric=3, nominal=0, classes=2)
    gappy = data.with_columns((a, np.where(data.row_ids < 9, -1 if a.is_coded else np.nan, c)) for a, c in data.items())
    weights = 1.0 + np.arange(len(data)) % 3
    wanted = np.corrcoef([np.repeat(column[9:], weights[9:].astype(int)) for column in data.columns])
    np.testing.assert_allclose(data_view(gappy.replace(weights=weights), "correlations").values, wanted, atol=1e-9)


def test_jitter_parts_equal_points_and_keeps_them_near():
    data = table(x=[1, 2, 3] * 20, y=[5.0] * 60)
    plain, spread = (scatter(data, "x", "y", None, jitter).layers[0] for jitter in (False, True))
    np.testing.assert_array_equal(plain.x, data.column("x"))
    assert len(set(spread.x)) == 60
    np.testing.assert_array_equal(spread.x.round(), data.column("x"))
    assert spread.describe(1) == "Row 2\nx: 2\ny: 5"


def test_a_view_by_name():
    view = data_view(gx.sample("iris"), "scatter", ["petalwidth", "class"])
    assert (view.x.title, view.y.title) == ("petalwidth", "class")
    with pytest.raises(gx.GalaxyError, match="Did you mean “matrix”"):
        data_view(gx.sample("iris"), "matrics")


def test_the_ranking_chart_is_cut_short_and_its_table_is_whole():
    chart, ranks = data_pages(mixed(numeric=30))[-1].views()
    assert (len(chart.y.labels), len(ranks)) == (18, 32)
    assert chart.caption == "The best 18 of 32 inputs."
    assert "scores 0" in data_view(table(x=["k", "k"], y=["a", "b"]), "ranking").caption


@pytest.mark.filterwarnings("error")
def test_awkward_data_gets_views_or_a_reason():
    only_text = Dataset([Attribute("t", Kind.TEXT, ("x",))], [[0]])
    sets, refused = [*awkward_data().values(), *awkward_data(numeric_class=True).values(), only_text], Counter()
    for data in sets:
        for page in data_pages(data):
            try:
                assert page.views()[0].key == page.key
            except gx.GalaxyError:
                refused[page.key] += 1
        for name in data.schema.names:
            assert np.isfinite(histogram(data, name).layers[0].heights).all()
            assert statistics(data, name).columns
    assert set(refused) <= {"correlations", "matrix", "scatter", "ranking"}
    assert max(refused.values(), default=0) < len(sets) - 4
