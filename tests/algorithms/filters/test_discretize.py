import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui import registry
from tests.helpers import table


def cuts(data, spec):
    return registry.parse(spec).fit(data).cuts


def labels(spec, values):
    return gx.apply_filters(table(x=values, target=None), spec).to_pandas()["x"].tolist()


def test_fayyad_irani_gives_wekas_cuts_on_iris():
    found = cuts(gx.sample("iris"), "weka.filters.supervised.attribute.Discretize -R first-last -precision 6")
    np.testing.assert_allclose(found, [(5.55, 6.15), (2.95, 3.35), (2.45, 4.75), (0.8, 1.75)])


@pytest.mark.parametrize(
    ("spec", "counts"),
    [("Discretize", [9, 23, 14, 27, 22, 20, 18, 6, 5, 6]), ("Discretize -F", [16, 16, 14, 13, 14, 16, 19, 14, 15, 13])],
)
def test_unsupervised_intervals_hold_as_many_rows_as_wekas(spec, counts):
    assert np.bincount(gx.apply_filters(gx.sample("iris"), spec).column(0)).tolist() == counts


def entropy(classes):
    return -sum(n / len(classes) * math.log2(n / len(classes)) for n in Counter(classes).values())


def cuts_by_the_paper(rows):
    classes, n = [y for _, y in rows], len(rows)
    places = [i for i in range(1, n) if rows[i - 1][0] < rows[i][0]]
    if not places:
        return []
    gains = {i: entropy(classes) - (i * entropy(classes[:i]) + (n - i) * entropy(classes[i:])) / n for i in places}
    best = max(places, key=lambda i: round(gains[i], 10))
    whole, left, right = (len(set(part)) * entropy(part) for part in (classes, classes[:best], classes[best:]))
    if gains[best] <= (math.log2(n - 1) + math.log2(3 ** len(set(classes)) - 2) - whole + left + right) / n:
        return []
    return [*cuts_by_the_paper(rows[:best]), (rows[best - 1][0] + rows[best][0]) / 2, *cuts_by_the_paper(rows[best:])]


@given(st.integers(0, 10**6), st.integers(2, 150))
def test_fayyad_irani_follows_the_paper(seed, rows):
    random = np.random.default_rng(seed)
    x = random.integers(20, size=rows)
    y = [str(value) for value in (x // 5 + (random.random(rows) < 0.1)) % 3]
    assert list(cuts(table(x=x, y=y), "discretize method=fayyad-irani")[0]) == cuts_by_the_paper(
        sorted(zip(x, y, strict=True))
    )


def test_weights_of_one_give_the_same_cuts_as_none():
    iris, step = gx.sample("iris"), "discretize method=fayyad-irani"
    assert cuts(iris.replace(weights=np.ones(150)), step) == cuts(iris, step)


def test_named_cuts_are_closed_on_the_left_unless_told():
    step = "discretize cuts=15,30 names=cold,mild,hot"
    assert labels(step, [14.9, 15, 29.9, 30]) == ["cold", "mild", "mild", "hot"]
    assert labels(f"{step} closed=right", [14.9, 15, 29.9, 30]) == ["cold", "cold", "mild", "mild"]
    assert labels("discretize cuts=15,30", [1, 15, 30]) == ["< 15", "[15, 30)", ">= 30"]


@pytest.mark.parametrize("options", ["method=cuts", "cuts=3,1", "cuts=1 names=a", "cuts=1 names=a,a"])
def test_cuts_that_make_no_sense_are_refused(options):
    with pytest.raises(gx.GalaxyError, match="cuts"):
        labels(f"discretize {options}", [1, 2])


def test_labels_are_short_and_stay_apart():
    assert labels("discretize", [0.1, 0.2, 0.4]) == ["<= 0.15", "(0.15, 0.3]", "> 0.3"]
    assert labels("discretize", [1e-12, 2e-12, 4e-12]) == ["<= 1.5e-12", "(1.5e-12, 3e-12]", "> 3e-12"]
    assert len(set(labels("discretize bins=4", 1 + np.arange(4) * 1e-9))) == 4
    assert labels("discretize", [7, 7]) == ["all", "all"]


def test_infinities_fall_into_the_outer_intervals():
    assert labels("discretize method=equal-width bins=2", [-np.inf, 0, 2, np.inf]) == ["<= 1", "<= 1", "> 1", "> 1"]
    data = table(x=[np.inf, None, 1, 1, np.inf, None] * 5, y=list("abbbab") * 5)
    assert cuts(data, "discretize method=fayyad-irani") == ((1.0,),)


def test_the_default_gives_id3_something_to_learn_from():
    assert gx.evaluate(gx.sample("iris"), "id3", filters="discretize").to_dict()["accuracy"] > 0.9
