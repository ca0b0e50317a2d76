import dataclasses
import statistics

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.reports.plain import view_text
from tests.algorithms.brute_force import distances
from tests.helpers import mixed, table, weka_reference


def fit(data, options=""):
    return registry.parse(f"knn {options}").fit(data)


def asking(data, **values):
    return data.take([0]).with_columns((a, [values.get(a.name, -1 if a.is_coded else np.nan)]) for a in data.schema)


def coarse(data, step):
    """Rounded numbers make many ties."""
    return data.with_columns(
        (a, c if a.is_coded or not a.is_input else np.round(c / step) * step) for a, c in data.items()
    )


def neighbours_by_brute_force(queries, rows, k, distance, normalize):
    found = distances(queries, rows, distance, normalize)
    return found, found <= np.sort(found)[:, [min(k, len(rows)) - 1]] * (1 + 1e-10)


@given(
    rows=st.sampled_from([1, 5, 31, 32, 33, 65, 700]),
    numeric=st.integers(0, 4),
    nominal=st.integers(0, 3),
    missing=st.sampled_from([0, 0.05, 0.6]),
    step=st.sampled_from([0.001, 0.1, 1, 4]),
    k=st.sampled_from([1, 2, 7, 40]),
    distance=st.sampled_from(["euclidean", "manhattan"]),
    normalize=st.booleans(),
    seed=st.integers(0, 99),
)
def test_it_equals_brute_force_with_ties(rows, numeric, nominal, missing, step, k, distance, normalize, seed):
    assume(numeric or nominal)
    data = coarse(mixed(rows, numeric, nominal, missing=missing, seed=seed), step)
    queries = coarse(mixed(150, numeric, nominal, missing=missing * (seed % 2), seed=seed + 1), step)
    _, near = neighbours_by_brute_force(queries, data, k, distance, normalize)
    votes = near @ np.eye(3)[data.target] + 1 / rows
    scores = fit(data, f"k={k} distance={distance} normalize={normalize}").scores(queries)
    np.testing.assert_array_equal(scores, votes / votes.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("k", "step"), [(3, 0.001), (1500, 0.001), (1, 100)], ids=["many parts", "large k", "all tied"]
)
def test_large_searches_equal_brute_force(k, step):
    data, queries = coarse(mixed(3000, 2, 0, classes=0), step), mixed(1200, 2, 0, classes=0, seed=1)
    _, near = neighbours_by_brute_force(queries, data, k, "euclidean", False)
    np.testing.assert_allclose(
        fit(data, f"k={k} normalize=false").scores(queries), near @ data.target / near.sum(axis=1)
    )


@pytest.mark.parametrize("weighting", ["equal", "inverse", "similarity"])
def test_weighted_votes_and_row_weights(weighting):
    data = mixed(200, classes=0, missing=0.1).replace(weights=np.arange(200) % 3 + 0.5)
    queries = mixed(50, classes=0, seed=1)
    found, near = neighbours_by_brute_force(queries, data, 4, "euclidean", True)
    share = found / 5**0.5
    votes = near * data.weights * {"equal": 1, "inverse": 1 / (share + 0.001), "similarity": 1 - share}[weighting]
    np.testing.assert_allclose(
        fit(data, f"k=4 weighting={weighting}").scores(queries), votes @ data.target / votes.sum(1)
    )


@pytest.mark.parametrize("k", [1, 4, 5])
def test_the_median(k):
    data, queries = coarse(mixed(120, classes=0), 1), coarse(mixed(60, classes=0, seed=1), 1)
    _, near = neighbours_by_brute_force(queries, data, k, "euclidean", True)
    expected = [statistics.median(data.target[chosen]) for chosen in near]
    np.testing.assert_allclose(fit(data, f"k={k} average=median").scores(queries), expected)


def test_neighbours_too_far_for_a_similarity_vote_share_it_equally():
    data = table(x=[0, 10, 90], y=[1, 3, 50])
    assert fit(data, "k=2 weighting=similarity normalize=false").scores(asking(data, x=5))[0] == 2


@pytest.mark.parametrize("normalize", [True, False])
def test_the_courses_points_on_a_line(normalize):
    data = gx.sample("knn-points")
    headings, texts = {}, {}
    for k in (1, 3, 5):
        working = fit(data, f"k={k} normalize={normalize}").explain_row(asking(data, x=3))
        headings[k], texts[k] = working.steps[-1].heading, working.steps[-1].text
    assert "It is a tie of “YES”, “NO”" in texts[1]
    assert (headings[3], headings[5]) == ("The vote gives YES", "The vote gives NO")


@pytest.mark.parametrize(
    ("distance", "formula"),
    [
        ("euclidean", "√((0 − 3)² + (-2 − 2)² + (6 − 5)²) = √(3² + 4² + 1²) = √26 = 5.099"),
        ("manhattan", "|0 − 3| + |-2 − 2| + |6 − 5| = 3 + 4 + 1 = 8"),
    ],
)
def test_the_courses_distances_can_be_read_in_the_working(distance, formula):
    data = table(a=[3], b=[2], c=[5], y=["p"])
    assert formula in view_text(
        fit(data, f"distance={distance} normalize=false").explain_row(asking(data, a=0, b=-2, c=6))
    )


@pytest.mark.parametrize("options", ["k=40", "k=3 weighting=inverse", "k=4 average=median weighting=similarity"])
@pytest.mark.parametrize("classes", [3, 0])
def test_the_working_reaches_the_very_answer(options, classes):
    data = mixed(80, numeric=8, classes=classes, missing=0.2)
    model = fit(data.take(range(70)), options)
    answers = [model.explain_row(data.take([row])).answer for row in range(70, 80)]
    np.testing.assert_array_equal(np.ravel(answers), np.ravel(model.scores(data.take(range(70, 80)))))


def test_the_working_of_the_model_lists_the_ranges():
    data = gx.sample("knn-points")
    assert view_text(fit(data).explain(data)).splitlines()[-1].split() == ["x", "1", "12", "11"]


def test_the_picture_links_each_row_to_its_nearest_other():
    data = gx.sample("knn-points")
    same, other, _ = fit(data).views(data)[0].layers
    links = {tuple(pair) for line in (same, other) for pair in line.x.reshape(-1, 3)[:, :2]}
    assert {(1, 2), (2, 1), (8, 6), (12, 8)} <= links
    assert (12, 8) in map(tuple, same.x.reshape(-1, 3)[:, :2])


def test_it_gives_wekas_numbers(shared):
    for name, entry in weka_reference(shared).items():
        data = gx.load(shared / "data" / "arff" / name)
        for k in (1, 5):
            expected = entry["learners"][f"knn-{k}"]
            own, crossed = (gx.evaluate(data, f"IBk -K {k}", test=test).to_dict() for test in ("train", "cv:10"))
            if "confusion" in own:
                assert own["confusion"] == expected["train"]["confusion"], name
                assert crossed["confusion"] == expected["cv10"]["confusion"], name
            else:
                assert crossed["correlation"] == pytest.approx(expected["cv10"]["correlation"], abs=1e-6), name


def test_the_explorers_line_can_be_pasted():
    line = r'weka.classifiers.lazy.IBk -K 3 -W 0 -I -A "weka.core.neighboursearch.LinearNNSearch -A \"weka.core.ManhattanDistance -D -R first-last\""'  # noqa: E501
    assert (
        registry.parse(line).spec
        == "knn k=3 distance=manhattan normalize=false weighting=inverse widen_ranges=true procedure=weka"
    )
    for flags in ("-W many", "-A weka.core.MinkowskiDistance", '-A "weka.core.EuclideanDistance -R 1,2"'):
        with pytest.raises(gx.GalaxyError, match="cannot take"):
            registry.parse(f"IBk {flags}")


def test_a_damaged_model_is_refused():
    model = fit(mixed())
    for rows in (mixed(0), mixed(numeric=2), mixed(classes=2), None):
        with pytest.raises(ValueError, match="rows"):
            dataclasses.replace(model, rows=rows)


def test_identifiers_stay_out_of_the_model():
    data = gx.load(gx.sample("students"))
    assert len(fit(data).rows.schema) == len(data.schema) - 1


def test_an_infinite_new_value_is_equally_far_from_every_row():
    data = table(x=[0, 1, 2], y=[1, 2, 6])
    assert fit(data, "weighting=inverse").scores(asking(data, x=np.inf)).tolist() == [3]


def test_with_no_inputs_there_is_nothing_to_measure():
    with pytest.raises(gx.GalaxyError, match="at least one input"):
        fit(mixed(numeric=0, nominal=0))


def test_values_too_far_apart_get_a_reason():
    data = table(x=[-1e200, 1e200], y=["a", "b"])
    assert fit(data).decide(fit(data).scores(data)).tolist() == [0, 1]
    with pytest.raises(gx.GalaxyError, match="“x” lie too far apart"):
        fit(data, "normalize=false").scores(data)


@pytest.mark.parametrize("sample", ["iris", "labor", "weather.nominal", "cpu"])
@pytest.mark.parametrize(
    "options", ["k=1", "k=4 weighting=inverse", "k=3 distance=manhattan normalize=false average=median", "k=500"]
)
def test_leave_one_out_from_one_search_equals_a_fit_for_each_row(sample, options):
    data, learner = gx.sample(sample), registry.parse(f"knn {options}")
    data = data.replace(weights=np.arange(len(data)) % 7 / 2) if "inverse" in options else data
    assert len(learner.left_out_scores(data)[0]) > len(data) / 2
    others = (data.take(np.delete(np.arange(len(data)), row)) for row in range(len(data)))
    expected = np.concatenate([learner.fit(rest).scores(data.take([row])) for row, rest in enumerate(others)])
    assert np.array_equal(gx.evaluate(data, learner, test="loo").predictions.scores, expected)


@pytest.mark.parametrize("asked", [7, 70])
@pytest.mark.parametrize(("numeric", "nominal", "missing"), [(64, 0, 0), (129, 0, 0), (100, 50, 0.2)])
def test_wide_rows_equal_brute_force(numeric, nominal, missing, asked):
    data, queries = (mixed(rows, numeric, nominal, 0, missing, seed=rows) for rows in (100, asked))
    found, near = neighbours_by_brute_force(queries, data, 3, "euclidean", True)
    np.testing.assert_allclose(fit(data, "k=3").scores(queries), near @ data.target / near.sum(axis=1))
    space, points = Space.fitted(data, data.schema.names[:-1], "euclidean", True)
    np.testing.assert_allclose(space.distances(points, space.points(queries)), found)


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("normalize", [True, False])
def test_widened_ranges_are_those_of_all_the_rows_so_far(distance, normalize):
    data = mixed(260, classes=0, missing=0.05)
    data = data.take(np.argsort(abs(data.target)))
    rows = data.take(range(200))
    model = fit(rows, f"k=3 widen_ranges=true distance={distance} normalize={normalize}")
    expected = []
    for row in range(200, 260):
        gaps = distances(data.take([row]), data.take(range(row + 1)), distance, normalize)[0, :200]
        expected.append(rows.target[gaps <= np.sort(gaps)[2] * (1 + 1e-10)].mean())
    for _ in range(2):
        np.testing.assert_allclose(model.scores(data.take(range(200, 260))), expected)


def test_the_chosen_k_has_the_least_error_on_the_other_rows():
    data = mixed(80, classes=0)
    gaps = distances(data, data) + np.diag(np.full(80, np.inf))
    nearest = data.target[gaps.argsort(axis=1)]
    errors = [abs(nearest[:, :k].mean(axis=1) - data.target).mean() for k in range(1, 21)]
    model = fit(data, "k=20 choose_k=true")
    np.testing.assert_allclose(model.views(data)[1].layers[0].y, errors)
    assert 1 < model.facts()["k"] == np.argmin(errors) + 1 < 20
    np.testing.assert_array_equal(model.scores(data), fit(data, f"k={model.k}").scores(data))
