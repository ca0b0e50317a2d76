"""Steps that change columns."""

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.schema import Kind, Scale
from tests.helpers import mixed, table


def after(steps, **columns):
    frame = gx.apply_filters(table(target=None, **columns), steps).to_pandas()
    return {name: [None if pd.isna(value) else value for value in frame[name]] for name in frame}


@pytest.mark.parametrize(("method", "number"), [("mean", 4), ("median", 2.5), ("mode", 1)])
def test_impute(method, number):
    filled = after(f"impute method={method}", x=[None, 1, 1, 4, 10], c=[None, "a", "b", "b", None])
    assert filled == {"x": [number, 1, 1, 4, 10], "c": list("babbb")}


def test_impute_honours_weights_and_can_name_the_gap():
    data = table(x=[None, 1, 5], c=[None, "a", "b"], target=None, weights=[1, 1, 3])
    assert gx.apply_filters(data, "impute").to_pandas().iloc[0].tolist() == [4, "b"]
    assert gx.apply_filters(data, "impute method=median").column(0)[0] == 5
    assert after("impute method=unknown", x=[None, 1], c=[None, "a"]) == {"x": [None, 1], "c": ["unknown", "a"]}


def test_scaling():
    assert after("normalize", x=[2, None, 4, 10], k=[3] * 4) == {"x": [0, None, 0.25, 1], "k": [0] * 4}
    assert after("Normalize -S 2 -T -1", x=[2, 4, 10]) == {"x": [-1, -0.5, 1]}
    assert after("standardize", x=1e9 + np.array([0.1, 0.2, 0.3]))["x"] == pytest.approx([-1, 0, 1], abs=1e-5)


def test_halves_round_away_from_zero():
    assert after("round", x=[25.5, 10.2, 24.5, -0.5, None, 1e300])["x"] == [26, 10, 25, -1, None, 1e300]
    assert after("round decimals=2", x=[1.005, 2.675, 0.29])["x"] == [1.01, 2.68, 0.29]
    assert after("round decimals=-1", x=[14, 15])["x"] == [10, 20]


def test_coding_labels_as_numbers():
    assert after("one-hot", c=["a", "b", None]) == {"c=a": [1, 0, None], "c=b": [0, 1, None]}
    assert after("NominalToBinary", c=["a", "b"]) == {"c=b": [0, 1]}
    assert list(after("one-hot", **{"c": ["a"], "c=a": [5]})) == ["c=a_2", "c=a"]
    assert after("binary coding=-1/1", c=["TAK", "NIE"], d=["m", "f"]) == {"c": [1, -1], "d": [-1, 1]}
    assert after("binary attributes=c positive=b", c=["a", "b", "c"]) == {"c": [0, 1, 0]}


def test_one_hot_refuses_to_fill_the_memory():
    # A missing label is a gap in every column, so these are not sparse.
    with pytest.raises(LimitError, match="20000 columns"):
        after("one-hot", c=[str(number) for number in range(20_000)] + [None] * 20_000)


@pytest.mark.parametrize(("rows", "columns"), [(60, 5), (8, 20)])
def test_principal_components_are_scikit_learns(rows, columns):
    from sklearn.decomposition import PCA

    data = mixed(rows, columns, nominal=0)
    x = np.column_stack(data.columns[:-1])
    expected = PCA(0.95).fit_transform((x - x.mean(axis=0)) / x.std(axis=0, ddof=1))
    np.testing.assert_allclose(np.column_stack(gx.apply_filters(data, "pca").columns[:-1]), expected, atol=1e-9)


def test_parts_of_a_date():
    steps = ["set-type attributes=d type=date", "date-parts parts=year,quarter,month,day,weekday,hour,minute"]
    parts = after(steps, d=["2024-02-29 18:30", "1969-12-31 23:59", None])
    assert list(zip(*parts.values(), strict=True)) == [
        (2024, 1, 2, 29, "Thu", 18, 30),
        (1969, 4, 12, 31, "Wed", 23, 59),
        (None,) * 7,
    ]


def test_word_counts_keep_the_words_that_most_rows_have():
    texts = ["Żółw, żółw i kot!", "kot kot kot pies", None, "żółw"]
    assert after("word-counts attributes=t words=2", t=texts) == {"t:kot": [1, 3, 0, 0], "t:żółw": [2, 0, 0, 1]}
    assert after("word-counts attributes=t min_rows=2 presence=true", t=texts)["t:kot"] == [1, 1, 0, 0]


def test_set_type():
    graded = gx.apply_filters(table(x=[10, 9, None, 2.5], y=[1, 2, 3, 4]), "set-type type=ordinal")
    assert (graded.schema[0].labels, graded.column(0).tolist()) == (("2.5", "9", "10"), [2, 1, -1, 0])
    assert graded.schema.target.kind is Kind.NUMERIC
    read = gx.apply_filters(table(c=["1", "2.5", "many"]), "set-type attributes=c type=numeric scale=ratio")
    np.testing.assert_array_equal(read.column(0), [1, 2.5, np.nan])
    assert read.schema[0].scale is Scale.RATIO
    assert "1 value of “c” does not fit" in read.notes[0].text
    with pytest.raises(gx.GalaxyError, match="not numbers"):
        after("set-type attributes=c type=numeric", c=["low", "high"])


def test_ordering_and_merging_labels_keeps_each_rows_meaning():
    ordered = gx.apply_filters(table(c=["hi", "lo", None, "mid"]), "order-labels attribute=c labels=lo,mid")
    assert (ordered.schema[0].labels, ordered.column(0).tolist()) == (("lo", "mid", "hi"), [2, 0, -1, 1])
    assert after("merge-labels attribute=c labels=a,c", c=["a", "b", "c", None])["c"] == ["a+c", "b", "a+c", None]
    assert after("merge-labels attribute=c labels=a into=b", c=["a", "b"])["c"] == ["b", "b"]


def test_attributes_by_position():
    columns = {name: [1] for name in "abcde"}
    assert list(after("Remove -R 1,3-4", **columns)) == ["b", "e"]
    assert list(after("Remove -V -R first,last", **columns)) == ["a", "e"]
    assert gx.apply_filters(table(**columns), "remove attributes=b invert=true").schema.names == ("b", "e")


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("remove", "at least one"),
        ("Remove -R 9", "past the last"),
        ("Remove -R first-last", "every attribute"),
        ("normalize attributes=colr", "Did you mean “colour”"),
        ("normalize attributes=colour", "works on numbers"),
        ("one-hot attributes=y", "must stay one column"),
        ("rename attribute=x to=y", "already"),
        ("set-role attributes=x,y role=class", "Only one"),
        ("merge-labels attribute=colour labels=rde", "Did you mean “red”"),
        ("edit-cell row=1 attribute=x value=abc", "holds numbers"),
        ("edit-cell row=3 attribute=x value=1", "no row 3"),
        ("keep-rows attribute=colour test=above value=red", "no order"),
    ],
)
def test_refusals_name_the_cause(step, reason):
    with pytest.raises(gx.GalaxyError, match=reason):
        gx.apply_filters(table(x=[1, 2], colour=["red", "blue"], y=["a", "b"]), step)
